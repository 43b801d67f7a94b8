"""Words that are written in two parts. Half of one means nothing, or the opposite: فعال of غیر فعال, "inactive"."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, bounds_of, ranges
from indicmwe.core.hashing import EMPTY_HASH, hash_step
from indicmwe.core.mwe import MweTable, tag_codes_of
from indicmwe.core.stretches import row_around
from indicmwe.core.tables import WordArrays, number_of
from indicmwe.core.tagset import DEFAULT_COMPOUND, compound_tag
from indicmwe.finders.kinds import LIGHT_VERB
from indicmwe.finders.token_columns import TokenColumns, key_hash, token_columns
from indicmwe.finders.word_lists import KeyList
from indicmwe.language.flags import HYPHEN, NATIVE
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Batch

_MOST_PARTS = 4  # that are added to one host
# What a word is in a word of several parts, as bits. A link joins a Persian pair: غور و فکر.
_PREFIX, _SUFFIX, _SECOND_HALF, _LINK = 1, 2, 4, 8
_NOT_HOSTS = np.zeros(0, bool)


class _Parts(NamedTuple):
    roles: WordArrays
    split_words: WordArrays  # by both halves
    is_content: Array  # of each POS


def starts_within_word(batch: Batch, positions: Array) -> Array:
    """Whether each token follows a bound prefix, or is a bound suffix that follows its word."""
    firsts = positions.copy()
    _go_back(token_columns(batch), _parts(batch.language), _NOT_HOSTS, firsts)
    return firsts != positions


def with_whole_hosts(batch: Batch, mwes: MweTable, pairs: MweTable) -> MweTable:
    """`pairs` are the reduplications and hyphenated compounds, each of which is one word too."""
    is_verb, old_firsts = batch.language.pos.mask("verb"), mwes.firsts
    which = (is_verb[batch.pos[mwes.lasts]] > is_verb[batch.pos[old_firsts]]).nonzero()[0]
    hosts, ends_pair = old_firsts[which], np.zeros(len(batch), bool)
    if len(pairs):
        ends_pair[pairs.lasts[pairs.sizes > 1]] = True
    if not _go_back(token_columns(batch), _parts(batch.language), ends_pair, hosts):
        return mwes
    firsts = old_firsts.copy()
    firsts[which] = hosts
    added = old_firsts - firsts
    widened = added.nonzero()[0]
    labels, tag_codes = mwes.labels.copy(), mwes.tag_codes.copy()
    for i in widened.tolist():
        labels[i] = labels[i]._replace(tag=_tag(batch, firsts[i], labels[i].tag), kind=LIGHT_VERB)
    tag_codes[widened] = tag_codes_of(labels[widened])
    members = np.insert(mwes.members, mwes.bounds[:-1].repeat(added), ranges(firsts, added))
    return MweTable(members, bounds_of(mwes.sizes + added), labels, tag_codes)


def _tag(batch: Batch, first: int, tag_of_half: str) -> str:
    """A host is an adjective if either half is one."""
    tags = batch.language.pos.tags
    own = compound_tag(tags[batch.pos[first]])
    is_telling = tag_of_half == DEFAULT_COMPOUND and not batch.language.pos.mask("verb")[batch.pos[first]]
    return own if is_telling else tag_of_half


@cache
def _parts(language: Language) -> _Parts:
    words, halves = language.words, language.fold(language.grammar["words"]["split_words"].replace("_", " ").split())
    lists = {
        _PREFIX: words("bound_prefixes"),
        _SUFFIX: words("bound_suffixes"),
        _SECOND_HALF: halves[1::2],
        _LINK: words("pair_links"),
    }
    wholes = KeyList.of_phrases(dict.fromkeys(map(" ".join, zip(halves[::2], halves[1::2], strict=False)), 1))
    return _Parts(KeyList.of_roles(lists).arrays, wholes.arrays, language.pos.mask("noun", "adjective"))


@jit.kernel
def _go_back(tokens: TokenColumns, parts: _Parts, ends_pair: Array, positions: Array) -> int:
    """Move each position back to where its word starts, and count the steps.

    Only for hosts is there an `ends_pair`, and only they go back over pairs, links and hyphens.
    """
    steps, are_hosts = 0, len(ends_pair) > 0
    for i in range(len(positions)):
        for _ in range(_MOST_PARTS):
            at = positions[i]
            before = at - 2 if at and tokens.flags[at - 1] & HYPHEN else at - 1
            if before < 0:
                break
            goes_back = _are_bound(tokens, parts, before, at, _LINK * are_hosts)
            goes_back |= are_hosts and (ends_pair[at] or _are_hyphenated(tokens, before, at))
            if not goes_back or before < row_around(tokens.sentence_bounds, at)[0]:
                break
            positions[i], steps = before, steps + 1
    return steps


@jit.part
def _are_bound(tokens: TokenColumns, parts: _Parts, before: int, at: int, link: int) -> Any:
    first, second = key_hash(tokens, before), key_hash(tokens, at)
    as_first, as_second = number_of(first, parts.roles), number_of(second, parts.roles)
    if as_first & (link | _PREFIX * parts.is_content[tokens.pos[at]]):
        return True
    if as_second & (link | _SUFFIX * parts.is_content[tokens.pos[before]]):
        return True
    both = hash_step(hash_step(EMPTY_HASH, first), second)
    return as_second & _SECOND_HALF != 0 and number_of(both, parts.split_words) != 0


@jit.part
def _are_hyphenated(tokens: TokenColumns, before: int, at: int) -> Any:
    """A hyphen with spaces round it may be a dash, so it must then stand between two words of one class."""
    is_tight = tokens.starts[at] - tokens.ends[before] == 1
    return (
        before == at - 2 and tokens.flags[before] & NATIVE != 0 and (is_tight or tokens.pos[before] == tokens.pos[at])
    )
