import json
import re
import warnings
from xml.etree import ElementTree

import pytest
from conftest import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st
from tagging import EXAMPLES

import indicmwe
from indicmwe import MWE, InputError, InputWarning, TaggedLine
from indicmwe.cli import run
from indicmwe.core.tagset import mwe_tags

TEXT = "😀😀 उसने काम नहीं किया।"
GAPPED = [("MWE_C_N", "काम किया")]
TOOLS = ["doccano", "label-studio"]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tools") / "export"


def found(path, content=None, warning=None, **options):
    if content is not None:
        path.write_text(content, encoding="utf-8")
    with warnings.catch_warnings(record=True, action="always", category=InputWarning) as heard:
        lines = [[(mwe.tag, mwe.text) for mwe in line.mwes] for line in indicmwe.read(path, **options)]
    assert [bool(re.search(warning or "^$", str(one.message))) for one in heard] == [True] * bool(warning), heard
    return lines


def span(words, utf_16=False):
    start, end = TEXT.index(words), TEXT.index(words) + len(words)
    return [len(TEXT[:at].encode("utf-16-le")) // 2 if utf_16 else at for at in (start, end)]


def example(*parts, links=((0, 1),), utf_16=True, type="gap"):
    entities = [
        dict(zip(["id", "label", "start_offset", "end_offset"], [i, tag, *span(words, utf_16)], strict=True))
        for i, (words, tag) in enumerate(parts)
    ]
    relations = [{"id": 9, "from_id": first, "to_id": second, "type": type} for first, second in links]
    return json.dumps({"id": 4, "text": TEXT, "entities": entities, "relations": relations, "Comments": []}) + "\n"


def region(words, *labels, utf_16=False, **changes):
    value = dict(zip(["start", "end"], span(words, utf_16), strict=True)) | {"text": words, "labels": labels}
    return {"id": words, "type": "labels", "from_name": "x", "to_name": "y", "value": value | changes}


def link(first, second):
    return {"type": "relation", "from_id": first, "to_id": second, "direction": "right"}


def annotation(*results, **more):
    return {"id": 1, "completed_by": 2, "result": results, "was_cancelled": False, "ground_truth": False} | more


def tasks(*annotations, **more):
    return json.dumps([{"id": 17, "annotations": annotations, "predictions": [5], "data": {"text": TEXT}} | more])


RIGHT = region("काम", "MWE_C_N"), region("किया", "MWE_C_N"), link("काम", "किया")
WRONG = (region("उसने काम", "MWE_NE"),)


def as_exported(tool, written, random):
    """With new ids, further keys and another order."""
    if tool == "doccano":
        records = list(map(json.loads, written.splitlines()))
        for number, record in enumerate(records):
            for one in record["entities"]:
                one["id"] = 1000 - one["id"]
            for one in record["relations"]:
                ids = random.sample([1000 - one["from_id"], 1000 - one["to_id"]], 2)
                one.update(id=3, from_id=ids[0], to_id=ids[1])
            random.shuffle(record["entities"])
            record.update(id=number, Comments=[{"id": 1, "comment": "ठीक है"}])
        return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    exported = []
    for number, task in enumerate(json.loads(written)):
        results = task["annotations"][0]["result"] + [{"type": "choices", "value": {"choices": ["good"]}}]
        random.shuffle(results)
        exported.append({"id": number, "annotations": [annotation(*results)], "drafts": [], "data": task["data"]})
    return json.dumps(exported, indent=random.choice([None, 2]))


@st.composite
def annotated_lines(draw):
    pieces = st.sampled_from(["काम", "किया", "کام", "a", "12", "😀", "👩‍🍳", '"', "\\", "[", "-", "।", "<b>"])
    words, text, spans = ["घर", *draw(st.lists(pieces, max_size=8))], "", []
    for word in words:
        text += draw(st.sampled_from([" ", "  ", "\t", "\n", "\u2028"]))
        spans += [(len(text), len(text) + len(word))] * (word not in ("<b>", "😀", "👩‍🍳"))  # which are never members
        text += word
    mwes = st.tuples(st.sampled_from(["MWE_C_N", "LVC.full"]), st.frozensets(st.sampled_from(spans), min_size=1))
    return text, [MWE(tag, sorted(members)) for tag, members in draw(st.lists(mwes, max_size=4, unique=True))]


@pytest.mark.parametrize("tool", TOOLS)
@given(lines=st.lists(annotated_lines(), min_size=1, max_size=3), random=st.randoms())
@settings(max_examples=40)
def test_gaps_and_overlaps_come_back(path, tool, lines, random):
    indicmwe.write([TaggedLine(7, *line) for line in lines], path, format=tool, lang="hi")
    wanted = [(7, text, sorted(mwe[:2] for mwe in mwes)) for text, mwes in lines]
    for content in (written := path.read_text(encoding="utf-8")), as_exported(tool, written, random):
        path.write_text(content, encoding="utf-8")
        back = indicmwe.read(path, lang="hi")
        assert [(line.line, line.text, sorted(mwe[:2] for mwe in line.mwes)) for line in back] == wanted


@pytest.mark.parametrize("tool", TOOLS)
def test_what_tag_writes_is_read_wherever_a_corpus_is(tmp_path, tool):
    lines = [(EXAMPLES / name).read_text(encoding="utf-8").splitlines() for name in ("hindi.txt", "urdu.txt")]
    (tmp_path / "in.txt").write_text("".join(f"{hi}\n{ur}\n\n" for hi, ur in zip(*lines, strict=True)), "utf-8")
    for format in tool, "jsonl":
        indicmwe.tag_files([tmp_path / "in.txt"] * 2, tmp_path / format, format=format)
    ours = [sorted(mwe[:3] for mwe in line.mwes) for line in indicmwe.read(tmp_path / "jsonl") if line.text]
    assert [sorted(mwe[:3] for mwe in line.mwes) for line in indicmwe.read(tmp_path / tool)] == ours

    assert run(["convert", str(EXAMPLES / "hindi.cupt"), "--to", tool, "-o", str(tmp_path / "gold")]) == 0
    assert indicmwe.evaluate(EXAMPLES / "hindi.cupt", tmp_path / "gold").f1 == 100
    assert indicmwe.train(tmp_path / "gold", base="hi").language.code == "hi"
    assert run(["convert", str(tmp_path / "gold"), "--to", "text", "-o", str(tmp_path / "text")]) == 0
    texts = [line.text for line in indicmwe.read(EXAMPLES / "hindi.cupt")]
    assert (tmp_path / "text").read_text(encoding="utf-8").splitlines() == texts


def test_each_tool_gets_the_offsets_that_its_page_counts_in(path):
    line = TaggedLine(1, TEXT, [MWE("MWE_C_N", [span("काम")])])
    indicmwe.write([line], path, format="doccano")
    assert json.loads(path.read_bytes())["entities"][0]["start_offset"] == 10
    indicmwe.write([line], path, format="label-studio")
    assert json.loads(path.read_bytes())[0]["annotations"][0]["result"][0]["value"]["start"] == 8
    indicmwe.write([], path, format="label-studio")
    assert json.loads(path.read_bytes()) == found(path) == []


@pytest.mark.parametrize("utf_16", [True, False])
def test_either_way_of_counting_is_read(path, utf_16):
    assert found(path, example(("काम", "MWE_C_N"), ("किया", "MWE_C_N"), utf_16=utf_16)) == [GAPPED]
    results = region("काम", "MWE_C_N", utf_16=utf_16), region("किया", "MWE_C_N", utf_16=utf_16), RIGHT[2]
    assert found(path, tasks(annotation(*results))) == [GAPPED]


@pytest.mark.parametrize(
    ("content", "mwes", "warning"),
    [
        (example((" काम ", "MWE_C_N"), (" किया।", "MWE_C_N")), GAPPED, None),
        (example(("काम", "MWE_C_N"), ("किया", "MWE_NE")), GAPPED, ":1: 1 line with linked spans of different"),
        (example(("काम नहीं", "X"), links=[(0, 5)]), [("X", "काम नहीं")], None),
        (example(("काम", "X"), ("काम", "X"), links=[]), [("X", "काम")], None),
        (example(("काम", "X"), ("किया", "X"), type="agent"), [("X", "काम"), ("X", "किया")], "not called gap"),
        (example(("ाम नहीं", "X"), links=[]), [("X", "काम नहीं")], "grapheme mode"),
        (json.dumps({"id": 1, "text": TEXT, "label": [[*span("काम नहीं", True), "X"]]}), [("X", "काम नहीं")], None),
        (json.dumps({"id": 1, "text": TEXT, "label": [], "Comments": []}), [], None),
        (tasks(annotation(*RIGHT), annotation(*WRONG, was_cancelled=True)), GAPPED, None),
        (tasks(annotation(*RIGHT, ground_truth=True), annotation(*WRONG, updated_at="2031")), GAPPED, None),
        (
            tasks(annotation(*RIGHT, updated_at="2031"), annotation(*WRONG, updated_at="2030")),
            GAPPED,
            "task 17: .*differ",
        ),
        (tasks(annotation(*RIGHT), annotation(*RIGHT[::-1])), GAPPED, None),
        (tasks(annotation(RIGHT[0], region("किया"), RIGHT[2])), GAPPED, None),
        (tasks(annotation(*RIGHT, region(" ", "X"))), GAPPED, "no label or no word"),
        (tasks(annotation(*RIGHT), data={"text": "और " + TEXT}), GAPPED, None),
        (tasks(annotation(*RIGHT), data={"en": "He did not work.", "hi": TEXT}), GAPPED, None),
        (tasks(annotation(*RIGHT))[1:-1], GAPPED, None),
    ],
)
def test_what_annotators_leave(path, content, mwes, warning):
    assert found(path, content, warning) == [mwes]


def test_a_task_that_nobody_did_is_not_taken_for_one_without_mwes(path):
    skipped, untouched = tasks(annotation(was_cancelled=True)), tasks(predictions=[{"result": RIGHT}])
    content = json.dumps([*json.loads(skipped), *json.loads(untouched), *json.loads(tasks(annotation()))])
    assert found(path, content, "2 tasks skipped or not yet annotated") == [[], [], []]
    with pytest.warns(InputWarning):
        assert [line.segment.mwes for line in indicmwe.read(path)] == [None, None, []]


def test_an_export_is_one_long_line_or_very_many(path):
    many = json.loads(tasks(annotation(*RIGHT), meta={"note": "x" * 7000})) * 900
    for indent in None, 1:
        assert found(path, json.dumps(many, indent=indent)) == [GAPPED] * 900


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (tasks(annotation(*RIGHT))[:-9], ":1: .*JSON"),
        (tasks(annotation(*RIGHT))[:-1], ":1: the JSON is cut short"),
        (tasks(annotation(region("काम", "X", text="घर"))), "task 17: the span 'घर' is not in the text"),
        (tasks(annotation(region("काम", "X", start="8"))), "task 17: expected"),
        (tasks(annotation(*RIGHT), data={"text": 5}), "cannot tell which field"),
        (json.dumps([{"text": TEXT, "id": 1, "label": [], "annotation_id": 3}]), "JSON-MIN"),
        (example(("काम", "X")) * 2 + example(("काम", "X")).replace(": 13", ": 99"), ":3: the span .* is not within"),
        (example(("काम", "X")) * 2 + '{"text": "घर"}', ":3: expected"),
    ],
)
def test_bad_files(path, content, message):
    with pytest.raises(InputError, match=message):
        found(path, content)


