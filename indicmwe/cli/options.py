"""The options that several commands share.

Give the parameters these names: files, output, lang, input_format, column, field, pos_tagset, format, joiner.
"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from indicmwe.formats import INPUT_FORMATS, OUTPUT_FORMATS

Files = Annotated[
    list[Path] | None, Argument(help="Files or folders, plain or gzipped; none, or -, is standard input.")
]
Output = Annotated[Path | None, Option("--output", "-o", help="Write here, not to standard output.")]
Lang = Annotated[
    str | None, Option("--lang", help="A language code, such as hi or ur; recognised from the text if left out.")
]
InputFormat = Annotated[
    str | None, Option("--from", "--input-format", help=f"Recognised if left out. One of {', '.join(INPUT_FORMATS)}.")
]
Column = Annotated[str | None, Option("--column", help="Read this column of a TSV: its number, from 1, or its name.")]
Field = Annotated[str | None, Option("--field", help="Read this field of JSONL, such as text or translation.hi.")]
TagsetName = Annotated[
    str | None, Option("--pos-tagset", help="Of tagged input: il, bis, ud, cle or penn; recognised if left out.")
]
Format = Annotated[str, Option("--format", help=f"One of {', '.join(OUTPUT_FORMATS)}.")]
Joiner = Annotated[
    str, Option("--joiner", help="What joins words in the joined and spm formats, and a factor's parts.")
]
