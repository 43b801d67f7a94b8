"""`indicmwe redup`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from indicmwe.cli.options import Column, Errors, Field, Files, InputFormat, Lang, Output, TagsetName
from indicmwe.cli.output import note
from indicmwe.cli.progress import ProgressBar
from indicmwe.core.errors import InputError


def redup(
    files: Files = None,
    output: Output = None,
    gold: Annotated[
        Path | None,
        Option(help="Run the paper's method on this annotated corpus or list of pairs, and print its tables."),
    ] = None,
    method: Annotated[
        str, Option(help="What makes the list: detector, or with --gold the paper's mec or mrv.")
    ] = "detector",
    measure: Annotated[str, Option(help="The score to sweep and cut: dice, jaccard or corpus_dice.")] = "dice",
    plot: Annotated[Path | None, Option(help="Write an HTML page of the threshold sweeps on --gold.")] = None,
    min_count: Annotated[int, Option(min=1, help="Leave out rarer pairs.")] = 1,
    lang: Lang = None,
    model: Annotated[str | None, Option(help="Take POS and lemmas from a model made by `indicmwe train`.")] = None,
    input_format: InputFormat = None,
    column: Column = None,
    field: Field = None,
    pos_tagset: TagsetName = None,
    errors: Errors = "strict",
) -> None:
    """List a corpus's reduplications, with their types and scores.

    Example: indicmwe redup corpus.txt -o pairs.tsv
    """
    from indicmwe.extraction.decisions import check_replaceable
    from indicmwe.readers.source import expand_paths
    from indicmwe.tasks.redup import redup
    from indicmwe.writers.output import check_outputs

    if plot and not gold:
        raise InputError("--plot shows what is learnt from --gold, which is missing")
    paths = expand_paths(files)
    check_outputs([output, plot] if plot else [output], [*paths, gold, model], keeps_decisions=True)
    check_replaceable(output)
    with ProgressBar("reading") as bar:
        result = redup(
            paths,
            gold=gold,
            method=method,
            measure=measure,
            min_count=min_count,
            lang=lang,
            model=model,
            input_format=input_format,
            column=column,
            field=field,
            pos_tagset=pos_tagset,
            errors=errors,
            progress=bar.advance,
        )
    result.save(output)
    if plot:
        result.save_plot(plot)
    if result.tables:  # on standard output, unless the list or the plot is
        (print if output and "-" not in (str(output), str(plot)) else note)(result.tables)
    note(f"listed {len(result):,} pairs, which occur {sum(row.count for row in result):,} times")
