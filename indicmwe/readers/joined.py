"""Reads text with joined MWEs; `writers/joined.py` describes it."""

import re
from functools import cache

from indicmwe.core.errors import InputError
from indicmwe.core.mwe import MWE
from indicmwe.core.segment import Segment
from indicmwe.language.scripts import has_non_latin_letters
from indicmwe.readers.input_file import InputFile

_LAST_SPACE = 0x3000
_MARKUP = re.compile(r"[<>\[\]*][ -~]*+(?=[^ -~])")  # read forwards or backwards
_LONGEST_MARKUP = 500


def check_joiner(joiner: str) -> None:
    if not joiner or re.search(r"[\s&#;0-9]", joiner):
        raise InputError(f"the joiner must be one or more characters other than spaces, digits and &#; not {joiner!r}")


@cache
def references(joiner: str) -> re.Pattern[str]:
    """Those that the format uses. Any other, such as Moses's `&#124;`, is the text's own."""
    spaces = filter(str.isspace, map(chr, range(_LAST_SPACE + 1)))
    numbers = sorted(map(ord, {"&", joiner[0], *spaces} - {" "}))
    return re.compile(f"&#({'|'.join(map(str, numbers))});")


def _dereference(text: str, joiner: str) -> str:
    return references(joiner).sub(lambda match: chr(int(match[1])), text) if "&#" in text else text


def parse_joined(text: str, line: int, file: InputFile) -> Segment:
    """The format keeps no tags, so each MWE is tagged `MWE`."""
    joiner, cells = file.options.joiner, text.split("\t")
    plain, mwes, at = [], [], 0
    for cell in cells:
        if joiner in cell and (len(cells) == 1 or has_non_latin_letters(cell)):
            mwes += [MWE("MWE", [(at + start, at + end)]) for start, end in _joined_spans(cell, joiner)]
            cell = cell.replace(joiner, " ")
        plain.append(_dereference(cell, joiner))
        at += len(plain[-1]) + 1
    return Segment("\t".join(plain), line, mwes=mwes)


def _joined_spans(text: str, joiner: str) -> list[tuple[int, int]]:
    """In the plain text, from the letter before a chunk's first joiner to the letter after its last, which leaves
    punctuation out."""
    plain, at = _dereference(text.replace(joiner, " "), joiner), 0
    spans: list[tuple[int, int]] = []
    for chunk in text.split(" "):
        lengths = [len(_dereference(part, joiner)) for part in chunk.split(joiner)]
        stop = at + sum(lengths) + len(lengths) - 1
        if len(lengths) > 1:
            start, end = at + max(lengths[0] - 1, 0), stop - max(lengths[-1] - 1, 0)
            start -= _markup_length(plain[max(start - _LONGEST_MARKUP, 0) : start + 1][::-1])
            end += _markup_length(plain[end - 1 : end + _LONGEST_MARKUP])
            if spans and start < spans[-1][1] - 1:  # a space inside markup had parted them
                start = min(start, spans.pop()[0])
            spans.append((start, end))
        at = stop + 1
    return spans


def _markup_length(text: str) -> int:
    """How far it is to the word, if markup stands between that and the joiner."""
    match = _MARKUP.match(text)
    return match.end() if match else 0
