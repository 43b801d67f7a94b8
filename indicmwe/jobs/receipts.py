"""Notes of what we wrote, by which it is told from what a person wrote or has edited since."""

import json
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from indicmwe.core.files import StrPath, compression_of, suffix_of


def digest(path: StrPath) -> str | None:
    """None for what cannot be read, or read only once."""
    import hashlib  # which a plain run does without

    with suppress(OSError):
        if Path(path).is_file():
            with Path(path).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def write_receipt(path: Path, output: Path, **facts: object) -> None:
    path.write_text(json.dumps({"output": digest(output), **facts}), encoding="utf-8")  # if cut short, it is none


def read_receipt(path: Path) -> dict[str, Any]:
    """Empty if there is no usable one."""
    with suppress(OSError, ValueError):
        receipt = json.loads(path.read_bytes())
        if isinstance(receipt, dict) and isinstance(receipt.get("output"), str):
            return receipt
    return {}


class Incomplete:
    """Where the good files' output goes when another file is bad: beside `output`, and never over a user's file."""

    def __init__(self, output: Path) -> None:
        self._output = output.resolve()
        self._receipt = self._output.with_name(f".{self._output.name[:60]}.incomplete.json")

    def free_name(self) -> Path:
        name = self._output.name
        cut = len(name) - len(suffix_of(name) + compression_of(name))
        names = (f"{name[:cut]}.incomplete{f'-{n}' * (n > 1)}{name[cut:]}" for n in count(1))
        ours = self._ours()
        return next(path for path in map(self._output.with_name, names) if path == ours or not path.exists())

    def record(self, path: Path) -> None:
        write_receipt(self._receipt, path, name=path.name)

    def remove(self) -> None:
        if ours := self._ours():
            ours.unlink()
            self._receipt.unlink()

    def _ours(self) -> Path | None:
        """What an earlier run left, if nobody has changed it."""
        receipt = read_receipt(self._receipt)
        path = self._output.parent / Path(str(receipt.get("name"))).name
        return path if receipt and ".incomplete" in path.name and receipt["output"] == digest(path) else None
