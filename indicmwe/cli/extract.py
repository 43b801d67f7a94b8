"""`indicmwe extract`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Option

from indicmwe.cli.options import Column, Errors, Field, Files, InputFormat, Output, TagsetName
from indicmwe.cli.output import note
from indicmwe.core.errors import InputError
from indicmwe.core.garbage import collect_rarely

_METHODS = (
    "ranker (the default); mec, mrv, ambf, csbf, hdf1 or hdf2, which need --gold; or one score: frequency, dice, "
    "pmi, log_likelihood, t_score, log_dice or context."
)


def extract(
    files: Files = None,
    output: Output = None,
    method: Annotated[str | None, Option(help=_METHODS)] = None,
    gold: Annotated[
        Path | None, Option(help="Learn from this annotated corpus, reviewed list or list of MWEs.")
    ] = None,
    save: Annotated[Path | None, Option(help="Write what was learnt from --gold to this JSON file.")] = None,
    thresholds: Annotated[Path | None, Option(help="Apply a file written by --save.")] = None,
    plot: Annotated[Path | None, Option(help="Write an HTML page of the threshold sweeps on --gold.")] = None,
    everything: Annotated[bool, Option("--all", help="List the candidates below the threshold too.")] = False,
    sort: Annotated[
        str | None, Option(help="term (the domain's own terms first; the ranker's default), score or count.")
    ] = None,
    tags: Annotated[list[str] | None, Option(help="Only these tags and kinds, such as MWE_NE,term.")] = None,
    without: Annotated[list[str] | None, Option(help="Leave out these tags and kinds, such as name.")] = None,
    top: Annotated[int | None, Option(min=1, help="List only this many for each language.")] = None,
    min_count: Annotated[int, Option(min=1, help="Leave out rarer expressions.")] = 1,
    keep: Annotated[
        Path | None, Option(help="Carry over this review list's decisions. Those in the -o file always are.")
    ] = None,
    rules: Annotated[
        str | None, Option(help="A file of patterns, or a bundled set: candidates, compounds, two-phase (English).")
    ] = None,
    context_share: Annotated[
        float | None, Option(min=0.01, max=1, help="The share of the singular values that the context score keeps.")
    ] = None,
    lang: Annotated[
        str | None, Option(help="A language code, such as hi, ur or en; recognised from the text if left out.")
    ] = None,
    model: Annotated[str | None, Option(help="hi, ur, hi-open, ur-open, or a model file.")] = None,
    input_format: InputFormat = None,
    column: Column = None,
    field: Field = None,
    pos_tagset: TagsetName = None,
    errors: Errors = "strict",
) -> None:
    """List a corpus's likely MWEs, ranked, for review in a spreadsheet.

    Example: indicmwe extract corpus.txt -o review.tsv
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # on matrices this small, threads only wait for each other
    collect_rarely()
    from indicmwe.extraction.decisions import check_replaceable
    from indicmwe.readers.source import expand_paths
    from indicmwe.tasks.extract import extract
    from indicmwe.writers.output import check_outputs
    from indicmwe.writers.tables import SPREADSHEET_ROWS

    if (save or plot) and not gold:
        raise InputError("--save and --plot show what is learnt from --gold, which is missing")
    paths, extras = expand_paths(files), [path for path in (save, plot) if path]
    check_outputs([output, *extras], [*paths, gold, thresholds, rules, model], keeps_decisions=True)
    check_outputs(extras, [keep])
    check_replaceable(output)
    result = extract(
        paths,
        method=method,
        gold=gold,
        thresholds=thresholds,
        everything=everything,
        sort=sort,
        tags=tags or (),
        without=without or (),
        top=top,
        min_count=min_count,
        keep=keep or (),
        rules=rules,
        context_share=context_share,
        lang=lang,
        model=model,
        input_format=input_format,
        column=column,
        field=field,
        pos_tagset=pos_tagset,
        errors=errors,
        progress=note,
    )
    result.save(output)
    if save:
        result.save_thresholds(save)
    if plot:
        result.save_plot(plot)

    hint = "; --all adds those below the threshold" if result.below_threshold else ""
    note(f"listed {len(result):,} of {result.candidates:,} candidates in {result.tokens:,} tokens{hint}")
    if result.decisions:
        note(f"kept {len(result.decisions):,} earlier decisions")
    if len(result) > SPREADSHEET_ROWS:
        note(f"a spreadsheet opens only {SPREADSHEET_ROWS:,} rows; use --top or --min-count")
