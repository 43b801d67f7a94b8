"""Bytes in and bytes out: compression, line ends, and files that are not text."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tagging import HINDI, read, tag, write  # noqa: F401
from xopen import xopen

from indicmwe.core.errors import InputError
from indicmwe.readers import chunks
from indicmwe.readers.lines import read_lines

# ruff: noqa: F811
TEXT = "उसने काम किया।\n\nवह घर गया।\n"
MAGIC = {".gz": b"\x1f\x8b", ".bz2": b"BZh", ".xz": b"\xfd7zXZ", ".zst": b"\x28\xb5\x2f\xfd"}


@pytest.mark.parametrize("suffix", MAGIC)
def test_the_name_decides_compression_and_content_decides_reading(tag, tmp_path, suffix):
    for name in ("a", "b"):
        assert tag("hi.txt", "-o", f"{name}.txt{suffix}") == (0, "", "")
    packed = (tmp_path / f"a.txt{suffix}").read_bytes()
    assert packed.startswith(MAGIC[suffix]) and packed == (tmp_path / f"b.txt{suffix}").read_bytes()
    for name in ("plain.txt", "wrong.gz"):
        assert list(read_lines(write(name, packed))) == tag("hi.txt")[1].splitlines()
    assert tag(write("unpacked" + suffix, HINDI)) == tag("hi.txt")
    assert "damaged or cut short" in tag(write("cut", packed[:-9]))[2]


@pytest.mark.parametrize("suffix", MAGIC)
def test_a_bomb_is_refused(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(chunks, "MAX_INFLATED_BYTES", 1_000_000)
    with xopen(tmp_path / f"bomb{suffix}", "wb", threads=0) as file:
        file.write(b"\n" * 3_000_000)
    with pytest.raises(InputError, match="unpacks to over the limit"):
        next(read_lines(tmp_path / f"bomb{suffix}"))


def tarred():
    with tarfile.open(fileobj=(out := io.BytesIO()), mode="w") as archive:
        member = tarfile.TarInfo("a.txt")
        member.size = len(TEXT.encode())
        archive.addfile(member, io.BytesIO(TEXT.encode()))
    return out.getvalue()


def zipped(name):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr(name, TEXT)
    return out.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TEXT.encode("utf-32"), "is UTF-32"),
        (("\ufeff" + TEXT).encode("utf-32-be"), "is UTF-32"),
        (TEXT.encode("utf-16-le"), "without a byte-order mark"),
        ("اس نے کام کیا۔\n".encode("utf-16-be"), "without a byte-order mark"),
        (TEXT.encode().decode("latin-1"), "mojibake"),
        (TEXT.encode().decode("mac-roman"), "mojibake"),
        ("اس نے کام کیا۔\n".encode().decode("cp1252", "replace"), "mojibake"),
        (gzip.compress(tarred()), "tar archive"),
        (lzma.compress(tarred()), "tar archive"),
        (bz2.compress(gzip.compress(b"a")), "compressed twice"),
        (zipped("a.txt"), "zip archive"),
        (zipped("[Content_Types].xml"), "office document"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isascii() else "",
)
def test_what_is_not_text_is_refused_for_its_true_cause(tag, content, cause):
    status, out, err = tag(write("in.txt", content))
    assert (status, out, err.count("\n")) == (2, "", 1) and cause in err


@given(
    st.lists(st.text("aक ⟦\x85\u2028", max_size=6), min_size=1, max_size=30),
    st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.integers(4, 40),
)
def test_lines_do_not_depend_on_their_ends_or_on_where_reads_end(tmp_path_factory, lines, end, encoding, size):
    path = tmp_path_factory.getbasetemp() / "lines"
    path.write_bytes("".join(line + end for line in lines).encode(encoding))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunks, "_CHUNK_BYTES", size)
        assert list(read_lines(path)) == lines


def test_lone_carriage_returns_end_the_lines_of_a_long_file_but_not_of_one_with_line_feeds(tmp_path):
    (path := tmp_path / "in").write_bytes(b"abcdefghi\r" * 700_000 + b"\n")
    assert list(read_lines(path)) == ["abcdefghi"] * 700_000
    path.write_bytes(b"a\rb\nc\n")
    assert list(read_lines(path)) == ["a\rb", "c"]
