"""Reads Label Studio's tasks: its JSON export, or a file made for import."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from indicmwe.core.errors import InputError
from indicmwe.core.mwe import MWE
from indicmwe.core.segment import Segment
from indicmwe.readers.input_file import InputFile, pick_side
from indicmwe.readers.json_values import json_values
from indicmwe.readers.regions import Note, Region, Relation, mwes_of

_START = 1_000_000  # characters that are looked at; an export is one line
_DATA = re.compile(r'"(?:data"\s*:\s*\{|completed_by"|annotation_id")')
_WORK = re.compile(r'"(?:annotations|predictions|completions)"\s*:\s*\[')
_EXPECTED = 'expected "data" with a text, and results whose "value" has a "start", an "end" and "labels"'
_Json = dict[str, Any]


def looks_like_label_studio(file: InputFile) -> bool:
    """JSON lines count only if they are read for their MWEs. To `tag` they are objects with a field to mark."""
    first = next((line for line in file.head if line and not line.isspace()), "")
    if not first[:100].lstrip().startswith(("[", "{") if file.annotated else "["):
        return False
    start = "\n".join(line[:_START] for line in file.head).strip()
    if re.fullmatch(r"\[\s*\]", start):
        return file.annotated
    return bool(re.match(r'\[?\s*\{\s*"', start) and _DATA.search(start) and (start[0] == "[" or _WORK.search(start)))


def read_label_studio(lines: Iterable[str], file: InputFile) -> Iterator[Segment]:
    field = file.options.field and file.options.field.removeprefix("data.")
    for place, (line, task) in enumerate(json_values(lines, file), 1):
        number = task["id"] if isinstance(task, dict) and type(task.get("id")) is int else place
        try:
            if "data" not in task and "annotation_id" in task:
                raise file.error(
                    "this is a JSON-MIN export, which has lost the links across gaps; export as JSON", line
                )
            data = task["data"]
            field = field or _text_field(data, file)
            if not isinstance(text := data.get(field), str):
                raise ValueError(f"its data has no text under {field!r}")
            mwes = _mwes(task, text, partial(file.tally.add, line=number, unit="task")) if file.annotated else None
        except InputError:
            raise
        except (KeyError, TypeError, AttributeError) as error:
            raise file.error(f"task {number}: {_EXPECTED}", line) from error
        except ValueError as error:
            raise file.error(f"task {number}: {error}", line) from error
        yield Segment(text, data["line"] if type(data.get("line")) is int else line, mwes=mwes)


def _text_field(data: _Json, file: InputFile) -> str:
    texts = {key: value for key, value in data.items() if isinstance(value, str)}
    if "text" in texts or len(texts) == 1:
        return "text" if "text" in texts else next(iter(texts))
    return pick_side(texts, file, "field", "--field")


def _mwes(task: _Json, text: str, note: Note) -> list[MWE] | None:
    """Those of the ground truth, or else of the latest annotation. None if nobody has submitted one."""
    made = task.get("annotations") or task.get("completions") or ()
    if not made and "id" not in task:  # it has never been in the tool, so predictions are all that it can have
        made = task.get("predictions") or ()
    submitted = [one for one in made if not one.get("was_cancelled") and not one.get("skipped")]
    if not submitted:
        note("skipped or not yet annotated, and read as unannotated text")
        return None
    *others, chosen = sorted(submitted, key=_authority)
    mwes = _of_results(chosen["result"], text, note)
    if not chosen.get("ground_truth") and any(
        _of_results(one["result"], text, lambda _: None) != mwes for one in others
    ):
        note("with annotations that differ and no ground truth, of which the latest was taken")
    return mwes


def _authority(annotation: _Json) -> tuple[bool, str]:
    return bool(annotation.get("ground_truth")), str(annotation.get("updated_at") or annotation.get("created_at") or "")


def _of_results(results: list[_Json] | None, text: str, note: Note) -> list[MWE]:
    """Other kinds of result, such as a choice or a comment, are none of our business."""
    regions, relations = [], []
    for result in results or ():
        if result["type"] == "labels":
            value = result["value"]
            tag, *more = value.get("labels") or [""]
            regions.append(Region(result.get("id"), value["start"], value["end"], tag, value.get("text") or ""))
            if more:
                note("with a span of several labels, which took the first")
        elif result["type"] == "relation":
            relations.append(Relation(result["from_id"], result["to_id"], result.get("labels") or ()))
    return mwes_of(text, regions, relations, note, utf_16=False)
