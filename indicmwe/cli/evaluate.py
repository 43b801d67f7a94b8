"""`indicmwe evaluate`."""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from indicmwe.cli.options import Column, Field, InputFormat, Joiner, Lang, Output, PosTagset
from indicmwe.cli.output import open_output
from indicmwe.cli.progress import ProgressBar
from indicmwe.core.errors import InputError


def evaluate(
    gold: Annotated[Path, Argument(help="The right MWEs, in any annotated format; - is standard input.")],
    predicted: Annotated[
        Path | None, Argument(help="The same text with predicted MWEs; if left out, the gold's words are tagged.")
    ] = None,
    model: Annotated[str | None, Option(help="A model file, hi or ur; the gold's language if left out.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON in place of tables.")] = False,
    html: Annotated[Path | None, Option(help="Also write a page with charts and the errors to this file.")] = None,
    output: Output = None,
    more_gold: Annotated[
        list[Path] | None, Option("--gold", help="Another gold file for the same text; repeat it for more.")
    ] = None,
    train: Annotated[
        list[Path] | None, Option(help="A corpus whose MWEs count as seen, in place of the model's; repeatable.")
    ] = None,
    punctuation: Annotated[bool, Option("--punctuation", help="Count punctuation members, as PARSEME does.")] = False,
    resamples: Annotated[int, Option(min=0, max=10_000, help="For the bootstrap intervals; 0 gives none.")] = 1000,
    gold_pos: Annotated[bool, Option("--gold-pos", help="Let the tagger use the gold's POS.")] = False,
    engine: Annotated[str, Option(help="hybrid, crf, rules or transformer.")] = "hybrid",
    lexicon: Annotated[list[Path] | None, Option(help="A list of expressions to tag with; repeatable.")] = None,
    rules: Annotated[list[Path] | None, Option(help="A file of rules to tag with; repeatable.")] = None,
    confidence: Annotated[bool, Option("--confidence", help="Report how well confidences are calibrated.")] = False,
    min_confidence: Annotated[float, Option(min=0, max=1, help="Drop the model's MWEs below this confidence.")] = 0.0,
    lang: Lang = None,
    input_format: InputFormat = None,
    predicted_from: Annotated[str | None, Option(help="As --from, for PREDICTED.")] = None,
    column: Column = None,
    field: Field = None,
    pos_tagset: PosTagset = None,
    joiner: Joiner = "_",
) -> None:
    """Score a model, or a file of predictions, against gold MWEs.

    Example: indicmwe evaluate gold.cupt --html report.html
    """
    from indicmwe.formats.source import ReadOptions
    from indicmwe.pipeline import Options
    from indicmwe.report import evaluate as evaluation
    from indicmwe.report.score_tables import scores_text
    from indicmwe.report.scores_page import scores_page

    page_alone = html is not None and html.resolve() == (output or Path("-")).resolve()
    if page_alone and as_json:
        raise InputError("the page and the JSON cannot both go there", html)
    lexicons, rule_files = tuple(lexicon or ()), tuple(rules or ())
    options = Options(
        engine,
        confidence=confidence,
        min_confidence=min_confidence,
        use_given_pos=gold_pos,
        lexicons=lexicons,
        rules=rule_files,
    )
    inputs = [gold, predicted, model, *(more_gold or ()), *(train or ()), *lexicons, *rule_files]
    with (
        nullcontext() if page_alone else open_output(output, inputs) as out,
        open_output(html, inputs) if html else nullcontext() as page,
    ):
        with ProgressBar("scoring") as bar:
            comparison = evaluation.evaluate(
                gold,
                predicted,
                more_gold=more_gold or (),
                model=model,
                options=options,
                train=train or (),
                punctuation=punctuation,
                reading=ReadOptions(input_format, column, field, pos_tagset=pos_tagset, language=lang, joiner=joiner),
                predicted_format=predicted_from,
                progress=bar.advance,
            )
        figures = comparison.as_dict(resamples)
        if page:
            page.write(scores_page(comparison, figures).encode(errors="backslashreplace"))
        if out:
            text = json.dumps(figures, ensure_ascii=False) + "\n" if as_json else scores_text(figures)
            out.write(text.encode(errors="backslashreplace"))
