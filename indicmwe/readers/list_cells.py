"""Takes apart what people type into the cell of an expression: a number before it, synonyms, and a gloss."""

import re
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from indicmwe.language.scripts import has_non_latin_letters
from indicmwe.readers.list_columns import list_words

_SERIAL = re.compile(r"\d{1,7} ")
_LATIN_WORD = re.compile(r"[A-Za-z][a-z]{2}")
_LONGEST_EXPRESSION = 1000  # characters searched for the start of a gloss
_CLOSERS = {"(": ")", "[": "]"}
_NO_PART_OF_WORDS = re.compile(r"[=|()\[\]—→]|(?<!\d)/")

# Why a cell that is read as one expression may not be meant as one.
COMMA = "a comma is read as part of the expression; before a gloss put a tab, or for proverbs put `idiom` in row 1"
_SIGN = "{!r} is read as part of the expression; put a tab before a gloss, and each expression in a row of its own"
_NUMBER = "the number or letter at the start is read as part of the expression; if it is numbering, remove it"


class CellParts(NamedTuple):
    expressions: list[str]
    gloss: str = ""
    doubt: str = ""


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(list_words()[name])


def without_numbering(cells: list[str]) -> list[str]:
    """A bare number, a decimal or an initial may be a word, unless it counts the rows."""
    serials = (_SERIAL.match(cell) for cell in cells)
    if len(cells) > 1 and all(serial and int(serial[0]) == i for i, serial in enumerate(serials, 1)):
        return [_SERIAL.sub("", cell, 1) for cell in cells]
    marks, doubtful_mark = list(map(_pattern("numbering").match, cells)), _pattern("doubtful_numbering").match
    doubtful = {i: mark for i, cell in enumerate(cells) if (mark := doubtful_mark(cell)) and not _is_amount(mark)}
    are_numbered = 2 * (len(doubtful) + sum(map(bool, marks))) > len(cells)
    if are_numbered and any(_counts_on(before[1], after[1]) for before, after in pairwise(doubtful.values())):
        marks = [mark or doubtful.get(i) for i, mark in enumerate(marks)]
    return [(mark and cell[mark.end() :]) or cell for cell, mark in zip(cells, marks, strict=True)]


def _is_amount(mark: re.Match[str]) -> bool:
    """1.5 लाख and 1.6 लाख only seem to count."""
    return mark[1][0].isdigit() and bool(_pattern("units").match(mark.string, mark.end()))


def _counts_on(before: str, after: str) -> bool:
    if before[0].isdigit() and after[0].isdigit():
        (section, item), following = ([int(part[:9]) for part in mark.split(".")] for mark in (before, after))
        return following in ([section, item + 1], [section + 1, 1])
    is_next = len(before) == len(after) == 1 and ord(after) == ord(before) + 1
    return is_next or any((before, after) in pairwise(letters.split()) for letters in list_words()["alphabets"])


def is_plain(cell: str) -> bool:
    """Whether it has nothing that could part it, as most cells have not."""
    return not _pattern("any_sign").search(cell)


def parts_of(cell: str, *, may_hold_gloss: bool) -> CellParts:
    """In doubt the cell stays whole. Without `may_hold_gloss`, a comma or hyphen parts off only English."""
    if is_plain(cell):
        return CellParts([cell])
    expression, gloss, doubt = _cut_gloss(cell, may_hold_gloss)
    synonyms = [part for part in map(str.strip, _pattern("between_synonyms").split(expression)) if part]
    # In नाक कटना/कटाना the slash is between words, not between expressions.
    if not synonyms or ("/" in expression and len({" " in part for part in synonyms}) > 1):
        synonyms = [expression]
    if sign := _NO_PART_OF_WORDS.search(" ".join(synonyms)):
        doubt = _SIGN.format(sign[0])
    elif (mark := _pattern("doubtful_numbering").match(expression)) and not _is_amount(mark):
        doubt = _NUMBER
    return CellParts(synonyms, gloss, doubt)


def _cut_gloss(cell: str, may_hold_gloss: bool) -> tuple[str, str, str]:
    """The expression, the gloss and any doubt."""
    doubt = ""
    for cut in _pattern("before_gloss").finditer(cell, 0, _LONGEST_EXPRESSION):
        sign, left, right = cut[0], cell[: cut.start()].strip(), cell[cut.end() :].strip()
        if closer := _CLOSERS.get(sign[0]):
            inside, _, rest = right.partition(closer)
            if rest.strip() and not _pattern("before_gloss").match(rest.strip()):
                continue
            right = right if rest.strip() else inside
        if not left or not right or (left[-1].isdigit() and right[0].isdigit()):
            continue
        if not has_non_latin_letters(left):
            if _LATIN_WORD.search(left) and has_non_latin_letters(right) and not _LATIN_WORD.match(right):
                expression, _, doubt = _cut_gloss(right, may_hold_gloss)
                return expression, left, doubt
            continue
        if sign == ":" and _pattern("before_visarga").search(cell, 0, cut.start()) and not _LATIN_WORD.match(right):
            continue
        if _LATIN_WORD.match(right) or sign not in ("-", "–", *list_words()["commas"]):
            return left, right, doubt
        # Proverbs have commas, and compounds have hyphens: भारत - पाक, पानी - पानी होना.
        is_comma, words_before, words_after = sign in list_words()["commas"], left.split(), right.split()
        if may_hold_gloss and not doubt and words_before[-1] != words_after[0]:
            if len(words_before) > 1 and (sign == "–" or (is_comma and len(words_after) == 1)):
                return left, right, doubt
            if is_comma or len(words_before + words_after) > 2:
                doubt = COMMA if is_comma else _SIGN.format(sign)
    return cell, "", doubt
