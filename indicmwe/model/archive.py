"""The container of a model file: a line with the format version and a SHA-256, then a zip archive.

Its members are JSON, NumPy arrays and plain bytes. Nothing in it is ever unpickled or run.
"""

import hashlib
import io
import json
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath
from indicmwe.model.migration import migrate

VERSION = 3
MAX_BYTES = 8 << 30
MAX_DEFLATED_BYTES = 512 << 20  # unpacked; a bundled model needs under a twentieth of this
_HEADER = re.compile(rb"indicmwe-model (\d+)(?: (\w{64})\n)?")


def write_archive(file: BinaryIO, members: Mapping[str, Any]) -> None:
    """A member's suffix says how it is stored: `.json`, `.npy`, or anything else for bytes."""
    body = io.BytesIO()
    with zipfile.ZipFile(body, "w") as archive:
        for name, value in members.items():
            method = zipfile.ZIP_DEFLATED if name.endswith(".json") else zipfile.ZIP_STORED  # arrays must load at once
            if name.endswith(".json"):
                value = json.dumps(value, ensure_ascii=False).encode()
            elif name.endswith(".npy"):
                np.save(buffer := io.BytesIO(), value, allow_pickle=False)
                value = buffer.getvalue()
            archive.writestr(zipfile.ZipInfo(name), value, method)  # a ZipInfo has a fixed date, so files repeat
    file.write(f"indicmwe-model {VERSION} {hashlib.sha256(body.getbuffer()).hexdigest()}\n".encode())
    file.write(body.getbuffer())


def read_archive(path: StrPath) -> tuple[dict[str, Any], str]:
    """The members, as today's format has them, and the checksum."""
    with Path(path).open("rb") as file:
        header = _HEADER.match(file.readline(100))
        if not header:
            raise InputError("not an indicmwe model", path)
        if int(header[1]) > VERSION:
            raise InputError(f"the model has format {int(header[1])}, newer than {VERSION}; upgrade indicmwe", path)
        if Path(path).stat().st_size > MAX_BYTES:
            raise InputError(f"the model is larger than the limit of {MAX_BYTES >> 30} GB", path)
        checksum = hashlib.file_digest(file, "sha256").hexdigest()
        if checksum.encode() != header[2]:
            raise InputError("the model is damaged: its checksum does not match", path)
        with zipfile.ZipFile(file) as archive:
            if sum(item.file_size for item in archive.infolist() if item.compress_type) > MAX_DEFLATED_BYTES:
                raise InputError(f"the model unpacks to more than the limit of {MAX_DEFLATED_BYTES >> 20} MB", path)
            members = {name: _parse(name, archive.read(name)) for name in archive.namelist()}
    return migrate(members, int(header[1])), checksum


def _parse(name: str, data: bytes) -> Any:
    if name.endswith(".json"):
        return json.loads(data)
    return np.load(io.BytesIO(data), allow_pickle=False) if name.endswith(".npy") else data
