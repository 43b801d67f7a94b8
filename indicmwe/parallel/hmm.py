"""One round of training for two hidden Markov models that must agree.

In one, each English word picks a source word or none; in the other, the reverse. A pick is likely if the two words
are often linked elsewhere, and if it is the usual jump away from the pick before. A cell's *link* is how far both
models agree on it. A pair's own links, and those of any pair with the same source side, are taken out of the counts
before it is looked at. Otherwise a rare word would vouch for whatever it was linked to first.
"""

from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.jit import kernel, numeric, part

REACH = 4  # jumps of up to this many words, either way, each have a probability of their own
FAR = 2 * REACH + 1  # the column of all other jumps

_ZERO, _HALF, _ONE = np.float32(0), np.float32(0.5), np.float32(1)
_DISCOUNT = np.float32(0.3)  # counts far below this are noise, and shrink
_LEAST_PRIOR, _PRIOR_GROWTH = np.float32(4), np.float32(0.6)  # weight of a word's unseen translations
_DIAGONAL, _USUAL_OFFSET = np.float32(0.5), np.float32(0.3)  # words lie at like places in both sentences
_ROOT_SHARE = np.float32(0.6)  # a link lies between the product of the two picks and its root
_NEGLIGIBLE = np.float32(0.0005)  # less than any first link
_PAIRS_PER_JUMP_SAMPLE = 4


class Round(NamedTuple):
    own_share: np.float32  # of a pair's own links that still counts
    taken: np.float32  # how much it counts against a word that it is linked to another already


class Picker(NamedTuple):
    """One side, and the model in which its tokens pick."""

    words: Array
    bounds: Array
    contexts: Array  # of each token: its row of `jumps`
    rarity: Array  # of each word: one over its probability
    no_pick: Array  # of each token: how likely its word is to pick none
    jumps: Array  # (contexts, FAR + 1); column 0 is the longest jump forwards
    unpicked: Array  # result: how likely it is that each token picked none


class LinkCounts(NamedTuple):
    """Sums of links, and of the jumps of this round."""

    couples: Array
    source_words: Array
    english_words: Array
    source_jumps: Array
    english_jumps: Array


class LinkTable(NamedTuple):
    couples: Array  # of each cell
    bounds: Array
    links: Array  # of each cell
    grouped: Array  # the pairs, those with the same source side together
    group_bounds: Array
    weights: Array  # of each pair: less for one of a group
    priors: Array  # of each couple: 1, or more if its words sound alike
    fit: Array  # result, for each pair: the logarithm of how much likelier it is as a translation than by chance
    wanted: Array  # of each source token: where its row starts in `picks`, or -1
    picks: Array  # result, (2, wanted cells): of the English word, and of the source word


class Scratch(NamedTuple):
    odds: Array  # (2, pickers, picked) first how well each pick fits the words, and then its probability
    sums: Array  # (2, tokens) of the links of each row and each column
    columns: Array  # (3, tokens) what does not change down a column
    forward: Array
    arrivals: Array
    backward: Array  # (2, tokens)

    @classmethod
    def for_tokens(cls, most: int) -> "Scratch":
        size = most + 2 * REACH + 1
        shapes = (2, size, size), (2, size), (3, size), (size, size), (size, size), (2, size)
        return cls(*(np.zeros(shape, np.float32) for shape in shapes))


@kernel
@numeric
def count_links(source: Picker, english: Picker, table: LinkTable, counts: LinkCounts) -> None:
    """Start with the same link in every cell of a pair."""
    for pair in range(len(table.fit)):
        rows, columns, couples, links = _of_pair(pair, source, english, table)
        link = _ONE / np.float32(max(len(rows), len(columns), 1))
        for cell in range(len(links)):
            links[cell] = link
        _add_links(table.weights[pair], rows, columns, couples, links, counts)


