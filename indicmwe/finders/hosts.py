"""Words that are written in two parts. Half of one means nothing, or the opposite: فعال of غیر فعال, "inactive"."""

from functools import cache, partial

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, ranges
from indicmwe.core.mwe import MweTable, tag_codes_of
from indicmwe.core.tagset import DEFAULT_COMPOUND, compound_tag
from indicmwe.finders.kinds import LIGHT_VERB
from indicmwe.finders.word_lists import KeyList
from indicmwe.language.flags import HYPHEN, NATIVE
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Batch

_MOST_PARTS = 4  # that are added to one host
# What a word is in a word of several parts, as bits. A link joins a Persian pair: غور و فکر.
_PREFIX, _SUFFIX, _SECOND_HALF, _LINK = 1, 2, 4, 8


def starts_within_word(batch: Batch, positions: Array) -> Array:
    """Whether each token follows a bound prefix, or is a bound suffix that follows its word."""
    before = _word_before(batch, positions)
    return _in_one_sentence(batch, before, positions, _are_bound(batch, before, positions, by_links=False))


def with_whole_hosts(batch: Batch, mwes: MweTable, pairs: MweTable) -> MweTable:
    """`pairs` are the reduplications and hyphenated compounds, each of which is one word too."""
    is_verb = batch.language.pos.mask("verb")
    old_firsts = mwes.firsts
    which = (is_verb[batch.pos[mwes.lasts]] & ~is_verb[batch.pos[old_firsts]]).nonzero()[0]
    if not len(which):
        return mwes
    firsts, ends_pair = old_firsts.copy(), np.zeros(len(batch), bool)
    ends_pair[pairs.lasts[pairs.sizes > 1]] = True
    for _ in range(_MOST_PARTS):
        if not len(which):
            break
        at = firsts[which]
        before = _word_before(batch, at)
        goes_back = ends_pair[at] | _are_bound(batch, before, at, by_links=True)
        goes_back = _in_one_sentence(batch, before, at, goes_back | _are_hyphenated(batch, before, at))
        which = which[goes_back]
        firsts[which] = before[goes_back]
    added = old_firsts - firsts
    if not len(widened := added.nonzero()[0]):
        return mwes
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


def _are_bound(batch: Batch, before: Array, positions: Array, *, by_links: bool) -> Array:
    vocabulary, (parts, split_words), link = batch.vocabulary, _parts(batch.language), _LINK * by_links
    roles = vocabulary.facts(parts, partial(parts.of_types, vocabulary))
    firsts, seconds = batch.types[before], batch.types[positions]
    roles = roles[firsts] & (_PREFIX | link) | roles[seconds] & (_SUFFIX | _SECOND_HALF | link)
    bound = np.zeros(len(positions), bool)
    if len(which := roles.nonzero()[0]):
        is_content, keys = batch.language.pos.mask("noun", "adjective"), vocabulary.keys
        fitting = _PREFIX * is_content[batch.pos[positions[which]]] | _SUFFIX * is_content[batch.pos[before[which]]]
        bound[which] = roles[which] & (fitting | _LINK)
        for i in which[roles[which] & _SECOND_HALF > 0].tolist():
            bound[i] |= (keys[firsts[i]], keys[seconds[i]]) in split_words
    return bound


@cache
def _parts(language: Language) -> tuple[KeyList, set[tuple[str, str]]]:
    """The roles of each word that has any; and the keys of both halves of the words that are listed whole."""
    words, halves = language.words, language.fold(language.grammar["words"]["split_words"].replace("_", " ").split())
    lists = {
        _PREFIX: words("bound_prefixes"),
        _SUFFIX: words("bound_suffixes"),
        _SECOND_HALF: halves[1::2],
        _LINK: words("pair_links"),
    }
    return KeyList.of_roles(lists), set(zip(halves[::2], halves[1::2], strict=False))


def _are_hyphenated(batch: Batch, before: Array, positions: Array) -> Array:
    """A hyphen with spaces round it may be a dash, so it must then stand between two words of one class."""
    has_hyphen = before == positions - 2
    if not np.count_nonzero(has_hyphen):
        return has_hyphen
    is_tight = batch.starts[positions] - batch.ends[before] == 1
    return has_hyphen & (batch.flags[before] & NATIVE > 0) & (is_tight | (batch.pos[before] == batch.pos[positions]))
