"""A page that plots what each threshold keeps."""

from html import escape

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.extraction.thresholds import Sweep
from indicmwe.writers.html.page import PAGE_END, page_start, section, table

_MAX_POINTS = 400  # about one for each pixel
_WIDTH, _HEIGHT = 540, 330
_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 505, 72, 285


def sweep_page(title: str, sweeps: dict[str, Sweep]) -> str:
    parts = [_section(name, sweep) for name, sweep in sweeps.items()]
    return page_start(title, "sweep.css") + ("".join(parts) or "<p>There is nothing to plot.</p>\n") + PAGE_END


def _section(name: str, sweep: Sweep) -> str:
    choices = {"Best F1": sweep.best_f1(), "MEC": sweep.mec(), "MRV": sweep.mrv()}
    rates = {"Precision": 100 * sweep.precision, "Recall": 100 * sweep.recall, "F1": 100 * sweep.f1}
    errors = {"False positives": sweep.fp, "False negatives": sweep.fn, "All errors": sweep.errors}
    rows = [
        [
            rule,
            f"{sweep.thresholds[i]:.4g}",
            *(f"{values[i]:.1f}" for values in rates.values()),
            *(f"{values[i]:,}" for values in errors.values()),
        ]
        for rule, i in choices.items()
    ]
    return section(
        name,
        '<div class="charts">',
        _chart("Precision, recall and F1 (%)", sweep.thresholds, rates, 100, choices),
        _chart("Errors", sweep.thresholds, errors, _round_top(int(sweep.errors.max())), choices),
        "</div>\n",
        table("MEC makes the fewest errors; MRV has the highest recall.", ["Rule", "Threshold", *rates, *errors], rows),
    )


def _round_top(highest: int) -> int:
    """The top of an axis whose quarters are round whole numbers."""
    unit = 4 * 10 ** (len(str(highest // 4)) - 1)
    return unit * max(1, -(-highest // unit))


def _chart(caption: str, thresholds: Array, series: dict[str, Array], top: int, choices: dict[str, int]) -> str:
    """Thresholds are spaced by rank, since scores such as Dice span many powers of ten."""
    last = len(thresholds) - 1
    xs = np.linspace(_RIGHT, _LEFT, last + 1)
    parts = []
    for quarter, y in enumerate(np.linspace(_BOTTOM, _TOP, 5)):
        parts.append(f'<path class="grid" d="M{_LEFT} {y:.1f}H{_RIGHT}"/>')
        parts.append(_text(_LEFT - 8, y + 4, f"{top * quarter // 4:,}", "end"))
    parts += [_text(xs[i], _BOTTOM + 18, f"{thresholds[i]:.3g}") for i in _spread(last, 6)]
    parts.append(_text((_LEFT + _RIGHT) / 2, _HEIGHT - 6, "Threshold (observed scores, evenly spaced)"))
    for row, (rule, i) in enumerate(choices.items()):
        y = _TOP - 34 + 13 * row
        parts.append(f'<path class="choice" d="M{xs[i]:.1f} {y - 9}V{_BOTTOM}"/>{_text(xs[i] - 4, y, rule, "end")}')
    shown = np.union1d(_spread(last, _MAX_POINTS), list(choices.values()))
    for index, (name, values) in enumerate(series.items()):
        points = [f"{xs[i]:.1f},{_BOTTOM - (_BOTTOM - _TOP) * values[i] / top:.1f}" for i in shown]
        # The last point is doubled so that a sweep of one threshold still shows a dot.
        parts.append(f'<polyline class="series s{index}" points="{" ".join(points + points[-1:])}"/>')
        x = _LEFT + 150 * index
        parts.append(f'<path class="series s{index}" d="M{x} 12h26"/>{_text(x + 32, 16, name, "start")}')
    return (
        f'<figure><figcaption>{escape(caption)}</figcaption><svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" '
        f'aria-label="{escape(caption)} against the threshold">{"".join(parts)}</svg></figure>\n'
    )


def _spread(last: int, count: int) -> Array:
    return np.unique(np.linspace(0, last, count).round().astype(int))


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'
