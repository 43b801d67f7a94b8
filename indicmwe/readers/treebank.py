"""Derives MWEs from the POS tags and relations of a treebank. `docs/formats.md` has the mapping."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby

from indicmwe.core.mwe import MWE
from indicmwe.core.segment import UNTAGGED, Segment
from indicmwe.core.tagset import compound_tag
from indicmwe.language.language import Language
from indicmwe.language.pos import pos_map
from indicmwe.readers.conll_rows import (
    DEPREL,
    EMPTY_NODE,
    FEATS,
    FORM,
    HEAD,
    ID,
    JOIN,
    LEMMA,
    MISC,
    UPOS,
    XPOS,
    Rows,
    text_of,
)
from indicmwe.readers.renumbering import renumbered

_COMPOUND_TAGS = ("NNC", "NNPC", "JJC", "RBC", "NSTC")
_IZAFAT_TAGS = ("NNZ", "JJZ")
_VERBS = ("VM", "VAUX")
_HOST_CLASSES = ("noun", "adjective", "adverb", "quantifier", "verb")
_PARTICLES = ("RP", "NEG")
_INFLECTED = re.compile(r"\bTam=(?!0)")
_REDUPLICATION = "compound:redup"
_REPEATS = {"RDP": "MWE_RP", "ECH": "MWE_ECH"}


@dataclass(slots=True)
class _Token:
    cells: list[str]
    tag: str  # the treebank's own, or what its UPOS stands for
    pos: str  # ours
    word: int  # shared by the pieces of a_b
    relation: str  # empty for a piece of a_b that is not its head
    head: int | None = None


class _Words:
    """What the rules need to know of a language's words."""

    def __init__(self, language: Language) -> None:
        self.key = lru_cache(1 << 16)(lambda word: language.fold([word])[0])
        self.infinitive = self.key(language.grammar["inflection"]["infinitive"])
        self.future_particles, verbs = language.words("future_particles"), language.words("vector_verbs")
        # As infinitives and as stems, since treebanks differ in how they write a lemma.
        self.vector_verbs = verbs | {verb.removesuffix(self.infinitive) for verb in verbs}
        self.hosts = {tag for name in _HOST_CLASSES for tag in language.pos.classes.get(name, ())}


_words_of = cache(_Words)


def derive(segment: Segment, language: Language) -> Segment:
    """The sentence in our tokens, with its MWEs; as it was if it has no POS tags to derive them from."""
    if set(segment.tags or ()) <= {UNTAGGED}:
        return segment
    file_context: Rows = segment.file_context
    rows = [row.split("\t") for row in file_context.rows]
    known = _words_of(language)
    tokens = _tokens([row for row in rows if row[ID].isdigit()], known)
    words = [token.cells[FORM] for token in tokens]
    if words != segment.words:
        pieces = {name: [t.cells for t in group] for name, group in groupby(tokens, lambda token: token.cells[ID])}
        new_rows = renumbered(rows, pieces)
        text = text_of(new_rows)
        segment = Segment.of_words(words, segment.line, text)
        segment.tags = [token.cells[XPOS if token.cells[XPOS] != UNTAGGED else UPOS] for token in tokens]
        segment.lemmas = [token.cells[LEMMA] for token in tokens]
        segment.new_document = any(comment.startswith("# newdoc") for comment in file_context.comments)
        comments = [f"# text = {text}" if c.startswith("# text =") else c for c in file_context.comments]
        segment.file_context = Rows(comments, "\n".join([*new_rows, ""]), marked=False)
    found = {tuple(members): tag for members, tag in [*_compounds(tokens), *_verbal(tokens, known), *_repeats(tokens)]}
    segment.mwes = [MWE(tag, segment.spans(list(members))) for members, tag in sorted(found.items())]
    return segment


def _tokens(rows: list[list[str]], known: _Words) -> list[_Token]:
    tokens: list[_Token] = []
    place = {}  # of each word's head piece
    for word, row in enumerate(rows):
        if row[FORM] == EMPTY_NODE:
            continue
        if row[FORM] == JOIN:
            row[FORM] = row[LEMMA] = "-"
        pieces = _pieces(row, known) if "_" in row[FORM] and all(row[FORM].split("_")) else [row]
        tokens += [_Token(cells, *_tags(cells[XPOS], cells[UPOS]), word, "") for cells in pieces]
        if (
            len(pieces) > 1
            and known.key(pieces[-1][FORM]) in known.future_particles
            and tokens[-1].pos in ("VM", "VAUX")
        ):
            particle = tokens[-1]
            particle.word, particle.tag, particle.pos = -1, "VAUX", "VAUX"
            # Not AUX, which UD allows only for the lemmas that it lists for the language.
            particle.cells[LEMMA : FEATS + 1] = particle.cells[FORM], "PART", "VAUX", "_"
        place[row[ID]] = len(tokens) - 1 - (tokens[-1].word < 0)
        tokens[place[row[ID]]].relation = row[DEPREL]
    for index, token in enumerate(tokens):
        own = place[token.cells[ID]]
        token.head = place.get(token.cells[HEAD]) if own == index else own
    return tokens


