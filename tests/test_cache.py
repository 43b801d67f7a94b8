import os

import numpy as np
import pytest

from indicmwe.core import cache
from indicmwe.finders.lexicon.walk import WORD

ARRAYS = {"words": np.ones(3, WORD), "none": np.zeros(0, np.int16), "names": np.array(["a", "bc"])}


@pytest.fixture
def builds(tmp_path, monkeypatch):
    """Asks the cache once, and tells whether it had to build."""
    (source := tmp_path / "list.tsv").write_text("a")
    (tmp_path / "tmp").mkdir()
    monkeypatch.setattr(cache, "PACKAGE", tmp_path / "package")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "tmp"))

    def ask():
        calls = []
        arrays = cache.cached_arrays("test", [source], 0, lambda: calls.append(1) or ARRAYS)
        assert list(arrays) == list(ARRAYS)
        assert all(np.array_equal(arrays[name], ARRAYS[name]) and arrays[name].flags.writeable for name in ARRAYS)
        return bool(calls)

    return ask


@pytest.mark.parametrize("unwritable", [[], ["package"], ["package", "user"]])
def test_built_once_wherever_it_can_be_kept(tmp_path, builds, unwritable):
    for name in unwritable:
        (tmp_path / name).write_text("")  # a file in a folder's place stops even root
    assert [builds(), builds()] == [True, False]
    (tmp_path / "list.tsv").write_text("ab")
    assert [builds(), builds()] == [True, False]


@pytest.mark.parametrize("size", [0, 20, 200, 330])
def test_a_file_that_was_cut_short(tmp_path, builds, size):
    builds()
    os.truncate(tmp_path / "package/__pycache__/test.arrays", size)
    assert [builds(), builds()] == [True, False]


def test_a_temporary_folder_that_others_may_write_is_not_used(tmp_path, builds):
    for name in ("package", "user"):
        (tmp_path / name).write_text("")
    builds()
    next((tmp_path / "tmp").iterdir()).chmod(0o777)
    assert builds()
