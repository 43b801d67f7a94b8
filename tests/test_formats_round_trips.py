"""Properties of the writers and readers, on any text and any MWEs. No model is involved."""

import json
import pickle
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import conllu
import pytest
from conftest import HI
from hypothesis import given, settings
from hypothesis import strategies as st

from indicmwe.core.mwe import Label, MweTable
from indicmwe.core.segment import Segment
from indicmwe.formats import OUTPUT_FORMATS
from indicmwe.language.flags import PROTECTED
from indicmwe.model.file import load_model
from indicmwe.readers.input_file import ReadOptions
from indicmwe.readers.source import open_source
from indicmwe.tasks.convert import annotated_batches
from indicmwe.tokens.tokeniser import Tokeniser
from indicmwe.writers.writer import WriteOptions, make_writer

PIECES = [
    *["काम", "किया", "नहीं", "धीरे", "کام", "کیا", "a", "NN", "O", "12", "⟦(⟧", "⟦क|X⟧", "&#95;", "&amp;", "@@"],
    *["<b>", "</b>", '<a href="x y_z">', "&nbsp;", "@-@", "%s", "&#124;", "&#38;", "&#", "95;", "\u200b"],
    *'    \t।-_|#&@⟦⟧"\\/<{*\u00a0\u2028\x85\x0c\u200d\u200f',
]
line = st.lists(st.sampled_from(PIECES) | st.sampled_from(PIECES).map(" {} ".format), max_size=12).map("".join)
lines = st.lists(line, min_size=1, max_size=5)
few = settings(max_examples=40)
TOKENISER = Tokeniser(HI, load_model("hi").count_keys)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("formats") / "input"

    def save(text):
        path.write_bytes(text.encode())
        return path

    return save


def with_mwes(segments, random, *, flat=False):
    batch = TOKENISER.batch(list(segments))
    members = set()
    for first, end in zip(batch.sentence_bounds.tolist(), batch.sentence_bounds[1:].tolist(), strict=False):
        if flat:
            members |= {(i, i + 1) for i in range(first, end - 1, 2) if random.random() < 0.6}
        else:
            draws = (random.sample(range(first, end), min(random.randint(1, 3), end - first)) for _ in range(3))
            members |= {tuple(sorted(draw)) for draw in draws}
    members = {row for row in members if not any(batch.flags[i] & PROTECTED for i in row)}
    labels = [Label(random.choice(["MWE_C_N", "LVC.full"])) for _ in members]
    batch.mwes = MweTable.of(sorted(members), labels).in_text_order()
    return batch


def written(batch, format, joiner="_"):
    writer = make_writer(WriteOptions(format, joiner))
    rendered = pickle.loads(pickle.dumps(writer.render(batch)))
    return (writer.begin() + writer.take(rendered) + writer.end()).decode()


def read(path, **options):
    segments = open_source(path, ReadOptions(**options), annotated=True).segments
    return next(annotated_batches(segments, HI), TOKENISER.batch([]))


def annotation(batch):
    tags = [label.tag for label in batch.mwes.labels]
    return batch.words(), sorted(zip(batch.mwes.member_lists(), tags, strict=True))


def plain(texts):
    return [Segment(text, number) for number, text in enumerate(texts, 1)]


def joined(texts):
    return "".join(text + "\n" for text in texts)


@few
@given(lines, st.randoms())
def test_lines_out_equal_lines_in(texts, random):
    batch = with_mwes(plain(texts), random)
    for format in OUTPUT_FORMATS:
        output = written(batch, format)
        if format in ("inline", "text", "tokens", "joined", "factors", "jsonl"):
            assert output.count("\n") == len(texts)
        elif format == "tbx":
            assert len(ElementTree.fromstring(output).findall(".//termEntry")) <= max(len(batch.mwes), 1)


@few
@given(lines, st.randoms())
def test_offsets_point_at_their_words(texts, random):
    batch = with_mwes(plain(texts), random)
    records = list(map(json.loads, written(batch, "jsonl").splitlines()))
    assert [record["text"] for record in records] == texts
    pointed = [record["text"][a:b] for record in records for mwe in record["mwes"] for a, b in mwe["spans"]]
    assert pointed == [batch.words()[member] for member in batch.mwes.members]


