"""Tells an input's format from its first lines. Each test asks for more than plain text shows by chance."""

import re

from indicmwe.core.files import suffix_of
from indicmwe.language.scripts import has_non_latin_letters
from indicmwe.readers.columns import find_layout, looks_like_columns
from indicmwe.readers.conll import looks_like_conll
from indicmwe.readers.csv_rows import looks_like_csv
from indicmwe.readers.doccano import looks_like_doccano
from indicmwe.readers.factors import TOKEN
from indicmwe.readers.input_file import InputFile
from indicmwe.readers.json_fields import as_object, text_fields
from indicmwe.readers.jsonl import is_ours
from indicmwe.readers.label_studio import looks_like_label_studio
from indicmwe.readers.ssf import looks_like_ssf
from indicmwe.readers.tagged import looks_tagged
from indicmwe.readers.tmx import looks_like_tmx

_HEADER_ALONE = re.compile(r"\w+(?:[\t,;]\w+)+", re.ASCII)


def recognise_format(file: InputFile) -> str:
    head = file.head
    if looks_like_label_studio(file):
        return "label-studio"
    if file.options.column or file.options.field:
        return "tagged" if file.options.column and looks_tagged(head) else recognise_container(file)
    if looks_like_conll(head):
        return "cupt"
    if is_ours(head):
        return "jsonl"
    if file.annotated and looks_like_doccano(head):  # to `tag` it is JSONL like any other, whose keys are kept
        return "doccano"
    if (container := recognise_container(file)) in ("jsonl", "tmx"):
        return container
    tests = {
        "ssf": looks_like_ssf,
        "factors": _looks_like_factors,
        "tagged": looks_tagged,
        "columns": looks_like_columns,
    }
    return next((name for name, test in tests.items() if test(head)), container)


def recognise_container(file: InputFile) -> str:
    """What holds the running text. Text with tabs in it is a TSV only if the user or its name says so."""
    head, options, suffix = file.head, file.options, suffix_of(file.name)
    if options.field:
        return "jsonl"
    lines = [line for line in head[:200] if line.strip()]
    tabbed = 2 * sum("\t" in line for line in lines) > len(lines)
    if options.column:
        return "csv" if not tabbed and looks_like_csv(file, is_named=True) else "tsv"
    if looks_like_tmx(head):
        return "tmx"
    objects = [line for line in lines if line.lstrip().startswith("{") and as_object(line) is not None]
    if 2 * len(objects) > len(lines) and any(map(has_non_latin_letters, text_fields(objects).values())):
        return "jsonl"
    if suffix in (".jsonl", ".json") and any(line.lstrip("[ ").startswith("{") for line in lines):
        return "jsonl"  # so that its faults are reported
    if suffix in (".tsv", ".csv") and len(lines) == 1 and _HEADER_ALONE.fullmatch(lines[0]):
        raise file.error("the table has a header, but no rows", 1)
    if any(map(has_non_latin_letters, lines)):
        if tabbed and suffix in (".tsv", ".csv"):
            return "tsv"
        if not tabbed and looks_like_csv(file, is_named=suffix == ".csv"):
            return "csv"
    return "text"


def keeps_its_lines_inline(format: str, file: InputFile) -> bool:
    """Whether the inline output of such a file is the file itself with marks in it, not a sentence a line."""
    if format == "columns":
        return not find_layout(file.head).labelled
    return format not in ("cupt", "factors", "doccano", "label-studio") and not is_ours(file.head)


def _looks_like_factors(head: list[str]) -> bool:
    tokens = " ".join(line[:5000].rpartition(" ")[0] or line for line in head[:50]).split()
    return bool(tokens) and all(map(TOKEN.fullmatch, tokens))
