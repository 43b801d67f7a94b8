"""Spares a long job most garbage collections. Each walks all that the job holds, and finds next to nothing."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 500_000


def collect_rarely() -> None:
    """For the rest of the process, which spares a command even the collection that follows `rare_collections`."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


@contextmanager
def rare_collections() -> Iterator[None]:
    """Also a decorator. The caller's own setting comes back afterwards, and one that is rarer still is left alone."""
    usual = gc.get_threshold()
    if not 0 < usual[0] < _OBJECTS_BETWEEN_COLLECTIONS:
        yield
        return
    collect_rarely()
    try:
        yield
    finally:
        gc.set_threshold(*usual)