@kernel
@numeric
def relink(
    first: int,
    stop: int,
    source: Picker,
    english: Picker,
    table: LinkTable,
    counts: LinkCounts,
    scratch: Scratch,
    settings: Round,
) -> None:
    """Each of these groups in turn, so that it gains from those before."""
    for group in range(first, stop):
        pairs = table.grouped[table.group_bounds[group] : table.group_bounds[group + 1]]
        for pair in pairs:
            rows, columns, couples, links = _of_pair(pair, source, english, table)
            _add_links(-table.weights[pair], rows, columns, couples, links, counts)
        for pair in pairs:
            rows, columns, couples, links = _of_pair(pair, source, english, table)
            if len(links):
                _sum_links(len(rows), len(columns), links, scratch.sums)
                _word_odds(
                    rows,
                    columns,
                    couples,
                    links,
                    table.priors,
                    source.rarity,
                    english.rarity,
                    counts,
                    scratch,
                    settings,
                )
                fit = _pick(english, pair, len(rows), scratch.odds[0], counts.english_jumps, scratch)
                table.fit[pair] = fit + _pick(source, pair, len(columns), scratch.odds[1], counts.source_jumps, scratch)
                _agree(scratch.odds, len(rows), len(columns), links, table.wanted[source.bounds[pair] :], table.picks)
        for pair in pairs:
            rows, columns, couples, links = _of_pair(pair, source, english, table)
            _add_links(table.weights[pair], rows, columns, couples, links, counts)


@part
def _of_pair(pair: int, source: Picker, english: Picker, table: LinkTable) -> tuple[Array, Array, Array, Array]:
    first, stop = table.bounds[pair], table.bounds[pair + 1]
    rows = source.words[source.bounds[pair] : source.bounds[pair + 1]]
    columns = english.words[english.bounds[pair] : english.bounds[pair + 1]]
    return rows, columns, table.couples[first:stop], table.links[first:stop]


@part
@numeric
def _agree(odds: Array, height: int, width: int, links: Array, wanted: Array, picks: Array) -> None:
    for i in range(height):
        row, theirs, ours, at = links[i * width :], odds[0], odds[1, i], wanted[i]
        for j in range(width):
            both = theirs[j, i] * ours[j]
            row[j] = (_ONE - _ROOT_SHARE) * both + _ROOT_SHARE * np.sqrt(both)
        for j in range(width if at >= 0 else 0):
            picks[0, at + j] = theirs[j, i]
            picks[1, at + j] = ours[j]


@part
@numeric
def _add_links(
    weight: np.float32, rows: Array, columns: Array, couples: Array, links: Array, counts: LinkCounts
) -> None:
    width = len(columns)
    for i in range(len(rows)):
        row, of_row, total = links[i * width :], couples[i * width :], _ZERO
        for j in range(width):
            if row[j] > _NEGLIGIBLE:  # as few are, once the first round is over
                link = weight * row[j]
                counts.couples[of_row[j]] += link
                counts.english_words[columns[j]] += link
                total += link
        counts.source_words[rows[i]] += total


@part
@numeric
def _sum_links(height: int, width: int, links: Array, sums: Array) -> None:
    column_sums = sums[1]
    for j in range(width):
        column_sums[j] = 0
    for i in range(height):
        row, total = links[i * width :], _ZERO
        for j in range(width):
            total += row[j]
            column_sums[j] += row[j]
        sums[0, i] = total


@part
@numeric
def _word_odds(
    rows: Array,
    columns: Array,
    couples: Array,
    links: Array,
    priors: Array,
    source_rarity: Array,
    english_rarity: Array,
    counts: LinkCounts,
    scratch: Scratch,
    settings: Round,
) -> None:
    """How much likelier each word is beside each word of the other side than anywhere."""
    width, column_sums = len(columns), scratch.sums[1]
    own_share, taken = settings
    weights, scales, rarities = scratch.columns[0], scratch.columns[1], scratch.columns[2]
    for j in range(width):
        total = max(counts.english_words[columns[j]], _ZERO)
        weights[j] = _LEAST_PRIOR + _PRIOR_GROWTH * np.sqrt(total)
        scales[j], rarities[j] = _ONE / (total + weights[j]), english_rarity[columns[j]]
    step, theirs, fetched = _ONE / np.float32(width), scratch.backward[0], scratch.backward[1]
    for i in range(len(rows)):
        total, rarity = max(counts.source_words[rows[i]], _ZERO), source_rarity[rows[i]]
        weight = _LEAST_PRIOR + _PRIOR_GROWTH * np.sqrt(total)
        scale, place = _ONE / (total + weight), (np.float32(i) + _HALF) / np.float32(len(rows))
        own, row, ours, row_sum = links[i * width :], couples[i * width :], scratch.odds[1, i], scratch.sums[0, i]
        for j in range(width):  # apart from the arithmetic, which can then take many cells at once
            ours[j], fetched[j] = counts.couples[row[j]], priors[row[j]]
        for j in range(width):
            count = max(ours[j], _ZERO) + own_share * own[j]
            count *= count / (count + _DISCOUNT)
            near = _ONE + _DIAGONAL * (_USUAL_OFFSET - abs(place - (np.float32(j) + _HALF) * step))
            row_is_free = _ONE - taken * min(row_sum - own[j], _ONE)
            column_is_free = _ONE - taken * min(column_sums[j] - own[j], _ONE)
            theirs[j] = (count * rarities[j] + weight * fetched[j]) * scale * near * near * row_is_free
            ours[j] = (count * rarity + weights[j] * fetched[j]) * scales[j] * near * near * column_is_free
        for j in range(width):
            scratch.odds[0, j, i] = theirs[j]


