"""The bytes of a file, unpacked if it is compressed, and refused if they are plainly not text."""

import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from indicmwe.core.errors import InputError

PACKED_WINDOW_BYTES, MAX_INFLATED_BYTES = 500_000, 100_000_000  # text packs about five times, a bomb a thousand
_CHUNK_BYTES = 1 << 18
_PACKED = re.compile(rb"\x1f\x8b|BZh[1-9]|\xfd7zXZ|\x28\xb5\x2f\xfd")  # plain text then does without importing xopen
_UNPACK, _SAVE = "unpack it first, and give the files or their folder", "save it as UTF-8 text"
_NOT_TEXT = {
    rb"PK\x03\x04.{26}(?:\[Content_Types|_rels/|docProps/|xl/|word/|mimetype)|\xd0\xcf\x11\xe0": (
        f"an office document or spreadsheet; {_SAVE}"
    ),
    rb"PK\x03\x04|PK\x05\x06": f"a zip archive; {_UNPACK}",
    rb".{257}ustar[\x00 ][0 ][0\x00]": f"a tar archive; {_UNPACK}",
    rb"7z\xbc\xaf|Rar!\x1a": f"a 7z or RAR archive; {_UNPACK}",
    rb"%PDF-\d": f"a PDF; {_SAVE}",
    rb"PAR1[\x00-\x1f]": "Parquet, which is read only as a corpus, from a file that is not compressed again",
    rb"\xff\xfe\x00\x00|\x00\x00\xfe\xff": f"UTF-32; {_SAVE}",
    _PACKED.pattern: f"compressed twice; {_UNPACK}",
}
_HIGH_BYTES = b"\x00\x06\x09"  # of Latin, Arabic and Devanagari letters in UTF-16


def read_chunks(file: io.BufferedReader, name: str) -> tuple[Iterator[bytes], bool]:
    """The chunks, each as soon as it is there, and whether the file is compressed."""
    packed = bool(_PACKED.match(file.peek(6)))
    chunks = _inflated(file, name) if packed else iter(lambda: file.read1(_CHUNK_BYTES), b"")
    first = next(chunks, b"")
    _check_is_text(first[:4096], name)
    return chain([first], chunks if first else ()), packed


def _check_is_text(start: bytes, name: str) -> None:
    """These would be misread in silence, or be blamed on one bad byte."""
    for signature, what in _NOT_TEXT.items():
        if re.match(signature, start, re.DOTALL):
            raise InputError(f"this is {what}", name)
    if b"\0" in start and len(start) > 5 and not start.startswith((b"\xff\xfe", b"\xfe\xff")):
        for half in (start[::2], start[1::2]):
            if len(half.translate(None, _HIGH_BYTES)) < len(half) / 4:
                raise InputError(f"this looks like UTF-16 or UTF-32 without a byte-order mark; {_SAVE}", name)


class _Counted(io.RawIOBase):
    """A file that knows how much of it has been read, as a pipe does not. It has no name, so its content decides."""

    def __init__(self, file: io.BufferedReader) -> None:
        self._file, self.count = file, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._file.readinto(buffer)
        self.count += size
        return size


def _inflated(file: io.BufferedReader, name: str) -> Iterator[bytes]:
    """A window of the file is unpacked whole before any of it is used, so a bomb is refused before it costs time."""
    from xopen import xopen

    counted = _Counted(file)
    stream, window, size = xopen(io.BufferedReader(counted), "rb", threads=0), [], 0
    while chunk := _unpack_some(stream, name):
        window.append(chunk)
        if (size := size + len(chunk)) > MAX_INFLATED_BYTES:
            limit = f"{MAX_INFLATED_BYTES:,} bytes from {PACKED_WINDOW_BYTES:,}"
            raise InputError(f"the data unpacks to over the limit of {limit}; unpack it first if it is real", name)
        if counted.count > PACKED_WINDOW_BYTES:
            yield from window
            window, size, counted.count = [], 0, 0
    yield from window


def _unpack_some(stream: Any, name: str) -> bytes:
    try:
        return stream.read(_CHUNK_BYTES)
    except MemoryError:
        raise
    except Exception as error:  # each decompressor has errors of its own
        raise InputError(f"the compressed data is damaged or cut short: {error}", name) from error
