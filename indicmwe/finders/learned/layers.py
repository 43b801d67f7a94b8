"""Writes MWEs as token labels and reads them back.

MWEs overlap (शुरू कर दिया), so they are dealt into three layers by the parts of speech of their ends, whatever
their tags. In a layer, `B-tag` begins an MWE, `I` goes on with it, `G` is a word in its gap, `S-tag` is an MWE of
one word, and `O` is none. Only the nominal layer, whose tags depend on every member, also has the tag on `I`.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, objects
from indicmwe.core.mwe import NO_MWES, Label, MweTable, tag_codes_of
from indicmwe.language.flags import HYPHEN, PUNCTUATION, STOP
from indicmwe.tokens.batch import Batch

NOMINAL = "nominal"
LAYERS = (NOMINAL, "host", "vector")
_RARE_SHARE = 0.03
_ROLES = "OBIGS"
_OUTSIDE, _BEGIN, _INSIDE, _GAP, _SINGLE = range(5)


def layer_of(mwes: MweTable, is_verb: Array) -> Array:
    """Each MWE's index in LAYERS, given a mask of the tokens that are verbs."""
    return is_verb[mwes.lasts] * (1 + is_verb[mwes.firsts])


def _usual_layers(mwes: MweTable, is_verb: Array) -> Array:
    """A tag that is hardly ever in a layer is there by a POS error, and would cost that layer a label or two."""
    layers, tags = layer_of(mwes, is_verb), np.array(mwes.tags())
    for tag in set(tags.tolist()):
        own = layers[tags == tag]
        usual = np.flatnonzero(np.bincount(own) >= _RARE_SHARE * len(own))
        layers[tags == tag] = usual[np.abs(own[:, None] - usual).argmin(1)]
    return layers


def encode(batch: Batch, mwes: MweTable, is_verb: Array) -> dict[str, list[str]]:
    """Each layer's label for every token. Of two MWEs that cross within a layer, the longer is kept."""
    flags = batch.flags.tolist()
    layers = {name: ["O"] * len(batch) for name in LAYERS}
    rows = zip(mwes.member_lists(), mwes.labels.tolist(), _usual_layers(mwes, is_verb).tolist(), strict=True)
    for members, label, layer in sorted(rows, key=lambda row: (-len(row[0]), row[0][-1] - row[0][0])):
        first, last = members[0], members[-1]
        name = LAYERS[layer]
        labels = layers[name]
        if set(labels[first : last + 1]) != {"O"}:
            continue
        inside = f"I-{label.tag}" if name == NOMINAL else "I"
        for before, member in pairwise(members):
            labels[before + 1 : member] = ["G"] * (member - before - 1)
            labels[member] = inside
            if member == before + 2 and flags[before + 1] & HYPHEN:
                labels[before + 1] = inside
        labels[first] = f"{'B' if last > first else 'S'}-{label.tag}"
    return layers


def may_follow(labels: Sequence[str]) -> Array:
    """(from, to): the steps that `encode` can produce."""

    def allowed(before: str, after: str) -> bool:
        if after[0] not in "IG":
            return before[0] not in "BG"
        return before[0] in "BIG" and ("-" not in before or "-" not in after or before[2:] == after[2:])

    return np.array([[allowed(before, after) for after in labels] for before in labels])


class LayerReader:
    def __init__(self, labels: Sequence[str], source: str) -> None:
        self._roles = np.array([_ROLES.index(label[0]) for label in labels])
        self._labels = objects([Label(label[2:], source) for label in labels])
        self._tag_codes = tag_codes_of(self._labels)
        self.is_member = (self._roles != _OUTSIDE) & (self._roles != _GAP)
        self.closing = (self._roles != _INSIDE) & (self._roles != _GAP)

    def read(self, batch: Batch, path: Array) -> MweTable:
        members, bounds = np.empty(len(path), np.int64), np.zeros(len(path) + 1, np.int64)
        count = _read_layer(path, self._roles, batch.flags, batch.sentence_bounds, members, bounds)
        if not count:
            return NO_MWES
        opening = path[members[bounds[:count]]]
        return MweTable(members[: bounds[count]], bounds[: count + 1], self._labels[opening], self._tag_codes[opening])


@jit.kernel
def _read_layer(path: Array, roles: Array, flags: Array, sentences: Array, members: Array, bounds: Array) -> int:
    """The only punctuation in an MWE is a hyphen between two of its words, and none crosses a stop."""
    count = 0
    for sentence in range(len(sentences) - 1):
        end = sentences[sentence + 1]
        for first in range(sentences[sentence], end):
            role = roles[path[first]]
            if (role != _BEGIN and role != _SINGLE) or flags[first] & PUNCTUATION:
                continue
            filled = bounds[count] + 1
            members[filled - 1] = first
            for i in range(first + 1, end if role == _BEGIN else 0):
                onward = roles[path[i]]
                if (onward != _INSIDE and onward != _GAP) or flags[i] & STOP:
                    break
                if onward == _INSIDE and not flags[i] & PUNCTUATION:
                    if flags[i - 1] & HYPHEN and members[filled - 1] == i - 2:
                        members[filled] = i - 1
                        filled += 1
                    members[filled] = i
                    filled += 1
            if role == _SINGLE or filled > bounds[count] + 1:
                count += 1
                bounds[count] = filled
    return count
