"""`indicmwe align`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from indicmwe.cli import options as shared
from indicmwe.cli.progress import ProgressBar
from indicmwe.cli.tag import prepare_process
from indicmwe.parallel import LEAST_CONFIDENCE


def align(
    files: Annotated[
        list[Path] | None, Argument(help="TSV, CSV, JSONL or TMX, with English on one side; - is standard input.")
    ] = None,
    pair: Annotated[
        tuple[Path, Path] | None, Option(help="Two files, line for line, in place of those: FILE.hi FILE.en.")
    ] = None,
    output: shared.Output = None,
    format: Annotated[
        str | None, Option(help="jsonl, glossary, tbx or html. If left out, the output's name decides, or it is jsonl.")
    ] = None,
    min_count: Annotated[int, Option(min=1, help="Leave rarer MWEs out of a glossary, tbx or html.")] = 1,
    min_confidence: Annotated[
        float, Option(help="Leave rows of less confidence out of those; 0 keeps all.")
    ] = LEAST_CONFIDENCE,
    lang: shared.Lang = None,
    model: shared.Model = None,
    lexicon: Annotated[
        list[Path] | None, Option(help="Also find this list's expressions, and learn from its glosses. Repeatable.")
    ] = None,
    tags: Annotated[list[str] | None, Option(help="Only these tags and kinds, such as idiom,term,name.")] = None,
    without: Annotated[list[str] | None, Option(help="Leave out these tags and kinds, such as fixed,date.")] = None,
    input_format: Annotated[
        str | None, Option("--from", "--input-format", help="tsv, csv, jsonl or tmx; recognised if left out.")
    ] = None,
    column: shared.Column = None,
    field: shared.Field = None,
    english: Annotated[str | None, Option(help="The column or field of the English; recognised if left out.")] = None,
    errors: shared.Errors = "strict",
) -> None:
    """Give each MWE of a parallel text its English words, or make a bilingual glossary.

    Example: indicmwe align corpus.tsv -o glossary.tsv
    """
    prepare_process()
    from indicmwe.tasks.align import align as align_text

    with ProgressBar("aligning") as bar:
        align_text(
            files or (None if pair else "-"),
            output or "-",
            pair=pair,
            format=format,
            min_count=min_count,
            min_confidence=min_confidence,
            model=model,
            lang=lang,
            lexicons=lexicon or (),
            tags=tags or (),
            without=without or (),
            input_format=input_format,
            column=column,
            field=field,
            english=english,
            errors=errors,
            progress=bar.advance,
        )
