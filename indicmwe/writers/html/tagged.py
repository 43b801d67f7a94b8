"""The user's text as a page, with its MWEs coloured by tag."""

from functools import lru_cache
from html import escape
from itertools import pairwise

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, objects
from indicmwe.core.mwe import MWE
from indicmwe.finders.results import describe
from indicmwe.language.flags import FOREIGN, LATIN, NATIVE
from indicmwe.tokens.batch import Batch
from indicmwe.writers.colours import colour_of
from indicmwe.writers.html.page import PAGE_END, language_attributes, page_start
from indicmwe.writers.inline import Runs, find_runs, numbers_of_split
from indicmwe.writers.writer import StreamWriter, WriteOptions

# The script fills in the tags and shows the form, since the page is begun before any tag is known.
_CONTROLS = """
<form hidden aria-label="Filter">
<div id="tags" role="group" aria-label="Tags to show"></div>
<div id="settings">
<input id="search" type="search" dir="auto" placeholder="Find an expression or gloss" aria-label="Find">
<button id="all" type="button">All tags</button><button id="none" type="button">No tags</button>
<label><input id="labels" type="checkbox" checked> Labels</label>
<label><input id="only" type="checkbox"> Only lines with an MWE</label>
<output id="count"></output>
</div></form><div id="tip" role="tooltip" hidden></div>"""


class HtmlWriter(StreamWriter):
    def __init__(self, options: WriteOptions) -> None:
        super().__init__(
            write_paragraphs, options, page_start("Multiword expressions", "tagged.css", "tagged.js", _CONTROLS)
        )

    def end(self) -> bytes:
        return PAGE_END.encode()


def write_paragraphs(batch: Batch, options: WriteOptions) -> str:
    """A paragraph for each segment. The text is cut wherever markup goes in, and escaped in one call."""
    runs, text = find_runs(batch, in_place=False), batch.text.replace("\0", "\ufffd")
    openings, closings = _marks(batch, runs)
    scripts = _language_attributes(batch)
    paragraphs = [f'<p data-line="{s.line}"{script}>' for s, script in zip(batch.segments, scripts, strict=True)]
    # Markup that shares an offset stays in this order: <p>, </mark>, <mark>, </p>.
    cuts = np.concatenate([batch.offsets[:-1], runs.ends, runs.starts, batch.offsets[1:] - 1])
    order = cuts.argsort(kind="stable")
    pieces = [text[start:end] for start, end in pairwise([0, *cuts[order].tolist(), len(text)])]
    out = [""] * (2 * len(pieces) - 1)
    out[::2] = escape("\0".join(pieces), quote=False).split("\0")
    out[1::2] = objects([*paragraphs, *closings, *openings, *["</p>"] * len(paragraphs)])[order].tolist()
    return "".join(out)


def _language_attributes(batch: Batch) -> list[str]:
    """Of each segment. Those with letters of the batch's own script alone all have the same."""
    has_other = np.diff(bounds_of(batch.flags & (LATIN | FOREIGN) > 0)[batch.segment_bounds]) > 0
    has_native = np.diff(bounds_of(batch.flags & NATIVE > 0)[batch.segment_bounds]) > 0
    attributes, usual = [], ""
    for segment, is_usual in zip(batch.segments, (has_native & ~has_other).tolist(), strict=True):
        attributes.append(usual if is_usual and usual else language_attributes(segment.text, batch.language))
        usual = attributes[-1] if is_usual else usual
    return attributes


def _marks(batch: Batch, runs: Runs) -> tuple[list[str], list[str]]:
    """The markup before and after each run."""
    if not len(batch.mwes):
        return [], []
    mwes = describe(batch, batch.mwes)
    tips = escape("\0".join(map(_tip, mwes))).split("\0")
    split, within_line = numbers_of_split(batch, runs)
    numbers = np.zeros(len(mwes), int)
    numbers[split] = within_line
    members = list(zip([mwes[i].tag for i in runs.mwes.tolist()], numbers[runs.mwes].tolist(), strict=True))
    tip_of_each = objects(tips)[runs.mwes].tolist()
    openings = [
        f'<mark {_looks(*members[start:end])} title="{"&#10;".join(tip_of_each[start:end])}">'
        for start, end in pairwise(runs.bounds.tolist())
    ]
    closings = ["</mark>"] * len(openings)
    for run, index in _bridges(runs, split).items():
        closings[run] += _bridge(mwes[index].tag)
        openings[run + 1] = "</span>" + openings[run + 1]
    return openings, closings


def _tip(mwe: MWE) -> str:
    """Tab-separated, in the order that `tagged.js` reads."""
    confidence = "" if mwe.confidence is None else f"confidence {mwe.confidence:.2f}"
    cells = (mwe.tag, mwe.lemma, mwe.kind, mwe.gloss, confidence)
    if not "".join(cells).isprintable():
        return "\t".join(" ".join(cell.replace("\0", " ").split()) for cell in cells)
    return "\t".join(cells)


@lru_cache(4096)
def _looks(*mwes: tuple[str, int]) -> str:
    """A run's colours and label, from the tag of each MWE it is in, and the number of those with several runs."""
    hues = ";".join(f"--h{i}:{colour_of(tag).hue}" for i, (tag, _) in enumerate(mwes))
    label = " + ".join(f"{tag.removeprefix('MWE_')} {number or ''}".strip() for tag, number in mwes)
    return f'tabindex="0" style="{hues}" data-label="{escape(label)}"'


@lru_cache(256)
def _bridge(tag: str) -> str:
    return f'<span class="gap" style="--h0:{colour_of(tag).hue}" data-tag="{escape(tag)}">'


def _bridges(runs: Runs, split: Array) -> dict[int, int]:
    """The runs after which an MWE is still open, each with that MWE."""
    within = split[runs.mwes].nonzero()[0]
    latest: dict[int, int] = {}
    bridges: dict[int, int] = {}
    for run, index in zip(
        (runs.bounds.searchsorted(within, "right") - 1).tolist(), runs.mwes[within].tolist(), strict=True
    ):
        for between in range(latest.get(index, run), run):
            bridges[between] = index
        latest[index] = run
    return bridges
