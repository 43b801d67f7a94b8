"""MWEs as annotation tools hold them: labelled stretches of text, with a link across each gap."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

import regex

from indicmwe.core.mwe import MWE

LINK = "gap"  # the label of our relations
Note = Callable[[str], None]  # hears what was passed over, as a `Tally` words it

_TWO_UNITS = regex.compile(r"[\U00010000-\U0010ffff]")  # in UTF-16, as most emoji are
_WORD_CHARACTERS = regex.compile(r"[\p{L}\p{M}\p{N}]{2}")
_MARK = regex.compile(r"\p{M}")
_SPACE = r"[\s\u200b\u200e\u200f\ufeff]"
_SPACES_BEFORE = regex.compile(f"{_SPACE}*+")
_SPACES_AFTER = regex.compile(f"(?r){_SPACE}*+")
_STOP_AFTER = regex.compile(r"(?r)(?<=[\p{L}\p{M}\p{N}])\p{Terminal_Punctuation}++")
_LINE_BREAKS_AND_SPACES = regex.compile(r"\\n|\s")


class Region(NamedTuple):
    id: Hashable
    start: int
    end: int
    tag: str
    quote: str = ""  # its text, where the tool records that


class Relation(NamedTuple):
    from_id: Hashable
    to_id: Hashable
    labels: Sequence[str]


class Utf16:
    """Converts between code points and the UTF-16 units in which a browser counts."""

    def __init__(self, text: str) -> None:
        self._points = [match.start() for match in _TWO_UNITS.finditer(text)]
        self._units = [point + i for i, point in enumerate(self._points)]

    def __bool__(self) -> bool:
        """Whether the two differ."""
        return bool(self._points)

    def units(self, points: int) -> int:
        return points + bisect_left(self._points, points)

    def points(self, units: int) -> int:
        return units - bisect_left(self._units, units)


def mwes_of(text: str, regions: list[Region], relations: Iterable[Relation], note: Note, *, utf_16: bool) -> list[MWE]:
    """Linked regions are one MWE, with the tag of the first. `utf_16` is how the tool itself counts.

    Raises a ValueError, with a message for the user, for a region that is not in the text.
    """
    for region in regions:
        if not (type(region.start) is type(region.end) is int and isinstance(region.tag, str)):
            raise TypeError(region)
    regions = [_trimmed(_located(region, text), text) for region in _in_code_points(regions, text, utf_16)]
    notes, mwes = set[str](), {}
    if any(_MARK.match(text, at) for region in regions for at in (region.start, region.end)):
        notes.add("with a span that cuts a letter (is doccano's grapheme mode on?), taken as the whole word")
    for group in _linked(regions, relations, notes):
        parts = sorted((part for part in group if part.start < part.end), key=lambda part: (part.start, part.end))
        tags = list(dict.fromkeys(part.tag.strip() for part in parts if part.tag.strip()))
        if not tags:
            notes.add("with a span that has no label or no word, which was left out")
            continue
        if len(tags) > 1:
            notes.add("with linked spans of different labels, which took that of the first")
        spans = _merged([(part.start, part.end) for part in parts])
        mwes[tuple(spans), tags[0]] = MWE(tags[0], spans)
    for what in sorted(notes):
        note(what)
    return [mwes[key] for key in sorted(mwes)]


def _in_code_points(regions: list[Region], text: str, utf_16: bool) -> list[Region]:
    """Scripts that feed a tool often count the other way. Then their spans miss the words, which tells."""
    if not (offsets := Utf16(text)):
        return regions
    converted = [one._replace(start=offsets.points(one.start), end=offsets.points(one.end)) for one in regions]
    readings = [converted, regions] if utf_16 else [regions, converted]
    return min(readings, key=lambda reading: sum(_misfit(region, text) for region in reading))


def _misfit(region: Region, text: str) -> int:
    if region.end > len(text) or not _has_its_quote(region, text):
        return 10
    cuts = sum(bool(at and _WORD_CHARACTERS.match(text, at - 1)) for at in (region.start, region.end))
    own = text[region.start : region.end]
    return 2 * cuts + (own != own.strip())


def _has_its_quote(region: Region, text: str) -> bool:
    own, quoted = (_LINE_BREAKS_AND_SPACES.sub("", part) for part in (text[region.start : region.end], region.quote))
    return own == quoted or not quoted


def _located(region: Region, text: str) -> Region:
    """If the text was edited after it was labelled, a quote is looked for near its old place."""
    if _has_its_quote(region, text):
        if not 0 <= region.start <= region.end <= len(text):
            raise ValueError(f"the span {region.start}-{region.end} is not within the text's {len(text)} characters")
        return region
    quote, near = region.quote.strip(), max(region.start, 0)
    starts = [at for at in (text.rfind(quote, 0, near + len(quote)), text.find(quote, near)) if at >= 0]
    if not starts:
        raise ValueError(f"the span {quote[:40]!r} is not in the text")
    start = min(starts, key=lambda at: abs(at - near))
    return region._replace(start=start, end=start + len(quote))


def _trimmed(region: Region, text: str) -> Region:
    """A stop or comma that was dragged along is no member, unlike the last dot of कि.मी."""
    before = _SPACES_BEFORE.match(text, region.start, region.end)
    after = before and _SPACES_AFTER.match(text, before.end(), region.end)
    assert before and after
    start, end = before.end(), after.start()
    if (stop := _STOP_AFTER.match(text, start, end)) and stop[0] not in text[start : stop.start()]:
        end = stop.start()
    return region._replace(start=start, end=end)


def _linked(regions: list[Region], relations: Iterable[Relation], notes: set[str]) -> list[list[Region]]:
    """Links may run either way, in a chain or from one part to all others. One to a deleted region is void."""
    groups = [[region] for region in regions]
    group_of = {group[0].id: group for group in groups if group[0].id is not None}
    for relation in relations:
        if relation.labels and LINK not in (str.strip(label).lower() for label in relation.labels):
            notes.add(f"with a relation that is not called {LINK}, which joins nothing")
            continue
        small, large = sorted((group_of.get(relation.from_id, []), group_of.get(relation.to_id, [])), key=len)
        if small and small is not large:
            group_of.update((region.id, large) for region in small)
            large += small
            small.clear()
    return [group for group in groups if group]


def _merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged = spans[:1]
    for start, end in spans[1:]:
        if start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
