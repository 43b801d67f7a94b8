"""The files that doccano and Label Studio import. An MWE is a span for each run of its words, linked across gaps."""

import json
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from indicmwe import __version__
from indicmwe.core.segment import Segment
from indicmwe.readers.regions import LINK, Region, Utf16
from indicmwe.tokens.batch import Batch
from indicmwe.writers.flat import Dropped
from indicmwe.writers.jsonl import without_line_separators
from indicmwe.writers.writer import StreamWriter, WriteOptions

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_Linked = tuple[Segment, list[Region], list[tuple[int, int]]]


def _with_regions(batch: Batch) -> Iterator[_Linked]:
    """Each segment that is not blank, which neither tool can show, with its regions and the ids that are linked."""
    linked: list[_Linked] = [(segment, [], []) for segment in batch.segments]
    mwes, origins = batch.mwes, batch.per_token(batch.offsets[:-1])
    starts, ends = (batch.starts - origins).tolist(), (batch.ends - origins).tolist()
    for members, tag, index in zip(
        mwes.member_lists(), mwes.tags(), batch.segment_of(mwes.firsts).tolist(), strict=True
    ):
        _, regions, links = linked[index]
        regions.append(Region(len(regions), starts[members[0]], ends[members[0]], tag))
        for before, token in pairwise(members):
            if token > before + 1:
                links.append((len(regions) - 1, len(regions)))
                regions.append(Region(len(regions), starts[token], ends[token], tag))
            else:
                regions[-1] = Region(len(regions) - 1, regions[-1].start, ends[token], tag)
    return (one for one in linked if one[0].text.strip())


def _json_lines(objects: Iterable[dict[str, Any]]) -> str:
    return without_line_separators("".join([_encode(one) + "\n" for one in objects]))


def write_doccano(batch: Batch, options: WriteOptions) -> str:
    return _json_lines(_example(*linked) for linked in _with_regions(batch))


def _example(segment: Segment, regions: list[Region], links: list[tuple[int, int]]) -> dict[str, Any]:
    units = Utf16(segment.text).units  # in which doccano's page counts
    entities = [
        {"id": one.id, "start_offset": units(one.start), "end_offset": units(one.end), "label": one.tag}
        for one in regions
    ]
    relations = [{"from_id": first, "to_id": second, "type": LINK} for first, second in links]
    return {"text": segment.text, "line": segment.line, "entities": entities, "relations": relations}


class LabelStudioWriter(StreamWriter):
    """One array, with a task on each line."""

    def __init__(self, options: WriteOptions) -> None:
        super().__init__(_write_tasks, options, "[")
        self._separator = b"\n"

    def take(self, rendered: tuple[bytes, Dropped]) -> bytes:
        if not (tasks := super().take(rendered)):
            return b""
        separator, self._separator = self._separator, b",\n"
        return separator + tasks[:-1].replace(b"\n", b",\n")

    def end(self) -> bytes:
        return b"\n]\n"


def _write_tasks(batch: Batch, options: WriteOptions) -> str:
    return _json_lines(_task(*linked, options.converting) for linked in _with_regions(batch))


def _task(segment: Segment, regions: list[Region], links: list[tuple[int, int]], converting: bool) -> dict[str, Any]:
    """What we found is a prediction, for someone to check. What came with the input is an annotation, if whole."""
    results: list[dict[str, Any]] = [
        {
            "id": f"r{one.id}",
            "from_name": "mwe",
            "to_name": "text",
            "type": "labels",
            "value": {
                "start": one.start,
                "end": one.end,
                "text": segment.text[one.start : one.end],
                "labels": [one.tag],
            },
        }
        for one in regions
    ]
    results += [
        {"type": "relation", "from_id": f"r{first}", "to_id": f"r{second}", "direction": "right", "labels": [LINK]}
        for first, second in links
    ]
    task = {"data": {"text": segment.text, "line": segment.line}}
    if not converting or segment.undecided:
        return task | {"predictions": [{"model_version": f"indicmwe {__version__}", "result": results}]}
    return task | {"annotations": [] if segment.mwes is None else [{"result": results}]}
