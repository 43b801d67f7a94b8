"""`indicmwe convert`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from indicmwe.cli.options import (
    FORMAT_HELP,
    Column,
    Errors,
    Field,
    Files,
    InputFormat,
    Joiner,
    Lang,
    MinCount,
    Output,
    TagsetName,
)
from indicmwe.cli.output import complain


def convert(
    files: Files = None,
    output: Output = None,
    to: Annotated[str | None, Option("--to", help=FORMAT_HELP)] = None,
    input_format: InputFormat = None,
    column: Column = None,
    field: Field = None,
    pos_tagset: TagsetName = None,
    lang: Lang = None,
    joiner: Joiner = "_",
    errors: Errors = "strict",
    min_count: MinCount = 1,
    model: Annotated[
        str | None, Option(help="Take the POS tags and lemmas that the input lacks from this model, such as hi-open.")
    ] = None,
    template: Annotated[
        Path | None, Option(help="Where the CRF++ template of type1, type2 or type3 goes; OUT.template if left out.")
    ] = None,
) -> None:
    """Write annotated text in another format, or take the marks out with --to text. No MWEs are looked for.

    Example: indicmwe convert tagged.txt -o tagged.cupt
    """
    from indicmwe.readers.corpus import read_options
    from indicmwe.tasks.convert import convert_files

    reading = read_options(lang, input_format, column, field, pos_tagset, joiner, errors)
    convert_files(files or [], output, to, reading, model=model, template=template, min_count=min_count, warn=complain)
