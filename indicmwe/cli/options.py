"""The options that several commands share.

Give the parameters these names: files, output, lang, input_format, column, field, pos_tagset, format, joiner.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from indicmwe.core.errors import check_choice

if TYPE_CHECKING:
    from indicmwe.formats.writers import Dropped, WriteOptions, Writer

# Spelt out, so that --help imports nothing.
INPUT_FORMATS = "text, tokens, tagged, columns, ssf, cupt, tsv, jsonl, tmx, inline, joined, factors"
OUTPUT_FORMATS = (
    "inline, text, tokens, joined, factors, jsonl, cupt, conllu, bio, columns, type1, type2, type3, glossary, tbx, "
    "spm, html"
)

Files = Annotated[
    list[Path] | None, Argument(help="Files or folders, plain or gzipped; none, or -, is standard input.")
]
Output = Annotated[Path | None, Option("--output", "-o", help="Write here, not to standard output.")]
Lang = Annotated[str | None, Option("--lang", help="hi or ur; recognised from the text if left out.")]
InputFormat = Annotated[
    str | None, Option("--from", "--input-format", help=f"Recognised if left out. One of {INPUT_FORMATS}.")
]
Column = Annotated[str | None, Option("--column", help="Read this column of a TSV: its number, from 1, or its name.")]
Field = Annotated[str | None, Option("--field", help="Read this field of JSONL, such as text or translation.hi.")]
PosTagset = Annotated[
    str | None, Option("--pos-tagset", help="Of tagged input: il, bis, ud, cle or penn; recognised if left out.")
]
Format = Annotated[str, Option("--format", help=f"One of {OUTPUT_FORMATS}.")]
Joiner = Annotated[
    str, Option("--joiner", help="What joins words in the joined and spm formats, and a factor's parts.")
]


def make_writer(options: "WriteOptions") -> "Writer":
    """Any format's writer, the HTML page's too."""
    from indicmwe.formats import writers

    if check_choice("output format", options.format, [*writers.OUTPUT_FORMATS, "html"]) == "html":
        from indicmwe.report.tagged_page import HtmlWriter

        return HtmlWriter()
    return writers.make_writer(options)


def output_suffix(format: str) -> str:
    from indicmwe.formats import writers

    return ".html" if format == "html" else writers.OUTPUT_FORMATS[format].suffix


def dropped_message(format: str, dropped: "Dropped") -> str:
    """What to tell the user once the output is written; empty if nothing was dropped."""
    if not any(dropped):
        return ""
    return f"{format} cannot hold every MWE: dropped {dropped.gaps:,} with a gap and {dropped.overlaps:,} overlapping"
