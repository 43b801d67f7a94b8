"""The ways in which a lexicon's entries may be worded: as listed, as their variants, and as can be derived."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, lengths_of, numbered, row_of_each
from indicmwe.core.errors import InputError
from indicmwe.finders.lexicon.compiled import MAX_WORDS
from indicmwe.finders.lexicon.file import Entry
from indicmwe.language.flags import PUNCTUATION
from indicmwe.language.language import Language
from indicmwe.morphology.inflection import inflection
from indicmwe.tokens.entries import numbered_words

LONG = 3  # words; so many do not meet by accident, and may therefore be matched more loosely


class Wordings(NamedTuple):
    keys: list[str]  # all distinct
    words: Array  # into `keys`, wording after wording
    bounds: Array  # (wordings + 1,) into `words`
    entries: Array  # (wordings,)

    def where(self, test: Callable[[str], bool]) -> Array:
        """A mask of the words whose key passes."""
        return np.fromiter(map(test, self.keys), bool, len(self.keys))[self.words]


def wordings_of(entries: Sequence[Entry], matchings: Array, language: Language, *, curated: bool) -> Wordings:
    """What is derived comes last, so that it never takes the place of what was written down."""
    listed, rewording = _listed(entries, language), _Rewording(language, curated)
    owners, derived = [], []
    for wording in np.bincount(row_of_each(listed.bounds)[listed.where(rewording.turns_on)]).nonzero()[0].tolist():
        entry, words = listed.entries[wording], listed.words[listed.bounds[wording] : listed.bounds[wording + 1]]
        for keys in rewording.of([listed.keys[word] for word in words.tolist()], matchings[entry]):
            owners.append(entry)
            derived.append(keys)
    keys, words = numbered(chain(listed.keys, *derived))
    return Wordings(
        keys,
        np.append(listed.words, words[len(listed.keys) :]),
        bounds_of(np.append(lengths_of(listed.bounds), list(map(len, derived)))),
        np.append(listed.entries, np.array(owners, np.int64)),
    )


def _listed(entries: Sequence[Entry], language: Language) -> Wordings:
    """Each expression, and then each variant."""
    variants = [(i, text) for i, entry in enumerate(entries) if entry.variants for text in entry.variants.split("|")]
    texts = [*(entry.expression for entry in entries), *(text for _, text in variants)]
    spellings, tokens, bounds = numbered_words(texts, language)
    _, folded, flags = language.keys.analyse(spellings)
    keys, key_of_spelling = numbered(folded)
    is_word, text_of_token = (flags & PUNCTUATION == 0)[tokens], row_of_each(bounds)
    sizes = np.bincount(text_of_token[is_word], minlength=len(texts))
    fits = (sizes > 0) & (sizes <= MAX_WORDS)
    if not fits[: len(entries)].all():
        entry = entries[int(fits.argmin())]
        raise InputError(f"expected an expression of 1 to {MAX_WORDS} words", entry.source, entry.line)
    owners = np.fromiter(chain(range(len(entries)), (i for i, _ in variants)), np.int64)
    return Wordings(keys, key_of_spelling[tokens[is_word & fits[text_of_token]]], bounds_of(sizes[fits]), owners[fits])


class _Rewording:
    """Other ways to say the same: another verb, no reflexive, a prefix written apart."""

    def __init__(self, language: Language, curated: bool) -> None:
        self._curated, self._is_infinitive = curated, inflection(language).is_infinitive
        self._twins = defaultdict(list)
        verbs = language.fold(language.grammar["matching"]["twins"].replace(":", " ").split())
        for intransitive, transitive in zip(verbs[::2], verbs[1::2], strict=False):
            self._twins[intransitive].append(transitive)
            self._twins[transitive].append(intransitive)
        self._to_be, self._copulas = language.grammar["to_be"], sorted(language.words("copulas"))
        self._reflexives, self._particles = language.words("reflexives"), language.words("particles")
        medial = str.maketrans(language.grammar["matching"]["medial_letters"])
        self._prefixes = {key.translate(medial): key for key in language.words("separable_prefixes")}
        self._any_prefix = tuple(self._prefixes)

    def turns_on(self, key: str) -> bool:
        """Most wordings have no such key, and so no other way."""
        return key in self._twins or key == self._to_be or key in self._reflexives or key.startswith(self._any_prefix)

    def of(self, keys: list[str], matching: str) -> Iterator[list[str]]:
        if len(keys) < 2:
            return
        is_idiom, is_long = matching == "idiom", len(keys) >= LONG
        other_verbs: list[str] = []
        if is_idiom and (is_long or not self._curated):
            other_verbs += self._twins.get(keys[-1], ())
        if keys[-1] == self._to_be and is_idiom and is_long:  # बंद हैं, "are closed", is no form of बंद होना
            other_verbs += self._copulas
        for verb in other_verbs:
            yield [*keys[:-1], verb]
        if len(keys) > LONG and matching != "exact" and keys[0] in self._reflexives and keys[1] not in self._particles:
            yield keys[1:]  # अपना उल्लू सीधा करना, with anyone's owl
        for i, key in enumerate(keys):
            if key.startswith(self._any_prefix) and not self._is_infinitive(key):
                prefix = max(filter(key.startswith, self._any_prefix), key=len)
                if len(key) > len(prefix) + 1:
                    yield [*keys[:i], self._prefixes[prefix], key[len(prefix) :], *keys[i + 1 :]]
