"""Our MWE and POS tags, and the maps from other POS tagsets, all read from `tagsets/`."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.data import data_path, read_toml
from indicmwe.core.errors import InputError, check_choice
from indicmwe.core.segment import UNTAGGED

MWE_TAGS = read_toml("tagsets", "mwe.toml")
_POS = read_toml("tagsets", "pos.toml")
POS = tuple(_POS["tags"])
POS_ID = {tag: i for i, tag in enumerate(POS)}
POS_CLASSES = {name: tuple(tags.split()) for name, tags in _POS["classes"].items()}
CLASS_OF_POS = tuple(next((name for name, tags in POS_CLASSES.items() if tag in tags), "word") for tag in POS)
UPOS = tuple(tag["upos"] for tag in _POS["tags"].values())
POS_TAGSETS = tuple(_POS["maps"])


@cache
def pos_mask(*names: str) -> Array:
    """For each of our POS tags, whether it is one of these tags or classes."""
    wanted = {tag for name in names for tag in POS_CLASSES.get(name, (name,))}
    return np.array([tag in wanted for tag in POS])


@cache
def pos_map(tagset: str) -> dict[str, tuple[str, ...]]:
    """Each tag of another tagset, with the tags of ours that it can stand for, likeliest first."""
    path = data_path("tagsets", "pos", check_choice("POS tagset", tagset, POS_TAGSETS) + ".tsv")
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:])
    return {tag: tuple(ours.split()) for theirs, ours in rows for tag in theirs.split()}


def recognise_pos_tagset(tags: Iterable[str]) -> str | None:
    """The tagset that covers most of these tags, or None if there are no tags."""
    counts = Counter(tags)
    del counts[UNTAGGED]
    if not counts:
        return None
    covered = {name: sum(counts[tag] for tag in pos_map(name)) for name in POS_TAGSETS}
    best = max(covered, key=covered.__getitem__)
    if 2 * covered[best] < counts.total():
        unknown = [tag for tag, _ in counts.most_common() if tag not in pos_map(best)][:5]
        raise InputError(f"the POS tags ({', '.join(unknown)}) are of no known tagset: {', '.join(POS_TAGSETS)}")
    return best
