"""The colour of each tag, the same on pages and in a terminal."""

from functools import cache
from typing import NamedTuple
from zlib import crc32

from indicmwe.core.tagset import mwe_tags


class Colour(NamedTuple):
    hue: int  # in OKLCH; the style sheet sets lightness and chroma
    ansi: int  # of the 256 terminal colours; mid-tones, which read on dark and on light


# In the order of `tagsets/mwe.toml`, with the commonest tags furthest apart.
_PALETTE = [
    Colour(250, 33),
    Colour(145, 34),
    Colour(65, 166),
    Colour(205, 38),
    Colour(120, 100),
    Colour(280, 63),
    Colour(98, 136),
    Colour(10, 160),
    Colour(175, 36),
    Colour(315, 164),
    Colour(38, 173),
    Colour(35, 130),
]


@cache
def colour_of(tag: str) -> Colour:
    """A tag of another inventory gets its colour from its name, so that all batches and runs agree."""
    index = list(mwe_tags()).index(tag) if tag in mwe_tags() else crc32(tag.encode(errors="replace"))
    return _PALETTE[index % len(_PALETTE)]
