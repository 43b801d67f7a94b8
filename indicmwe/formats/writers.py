"""The output formats, and the steps by which any of them is written."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, NamedTuple, Protocol

from indicmwe.core.batch import Batch
from indicmwe.core.errors import check_choice


@dataclass(frozen=True)
class WriteOptions:
    format: str = "inline"
    joiner: str = "_"  # between the words of an MWE in `joined` and `spm`; between the parts of a factor


class Dropped(NamedTuple):
    """How many MWEs a format could not hold."""

    gaps: int = 0
    overlaps: int = 0

    def plus(self, other: "Dropped") -> "Dropped":
        return Dropped(self.gaps + other.gaps, self.overlaps + other.overlaps)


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
        return text.encode(), dropped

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
    needs_analysis: bool = True  # shows POS or lemmas


def _module(name: str) -> Any:
    return import_module(f"indicmwe.formats.{name}")


OUTPUT_FORMATS = {
    "inline": OutputFormat(".txt", lambda _: StreamWriter(_module("inline").write_inline), needs_analysis=False),
    "jsonl": OutputFormat(".jsonl", lambda _: StreamWriter(_module("jsonl").write_jsonl)),
    "cupt": OutputFormat(".cupt", lambda _: StreamWriter(_module("cupt").write_cupt, _module("cupt").HEADER)),
}


def make_writer(options: WriteOptions) -> Writer:
    return OUTPUT_FORMATS[check_choice("output format", options.format, OUTPUT_FORMATS)].make(options)
