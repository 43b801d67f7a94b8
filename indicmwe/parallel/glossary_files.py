"""Writes a bilingual glossary as a table, as TBX, or as a page that can be searched."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import zip_longest
from pathlib import Path

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath
from indicmwe.parallel.glossary import GlossaryRow
from indicmwe.readers.tables import read_table
from indicmwe.writers.glossary import tbx_pieces, xml_text
from indicmwe.writers.html.page import PAGE_END, page_start

COLUMNS = [
    *("expression", "count", "translation", "share", "confidence", "flag", "translations"),
    *("kind", "tag", "example", "example_english"),
]
INCONSISTENT = "inconsistent"
_MOST_LISTED = 8
_ROWS_SHOWN = 200  # as in glossary.js
_LEAST_TERM_SHARE, _LEAST_TERM_MENTIONS = 0.1, 2  # of a translation beside the first that a termbase gets

_CONTROLS = """<form role="search">
<input id="search" type="search" aria-label="Search" placeholder="Search expressions and translations" dir="auto">
<select id="kind" aria-label="Kind"><option value="">all kinds</option></select>
<label><input id="inconsistent" type="checkbox"> inconsistent only</label>
<output id="shown"></output>
</form>"""


def _listed(row: GlossaryRow) -> str:
    return " | ".join(f"{text} ({share:.0%})" for text, share in row.translations[:_MOST_LISTED])


def cells_of_row(row: GlossaryRow) -> list[object]:
    """Under COLUMNS."""
    figures = round(row.share, 2), round(row.confidence, 2), INCONSISTENT * row.is_inconsistent
    return [
        row.expression,
        row.mentions,
        row.translation,
        *figures,
        _listed(row),
        row.kind,
        row.tag,
        row.example,
        row.example_english,
    ]


def refuse_losing_corrections(path: StrPath) -> None:
    """A reviewer has been at a glossary if it has another column, or a translation that is not the first listed."""
    try:
        header, rows = read_table(path, ["expression"]) if Path(path).is_file() else (None, [])
    except InputError:
        return
    if not header or not {"translation", "translations"} <= set(header):
        return
    first, listed = header.index("translation"), header.index("translations")
    for line, cells in rows:
        cells = [*cells, *[""] * len(header)]
        is_corrected = cells[first] != cells[listed].partition(" | ")[0].rpartition(" (")[0]
        if is_corrected or any(cell for name, cell in zip_longest(header, cells) if name not in COLUMNS):
            raise InputError(
                "this glossary holds a reviewer's work, which would be lost; name another output", path, line
            )


def as_tbx(rows: Iterable[GlossaryRow]) -> Iterator[str]:
    """An expression without a translation is of no use in a termbase."""
    return tbx_pieces(_term_entry(number, row) for number, row in enumerate(rows, 1) if row.translations)


def _term_entry(number: int, row: GlossaryRow) -> str:
    least = max(_LEAST_TERM_SHARE, _LEAST_TERM_MENTIONS / row.mentions)
    terms = [
        f'    <tig><term>{xml_text(text)}</term><termNote type="administrativeStatus">'
        f"{'admitted' if rank else 'preferred'}Term-admn-sts</termNote>"
        + ("" if rank else f'<descrip type="context">{xml_text(row.example_english)}</descrip>')
        + f"<note>share {share:.0%}</note></tig>\n"
        for rank, (text, share) in enumerate(row.translations)
        if not rank or share >= least
    ]
    notes = [row.kind, row.tag, f"count {row.mentions}", f"confidence {row.confidence:.2f}"]
    notes += [INCONSISTENT] * row.is_inconsistent
    return (
        f'<termEntry id="mwe{number}"><note>{xml_text("; ".join(notes))}</note>\n'
        f'  <langSet xml:lang="{row.language}">\n    <tig><term>{xml_text(row.expression)}</term>'
        f'<descrip type="context">{xml_text(row.example)}</descrip></tig>\n  </langSet>\n'
        f'  <langSet xml:lang="en">\n{"".join(terms)}  </langSet>\n</termEntry>\n'
    )


def as_page(rows: Iterable[GlossaryRow]) -> Iterator[str]:
    """All rows are in the page, but a browser lays out only the first, until the script shows others."""
    yield page_start("MWE glossary", "glossary.css", "glossary.js", _CONTROLS)
    headings = "".join(
        f'<th scope="col">{name}</th>'
        for name in ("expression", "kind", "count", "translations", "confidence", "example")
    )
    yield f"<table><thead><tr>{headings}</tr></thead>\n<tbody>\n"
    yield from (_page_row(row, is_shown=number < _ROWS_SHOWN) for number, row in enumerate(rows))
    yield f'</tbody></table>\n<button id="more" type="button" hidden>Show more</button>\n{PAGE_END}'


def _page_row(row: GlossaryRow, *, is_shown: bool) -> str:
    ours = f'lang="{escape(row.language)}" dir="auto"'
    translations = "".join(
        f"<li><span>{escape(text)}</span> <small>{share:.0%}</small></li>"
        for text, share in row.translations[:_MOST_LISTED]
    )
    flag = f"<strong>{INCONSISTENT}</strong>" * row.is_inconsistent
    return (
        f'<tr{"" if is_shown else " hidden"}><th scope="row" {ours}>{escape(row.expression)}</th>'
        f"<td>{escape(row.kind)}</td><td>{row.mentions}</td><td><ul>{translations}</ul>{flag}</td>"
        f"<td>{row.confidence:.2f}</td>"
        f"<td><p {ours}>{escape(row.example)}</p><p>{escape(row.example_english)}</p></td></tr>\n"
    )
