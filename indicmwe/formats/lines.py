"""Turns a file, or standard input, into lines of text."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import cast

import webencodings

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath

MAX_LINE_CHARACTERS = 6_000_000
_CHUNK_BYTES = 1 << 18


def display_name(path: StrPath) -> str:
    return "<stdin>" if str(path) == "-" else str(path)


def read_lines(path: StrPath) -> Iterator[str]:
    """Lines without their ends. Only LF and CRLF end a line. Gzip and UTF-16 are known by their first bytes."""
    return chain.from_iterable(_blocks_of_lines(path))


def _blocks_of_lines(path: StrPath) -> Iterator[list[str]]:
    name, done, rest = display_name(path), 0, ""
    try:
        with (
            nullcontext(cast(io.BufferedReader, sys.stdin.buffer))
            if str(path) == "-"
            else Path(path).open("rb") as file
        ):
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            chunks = iter(lambda: stream.read1(_CHUNK_BYTES), b"")
            for text in webencodings.iter_decode(chunks, "utf-8", errors="strict")[0]:
                *lines, rest = (rest + text).replace("\r\n", "\n").split("\n")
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
        yield [rest]
