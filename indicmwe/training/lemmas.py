"""Learns lemmas, and the endings of a language that has none listed, from a corpus."""

import os
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

from indicmwe.language.language import Language
from indicmwe.model.file import LemmaTable
from indicmwe.morphology.inflection import inflection
from indicmwe.training.privacy import may_be_stored

_NUKTA_CLASS = 7  # Unicode's combining class for it, in every script
_LEAST_LEMMAS = 4  # that must take an ending before it counts as one
_LONGEST_LEMMA_ENDING, _SHORTEST_STEM = 3, 2
_SURE_SHARE = 0.8  # of the nouns that end so must be inflected so, for an ending to be taken off unknown ones


def _with_nuktas_of(word: str, lemma: str) -> str:
    """Treebank lemmas often lack them."""
    nukta = next((sign for sign in word if unicodedata.combining(sign) == _NUKTA_CLASS), None)
    if not nukta or nukta in lemma:
        return lemma
    stem = word[: word.rfind(nukta) + 1]
    bare = stem.replace(nukta, "")
    return stem + lemma.removeprefix(bare) if lemma.startswith(bare) else lemma


def learn_lemmas(language: Language, tokens: Iterable[tuple[str, int, str]]) -> LemmaTable:
    """From each token's clean spelling, POS and lemma. Verbs may be given as stems or as infinitives."""
    counts = Counter(token for token in tokens if _is_usable(token[0], token[2], language))
    keys = language.fold([word for word, _, _ in counts])
    lemma_keys = language.fold([lemma for _, _, lemma in counts])
    votes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for ((word, pos, lemma), count), key, lemma_key in zip(counts.items(), keys, lemma_keys, strict=True):
        votes[language.pos.class_of[pos], key][lemma_key] += count
        spellings[lemma_key][_with_nuktas_of(word, lemma)] += count
        spellings[key][word] += count
    suffix, defective = inflection(language).infinitive, language.words("defective_verbs")
    verbs = {lemma for (word_class, _), vote in votes.items() if word_class == "verb" for lemma in vote}
    are_stems = 2 * sum(verb.endswith(suffix) for verb in verbs) < len(verbs)
    irregular = inflection(language).irregular_verb
    table: LemmaTable = defaultdict(dict)
    for (word_class, key), vote in sorted(votes.items()):
        lemma_key = vote.most_common(1)[0][0]
        lemma = language.usual_spelling(spellings[lemma_key].most_common(1)[0][0], lemma_key)
        if word_class == "verb" and lemma_key not in defective:
            lemma = lemma + suffix if are_stems else irregular.get(key, lemma)
        table[word_class][key] = "" if lemma == key else lemma
    return dict(table)


def _is_usable(word: str, lemma: str, language: Language) -> bool:
    """Some treebanks give a code or a transliteration in place of a lemma."""
    if not word[:1].isalpha() or word.endswith(language.keys.abbreviation_marks):
        return False
    if not (may_be_stored(word) and may_be_stored(lemma)):
        return False
    return word.isascii() or not lemma.isascii()


def with_learnt_endings(language: Language, table: LemmaTable) -> Language:
    """The language as it is, if it lists endings of its own."""
    tables = language.lemma_rules
    if any(tables["endings"].values()):
        return language
    changes = {word_class: _changes(language, table.get(word_class, {})) for word_class in tables["endings"]}
    endings = {word_class: _paradigms(Counter(found.values())) for word_class, found in changes.items()}
    return language.with_inflection(tables | {"endings": endings, "plural_endings": _sure_endings(changes["noun"])})


def _changes(language: Language, lemmas: dict[str, str]) -> dict[str, tuple[str, str]]:
    """For each key, the ending of its lemma and its own; both are empty if they share no stem."""
    changes = {}
    for key, lemma in zip(lemmas, language.fold([lemma or key for key, lemma in lemmas.items()]), strict=True):
        stem = len(os.path.commonprefix([key, lemma]))
        is_regular = stem >= _SHORTEST_STEM and len(lemma) - stem <= _LONGEST_LEMMA_ENDING
        changes[key] = (lemma[stem:], key[stem:]) if is_regular else ("", "")
    return changes


def _paradigms(counts: Counter[tuple[str, str]]) -> dict[str, str]:
    """A lemma follows only its longest ending, which must therefore take all that its shorter endings take."""
    usual = [(old, new) for (old, new), count in counts.most_common() if count >= _LEAST_LEMMAS and old != new]
    usual = [(old, new) for old, new in usual if (old + new).isprintable() and not {*old, *new} & {*"0C "}]
    return {
        ending: " ".join((ending.removesuffix(old) + new) or "0" for old, new in usual if ending.endswith(old))
        for ending, _ in usual
    }


def _sure_endings(changes: dict[str, tuple[str, str]]) -> str:
    taken_off = Counter(new for _, new in changes.values() if new)
    ending_so = Counter(key[cut:] for key in changes for cut in range(1, len(key)))
    return " ".join(
        ending for ending, count in taken_off.items() if count >= max(_LEAST_LEMMAS, _SURE_SHARE * ending_so[ending])
    )