@part
@numeric
def _pick(picker: Picker, pair: int, places: int, odds: Array, jump_counts: Array, scratch: Scratch) -> float:
    """Turn one model's odds into probabilities, and give the pair's fit."""
    first, stop = picker.bounds[pair], picker.bounds[pair + 1]
    contexts, none = picker.contexts[first:stop], picker.unpicked[first:stop]
    for t in range(len(none)):
        none[t] = picker.no_pick[first + t]
    fit = _forward(odds, none, contexts, places, picker.jumps, scratch)
    _backward(odds, none, contexts, places, picker.jumps, scratch, jump_counts, pair % _PAIRS_PER_JUMP_SAMPLE)
    return fit


@part
@numeric
def _forward(odds: Array, none: Array, contexts: Array, places: int, jumps: Array, scratch: Scratch) -> float:
    """Row t + 1 of `forward` says where the latest pick is after token t, with a margin of REACH at either end.

    A token that picks none leaves that place as it was. Each row is scaled to sum to 1, and the odds with it.
    """
    start, fit = scratch.forward[0], 0.0
    for i in range(places + 2 * REACH):
        start[i] = _HALF / places if REACH <= i < places + REACH else 0
    start[REACH] += _HALF
    for t in range(len(contexts)):
        jump, before, after = jumps[contexts[t]], scratch.forward[t], scratch.forward[t + 1]
        row, arrivals = odds[t], scratch.arrivals[t]
        far, stays, total = jump[FAR] / np.float32(places), none[t], _ZERO
        for i in range(places):
            arriving = far
            for d in range(FAR):
                arriving += jump[d] * before[i + d]
            arrivals[i] = arriving * row[i]
        for i in range(places):
            after[i + REACH] = arrivals[i] + stays * before[i + REACH]
            total += after[i + REACH]
        scale = _ONE / total
        for i in range(places):
            after[i + REACH] *= scale
            arrivals[i] *= scale
            row[i] *= scale
        for i in range(REACH):
            after[i] = after[places + REACH + i] = 0
        none[t] *= scale
        fit += np.log(total)
    return fit


@part
@numeric
def _backward(
    odds: Array, none: Array, contexts: Array, places: int, jumps: Array, scratch: Scratch, counts: Array, skip: int
) -> None:
    """Turns the odds into probabilities, and counts the jumps unless told to `skip` that."""
    rest, onward = scratch.backward[0], scratch.backward[1]  # how well the later tokens fit, from each place
    for i in range(places + 2 * REACH):
        rest[i], onward[i] = 1, 0
    for t in range(len(contexts) - 1, -1, -1):
        jump, before, row, arrivals = jumps[contexts[t]], scratch.forward[t], odds[t], scratch.arrivals[t]
        total = picking = _ZERO
        for i in range(places):
            onward[i + REACH] = row[i] * rest[i]
            total += onward[i + REACH]
            row[i] = arrivals[i] * rest[i]
            picking += row[i]
        far, stays = total * jump[FAR] / np.float32(places), none[t]
        if not skip:
            counts[contexts[t], FAR] += far
            for d in range(FAR):
                jumping = _ZERO
                for i in range(places):
                    jumping += before[i + d] * onward[i + REACH]
                counts[contexts[t], d] += jumping * jump[d]
        for i in range(places):
            leaving = far + stays * rest[i]
            for d in range(FAR):
                leaving += jump[FAR - 1 - d] * onward[i + d]
            rest[i] = leaving
        none[t] = max(_ONE - picking, _ZERO)
