"""Turns a file, or standard input, into lines of text."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import BinaryIO, cast

import webencodings

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath

MAX_LINE_CHARACTERS = 6_000_000
GZIP_WINDOW_BYTES, MAX_INFLATED_BYTES = 500_000, 100_000_000  # text packs about five times, a bomb a thousand
_CHUNK_BYTES = 1 << 18
_CARRIAGE_RETURNS = re.compile(r"(?<!\r)\r++\n")


def display_name(path: StrPath) -> str:
    return "<stdin>" if str(path) == "-" else str(path)


def is_stream(path: StrPath) -> bool:
    """Standard input, or anything else that exists and is no plain file, and so cannot be read twice."""
    return str(path) == "-" or (Path(path).exists() and not Path(path).is_file())


def read_lines(path: StrPath) -> Iterator[str]:
    """Lines without their ends. Gzip and UTF-16 are known by their first bytes.

    Only LF and CRLF end a line, or CR in a file that has neither, as Excel for the Mac saves it.
    """
    return chain.from_iterable(_blocks_of_lines(path))


def _blocks_of_lines(path: StrPath) -> Iterator[list[str]]:
    name, done, rest = display_name(path), 0, ""
    try:
        with (
            nullcontext(cast(io.BufferedReader, sys.stdin.buffer))
            if str(path) == "-"
            else Path(path).open("rb") as file
        ):
            packed = file.peek(2).startswith(b"\x1f\x8b")
            chunks = _inflated(file, name) if packed else iter(lambda: file.read1(_CHUNK_BYTES), b"")
            for text in webencodings.iter_decode(chunks, "utf-8", errors="strict")[0]:
                text = rest + text
                *lines, rest = (_CARRIAGE_RETURNS.sub("\n", text) if "\r" in text else text).split("\n")
                if len(lines[0] if lines else rest) > MAX_LINE_CHARACTERS:
                    raise InputError(
                        f"the line is over the limit of {MAX_LINE_CHARACTERS:,} characters", name, done + 1
                    )
                done += len(lines)
                yield lines
    except UnicodeDecodeError as error:
        line = done + 1 + error.object[: error.start].decode(error.encoding, "ignore").count("\n")
        cause = (
            f"invalid bytes for {error.encoding.upper()} (0x{error.object[error.start]:02x}); save the file as UTF-8"
        )
        raise InputError(cause, name, line) from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"the gzip data is damaged: {error}", name, done + 1) from error
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", name) from error
    if rest:
        yield [rest.rstrip("\r")] if done else rest.removesuffix("\r").split("\r")


class _Counted:
    """A file that knows how much of it has been read, as a pipe does not."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self.count = file, 0

    def read(self, size: int) -> bytes:
        data = self._file.read(size)
        self.count += len(data)
        return data


def _inflated(file: BinaryIO, name: str) -> Iterator[bytes]:
    """A window of the file is unpacked whole before any of it is used, so a bomb is refused before it costs time."""
    counted = _Counted(file)
    stream, window, size = gzip.GzipFile(fileobj=cast(BinaryIO, counted)), [], 0
    while chunk := stream.read1(_CHUNK_BYTES):
        window.append(chunk)
        if (size := size + len(chunk)) > MAX_INFLATED_BYTES:
            limit = f"{MAX_INFLATED_BYTES:,} bytes from {GZIP_WINDOW_BYTES:,}"
            raise InputError(f"the gzip data unpacks to over the limit of {limit}; unpack it first if it is real", name)
        if counted.count > GZIP_WINDOW_BYTES:
            yield from window
            window, size, counted.count = [], 0, 0
    yield from window
