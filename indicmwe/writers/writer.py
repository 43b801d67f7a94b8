"""The steps by which any format is written."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from indicmwe.core.errors import check_choice
from indicmwe.formats import FORMATS, OUTPUT_FORMATS
from indicmwe.readers.joined import check_joiner
from indicmwe.tokens.batch import Batch
from indicmwe.writers.flat import Dropped

Written = str | bytes  # a text, or its UTF-8


@dataclass(frozen=True)
class WriteOptions:
    format: str = "inline"
    joiner: str = "_"  # between the words of an MWE in `joined` and `spm`; `-` gives factors for Marian
    converting: bool = False  # the MWEs came with the input, and a sentence may have come unannotated
    min_count: int = 1  # of an MWE in `spm`, `glossary` and `tbx`
    coloured: bool = False  # `inline`, for a terminal
    container: str = ""  # tsv, csv, tmx or parquet, if the output's name asks for one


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

    def __init__(
        self, write: Callable[..., Written | tuple[Written, Dropped]], options: WriteOptions, header: str = ""
    ) -> None:
        self._options = options
        self._write, self._header, self.dropped = write, header, Dropped()

    def render(self, batch: Batch) -> tuple[bytes, Dropped]:
        written = self._write(batch, self._options)
        text, dropped = written if isinstance(written, tuple) else (written, Dropped())
        # JSON can bring half a surrogate pair.
        return text if isinstance(text, bytes) else text.encode(errors="backslashreplace"), dropped

    def begin(self) -> bytes:
        return self._header.encode()

    def take(self, rendered: tuple[bytes, Dropped]) -> bytes:
        self.dropped = self.dropped.plus(rendered[1])
        return rendered[0]

    def end(self) -> bytes:
        return b""


def make_writer(options: WriteOptions) -> Writer:
    check_joiner(options.joiner)
    write = FORMATS[check_choice("output format", options.format, OUTPUT_FORMATS)].load_writer()
    return write(options) if isinstance(write, type) else StreamWriter(write, options)
