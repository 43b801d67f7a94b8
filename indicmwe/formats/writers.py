"""The output formats, and the steps by which any of them is written."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Protocol

from indicmwe.core.batch import Batch
from indicmwe.core.errors import check_choice
from indicmwe.formats.column_writers import TRAINING_COLUMNS, write_bio, write_columns, write_training
from indicmwe.formats.cupt import HEADER, write_cupt
from indicmwe.formats.factors import write_factors
from indicmwe.formats.flat import Dropped
from indicmwe.formats.glossary import GlossaryWriter, SymbolWriter, as_tbx, as_tsv
from indicmwe.formats.inline import write_inline
from indicmwe.formats.joined import check_joiner, write_joined
from indicmwe.formats.jsonl import write_jsonl
from indicmwe.formats.tokens import write_text, write_tokens

__all__ = ["OUTPUT_FORMATS", "Dropped", "OutputFormat", "StreamWriter", "WriteOptions", "Writer", "make_writer"]


@dataclass(frozen=True)
class WriteOptions:
    format: str = "inline"
    joiner: str = "_"  # between the words of an MWE in `joined` and `spm`; in place of `_` in a factor
    converting: bool = False  # the MWEs came with the input, and a sentence may have come unannotated


class Writer(Protocol):
    """Writes one output: `begin()`, then `take(render(batch))` for each batch in order, then `end()`.

    Those three return UTF-8 to append to the output, and run in one process. `render` may run in any process, on
    another writer made from the same options: it keeps no state, and what it returns can be pickled.
    """

    dropped: Dropped  # in what has been taken so far

    def render(self, batch: Batch) -> Any: ...

    def begin(self) -> bytes: ...

    def take(self, rendered: Any) -> bytes: ...

    def end(self) -> bytes: ...


class StreamWriter:
    """For a format in which each batch is written by itself."""

    def __init__(self, write: Callable[[Batch], str | tuple[str, Dropped]], header: str = "") -> None:
        self._write, self._header, self.dropped = write, header, Dropped()

    def render(self, batch: Batch) -> tuple[bytes, Dropped]:
        written = self._write(batch)
        text, dropped = (written, Dropped()) if isinstance(written, str) else written
        return text.encode(errors="backslashreplace"), dropped  # JSON can bring half a surrogate pair

    def begin(self) -> bytes:
        return self._header.encode()

    def take(self, rendered: tuple[bytes, Dropped]) -> bytes:
        self.dropped = self.dropped.plus(rendered[1])
        return rendered[0]

    def end(self) -> bytes:
        return b""


class OutputFormat(NamedTuple):
    suffix: str  # for naming a file
    make: Callable[[WriteOptions], Writer]
    needs_analysis: bool = True  # cannot do without POS or lemmas


def _training_format(name: str) -> OutputFormat:
    return OutputFormat(f".{name}", lambda _: StreamWriter(partial(write_training, format=name)))


OUTPUT_FORMATS = {
    "inline": OutputFormat(".txt", lambda _: StreamWriter(write_inline), False),
    "text": OutputFormat(".txt", lambda _: StreamWriter(write_text), False),
    "tokens": OutputFormat(".txt", lambda _: StreamWriter(write_tokens), False),
    "joined": OutputFormat(".txt", lambda o: StreamWriter(partial(write_joined, joiner=o.joiner)), False),
    "factors": OutputFormat(".txt", lambda o: StreamWriter(partial(write_factors, joiner=o.joiner))),
    "jsonl": OutputFormat(".jsonl", lambda _: StreamWriter(write_jsonl)),
    "cupt": OutputFormat(".cupt", lambda o: StreamWriter(partial(write_cupt, converting=o.converting), HEADER), False),
    "conllu": OutputFormat(
        ".conllu", lambda o: StreamWriter(partial(write_cupt, conllu=True, converting=o.converting)), False
    ),
    "bio": OutputFormat(".bio", lambda _: StreamWriter(write_bio), False),
    "columns": OutputFormat(".columns", lambda _: StreamWriter(write_columns)),
    **{name: _training_format(name) for name in TRAINING_COLUMNS},
    "glossary": OutputFormat(".tsv", lambda _: GlossaryWriter(as_tsv)),
    "tbx": OutputFormat(".tbx", lambda _: GlossaryWriter(as_tbx)),
    "spm": OutputFormat(".txt", lambda o: SymbolWriter(o.joiner), False),
}


def make_writer(options: WriteOptions) -> Writer:
    check_joiner(options.joiner)
    return OUTPUT_FORMATS[check_choice("output format", options.format, OUTPUT_FORMATS)].make(options)
