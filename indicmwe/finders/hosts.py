"""Words that are written in two parts. Half of one means nothing, or the opposite: فعال of غیر فعال, "inactive"."""

from functools import cache

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, ranges
from indicmwe.core.mwe import MweTable, tag_codes_of
from indicmwe.core.tagset import DEFAULT_COMPOUND, compound_tag
from indicmwe.finders.kinds import LIGHT_VERB
from indicmwe.finders.word_lists import are_listed
from indicmwe.language.flags import HYPHEN, NATIVE
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Batch

_MOST_PARTS = 4  # that are added to one host


def starts_within_word(batch: Batch, positions: Array) -> Array:
    """Whether each token follows a bound prefix, or is a bound suffix that follows its word."""
    before = _word_before(batch, positions)
    return _in_one_sentence(batch, before, positions, _are_bound(batch, before, positions))


def with_whole_hosts(batch: Batch, mwes: MweTable, pairs: MweTable) -> MweTable:
    """`pairs` are the reduplications and hyphenated compounds, each of which is one word too."""
    is_verb = batch.language.pos.mask("verb")
    old_firsts = mwes.firsts
    which = (is_verb[batch.pos[mwes.lasts]] & ~is_verb[batch.pos[old_firsts]]).nonzero()[0]
    firsts, ends_pair = old_firsts.copy(), np.zeros(len(batch), bool)
    ends_pair[pairs.lasts[pairs.sizes > 1]] = True
    for _ in range(_MOST_PARTS):
        if not len(which):
            break
        at = firsts[which]
        before = _word_before(batch, at)
        goes_back = ends_pair[at] | _are_bound(batch, before, at) | _are_linked(batch, before, at)
        goes_back = _in_one_sentence(batch, before, at, goes_back | _are_hyphenated(batch, before, at))
        which = which[goes_back]
        firsts[which] = before[goes_back]
    added = old_firsts - firsts
    if not added.any():
        return mwes
    labels, tag_codes, widened = mwes.labels.copy(), mwes.tag_codes.copy(), added.nonzero()[0]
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


def _word_before(batch: Batch, positions: Array) -> Array:
    """Past a hyphen. It may be in another sentence, and for the batch's first token it is that token."""
    before = np.maximum(positions - 1, 0)
    return np.maximum(before - (batch.flags[before] & HYPHEN > 0), 0)


def _in_one_sentence(batch: Batch, before: Array, positions: Array, mask: Array) -> Array:
    """Clears the mask where the two tokens are not."""
    if len(which := mask.nonzero()[0]):
        before, positions = before[which], positions[which]
        mask[which] = (before < positions) & (batch.sentence_of(before) == batch.sentence_of(positions))
    return mask


def _are_bound(batch: Batch, before: Array, positions: Array) -> Array:
    words, is_content = batch.language.words, batch.language.pos.mask("noun", "adjective")
    bound = are_listed(batch, before, words("bound_prefixes")) & is_content[batch.pos[positions]]
    bound |= are_listed(batch, positions, words("bound_suffixes")) & is_content[batch.pos[before]]
    pairs, second_halves = _split_words(batch.language)
    keys = batch.vocabulary.keys
    for i in are_listed(batch, positions, second_halves).nonzero()[0].tolist():
        bound[i] |= (keys[batch.types[before[i]]], keys[batch.types[positions[i]]]) in pairs
    return bound


@cache
def _split_words(language: Language) -> tuple[set[tuple[str, str]], frozenset[str]]:
    """The keys of both halves of each, and of the second halves alone."""
    halves = language.fold(language.grammar["words"]["split_words"].replace("_", " ").split())
    return set(zip(halves[::2], halves[1::2], strict=False)), frozenset(halves[1::2])


def _are_linked(batch: Batch, before: Array, positions: Array) -> Array:
    """Either is the link of a Persian pair: غور و فکر."""
    links = batch.language.words("pair_links")
    return are_listed(batch, positions, links) | are_listed(batch, before, links)


def _are_hyphenated(batch: Batch, before: Array, positions: Array) -> Array:
    """A hyphen with spaces round it may be a dash, so it must then stand between two words of one class."""
    has_hyphen = before == positions - 2
    if not has_hyphen.any():
        return has_hyphen
    is_tight = batch.starts[positions] - batch.ends[before] == 1
    return has_hyphen & (batch.flags[before] & NATIVE > 0) & (is_tight | (batch.pos[before] == batch.pos[positions]))