def _pieces(row: list[str], known: _Words) -> list[list[str]]:
    forms, lemmas = row[FORM].split("_"), row[LEMMA].split("_")
    if len(lemmas) != len(forms) or not all(lemmas):
        lemmas = [lemmas[0] or "_", *forms[1:]] if known.key(forms[-1]) in known.future_particles else forms
    return [[row[ID], form, lemma, *row[UPOS:]] for form, lemma in zip(forms, lemmas, strict=True)]


@lru_cache(1 << 12)
def _tags(xpos: str, upos: str) -> tuple[str, str]:
    if ours := pos_map("il").get(xpos):
        return xpos, ours[0]
    pos = (pos_map("ud").get(upos) or pos_map("bis").get(xpos) or ("UNK",))[0]
    return pos, pos


def _by_first(token: _Token) -> str:
    return compound_tag(token.pos)


def _is_host(token: _Token, verb: _Token, known: _Words) -> bool:
    relation = token.relation
    if relation == "pof" or token.cells[XPOS] in pos_map("il") and relation == "compound":
        # These treebanks put it on an auxiliary, or under another class of word, only by mistake.
        return verb.tag == "VM" and token.pos in known.hosts
    return relation.partition(":")[0] == "compound" and relation != _REDUPLICATION and token.pos != "SYM"


def _is_chained(token: _Token, head: _Token, *, head_follows: bool) -> bool:
    relation = token.relation.partition(":")[0]
    if token.tag in _COMPOUND_TAGS:
        return head_follows
    if token.tag in _REPEATS or token.relation == _REDUPLICATION or token.tag != token.pos:
        return False  # a tag of its own, such as QCC for the parts of a number, says that it is something else
    return relation in ("flat", "fixed") or (relation == "compound" and head.pos not in _VERBS and token.pos != "PSP")


def _compounds(tokens: list[_Token]) -> Iterator[tuple[list[int], str]]:
    group = list(range(len(tokens)))

    def root(i: int) -> int:
        while group[i] != i:
            group[i] = group[group[i]]
            i = group[i]
        return i

    for i, token in enumerate(tokens):
        following = i + 1 if i + 1 < len(tokens) else None
        links = []
        if following and (token.tag in _IZAFAT_TAGS or token.word == tokens[following].word):
            links.append(following)
        if token.head is not None and _is_chained(token, tokens[token.head], head_follows=token.head > i):
            links.append(token.head)
        for other in links:
            group[root(i)] = root(other)
    chains: dict[int, list[int]] = {}
    for i, token in enumerate(tokens):
        if token.pos != "SYM":
            chains.setdefault(root(i), []).append(i)
    for chain in chains.values():
        if len(chain) > 1:
            yield chain, _chain_tag([tokens[i] for i in chain])


def _chain_tag(chain: list[_Token]) -> str:
    relations = {token.relation for token in chain[1:]}
    if "fixed" in relations and "PSP" in (chain[0].pos, chain[-1].pos):
        return "MWE_PSP"
    return "MWE_NE" if chain[-1].pos == "NNP" or "flat:name" in relations else _by_first(chain[0])


def _verbal(tokens: list[_Token], known: _Words) -> Iterator[tuple[list[int], str]]:
    for i, token in enumerate(tokens):
        if token.head is None or (verb := tokens[token.head]).pos not in _VERBS:
            continue
        if _is_host(token, verb, known):
            first = i
            while first and tokens[first - 1].word == token.word:
                first -= 1
            yield sorted([*range(first, i + 1), token.head]), _by_first(token)
        elif (
            verb.tag == "VM"
            and token.tag == "VAUX"
            and known.key(token.cells[LEMMA]) in known.vector_verbs
            and token.head < i
        ):
            adjacent = all(between.pos in _PARTICLES for between in tokens[token.head + 1 : i])
            if adjacent and _is_stem(verb, known):
                yield [token.head, i], "MWE_C_V"


def _is_stem(verb: _Token, known: _Words) -> bool:
    """Urdu's دی and دے are both the start of دینا, and only the treebank's TAM tells them apart."""
    form, lemma = verb.cells[FORM], known.key(verb.cells[LEMMA])
    is_infinitive = lemma == known.key(form + known.infinitive)
    return lemma == known.key(form) or (is_infinitive and not _INFLECTED.search(verb.cells[MISC]))


def _repeats(tokens: list[_Token]) -> Iterator[tuple[list[int], str]]:
    for i, token in enumerate(tokens):
        if token.tag in _REPEATS:
            before = next((j for j in range(i - 1, -1, -1) if tokens[j].pos != "SYM"), None)
            if before is not None:
                yield [before, i], _REPEATS[token.tag]
        elif token.relation == _REDUPLICATION and token.head is not None:
            is_echo = token.cells[FORM][0] != tokens[token.head].cells[FORM][0]
            yield sorted([token.head, i]), _REPEATS["ECH" if is_echo else "RDP"]