@pytest.mark.parametrize("format", ["inline", "jsonl", "cupt", "conllu"])
@few
@given(texts=lines, random=st.randoms())
def test_lossless_formats_round_trip(file, format, texts, random):
    batch = with_mwes(plain(texts), random)
    output = written(batch, format)
    again = read(file(output), format=format)
    assert annotation(again) == annotation(batch)
    assert written(again, format) == output or format == "jsonl"  # which now has the tags' kinds


@pytest.mark.parametrize("format", ["bio", "factors"])
@few
@given(texts=lines, random=st.randoms())
def test_flat_formats_round_trip_flat_mwes(file, format, texts, random):
    texts = [text.replace("\t", " ") for text in texts]  # or they would be rows, whose other sides pass through
    batch = with_mwes(plain(texts), random, flat=True)
    assert annotation(read(file(written(batch, format)), format=format)) == annotation(batch)


@given(lines, st.randoms())
def test_unmarking_is_exact(file, texts, random):
    output = written(with_mwes(plain(texts), random), "inline")
    assert written(read(file(output), only_unmark=True), "text") == joined(texts)


@given(lines, st.randoms(), st.sampled_from(["_", "@@", "▁", "|"]))
def test_joining_is_undone_exactly(file, texts, random, joiner):
    output = written(with_mwes(plain(texts), random), "joined", joiner)
    assert written(read(file(output), format="joined", joiner=joiner), "text") == joined(texts)


def as_tmx(texts):
    unit = '<tu><tuv xml:lang="en"><seg>a_b ⟦ &amp;</seg></tuv>\n<tuv xml:lang="hi"><seg>क {}</seg></tuv></tu>'
    units = [unit.format(escape(text.replace("\x0c", ""), {'"': "&quot;"})) for text in texts]
    return ["<tmx><body>", *units, "</body></tmx>"]


HOLDERS = {
    "tsv": (lambda texts: [f"a_b ⟦\t{text}\t1" for text in texts], {"column": "2"}),
    "jsonl": (lambda texts: [json.dumps({"e_n": "⟦", "hi": "क " + t}, ensure_ascii=False) for t in texts], {}),
    "tmx": (as_tmx, {}),
    "tagged": (lambda texts: ["  ".join(w + "_N_NN" for w in f"क {t}".split()) for t in texts], {}),
    "columns": (lambda texts: [w and w + "\tNN" for t in texts for w in [*f"क ख {t}".split(), ""]], {}),
    "ssf": (
        lambda texts: [
            row
            for t in texts
            for row in ["<Sentence id='1'>", *(f"1\t{w}\tNN\t<fs>" for w in f"क {t}".split()), "</Sentence>", ""]
        ],
        {},
    ),
}


@pytest.mark.parametrize("holder", HOLDERS)
@few
@given(texts=lines, random=st.randoms())
def test_the_rest_of_a_file_passes_through_inline(file, holder, texts, random):
    make, options = HOLDERS[holder]
    original = joined(make(texts))
    source = open_source(file(original), ReadOptions(**options))
    assert source.format == holder
    batch = with_mwes(pickle.loads(pickle.dumps(list(source.segments))), random)
    output = file(written(batch, "inline"))
    assert written(read(output, only_unmark=True), "text") == original
    assert annotation(read(output, **options)) == annotation(batch)
    assert annotation(read(file(written(batch, "jsonl")))) == annotation(batch) or holder in ("columns", "ssf")


@pytest.mark.parametrize("holder", ["tsv", "jsonl", "tmx"])
@few
@given(texts=lines, random=st.randoms())
def test_joining_leaves_the_other_side_alone(file, holder, texts, random):
    make, options = HOLDERS[holder]
    original = joined(make(texts))
    output = written(with_mwes(open_source(file(original), ReadOptions(**options)).segments, random), "joined")
    assert output.count("a_b ⟦") + output.count('"e_n": "⟦"') == len(texts)
    assert written(read(file(output), format="joined", **options), "text") == original


@pytest.mark.parametrize("format", ["cupt", "conllu"])
@few
@given(texts=lines, random=st.randoms())
def test_the_conllu_package_reads_our_output(format, texts, random):
    batch = with_mwes(plain(texts), random)
    tokens = [token for sentence in conllu.parse(written(batch, format)) for token in sentence]
    assert [token["form"] for token in tokens] == batch.words()
    marks = [(token["misc"] or {}).get("MWE", "*") if format == "conllu" else token["parseme:mwe"] for token in tokens]
    assert {i for i, mark in enumerate(marks) if mark != "*"} == set(batch.mwes.members.tolist())
