import re
from html.parser import HTMLParser

import numpy as np
from conftest import HI
from hypothesis import given
from hypothesis import strategies as st

from indicmwe import evaluate
from indicmwe.core.mwe import Label, MweTable
from indicmwe.core.segment import Segment
from indicmwe.evaluation.page import scores_page
from indicmwe.extraction.sweep_page import sweep_page
from indicmwe.extraction.thresholds import sweep
from indicmwe.tokens.tokeniser import Tokeniser
from indicmwe.writers.inline import write_inline
from indicmwe.writers.writer import WriteOptions, make_writer

MARKUP = "\"'><i>&lt;"


class Page(HTMLParser):
    """Every element, as its attributes with its `name` and `text`. Elements must nest."""

    def __init__(self, html):
        super().__init__()
        self.elements, self.open = [], []
        self.feed(html)
        assert not self.open

    def handle_starttag(self, tag, attrs):
        self.elements.append(dict(attrs) | {"name": tag, "text": ""})
        if tag not in ("meta", "input"):
            self.open.append(self.elements[-1])

    def handle_endtag(self, tag):
        assert self.open.pop()["name"] == tag

    def handle_data(self, data):
        for element in self.open:
            element["text"] += data

    def all(self, name, key="text"):
        return [element.get(key) for element in self.elements if element["name"] == name]


def write_coloured(batch):
    return write_inline(batch, WriteOptions(coloured=True))


def batch_of(lines, mwes=()):
    batch = Tokeniser(HI).batch([Segment(line, number) for number, line in enumerate(lines, 1)])
    batch.mwes = MweTable.of([members for members, _ in mwes], [label for _, label in mwes]).in_text_order()
    return batch


def tagged_page(*batches):
    writer = make_writer(WriteOptions("html"))
    return Page(b"".join([writer.begin(), *(writer.take(writer.render(b)) for b in batches), writer.end()]).decode())


@st.composite
def batches(draw):
    lines = draw(st.lists(st.text("कक  ب<>&\"'⟦⟧|()-।a\u200f", max_size=14), min_size=1, max_size=4))
    bounds, mwes = batch_of(lines).segment_bounds.tolist(), []
    for first, end in zip(bounds, bounds[1:], strict=False):
        if end > first:
            members = st.sets(st.integers(first, end - 1), min_size=1, max_size=3).map(sorted)
            mwes += draw(st.lists(st.tuples(members, st.sampled_from([Label("MWE_NE"), Label(MARKUP)])), max_size=3))
    return batch_of(lines, mwes)


@given(batches())
def test_the_page_shows_the_text_unchanged_and_marks_just_the_members(batch):
    page, words = tagged_page(batch), batch.words()
    assert page.all("p") == [segment.text for segment in batch.segments]
    marked = re.sub("[ \u200f]", "", "".join(page.all("mark")))
    assert marked == "".join(words[i] for i in np.unique(batch.mwes.members)).replace("\u200f", "")
    assert not page.all("i")


def test_gaps_and_overlaps_are_visible():
    page = tagged_page(batch_of(["शुरू नहीं कर दिया"], [([0, 2], Label("MWE_C_N")), ([2, 3], Label("MWE_C_V"))]))
    assert page.all("mark", "data-label") == ["C_N 1", "C_N 1 + C_V 2", "C_V 2"]
    assert page.all("span") == [" नहीं ", " "]
    assert page.all("mark", "style")[1].count("--h") == 2


def test_tags_lemmas_and_glosses_stay_text():
    label = Label(MARKUP, kind=MARKUP, lemma=MARKUP, gloss=f"{MARKUP}\n\0x", confidence=0.5)
    page = tagged_page(batch_of(["क\0 ख"], [([0, 2], label)]))
    assert page.all("mark", "title")[0].split("\t") == [MARKUP] * 3 + [f"{MARKUP} x", "confidence 0.50"]
    assert page.all("p") == ["क\ufffd ख"]
    assert not page.all("i")


def test_direction_follows_each_lines_script():
    page = tagged_page(batch_of(["BBC نے کام کیا", "उसने काम किया"]), batch_of(["The Urdu for work is کام", ""]))
    assert page.all("p", "dir") == ["rtl", None, None, None]
    assert page.all("p", "lang") == ["ur", "hi", None, None]


@given(batches())
def test_coloured_output_is_inline_output_with_colours(batch):
    coloured = write_coloured(batch)
    assert re.sub("\x1b\\[[0-9;]*m", "", coloured).encode() == write_inline(batch, WriteOptions())
    assert ("\x1b" in coloured) == bool(len(batch.mwes))


def test_colours_follow_tags_and_the_text_cannot_steer_the_terminal():
    mwes = [([0], Label("MWE_NE")), ([1], Label("MWE_RP")), ([2], Label("MWE_NE"))]
    coloured = write_coloured(batch_of(["क ख ग \x1b[2J"], mwes))
    first, second, third = re.findall(r"38;5;(\d+)", coloured)
    assert first == third != second
    assert coloured.endswith("\\x1b[2J\n")


def test_the_sweep_page_lists_each_rules_threshold():
    page = Page(sweep_page(MARKUP, {MARKUP: sweep([0.9, 0.8, 0.5, 0.4, 0.1], [1, 1, 0, 0, 1]), "one": sweep([1], [0])}))
    assert page.all("h1") + page.all("h2") == [MARKUP, MARKUP, "one"]
    assert page.all("td")[:21:7] == ["0.8", "0.8", "0.1"]
    assert len(page.all("polyline")) == 12


def test_a_long_sweep_makes_a_small_page():
    scores = np.linspace(0, 1, 100_000)
    assert len(sweep_page("", {"dice": sweep(scores, scores > 0.7)})) < 60_000


def test_the_scores_page_shows_errors_in_context_as_text(tmp_path):
    gold, predicted = tmp_path / "gold&lt;", tmp_path / "predicted"
    gold.write_text(f"<i> ⟦a b|{MARKUP}⟧ c\n⟦d e|X⟧\n", encoding="utf-8")
    predicted.write_text("<i> a ⟦b c|X⟧\n⟦d e|X⟧\n", encoding="utf-8")
    comparison = evaluate(gold, predicted, more_gold=[predicted]).comparison
    page = Page(scores_page(comparison, comparison.as_dict(10)))
    assert page.all("h2") == ["Gold files", str(gold), str(predicted)]
    assert page.all("summary") == ["wrong boundary: 1"]
    assert page.all("mark") == ["a", "b", "b", "c"]
    assert page.all("mark", "data-label") == ["", MARKUP, "", "X"]
    assert page.all("td").count("<i> a b c") == 2
    assert not page.all("i")
