"""Reads factors as Moses or Marian has them; `writers/factors.py` describes both."""

import re
from itertools import pairwise

from indicmwe.core.segment import UNTAGGED, Segment
from indicmwe.readers.input_file import InputFile
from indicmwe.readers.labels import labelled_mwes

_LABEL = r"(?:O|[BI]-[^|]+)"
TOKEN = re.compile(rf"[^|]+\|(?:[^|]+\|[^|]+\||p[^|]+\|m){_LABEL}")
NO_POS = "UNK"  # for a POS, where no model was at hand
CONTINUED = "CONT"  # for the POS of each part of a piece of markup after a space in it
MARIAN_JOINER = "-"
NAMED_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}  # Moses does not know these three by number

_ESCAPE = re.compile("|".join(["&#([0-9]{1,6});", *NAMED_ESCAPES.values()]))
_CHARACTERS = {escape: character for character, escape in NAMED_ESCAPES.items()}


def parse_factors(text: str, line: int, file: InputFile) -> Segment:
    sides = text.split("\t")
    factors: list[str] = []
    plain = []
    for side in sides:
        tokens = side.split()
        if len(sides) > 1 and not any(map(TOKEN.fullmatch, tokens)):  # the other side of a parallel file
            factors += [factor for word in tokens for factor in (word, word, NO_POS, "O")]
            plain.append(side)
        else:
            factors += (own := _factors(tokens, line, file))
            plain.append(" ".join(own[::4]))
    segment = Segment.of_words(factors[::4], line, "\t".join(plain))
    tags = factors[2::4]
    segment.lemmas, segment.tags = factors[1::4], None if set(tags) <= {NO_POS} else tags
    segment.mwes = labelled_mwes(segment, factors[3::4])
    return segment


def _factors(tokens: list[str], line: int, file: InputFile) -> list[str]:
    """Word, lemma, POS and label of one token after another."""
    text, joiner = "|".join(tokens), file.options.joiner
    cells = text.split("|") if tokens else []
    if len(cells) != 4 * len(tokens) or "" in cells or any(label[0] not in "BIO" for label in set(cells[3::4])):
        if wrong := next((token for token in tokens if not TOKEN.fullmatch(token)), None):
            raise file.error(f"expected word|lemma|POS|BIO label, or word|pPOS|mLABEL, found {wrong[:80]!r}", line)
        cells, joiner = [cell for token in tokens for cell in _with_lemma(token.split("|"))], MARIAN_JOINER
    if "&" in text:
        cells = [_ESCAPE.sub(_character, cell) for cell in cells]
    if joiner != "_":
        cells[2::4] = [tag.replace(joiner, "_") for tag in cells[2::4]]
        cells[3::4] = [label[:2] + label[2:].replace(joiner, "_") for label in cells[3::4]]
    return _with_markup_whole(cells) if CONTINUED in cells[6::4] else cells


def _with_lemma(factors: list[str]) -> list[str]:
    return factors if len(factors) == 4 else [factors[0], UNTAGGED, factors[1][1:], factors[2][1:]]


def _character(escape: re.Match[str]) -> str:
    return chr(int(escape[1])) if escape[1] else _CHARACTERS[escape[0]]


def _with_markup_whole(cells: list[str]) -> list[str]:
    firsts = [at for at in range(0, len(cells), 4) if not at or cells[at + 2] != CONTINUED]
    return [
        cell
        for first, end in pairwise([*firsts, len(cells)])
        for cell in (" ".join(cells[first:end:4]), *cells[first + 1 : first + 4])
    ]
