"""The one place where the finders' claims are settled.

First an MWE is dropped if it is inside or across one that its finder `yields_to`. Then claims are taken in order of
trust, and an MWE is dropped if

1. one taken before it has the same words, hyphens aside; or
2. it shares a word with one taken before it from the same claim, unless that claim's MWEs may overlap; or
3. it is a single word inside a name, or inside another MWE whose tag `hides_single_words`.

So MWEs of different finders may nest and overlap: a light verb inside an idiom, an abbreviation inside a name.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array
from indicmwe.core.mwe import MweTable, tag_code
from indicmwe.core.tagset import FinderSettings, mwe_tags
from indicmwe.finders.learned.layers import LAYERS, layer_of
from indicmwe.language.flags import HYPHEN
from indicmwe.tokens.batch import Batch

_NONE = _ANY_TAG = -1
_GOES_BACK, _GOES_ON = 1, 2
_ONE_WORD = 1  # the `words` of an MWE that is a single word

# What is known of each MWE. Those that stand and start at one token form a list, linked by `previous_here`.
_CONTENDER = np.dtype(
    [("claim", np.int32), ("previous_here", np.int32), ("words", np.int64), ("hides", bool), ("stands", bool)],
    align=True,
)
# And of each token: the last claim that took it, the last standing MWE that starts at it, and the last that hides it.
_TOKEN = np.dtype([("taken_by", np.int32), ("last_here", np.int32), ("hidden_by", np.int32)])


class Claim(NamedTuple):
    mwes: MweTable
    may_overlap: bool = False


def give_way(batch: Batch, found: dict[str, MweTable], finders: Mapping[str, FinderSettings]) -> None:
    """The most trusted finder goes first, and what it gives up hides nothing later."""
    for name, settings in finders.items():
        if name not in found or not settings.yields_to:
            continue
        links = np.zeros(len(batch), np.uint8)
        for rivals, code in _rivals(settings, found, finders):
            _mark_links(rivals.members, rivals.bounds, rivals.tag_codes, code, links)
        mwes = found[name]
        found[name] = mwes.take(links[mwes.firsts] & _GOES_BACK | links[mwes.lasts] & _GOES_ON == 0)


def _rivals(
    settings: FinderSettings, found: dict[str, MweTable], finders: Mapping[str, FinderSettings]
) -> Iterator[tuple[MweTable, int]]:
    """Each table with the code of the tag that counts in it."""
    for rival in settings.yields_to:
        if rival in found:
            yield found[rival], _ANY_TAG
        elif rival in mwe_tags():
            # Lists that yield are left out: a chance match in one must not hide anything.
            names = (name for name in found if not (finders[name].yields_to and finders[name].method == "lexicon"))
            yield from ((found[name], tag_code(rival)) for name in names)


@jit.kernel
def _mark_links(members: Array, bounds: Array, tag_codes: Array, wanted: int, links: Array) -> None:
    """Note at each member whether its MWE has another before it, and after it."""
    for mwe in range(len(tag_codes)):
        if wanted == _ANY_TAG or tag_codes[mwe] == wanted:
            for k in range(bounds[mwe] + 1, bounds[mwe + 1]):
                links[members[k - 1]] |= _GOES_ON
                links[members[k]] |= _GOES_BACK


def claims_of(batch: Batch, found: MweTable, overlap: str) -> list[Claim]:
    """`overlap` is as in `tagsets/mwe.toml`."""
    if overlap != "across layers":
        return [Claim(found, may_overlap=overlap == "always")]
    layer = layer_of(found, batch.has_pos("verb"))
    return [Claim(found.take(layer == index)) for index in range(len(LAYERS))]


def settle(batch: Batch, claims: Sequence[Claim]) -> MweTable:
    """The MWEs that stand, in text order."""
    claims = [claim for claim in claims if len(claim.mwes)]
    table = MweTable.concatenate([claim.mwes for claim in claims])
    if not len(table):
        return table
    claim_of = np.arange(len(claims)).repeat([len(claim.mwes) for claim in claims])
    contenders = np.zeros(len(table), _CONTENDER)
    contenders["claim"] = np.array([_NONE if claim.may_overlap else i for i, claim in enumerate(claims)])[claim_of]
    contenders["hides"] = table.tagged(*_hiding_tags())
    tokens = np.full(_TOKEN.itemsize * len(batch), _NONE, np.int8).view(_TOKEN)  # -1 in every field
    # Within a claim the longest comes first, and then the one with the smallest gaps. One key sorts faster than three.
    order = ((claim_of << 56) - (table.sizes << 28) + table.lasts - table.firsts).argsort(kind="stable")
    _pick_winners(order, table.members, table.bounds, batch.flags, contenders, tokens)
    return table.in_text_order(contenders["stands"].nonzero()[0])


@cache
def _hiding_tags() -> list[str]:
    return [name for name, tag in mwe_tags().items() if tag.hides_single_words]


@jit.kernel
def _pick_winners(order: Array, members: Array, bounds: Array, flags: Array, contenders: Array, tokens: Array) -> None:
    """Two MWEs have the same words if they start at one token and have the same hash of their words' distances."""
    for index in order:
        mwe, first = contenders[index], members[bounds[index]]
        words, is_free = 0, True
        for k in range(bounds[index], bounds[index + 1]):
            if not flags[members[k]] & HYPHEN:
                words = (words * 1_000_003 + members[k] - first + 1) & 0xFFFFFFFFFF
            if mwe["claim"] != _NONE and tokens[members[k]]["taken_by"] == mwe["claim"]:
                is_free = False

        rival = tokens[first]["last_here"]
        while rival != _NONE and contenders[rival]["words"] != words:
            rival = contenders[rival]["previous_here"]
        is_hidden = words == _ONE_WORD and tokens[first]["hidden_by"] != _NONE
        if rival != _NONE or not is_free or is_hidden:
            continue

        mwe["stands"] = True
        mwe["words"] = words
        mwe["previous_here"] = tokens[first]["last_here"]
        tokens[first]["last_here"] = index
        for k in range(bounds[index], bounds[index + 1]):
            tokens[members[k]]["taken_by"] = mwe["claim"]
            if mwe["hides"]:
                tokens[members[k]]["hidden_by"] = index
