"""Keeps what may be personal out of a model, which is passed on where its corpus is not."""

import re
from dataclasses import replace

from indicmwe.core.segment import Segment

_LONG_NUMBER = re.compile(r"\d(?:[ -]?\d){5,}")  # of a telephone, an account or a postal area
_DIGIT = re.compile(r"\d")
_NO_WORD = re.compile(r"\d|@|://|\w\.[A-Za-z]{2}")


def may_be_stored(word: str) -> bool:
    """An address, a URL or anything with a digit gets no lemma and no cluster."""
    return not _NO_WORD.search(word)


def without_long_numbers(segment: Segment) -> Segment:
    """With noughts for their digits. A feature is only a hash, but that of a number can be found by trying them all."""
    text = _LONG_NUMBER.sub(lambda number: _DIGIT.sub("0", number[0]), segment.text)
    if text == segment.text:
        return segment
    spans = segment.spans(list(range(len(segment.words)))) if segment.words else ()
    return replace(segment, text=text, words=[text[start:end] for start, end in spans] or segment.words)
