"""An evaluation's figures as tables, for the terminal and for the page alike."""

from typing import Any, NamedTuple

from indicmwe.evaluation.measures import OUTSIDE
from indicmwe.evaluation.scores import SLICES

Figures = dict[str, Any]  # from `Comparison.as_dict`


class ScoreTable(NamedTuple):
    caption: str
    header: list[str]
    rows: list[list[str]]


def headline(figures: Figures) -> str:
    whole = figures["slices"]["all"]
    interval = f" (95% interval {_interval(whole)})" if "interval" in whole else ""
    return f"F1 {whole['f1']:.1f}{interval} on {whole['gold']:,} MWEs in {figures['sentences']:,} sentences"


def cautions(figures: Figures) -> list[str]:
    """Why the score may not mean what it seems to."""
    lines = []
    if not figures["predicted"] + figures["unjudged"]:
        lines.append("The predictions hold no MWE at all; check that they are the tagged text, with its marks.")
    if learnt := figures.get("learnt_sentences"):
        seen = f"The model has seen {learnt:,} of these {figures['sentences']:,} sentences in training"
        lines.append(seen + (", so it will score lower on new text." if 100 * learnt >= figures["sentences"] else "."))
    return lines


def remarks(figures: Figures) -> list[str]:
    lines = cautions(figures)
    if figures.get("learnt_sentences", 0) is None:
        lines.append("The model has no record of its sentences, so it may have learnt from some of these.")
    lines.append("Errors: " + ", ".join(f"{count:,} {kind}" for kind, count in figures["errors"].items()) + ".")
    if figures["unjudged"]:
        each = ", ".join(f"{count:,} {name}" for name, count in figures["unjudged_by_name"].items())
        lines.append(
            f"Not judged, since the gold never uses their tag or kind: {figures['unjudged']:,} predictions ({each})."
        )
    if figures["unannotated"]:
        lines.append(f"Left out, since the gold does not annotate them: {figures['unannotated']:,} sentences.")
    return lines


def _interval(scores: Figures) -> str:
    return "{:.1f}–{:.1f}".format(*scores["interval"]["f1"]) if "interval" in scores else ""


def _score_table(caption: str, heading: str, scores: dict[str, Figures]) -> ScoreTable:
    extras = {"interval": "F1, 95%", "accuracy": "accuracy"}
    extras = {key: title for key, title in extras.items() if any(key in row for row in scores.values())}
    rows = [
        [
            name,
            *(f"{row[count]:,}" for count in ("gold", "predicted", "right")),
            *(f"{row[rate]:.1f}" for rate in ("p", "r", "f1")),
            *(_interval(row) if key == "interval" else f"{row[key]:.2f}" for key in extras),
        ]
        for name, row in scores.items()
    ]
    return ScoreTable(caption, [heading, "gold", "predicted", "right", "P", "R", "F1", *extras.values()], rows)


def slice_table(figures: Figures) -> ScoreTable:
    slices = {name: row for name, row in figures["slices"].items() if name in SLICES}
    if "verbal" not in slices:  # as with a gold that has no POS
        slices.pop("nominal", None)
    return _score_table("Whole MWEs; only labelled needs the right tag", "slice", slices)


def tag_scores(figures: Figures) -> dict[str, Figures]:
    return {name: row for name, row in figures["slices"].items() if name not in SLICES}


def tag_table(figures: Figures) -> ScoreTable:
    return _score_table("Whole MWEs by tag", "tag", tag_scores(figures))


def token_table(figures: Figures) -> ScoreTable:
    confusion = figures["confusion"]
    outside = confusion["tags"][OUTSIDE]
    scores = {"any MWE": figures["tokens"] | {"accuracy": outside["accuracy"]}, **confusion["tags"]}
    share = 100 * outside["gold"] / sum(map(sum, confusion["matrix"]))
    caption = f"Tokens: accuracy {confusion['accuracy']:.2f}; tagging nothing would score {share:.2f}"
    return _score_table(caption, "tag", scores)


def confusion_table(figures: Figures) -> ScoreTable:
    labels, matrix = figures["confusion"]["labels"], figures["confusion"]["matrix"]
    return ScoreTable(
        f"Confusion matrix of tokens: gold in rows, predicted in columns; {OUTSIDE} is no MWE",
        ["gold", *(label.removeprefix("MWE_") for label in labels)],
        [[label, *(f"{count:,}" for count in row)] for label, row in zip(labels, matrix, strict=True)],
    )


def calibration_tables(figures: Figures) -> list[ScoreTable]:
    if not (calibration := figures.get("calibration")):
        return []
    caption = "Expected calibration error {ece:.3f}; {ece_labelled:.3f} if the tag must be right too"
    cells = ("{from:.1f}–{to:.1f}", "{predicted:,}", "{confidence:.3f}", "{precision:.3f}")
    rows = [[cell.format(**row) for cell in cells] for row in calibration["bins"]]
    return [ScoreTable(caption.format(**calibration), ["confidence", "predicted", "mean", "precision"], rows)]


def agreement_tables(figures: Figures) -> list[ScoreTable]:
    if "agreement" not in figures:
        return []
    each = _score_table(
        "Against each gold file", "file", {g["gold_file"]: g["slices"]["all"] for g in figures["golds"]}
    )
    rows = [
        [" and ".join(pair["files"]), f"{pair['f1']:.1f}", f"{pair['labelled_f1']:.1f}", f"{pair['kappa']:.3f}"]
        for pair in figures["agreement"]
    ]
    return [each, ScoreTable("Agreement of the gold files", ["files", "F1", "labelled F1", "token kappa"], rows)]


def scores_text(figures: Figures) -> str:
    parts = []
    for gold in figures.get("golds", [figures]):
        parts.append("\n".join([f"{gold['gold_file']}: {headline(gold)}", *remarks(gold)]))
        tables = [slice_table(gold), tag_table(gold), token_table(gold), confusion_table(gold)]
        parts += map(table_text, tables + calibration_tables(gold))
    return "\n\n".join([*parts, *map(table_text, agreement_tables(figures))]) + "\n"


def table_text(table: ScoreTable) -> str:
    rows = [table.header, *table.rows]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = ("  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows)
    return "\n".join([table.caption, *lines])
