"""Finds abbreviations of two or more parts: dotted (कि.मी., ई॰पू॰) or spelt as Latin letters (बी जे पी, ٹی وی)."""

import re
from functools import partial

import numpy as np

from indicmwe.core.arrays import Array, objects
from indicmwe.core.mwe import NO_MWES, Label, MweTable
from indicmwe.finders.word_lists import KeyList
from indicmwe.language.flags import DOTTED
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.vocabulary import Vocabulary

_LABEL = Label("MWE_A", "rule", "abbreviation")
# What a word can be in an abbreviation, as bits.
_LETTER, _LAST_PART, _DOTTED, _WHOLE, _TITLE = 1, 2, 4, 8, 16


class AbbreviationFinder:
    def __init__(self, language: Language) -> None:
        tables, fold, pos_mask = language.tables("abbreviations.toml"), language.fold, language.pos.mask
        mark = f"[{re.escape(''.join(language.keys.abbreviation_marks))}]"
        self._mark = re.compile(mark)
        # U.S.A., and बी.जे.पी. in input that came with its own tokens
        letter = rf"(?:(?!{mark})[^\x00-\x7f\d])"
        self._is_one_token = re.compile(
            rf"(?:[A-Za-z]\.)+[A-Za-z]\.?|(?:{letter}{{1,6}}{mark})+{letter}{{1,4}}{mark}?"
        ).fullmatch
        self._always, self._never = (frozenset(fold(tables[name])) for name in ("always", "never"))
        titles, last_parts = (fold(tables["words"][name].split()) for name in ("titles", "last_parts"))
        roles = {
            **dict.fromkeys(titles, _TITLE),
            **dict.fromkeys(last_parts, _LAST_PART),
            **dict.fromkeys(language.words("letter_names"), _LETTER),
        }
        self._listed = KeyList.of(roles, np.int8)
        self._everyday = language.words("common_letter_names")
        self._postpositions = language.words("postpositions")
        self._owns = pos_mask("noun", "pronoun", "verb", "adjective", "adverb", "quantifier")  # may precede के
        self._is_name = pos_mask("NNP")

    def find(self, batch: Batch) -> MweTable:
        roles = batch.vocabulary.facts(self, partial(self._roles_of, batch.vocabulary)).take(batch.types)
        found = roles == _WHOLE
        found[:-1] |= (roles[:-1] & (_LETTER | _DOTTED) != 0) & (roles[1:] != 0)
        candidates = found.nonzero()[0]
        if not len(candidates):
            return NO_MWES
        spans, last = [], -1
        for first, start, stop in zip(candidates.tolist(), *batch.sentences_round(candidates), strict=True):
            if first <= last:
                continue
            last = first
            if roles[first] & _WHOLE:
                spans.append((first, last))
                continue
            while last + 1 < stop and _continues(batch, roles, last):
                last += 1
            if last > first and (span := self._trimmed(batch, first, last, start, stop)):
                spans.append(span)
        if not spans:
            return NO_MWES
        firsts, lasts = np.array(spans).T
        return MweTable.of_ranges(firsts, lasts, objects([_LABEL] * len(spans)))

    def _roles_of(self, vocabulary: Vocabulary, start: int) -> Array:
        keys, spellings = vocabulary.folded.since(start), vocabulary.spelt.since(start)
        roles = self._listed.of_types(vocabulary, start)
        if self._mark.search(spellings.text):
            roles[vocabulary.flags[start:] & DOTTED != 0] |= _DOTTED
            for i in keys.holding(self._mark):
                roles[i] = _WHOLE if self._is_one_token(spellings.word(i)) else 0
        roles[roles & _TITLE != 0] = 0
        return roles

    def _trimmed(self, batch: Batch, first: int, last: int, start: int, stop: int) -> tuple[int, int] | None:
        """The run without a के that is a postposition; None if what is left may be everyday words."""
        keys = batch.vocabulary.keys
        words = [keys[i] for i in batch.types[first : last + 1].tolist()]
        dotted = [flags & DOTTED for flags in batch.flags[first : last + 1].tolist()]
        owned = first > start and self._owns[batch.pos[first - 1]]
        if owned and words[0] in self._postpositions and not dotted[0] and " ".join(words) not in self._always:
            first, words, dotted = first + 1, words[1:], dotted[1:]
        if words[-1] in self._postpositions and not dotted[-1] and " ".join(words) not in self._always:
            touches = batch.ends[last - 1] == batch.starts[last]
            governed = last + 1 < stop and keys[batch.types[last + 1]] in self._postpositions
            initials = len(words) == 2 and last + 1 < stop and self._is_name[batch.pos[last + 1]]  # एस के शर्मा
            if not (touches or governed or initials):
                last, words = last - 1, words[:-1]
        spelt = " ".join(words)
        if len(words) < 2:
            return None
        if any(dotted) or spelt in self._always:
            return first, last
        return None if spelt in self._never or (len(words) == 2 and self._everyday.issuperset(words)) else (first, last)


def _continues(batch: Batch, roles: Array, at: int) -> bool:
    """Whether the token after `at` is part of the same abbreviation."""
    role, following = roles.item(at), roles.item(at + 1)
    if role & _DOTTED and batch.ends[at] == batch.starts[at + 1]:
        return bool(following & (_LETTER | _LAST_PART | _DOTTED))
    if role & following & _DOTTED:
        return bool(role & _LETTER == following & _LETTER or following & _LAST_PART)
    if role & _DOTTED and at and batch.ends[at - 1] == batch.starts[at] and roles[at - 1]:
        return False  # टी.वी. is complete, so a सी or आई after it is a word
    return bool(role & following & _LETTER)
