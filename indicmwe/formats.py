"""Every file format, with its reader and its writer. They are named, not imported, so a run loads only its own."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any, NamedTuple

from indicmwe.core.files import StrPath, compression_of, suffix_of

# How a format holds its text. Running text in any notation may stand in any container.
CONTAINER, NOTATION, TOKEN_ROWS, REGIONS = "container", "notation", "token rows", "regions"
BLANK_LINE = b"\n\n"


class Format(NamedTuple):
    suffix: str  # of its files
    holds: str = ""
    reader: str = ""  # module:name in `readers/`; that of a notation parses one line
    writer: str = ""  # module:name in `writers/`: a Writer class, or a function from a batch and options to text
    read_as: str = ""  # the format whose reader serves it
    needs_analysis: bool = False  # it cannot be written without POS or lemmas
    sums_up: bool = False  # it lists the MWEs of the whole input, and has none of its lines
    in_passages: bool = False  # its reader takes texts of many lines, and gives many segments at a time
    unit_end: bytes = b"\n"  # follows each segment that it writes; a blank line follows each sentence

    @property
    def stays_in_place(self) -> bool:
        """It writes a cell, field or segment back among the rest of its file."""
        return self.holds == NOTATION or self is FORMATS["text"]

    def load_reader(self) -> Callable[..., Any]:
        return resolve_name(f"indicmwe.readers.{self.reader}")

    def load_writer(self) -> Callable[..., Any]:
        return resolve_name(f"indicmwe.writers.{self.writer}")


def _training_columns(suffix: str) -> Format:
    return Format(suffix, writer="columns:write_training", read_as="columns", needs_analysis=True, unit_end=BLANK_LINE)


FORMATS = {
    "inline": Format(".txt", NOTATION, "inline:parse_inline", "inline:write_inline"),
    "text": Format(".txt", CONTAINER, "text:read_text", "text:write_text"),
    "tokens": Format(".txt", NOTATION, "text:parse_tokens", "text:write_tokens"),
    "joined": Format(".txt", NOTATION, "joined:parse_joined", "joined:write_joined"),
    "factors": Format(".txt", NOTATION, "factors:parse_factors", "factors:write_factors", needs_analysis=True),
    "tagged": Format(".txt", TOKEN_ROWS, "tagged:read_tagged"),
    "tsv": Format(".tsv", CONTAINER, "tsv:read_tsv"),
    "csv": Format(".csv", CONTAINER, "csv_rows:read_csv"),
    "tmx": Format(".tmx", CONTAINER, "tmx:read_tmx"),
    "ssf": Format(".ssf", TOKEN_ROWS, "ssf:read_ssf", in_passages=True),
    "jsonl": Format(".jsonl", CONTAINER, "json_fields:read_field", "jsonl:write_jsonl", needs_analysis=True),
    "doccano": Format(".jsonl", REGIONS, "doccano:read_doccano", "annotation_tools:write_doccano"),
    "label-studio": Format(".json", REGIONS, "label_studio:read_label_studio", "annotation_tools:LabelStudioWriter"),
    "cupt": Format(".cupt", TOKEN_ROWS, "conll:read_conll", "cupt:CuptWriter", in_passages=True, unit_end=BLANK_LINE),
    "conllu": Format(".conllu", writer="cupt:ConlluWriter", read_as="cupt", unit_end=BLANK_LINE),
    "conll": Format(".conll", read_as="cupt"),
    "bio": Format(".bio", writer="columns:write_bio", read_as="columns", unit_end=BLANK_LINE),
    "columns": Format(
        ".columns",
        TOKEN_ROWS,
        "columns:read_columns",
        "columns:write_columns",
        needs_analysis=True,
        in_passages=True,
        unit_end=BLANK_LINE,
    ),
    "type1": _training_columns(".type1"),
    "type2": _training_columns(".type2"),
    "type3": _training_columns(".type3"),
    "glossary": Format(".tsv", writer="glossary:GlossaryWriter", needs_analysis=True, sums_up=True),
    "tbx": Format(".tbx", writer="glossary:GlossaryWriter", needs_analysis=True, sums_up=True),
    "spm": Format(".txt", writer="symbols:SymbolWriter", sums_up=True),
    "html": Format(".html", writer="html.tagged:HtmlWriter", needs_analysis=True, unit_end=b"</p>\n"),
}
INPUT_FORMATS = [name for name, format in FORMATS.items() if format.reader]
OUTPUT_FORMATS = [name for name, format in FORMATS.items() if format.writer]
# A .tsv is text in its columns, as is a .csv; a glossary is written only if it is asked for.
_FORMAT_OF_SUFFIX = {FORMATS[name].suffix: name for name in reversed(OUTPUT_FORMATS)} | {
    ".tsv": "inline",
    ".json": "jsonl",
    ".ndjson": "jsonl",
    ".htm": "html",
    ".conll": "conllu",
}


def format_of_name(path: StrPath | None) -> str:
    """The output format that a file's name stands for."""
    return _FORMAT_OF_SUFFIX.get(suffix_of(path or ""), "inline")


def is_named_as_a_file(path: StrPath) -> bool:
    suffixes = {".parquet", *_FORMAT_OF_SUFFIX, *(format.suffix for format in FORMATS.values())}
    return bool(compression_of(path)) or suffix_of(path) in suffixes
