"""Every file format, with its reader and its writer. They are named, not imported, so a run loads only its own."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any, NamedTuple

from indicmwe.core.files import StrPath, suffix_of

# How a format holds its text. Running text in any notation may stand in any container.
CONTAINER, NOTATION, TOKEN_ROWS = "container", "notation", "token rows"


class Format(NamedTuple):
    suffix: str  # of its files
    holds: str = ""
    reader: str = ""  # module:name in `readers/`; that of a notation parses one line
    writer: str = ""  # module:name in `writers/`: a Writer class, or a function from a batch and options to text
    read_as: str = ""  # the format whose reader serves it
    needs_analysis: bool = False  # it cannot be written without POS or lemmas

    def load_reader(self) -> Callable[..., Any]:
        return resolve_name(f"indicmwe.readers.{self.reader}")

    def load_writer(self) -> Callable[..., Any]:
        return resolve_name(f"indicmwe.writers.{self.writer}")


def _training_columns(suffix: str) -> Format:
    return Format(suffix, writer="columns:write_training", read_as="columns", needs_analysis=True)


FORMATS = {
    "inline": Format(".txt", NOTATION, "inline:parse_inline", "inline:write_inline"),
    "text": Format(".txt", CONTAINER, "text:read_text", "text:write_text"),
    "tokens": Format(".txt", NOTATION, "text:parse_tokens", "text:write_tokens"),
    "joined": Format(".txt", NOTATION, "joined:parse_joined", "joined:write_joined"),
    "factors": Format(".txt", NOTATION, "factors:parse_factors", "factors:write_factors", needs_analysis=True),
    "tagged": Format(".txt", TOKEN_ROWS, "tagged:read_tagged"),
    "tsv": Format(".tsv", CONTAINER, "tsv:read_tsv"),
    "tmx": Format(".tmx", CONTAINER, "tmx:read_tmx"),
    "ssf": Format(".ssf", TOKEN_ROWS, "ssf:read_ssf"),
    "jsonl": Format(".jsonl", CONTAINER, "json_fields:read_field", "jsonl:write_jsonl", needs_analysis=True),
    "cupt": Format(".cupt", TOKEN_ROWS, "conll:read_conll", "cupt:CuptWriter"),
    "conllu": Format(".conllu", writer="cupt:ConlluWriter", read_as="cupt"),
    "conll": Format(".conll", read_as="cupt"),
    "bio": Format(".bio", writer="columns:write_bio", read_as="columns"),
    "columns": Format(".columns", TOKEN_ROWS, "columns:read_columns", "columns:write_columns", needs_analysis=True),
    "type1": _training_columns(".type1"),
    "type2": _training_columns(".type2"),
    "type3": _training_columns(".type3"),
    "glossary": Format(".tsv", writer="glossary:GlossaryWriter", needs_analysis=True),
    "tbx": Format(".tbx", writer="glossary:GlossaryWriter", needs_analysis=True),
    "spm": Format(".txt", writer="symbols:SymbolWriter"),
    "html": Format(".html", writer="html.tagged:HtmlWriter", needs_analysis=True),
}
INPUT_FORMATS = [name for name, format in FORMATS.items() if format.reader]
OUTPUT_FORMATS = [name for name, format in FORMATS.items() if format.writer]


def format_of_name(path: StrPath) -> str:
    """The output format that a file's name stands for."""
    suffix = suffix_of(path)
    return next((name for name in OUTPUT_FORMATS if FORMATS[name].suffix == suffix), "inline")
