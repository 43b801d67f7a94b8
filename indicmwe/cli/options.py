"""The options that several commands share.

Give the parameters these names: files, output, lang, input_format, column, field, pos_tagset, format, joiner.
"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from indicmwe.formats import INPUT_FORMATS, OUTPUT_FORMATS

Files = Annotated[
    list[Path] | None, Argument(help="Files or folders, plain or compressed; none, or -, is standard input.")
]
Output = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        help="Write here, not to standard output. The name decides compression: .gz, .bz2, .xz or .zst.",
    ),
]
Lang = Annotated[
    str | None, Option("--lang", help="A language code, such as hi or ur; recognised from the text if left out.")
]
INPUT_FORMAT_HELP = f"The input's format, recognised if left out. One of {', '.join(INPUT_FORMATS)}."
InputFormat = Annotated[str | None, Option("--from", "--input-format", help=INPUT_FORMAT_HELP)]
Column = Annotated[
    str | None,
    Option("--column", help="Read this column of a TSV, CSV or Parquet file: its number, from 1, or its name."),
]
Field = Annotated[str | None, Option("--field", help="Read this field of JSONL, such as text or translation.hi.")]
TagsetName = Annotated[
    str | None, Option("--pos-tagset", help="The input's POS tags: il, bis, ud, cle or penn; recognised if left out.")
]
FORMAT_HELP = f"One of {', '.join(OUTPUT_FORMATS)}. If left out, the output's name decides, or else it is inline."
Format = Annotated[str | None, Option("--format", help=FORMAT_HELP)]
Engine = Annotated[
    str, Option("--engine", help="hybrid (model and lists), crf (model alone), rules (no model) or transformer.")
]
Model = Annotated[str | None, Option("--model", help="hi, ur, hi-open, ur-open, or a model file.")]
Lexicons = Annotated[
    list[Path] | None,
    Option("--lexicon", help="Also find the expressions in this list: text, TSV, CSV or .xlsx. Repeatable."),
]
Rules = Annotated[list[Path] | None, Option("--rules", help="Also apply the rules in this file. Repeatable.")]
Tags = Annotated[
    list[str] | None,
    Option("--tags", help="Only these tags and kinds, such as MWE_NE,idiom,term. `all` adds postpositions."),
]
Without = Annotated[list[str] | None, Option("--without", help="Leave out these tags and kinds, such as fixed,date.")]
MinConfidence = Annotated[
    float, Option("--min-confidence", min=0, max=1, help="Drop the model's MWEs below this probability.")
]
Pos = Annotated[
    str,
    Option("--pos", help="Where POS comes from: given (the input's, if it has any), model (ignore those) or stanza."),
]
Errors = Annotated[str, Option("--errors", help="At invalid bytes: strict stops; replace goes on, and counts them.")]
MinCount = Annotated[int, Option("--min-count", min=1, help="Leave rarer MWEs out of a glossary, tbx or spm.")]
Joiner = Annotated[
    str, Option("--joiner", help="The sign between words in joined and spm. With -, factors are for Marian.")
]
