"""An evaluation as a page: scores, bars by tag, a heat map of the confusion matrix, and the errors in context."""

from html import escape
from itertools import pairwise

from indicmwe.core.mwe import MWE
from indicmwe.evaluation import tables
from indicmwe.evaluation.comparison import Comparison
from indicmwe.evaluation.mistakes import Mistake
from indicmwe.evaluation.tables import Figures
from indicmwe.writers.colours import colour_of
from indicmwe.writers.html.page import PAGE_END, Html, language_attributes, page_start, section, table


def scores_page(comparison: Comparison, figures: Figures) -> str:
    """`figures` is `comparison.as_dict()`."""
    parts = [section("Gold files", *(table(*t) for t in both))] if (both := tables.agreement_tables(figures)) else []
    for result, gold in zip(comparison.golds, figures.get("golds", [figures]), strict=True):
        parts.append(
            section(
                result.name,
                f'<p class="headline">{escape(tables.headline(gold))}</p>',
                f'<p class="note">{escape(" ".join(tables.remarks(gold)))}</p>',
                table(*tables.slice_table(gold)),
                _tag_bars(gold),
                _heat_map(gold),
                *(table(*t) for t in [tables.token_table(gold), *tables.calibration_tables(gold)]),
                _errors(result.listed_mistakes(), gold["errors"]),
            )
        )
    return page_start("MWE evaluation", "scores.css") + "".join(parts) + PAGE_END


def _tag_bars(figures: Figures) -> str:
    caption, header, rows = tables.tag_table(figures)
    for row, (tag, scores) in zip(rows, tables.tag_scores(figures).items(), strict=True):
        for title, rate in (("P", "p"), ("R", "r"), ("F1", "f1")):
            style = f"--h0:{colour_of(tag).hue};--share:{scores[rate]:.1f}%"
            row[header.index(title)] = Html(f'<span class="bar" style="{style}">{scores[rate]:.1f}</span>')
    return table(caption, header, rows)


def _heat_map(figures: Figures) -> str:
    """Shaded by the share of the row, or the tokens outside any MWE would be all there is to see."""
    caption, header, rows = tables.confusion_table(figures)
    for i, (row, counts) in enumerate(zip(rows, figures["confusion"]["matrix"], strict=True)):
        for j, count in enumerate(counts):
            share, kind = count / max(sum(counts), 1), "right" if i == j else "wrong" if count else "none"
            looks = f'class="{kind}" style="--heat:{share**0.5:.2f}" title="{share:.1%} of the row"'
            row[j + 1] = Html(f"<span {looks}>{count:,}</span>")
    return table(f"{caption}. The shade is the share of the row.", header, rows, "heat")


def _errors(mistakes: list[Mistake], counts: dict[str, int]) -> str:
    parts = ["<h3>Errors in context</h3>\n"] if mistakes else []
    for kind, count in counts.items():
        rows = [[str(m.line), _marked(m, m.gold), _marked(m, m.predicted)] for m in mistakes if m.kind == kind]
        if rows:
            caption = f"The first {len(rows):,}" if len(rows) < count else ""
            listing = table(caption, ["line", "gold", "predicted"], rows, "errors")
            parts.append(f"<details open><summary>{kind}: {count:,}</summary>\n{listing}</details>\n")
    return "".join(parts)


def _marked(mistake: Mistake, mwes: list[MWE]) -> Html:
    """Each word of an MWE is marked, and the last one bears the tag."""
    context = mistake.context
    cuts = sorted({0, len(context), *(cut for mwe in mwes for span in mwe.spans for cut in span)})
    pieces = []
    for start, end in pairwise(cuts):
        piece = escape(context[start:end])
        if owners := [mwe for mwe in mwes if (start, end) in mwe.spans]:
            hues = ";".join(f"--h{i}:{colour_of(mwe.tag).hue}" for i, mwe in enumerate(owners))
            label = " + ".join(mwe.tag.removeprefix("MWE_") for mwe in owners if mwe.spans[-1] == (start, end))
            piece = f'<mark style="{hues}" data-label="{escape(label)}">{piece}</mark>'
        pieces.append(piece)
    return Html(f"<div{language_attributes(context, mistake.language)}>{''.join(pieces)}</div>")
