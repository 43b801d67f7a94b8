"""What all pages share. A page is one file that loads nothing else."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files

from indicmwe.language.language import Language
from indicmwe.language.recognition import language_of_text
from indicmwe.language.scripts import LATIN_SCRIPT, is_right_to_left, letters_by_script

PAGE_END = "</main>\n</body>\n</html>\n"


def _asset(name: str) -> str:
    return (files("indicmwe.writers.html") / "assets" / name).read_text(encoding="utf-8")


def page_start(title: str, style: str, script: str | None = None, controls: str = "") -> str:
    """`style` names files in `assets/`, and `script` one. The browser is told to run that script and no other."""
    code = _asset(script) if script else ""
    digest = b64encode(sha256(code.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        f"<title>{escape(title)}</title>\n<style>\n{''.join(map(_asset, ['page.css', *style.split()]))}</style>\n"
        + (f'<script type="module">{code}</script>\n' if code else "")
        + f"</head>\n<body>\n<header><h1>{escape(title)}</h1>{controls}</header>\n<main>\n"
    )


class Html(str):
    """Markup, which `table` takes as it is. Any other cell is text."""


def table(caption: str, header: Sequence[str], rows: Iterable[Sequence[str]], css_class: str = "") -> str:
    """The first cell of each row is its heading."""
    head = "".join(f'<th scope="col">{_markup(cell)}</th>' for cell in header)
    body = "".join(
        f'<tr><th scope="row">{_markup(first)}</th>{"".join(f"<td>{_markup(cell)}</td>" for cell in rest)}</tr>\n'
        for first, *rest in rows
    )
    return (
        f'<div class="scroll"><table class="{css_class}"><caption>{escape(caption)}</caption>\n'
        f"<thead><tr>{head}</tr></thead>\n<tbody>\n{body}</tbody></table></div>\n"
    )


def _markup(cell: str) -> str:
    return cell if isinstance(cell, Html) else escape(cell)


def section(heading: str, *parts: str) -> str:
    return f"<section><h2>{escape(heading)}</h2>\n{''.join(parts)}</section>\n"


def language_attributes(text: str, language: Language) -> str:
    """By the script of most of the text, where `dir=auto` would go by its first letter."""
    found = language_of_text(text)
    letters = letters_by_script(text)
    if found.script in ("", LATIN_SCRIPT) or 2 * letters[found.script] < letters[LATIN_SCRIPT]:
        return ""
    code = language.code if found.script == language.script else found.code
    return f' lang="{code}"' + ' dir="rtl"' * is_right_to_left(text)
