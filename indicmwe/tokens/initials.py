"""Decides from the words around it whether a letter's name and its dot are an initial, or end a sentence."""

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.tables import WordTable
from indicmwe.language.flags import DOTTED, HIDDEN, PUNCTUATION
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Tokens
from indicmwe.tokens.vocabulary import Vocabulary


class Initials:
    def __init__(self, language: Language, vocabulary: Vocabulary) -> None:
        self._language, self._vocabulary = language, vocabulary
        self._letters = language.words("letter_names")
        self._letter_table = WordTable.of(dict.fromkeys(self._letters, True), bool)
        tables = language.tables("spelling.toml")["initials"]
        self._sentence_ends = set(language.fold(tables["sentence_ends"].split()))
        self._titles = tuple(language.fold(tables["titles"].split())) + tuple(language.words("postpositions"))

    def _are_letters(self, start: int) -> Array:
        return self._letter_table.get(self._vocabulary.key_hashes[start:])

    def join(self, text: str, tokens: Tokens) -> Tokens:
        """The tokens, with each initial and its dot as one."""
        types, starts, ends = tokens
        letters = self._vocabulary.facts(Initials, self._are_letters).take(types[:-1]).nonzero()[0]
        if not len(letters := letters[ends[letters] == starts[letters + 1]]):
            return tokens
        letters = letters[self._vocabulary.flags[types[letters]] & DOTTED == 0]
        following = zip(letters.tolist(), starts[letters + 1].tolist(), ends[letters + 1].tolist(), strict=True)
        pairs = [at for at, start, end in following if text[start:end] in self._language.keys.abbreviation_marks]
        with_dot = set(pairs)
        initials = np.array([at for at in pairs if self._is_initial(text, tokens, at, with_dot)], np.int64)
        if not len(initials):
            return tokens
        ends[initials] = ends[initials + 1]
        types[initials] = self._vocabulary.intern([text[starts[at] : ends[at]] for at in initials.tolist()])
        return Tokens(*(np.delete(column, initials + 1) for column in tokens))

    def _is_initial(self, text: str, tokens: Tokens, at: int, with_dot: set[int]) -> bool:
        key, flags, listed = self._vocabulary.folded.word, self._vocabulary.flags, self._language.words
        before, after = self._neighbour(text, tokens, at, -1), self._neighbour(text, tokens, at + 1, 1)
        word, previous, following = (key(tokens.types[i]) if i is not None else "" for i in (at, before, after))

        def is_dotted(i: int | None) -> bool:
            return i is not None and (i in with_dot or i - 1 in with_dot or bool(flags[tokens.types[i]] & DOTTED))

        if (is_dotted(after) and following in self._letters) or (
            is_dotted(before) and word not in listed("whole_words")
        ):
            return True
        if word in self._sentence_ends and text[tokens.starts[at + 1]] == ".":
            opens = before is None or flags[tokens.types[before]] & PUNCTUATION
            return bool(following and (opens or previous in self._letters or previous.endswith(self._titles)))
        is_everyday = word in listed("common_letter_names") or previous in self._letters
        return following in self._letters and following not in listed("postpositions") and not is_everyday

    def _neighbour(self, text: str, tokens: Tokens, at: int, step: int) -> int | None:
        """The next token in that direction on the same line, markup aside."""
        other = at + step
        while 0 <= other < len(tokens.types) and self._vocabulary.flags[tokens.types[other]] & HIDDEN:
            other += step
        if not 0 <= other < len(tokens.types):
            return None
        return None if "\n" in text[tokens.ends[min(at, other)] : tokens.starts[max(at, other)]] else other
