"""Finds abbreviations of two or more parts: dotted (कि.मी., ई॰पू॰) or spelt as Latin letters (बी जे पी, ٹی وی)."""

import re
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, objects
from indicmwe.core.hashing import EMPTY_HASH, hash_step
from indicmwe.core.mwe import NO_MWES, Label, MweTable
from indicmwe.core.tables import WordArrays, number_of
from indicmwe.finders.token_columns import TokenColumns, key_hash, token_columns
from indicmwe.finders.word_lists import KeyList
from indicmwe.language.flags import DOTTED
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.vocabulary import Vocabulary

_LABEL = Label("MWE_A", "rule", "abbreviation")
# What a word can be in an abbreviation, as bits.
_LETTER, _LAST_PART, _DOTTED, _WHOLE, _TITLE = 1, 2, 4, 8, 16
_POSTPOSITION, _EVERYDAY = 1, 2  # what else it may be
_ALWAYS, _NEVER = 1, 2  # what the lists say of a run of words


class _Knowledge(NamedTuple):
    uses: WordArrays
    runs: WordArrays
    owns: Array  # of each POS: it may precede के
    is_name: Array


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
        titles, last_parts = (fold(tables["words"][name].split()) for name in ("titles", "last_parts"))
        roles = {
            **dict.fromkeys(titles, _TITLE),
            **dict.fromkeys(last_parts, _LAST_PART),
            **dict.fromkeys(language.words("letter_names"), _LETTER),
        }
        self._listed = KeyList.of(roles, np.uint8)
        uses = {_POSTPOSITION: language.words("postpositions"), _EVERYDAY: language.words("common_letter_names")}
        runs = dict.fromkeys(fold(tables["never"]), _NEVER) | dict.fromkeys(fold(tables["always"]), _ALWAYS)
        owns = pos_mask("noun", "pronoun", "verb", "adjective", "adverb", "quantifier")
        self._knowledge = _Knowledge(
            KeyList.of_roles(uses).arrays, KeyList.of_phrases(runs).arrays, owns, pos_mask("NNP")
        )

    def find(self, batch: Batch) -> MweTable:
        vocabulary, spans = batch.vocabulary, np.empty((2, len(batch)), np.int64)
        roles = vocabulary.facts(self, partial(self._roles_of, vocabulary)).take(batch.types)
        if not (count := _find_runs(token_columns(batch), roles, self._knowledge, spans)):
            return NO_MWES
        return MweTable.of_ranges(spans[0, :count], spans[1, :count], objects([_LABEL] * count))

    def _roles_of(self, vocabulary: Vocabulary, start: int) -> Array:
        keys, spellings = vocabulary.folded.since(start), vocabulary.spelt.since(start)
        roles = self._listed.of_types(vocabulary, start)
        if self._mark.search(spellings.text):
            roles[vocabulary.flags[start:] & DOTTED != 0] |= _DOTTED
            for i in keys.holding(self._mark):
                roles[i] = _WHOLE if self._is_one_token(spellings.word(i)) else 0
        roles[roles & _TITLE != 0] = 0
        return roles


@jit.kernel
def _find_runs(tokens: TokenColumns, roles: Array, knowledge: _Knowledge, spans: Array) -> int:
    """List the first and last token of each abbreviation, and count them."""
    count, bounds = 0, tokens.sentence_bounds
    for sentence in range(len(bounds) - 1):
        start, stop, taken = bounds[sentence], bounds[sentence + 1], -1
        for opening in range(start, stop):
            if not roles[np.uint64(opening)] or opening <= taken:
                continue
            taken = opening
            while taken + 1 < stop and _continues(tokens, roles, taken):
                taken += 1
            first, last = opening, taken
            if last > first:
                first, last = _trimmed(tokens, knowledge, first, last, start, stop)
            if roles[opening] & _WHOLE or (last > first and _is_sure(tokens, knowledge, first, last)):
                spans[0, count], spans[1, count] = first, last
                count += 1
    return count


@jit.part
def _continues(tokens: TokenColumns, roles: Array, at: int) -> Any:
    """Whether the token after `at` is part of the same abbreviation."""
    role, following = roles[at], roles[at + 1]
    if role & _DOTTED and tokens.ends[at] == tokens.starts[at + 1]:
        return following & (_LETTER | _LAST_PART | _DOTTED) != 0
    if role & following & _DOTTED:
        return role & _LETTER == following & _LETTER or following & _LAST_PART != 0
    if role & _DOTTED and at and tokens.ends[at - 1] == tokens.starts[at] and roles[at - 1]:
        return False  # टी.वी. is complete, so a सी or आई after it is a word
    return role & following & _LETTER != 0


@jit.part
def _trimmed(
    tokens: TokenColumns, knowledge: _Knowledge, first: int, last: int, start: int, stop: int
) -> tuple[int, int]:
    """The run without a के at either end that is a postposition. `start` and `stop` are those of its sentence."""
    if first > start and knowledge.owns[tokens.pos[first - 1]] and _may_trim(tokens, knowledge, first, first, last):
        first += 1
    if _may_trim(tokens, knowledge, last, first, last):
        touches = tokens.ends[last - 1] == tokens.starts[last]
        governed = last + 1 < stop and _uses(tokens, knowledge, last + 1) & _POSTPOSITION != 0
        initials = last == first + 1 and last + 1 < stop and knowledge.is_name[tokens.pos[last + 1]]  # एस के शर्मा
        last -= not (touches or governed or initials)
    return first, last


@jit.part
def _may_trim(tokens: TokenColumns, knowledge: _Knowledge, at: int, first: int, last: int) -> Any:
    is_postposition = _uses(tokens, knowledge, at) & _POSTPOSITION != 0 and not tokens.flags[at] & DOTTED
    return is_postposition and _verdict(tokens, knowledge, first, last) != _ALWAYS


@jit.part
def _is_sure(tokens: TokenColumns, knowledge: _Knowledge, first: int, last: int) -> Any:
    """Not so if the run may be everyday words."""
    for at in range(first, last + 1):
        if tokens.flags[at] & DOTTED:
            return True
    verdict = _verdict(tokens, knowledge, first, last)
    if verdict:
        return verdict == _ALWAYS
    return last > first + 1 or not _uses(tokens, knowledge, first) & _uses(tokens, knowledge, last) & _EVERYDAY


@jit.part
def _uses(tokens: TokenColumns, knowledge: _Knowledge, at: int) -> Any:
    return number_of(key_hash(tokens, at), knowledge.uses)


@jit.part
def _verdict(tokens: TokenColumns, knowledge: _Knowledge, first: int, last: int) -> Any:
    run = EMPTY_HASH
    for at in range(first, last + 1):
        run = hash_step(run, key_hash(tokens, at))
    return number_of(run, knowledge.runs)
