"""Builds a trie of lexicon entries. An edge is a word and how it inflects; a node says what may stand in the gap
before that word."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from indicmwe.core.errors import InputError
from indicmwe.core.tagset import MweTag, mwe_tags
from indicmwe.finders.lexicon.compiled import ADVERB, COMMA, MAX_WORDS, MODIFIER, NO_ENTRY, NOMINAL, PARTICLE
from indicmwe.finders.lexicon.file import Entry
from indicmwe.finders.lexicon.words import (
    AGREEING,
    ANY_NUMBER,
    FIXED,
    HEAD,
    NOUN,
    OBLIQUE,
    POSSESSIVE,
    VERB,
    Symbol,
    Symbols,
)
from indicmwe.language.flags import PUNCTUATION
from indicmwe.language.language import Language
from indicmwe.morphology.inflection import inflection
from indicmwe.tokens.entries import split_texts

ANY_WORD = PARTICLE | ADVERB | MODIFIER | NOMINAL
_LONG = 3  # words; so many do not meet by accident, and may therefore be matched more loosely


class _Wording(NamedTuple):
    entry: int
    keys: list[str]
    matching: str  # as in `tagsets/mwe.toml`
    finder: str


class TrieBuilder:
    def __init__(self, entries: Sequence[Entry], language: Language, *, curated: bool) -> None:
        """`curated` entries list the twins of their short idioms themselves."""
        self._language, self._curated, self._inflection = language, curated, inflection(language)
        self._postpositions, self._slots = language.words("postpositions"), language.words("slots")
        self._reflexives, self._genitives = language.words("reflexives"), language.words("genitives")
        self._common_verbs = language.words("vector_verbs") | language.words("light_verbs")
        self.symbols = Symbols(language)
        self.children: dict[int, int] = {}  # from `node << 32 | symbol`; node 0 is the root
        self.gaps = [0]  # of each node: what may stand before its word
        self.entries = [NO_ENTRY]  # of each node: the entry that ends there

        matchings = [entry.matching or mwe_tags().get(entry.tag, MweTag()).matching for entry in entries]
        wordings = [_Wording(i, keys, matchings[i], entries[i].finder) for i, keys in self._keys_of(entries)]
        # What is derived comes last, so that it never takes the place of what was written down.
        for wording in [*wordings, *self._derived(wordings)]:
            is_nominal_term = wording.matching == "term" and wording.keys[-1] not in self._common_verbs
            (self._add_unbroken if is_nominal_term or wording.matching == "postposition" else self._add)(wording)

    def _keys_of(self, entries: Sequence[Entry]) -> list[tuple[int, list[str]]]:
        """The keys of each expression, and then of each variant."""
        texts = [(index, entry.expression.split()) for index, entry in enumerate(entries)]
        texts += [
            (i, text.split()) for i, entry in enumerate(entries) if entry.variants for text in entry.variants.split("|")
        ]
        distinct = list({chunk for _, chunks in texts for chunk in chunks})
        words_of = dict(zip(distinct, split_texts(distinct, self._language), strict=True))
        words = list({word for words in words_of.values() for word in words})
        _, folded, flags = self._language.keys.analyse(words)
        key_of = {
            word: key for word, key, flag in zip(words, folded, flags.tolist(), strict=False) if not flag & PUNCTUATION
        }
        keys_of = {chunk: [key_of[word] for word in words if word in key_of] for chunk, words in words_of.items()}
        wordings = [(index, [key for chunk in chunks for key in keys_of[chunk]]) for index, chunks in texts]
        for index, keys in wordings[: len(entries)]:
            if not 0 < len(keys) <= MAX_WORDS:
                entry = entries[index]
                raise InputError(f"expected an expression of 1 to {MAX_WORDS} words", entry.source, entry.line)
        return [(index, keys) for index, keys in wordings if 0 < len(keys) <= MAX_WORDS]

    def _derived(self, wordings: list[_Wording]) -> Iterator[_Wording]:
        """Other ways to say the same: another verb, no reflexive, a prefix written apart."""
        language, twins = self._language, defaultdict(list)
        verbs = language.fold(language.grammar["matching"]["twins"].replace(":", " ").split())
        for intransitive, transitive in zip(verbs[::2], verbs[1::2], strict=False):
            twins[intransitive].append(transitive)
            twins[transitive].append(intransitive)
        to_be, copulas = language.grammar["to_be"], sorted(language.words("copulas"))
        medial = str.maketrans(language.grammar["matching"]["medial_letters"])
        prefixes = {key.translate(medial): key for key in language.words("separable_prefixes")}
        any_prefix, particles = tuple(prefixes), language.words("particles")

        for wording in wordings:
            keys = wording.keys
            if len(keys) < 2:
                continue
            is_idiom, is_long = wording.matching == "idiom", len(keys) >= _LONG
            other_verbs: list[str] = []
            if is_idiom and (is_long or not self._curated):
                other_verbs += twins.get(keys[-1], ())
            if keys[-1] == to_be and is_idiom and is_long:  # बंद हैं, "are closed", is no form of बंद होना
                other_verbs += copulas
            for verb in other_verbs:
                yield wording._replace(keys=[*keys[:-1], verb])
            if (
                len(keys) > _LONG
                and wording.matching != "exact"
                and keys[0] in self._reflexives
                and keys[1] not in particles
            ):
                yield wording._replace(keys=keys[1:])  # अपना उल्लू सीधा करना, with anyone's owl
            for i, key in enumerate(keys):
                if key.startswith(any_prefix) and not self._inflection.is_infinitive(key):
                    prefix = max(filter(key.startswith, any_prefix), key=len)
                    if len(key) > len(prefix) + 1:
                        yield wording._replace(keys=[*keys[:i], prefixes[prefix], key[len(prefix) :], *keys[i + 1 :]])

    def _add(self, wording: _Wording) -> None:
        keys, last, is_idiom = wording.keys, len(wording.keys) - 1, wording.matching == "idiom"
        ends_in_verb = wording.matching != "exact" and last > 0 and self._is_verb(keys[last])
        if wording.matching == "exact":
            inflects = FIXED
        elif ends_in_verb:
            inflects = ANY_NUMBER
        else:
            inflects = AGREEING if last else NOUN
        usual_gap = (PARTICLE if is_idiom else 0) | (COMMA if last >= _LONG else 0)

        node, gap, in_slot = 0, 0, False
        for i, key in enumerate(keys):
            may_be_slot = ends_in_verb and last > 2 and i < last - 1
            if may_be_slot and (key in self._slots or (in_slot and self._fills(key, node))):
                gap, in_slot = ANY_WORD, key in self._slots
                continue
            if ends_in_verb and i == last:
                inflects, gap = VERB, _gap_before_verb(gap, i)
            elif ends_in_verb and is_idiom and 0 < i == last - 1 and key not in self._postpositions:
                gap |= ADVERB | (MODIFIER if last >= _LONG else 0)  # this word goes with the verb: नाम ज़रूर रोशन करना
            is_inner_verb = wording.matching == "verbs" and self._is_verb(key)
            node = self._child(node, Symbol(key, VERB if is_inner_verb else inflects), wording)
            self.gaps[node] |= gap
            gap, in_slot = usual_gap, False
            if is_idiom and key in self._postpositions:
                gap |= ADVERB | MODIFIER
        self._end(node, wording)

    def _add_unbroken(self, wording: _Wording) -> None:
        node, keys = 0, wording.keys
        for i in range(len(keys)):
            symbol = self._in_term(keys, i) if wording.matching == "term" else self._in_postposition(keys, i)
            node = self._child(node, symbol, wording)
        self._end(node, wording)

    def _in_term(self, keys: list[str], i: int) -> Symbol:
        """The head inflects, as does a noun before a genitive; the other words only agree."""
        key, is_last = keys[i], i == len(keys) - 1
        inflects = HEAD if is_last or keys[i + 1] in self._genitives else OBLIQUE
        # Some nouns are spelt as verbs are: कर is "tax" and "do", and मिल is "mill" and "be found".
        may_be_mistaken = is_last or key + self._inflection.infinitive in self._common_verbs
        return Symbol(key, inflects, is_no_verb=may_be_mistaken and not self._is_verb(key))

    def _in_postposition(self, keys: list[str], i: int) -> Symbol:
        is_genitive = i == 0 and keys[0] in self._genitives
        return Symbol(keys[i], POSSESSIVE if is_genitive else FIXED)

    def _end(self, node: int, wording: _Wording) -> None:
        if self.entries[node] == NO_ENTRY:
            self.entries[node] = wording.entry

    def _child(self, node: int, symbol: Symbol, wording: _Wording) -> int:
        number = self.symbols.id(symbol if node else Symbol(*symbol[:-1], wording.finder))
        child = self.children.setdefault(node << 32 | number, len(self.gaps))
        if child == len(self.gaps):
            self.gaps.append(0)
            self.entries.append(NO_ENTRY)
        return child

    def _is_verb(self, key: str) -> bool:
        return (len(key) > 2 and self._inflection.is_infinitive(key)) or key in self._language.words("copulas")

    def _fills(self, key: str, node: int) -> bool:
        """Whether this word after किसी belongs to the slot: a pronoun has it built in (उसका, उसे)."""
        return key in self._genitives or (node == 0 and key in self._postpositions)


def _gap_before_verb(gap: int, words_before: int) -> int:
    gap = (gap | PARTICLE | ADVERB | (ANY_WORD if words_before >= _LONG else 0)) & ~COMMA
    return gap if gap & NOMINAL else gap & ~MODIFIER  # an adjective before a verb makes another expression