def test_other_json_lines_are_tagged_in_place_as_before(tmp_path):
    (tmp_path / "in.jsonl").write_text(example(("उसने", "PER"), links=[]), encoding="utf-8")
    indicmwe.tag_files(tmp_path / "in.jsonl", tmp_path / "marked", format="inline")
    assert "PER" in (tmp_path / "marked").read_text(encoding="utf-8")
    assert found(tmp_path / "marked") == [GAPPED]


def test_the_manuals_configuration_fits_what_we_write(path):
    manual = (ROOT / "docs" / "annotation-tools.md").read_text(encoding="utf-8")
    view = ElementTree.fromstring(re.search(r"```xml\n(.*?)```", manual, re.DOTALL)[1])
    assert [label.get("value") for label in view.iter("Label")] == list(mwe_tags())
    indicmwe.write([TaggedLine(1, TEXT, [MWE("MWE_C_N", [span("काम"), span("किया")])])], path, format="label-studio")
    (task,) = json.loads(path.read_bytes())
    first, _, relation = task["annotations"][0]["result"]
    assert view.find("Labels").attrib == {"name": first["from_name"], "toName": first["to_name"]}
    assert task["data"][view.find("Text").get("value")[1:]] == TEXT
    assert relation["labels"] == [view.find("Relations/Relation").get("value")]
