"""`indicmwe evaluate`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from indicmwe.cli.options import Column, Engine, Errors, Field, InputFormat, Joiner, Lang, Output, TagsetName
from indicmwe.cli.output import note
from indicmwe.cli.progress import ProgressBar
from indicmwe.core.errors import InputError


def evaluate(
    gold: Annotated[Path, Argument(help="The right MWEs, in any annotated format; - is standard input.")],
    predicted: Annotated[
        Path | None, Argument(help="The same text with predicted MWEs; if left out, the gold's words are tagged.")
    ] = None,
    model: Annotated[str | None, Option(help="A model's file or name; the gold's language if left out.")] = None,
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
    strict: Annotated[
        bool, Option("--strict", help="Give PARSEME's figures: judge every prediction, and count punctuation.")
    ] = False,
    lenient: Annotated[
        bool, Option("--lenient", help="Accept whole hyphenated words and verb pairs that treebanks leave unmarked.")
    ] = False,
    resamples: Annotated[int, Option(min=0, max=10_000, help="Draws for the intervals; 0 gives none.")] = 1000,
    gold_pos: Annotated[bool, Option("--gold-pos", help="Let the tagger use the gold's POS.")] = False,
    engine: Engine = "hybrid",
    lexicon: Annotated[list[Path] | None, Option(help="A list of expressions to tag with; repeatable.")] = None,
    rules: Annotated[list[Path] | None, Option(help="A file of rules to tag with; repeatable.")] = None,
    tags: Annotated[list[str] | None, Option(help="Tag only these tags and kinds; or all.")] = None,
    without: Annotated[list[str] | None, Option(help="Tag without these tags and kinds.")] = None,
    confidence: Annotated[bool, Option("--confidence", help="Report how well confidences are calibrated.")] = False,
    min_confidence: Annotated[float, Option(min=0, max=1, help="Drop the model's MWEs below this confidence.")] = 0.0,
    lang: Lang = None,
    input_format: InputFormat = None,
    predicted_from: Annotated[str | None, Option(help="As --from, for PREDICTED.")] = None,
    column: Column = None,
    field: Field = None,
    pos_tagset: TagsetName = None,
    joiner: Joiner = "_",
    errors: Errors = "strict",
) -> None:
    """Score a model, or a file of predictions, against gold MWEs.

    Example: indicmwe evaluate gold.cupt --html report.html
    """
    from indicmwe.tasks.evaluate import evaluate
    from indicmwe.writers.output import check_outputs, write_text_file

    page_alone = html is not None and html.resolve() == (output or Path("-")).resolve()
    if page_alone and as_json:
        raise InputError("the page and the JSON cannot both go there", html)
    corpora = [gold, predicted, *(more_gold or ()), *(train or ())]
    check_outputs(
        [output, html] if html and not page_alone else [output], [*corpora, model, *(lexicon or ()), *(rules or ())]
    )
    with ProgressBar("scoring") as bar:
        result = evaluate(
            gold,
            predicted,
            model=model,
            more_gold=more_gold or (),
            train=train or None,
            punctuation=punctuation,
            strict=strict,
            lenient=lenient,
            resamples=resamples,
            gold_pos=gold_pos,
            engine=engine,
            lexicons=lexicon or (),
            rules=rules or (),
            tags=tags or (),
            without=without or (),
            confidence=confidence,
            min_confidence=min_confidence,
            lang=lang,
            input_format=input_format,
            predicted_format=predicted_from,
            column=column,
            field=field,
            pos_tagset=pos_tagset,
            errors=errors,
            joiner=joiner,
            progress=bar.advance,
        )
    if as_json or output or page_alone:  # or else they are in plain sight
        for caution in result.cautions:
            note(caution)
    if html:
        result.save_page(html)
    if not page_alone:
        write_text_file(output, [json.dumps(result.as_dict(), ensure_ascii=False) + "\n" if as_json else str(result)])
