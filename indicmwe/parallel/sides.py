"""Each side of a parallel text as arrays of word ids, which last for a whole corpus."""

from collections import defaultdict
from collections.abc import Container, Sequence
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, Growing, bounds_of, lengths_of
from indicmwe.language.flags import HIDDEN, PUNCTUATION, STOP
from indicmwe.language.language import Language, load_language
from indicmwe.language.pos import current_pos
from indicmwe.parallel import english
from indicmwe.parallel.english import EnglishTokens
from indicmwe.parallel.sounds import as_rows, spelt_in_sounds
from indicmwe.tokens.batch import Batch


class Side(NamedTuple):
    words: Array  # ids in a WordIds
    classes: Array  # parts of speech, or the classes of English words
    bounds: Array  # (pairs + 1,) token positions

    @classmethod
    def joined(cls, sides: Sequence["Side"]) -> "Side":
        lengths = np.concatenate([lengths_of(side.bounds) for side in sides])
        words, classes = (np.concatenate([side[field] for side in sides]) for field in range(2))
        return cls(words, classes, bounds_of(lengths))

    def only(self, is_kept: Array) -> "Side":
        """The other pairs stay, but without tokens."""
        lengths = lengths_of(self.bounds)
        tokens = is_kept.repeat(lengths)
        return Side(self.words[tokens], self.classes[tokens], bounds_of(lengths * is_kept))


class WordIds:
    """Words with one stem share an id, which sounds like the first of them."""

    def __init__(self) -> None:
        self._ids: defaultdict[str, int] = defaultdict(count().__next__)
        self._sounds = Growing(as_rows([]))

    def __len__(self) -> int:
        return len(self._ids)

    @property
    def sounds(self) -> Array:
        return self._sounds.rows

    def intern(self, stems: list[str], sounds: list[str]) -> Array:
        known = len(self)
        ids = np.fromiter(map(self._ids.__getitem__, stems), np.int32, len(stems))
        distinct, firsts = np.unique(ids, return_index=True)
        self._sounds.extend(as_rows(sounds)[firsts[distinct >= known]])
        return ids


def _english_sounds(words: list[str]) -> list[str]:
    return spelt_in_sounds(list(map(english.as_spoken, words)), load_language("en"))


def sounds_of(words: list[str], language: Language) -> list[str]:
    """A Latin word in Hindi text is read as English."""
    latin = iter(_english_sounds([word for word in words if word.isascii()]))
    own = spelt_in_sounds(words, language)
    return [next(latin) if word.isascii() else sounds for word, sounds in zip(words, own, strict=True)]


class SourceWords(WordIds):
    def side(self, batch: Batch) -> tuple[Side, Array]:
        """With the tokens that it has: the words, and the marks that part clauses."""
        readings, language = batch.readings, batch.language
        assert readings is not None

        def describe(start: int) -> Array:
            typed = map(readings.vocabulary.spellings.__getitem__, readings.types[start:].tolist())
            keys = readings.lemma_keys[start:]
            words = [word if word.isascii() else key for word, key in zip(typed, keys, strict=True)]
            return self.intern(keys, sounds_of(words, language))

        def are_marks(start: int) -> Array:
            return np.array([english.is_mark(key) for key in batch.vocabulary.keys[start:]], bool)

        is_mark = batch.vocabulary.facts(SourceWords, are_marks)[batch.types] | (batch.flags & STOP > 0)
        is_kept = (batch.flags & HIDDEN == 0) & (is_mark | (batch.flags & PUNCTUATION == 0))
        is_kept[batch.mwes.firsts] = True  # so that no MWE is left without a word
        kept = np.flatnonzero(is_kept)
        words = readings.facts(self, describe)[batch.reading_ids[kept]]
        tags = current_pos().ids
        classes = np.array([tags.get(tag, 0) for tag in language.pos.tags], np.int16)[batch.pos[kept]]
        return Side(words, classes, kept.searchsorted(batch.segment_bounds)), kept


class EnglishWords(WordIds):
    def __init__(self) -> None:
        super().__init__()
        self._forms: defaultdict[str, int] = defaultdict(count().__next__)
        self._of_forms = Growing(np.zeros((0, 2), np.int32))  # the id and the class

    @property
    def forms(self) -> Container[str]:
        """All words so far, as they were typed."""
        return self._forms

    def are_light_verbs(self, words: Array) -> Array:
        mask = np.zeros(len(self), bool)
        mask[[self._ids[stem] for stem in map(english.stem, english.light_verbs()) if stem in self._ids]] = True
        return mask[words]

    def side(self, tokens: EnglishTokens) -> Side:
        forms = np.fromiter(map(self._forms.__getitem__, tokens.words), np.int64, len(tokens.words))
        if new := list(islice(reversed(self._forms), len(self._forms) - len(self._of_forms.rows)))[::-1]:
            names = english.word_classes()
            classes = [names.index(english.word_class(word)) for word in new]
            # Function words keep their forms, since "is" and "was" have different counterparts.
            stems = [
                " " + english.key(word) if kind else english.stem(word) for word, kind in zip(new, classes, strict=True)
            ]
            self._of_forms.extend(np.column_stack([self.intern(stems, _english_sounds(new)), classes]))
        words, classes = self._of_forms.rows[forms].T
        return Side(words.copy(), classes.astype(np.int16), tokens.bounds)
