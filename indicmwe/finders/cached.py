"""Keeps a language's lists compiled, so that start-up does not grow with them."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from zlib import crc32

from indicmwe.core.arrays import Array
from indicmwe.core.cache import cached_arrays
from indicmwe.core.data import PACKAGE
from indicmwe.language.language import Language


def compiled_lists(
    name: str, language: Language, inputs: Iterable[Path], build: Callable[[], Mapping[str, Array]]
) -> Mapping[str, Array]:
    """`inputs` are the lists, and the code that `build` runs beyond folding and inflecting words."""
    code = [*PACKAGE.glob("language/*.py"), PACKAGE / "morphology" / "inflection.py"]
    name = f"{name}-{language.code}-{crc32(repr(language.key_tables).encode()):08x}"  # models may differ in their keys
    return cached_arrays(name, [*inputs, *code], language.fingerprint, build)
