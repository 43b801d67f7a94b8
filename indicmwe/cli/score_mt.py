"""`indicmwe score-mt`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from indicmwe.cli.options import Output
from indicmwe.cli.progress import ProgressBar
from indicmwe.core.garbage import collect_rarely


def score_mt(
    aligned: Annotated[Path, Argument(help="The test set, as the JSONL of `indicmwe align`.")],
    outputs: Annotated[list[Path], Argument(help="Each system's English, line for line; - is standard input.")],
    glossary: Annotated[
        list[Path] | None, Option(help="Also credit this list's translations, such as align's glossary. Repeatable.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON in place of tables.")] = False,
    html: Annotated[Path | None, Option(help="Also write a page with the failures to this file.")] = None,
    output: Output = None,
) -> None:
    """Score how well MT systems translate the MWEs of a test set.

    Example: indicmwe score-mt test.jsonl old.en new.en --html report.html
    """
    collect_rarely()
    from indicmwe.tasks.score_mt import score_mt as score
    from indicmwe.writers.output import check_outputs, write_text_file

    check_outputs([output, html] if html else [output], [aligned, *outputs, *(glossary or ())])
    with ProgressBar("scoring") as bar:
        result = score(aligned, outputs, glossaries=glossary or (), progress=bar.advance)
    if html:
        result.save_page(html)
    write_text_file(output, [json.dumps(result.as_dict(), ensure_ascii=False) + "\n" if as_json else str(result)])
