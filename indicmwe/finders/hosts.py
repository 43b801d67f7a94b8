"""Words that are written in two parts. Half of one means nothing, or the opposite: فعال of غیر فعال, "inactive"."""

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, ranges
from indicmwe.core.mwe import MweTable
from indicmwe.core.tagset import DEFAULT_COMPOUND, compound_tag
from indicmwe.finders.kinds import LIGHT_VERB
from indicmwe.language.flags import HYPHEN, NATIVE
from indicmwe.tokens.batch import Batch

_PREFIX, _SUFFIX = 1, 2
_MOST_PARTS = 4  # that are added to one host


def starts_within_word(batch: Batch, positions: Array) -> Array:
    """Whether each token follows a bound prefix, or is a bound suffix that follows its word."""
    vocabulary, language = batch.vocabulary, batch.language

    def describe(start: int) -> Array:
        roles = dict.fromkeys(language.words("bound_prefixes"), _PREFIX)
        roles |= dict.fromkeys(language.words("bound_suffixes"), _SUFFIX)
        return np.array([roles.get(key, 0) for key in vocabulary.keys[start:]], np.int8)

    roles, is_content = vocabulary.facts(starts_within_word, describe), language.pos.mask("noun", "adjective")
    before = _word_before(batch, positions)
    bound = (roles[batch.types[before]] == _PREFIX) & is_content[batch.pos[positions]]
    bound |= (roles[batch.types[positions]] == _SUFFIX) & is_content[batch.pos[before]]
    found = bound.nonzero()[0]
    bound[found] = _in_one_sentence(batch, before[found], positions[found])
    return bound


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
        which = which[ends_pair[at] | starts_within_word(batch, at) | _is_hyphenated(batch, at) | _is_linked(batch, at)]
        firsts[which] = _word_before(batch, firsts[which])
    added = old_firsts - firsts
    if not added.any():
        return mwes
    labels = mwes.labels.copy()
    for i in added.nonzero()[0].tolist():
        labels[i] = labels[i]._replace(tag=_tag(batch, firsts[i], labels[i].tag), kind=LIGHT_VERB)
    members = np.insert(mwes.members, mwes.bounds[:-1].repeat(added), ranges(firsts, added))
    return MweTable(members, bounds_of(mwes.sizes + added), labels)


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


def _in_one_sentence(batch: Batch, before: Array, positions: Array) -> Array:
    return (before < positions) & (batch.sentence_of(before) == batch.sentence_of(positions))


def _is_linked(batch: Batch, positions: Array) -> Array:
    """At or after the link of a Persian pair: غور و فکر."""
    vocabulary, links = batch.vocabulary, batch.language.words("pair_links")
    is_link = vocabulary.facts(
        _is_linked, lambda start: np.array([key in links for key in vocabulary.keys[start:]], bool)
    )
    before = _word_before(batch, positions)
    return (is_link[batch.types[positions]] | is_link[batch.types[before]]) & _in_one_sentence(batch, before, positions)


def _is_hyphenated(batch: Batch, positions: Array) -> Array:
    """A hyphen with spaces round it may be a dash, so it must then stand between two words of one class."""
    before = _word_before(batch, positions)
    is_tight = batch.starts[positions] - batch.ends[before] == 1
    are_alike = batch.pos[before] == batch.pos[positions]
    is_word = batch.flags[before] & NATIVE > 0
    return (before == positions - 2) & is_word & (is_tight | are_alike) & _in_one_sentence(batch, before, positions)
