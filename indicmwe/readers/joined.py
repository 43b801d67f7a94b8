"""Reads text with joined MWEs; `writers/joined.py` describes it."""

import re

from indicmwe.core.errors import InputError
from indicmwe.core.mwe import MWE
from indicmwe.core.segment import Segment
from indicmwe.readers.input_file import InputFile

_REFERENCE = re.compile("&#([0-9]{1,6});")


def check_joiner(joiner: str) -> None:
    if not joiner or re.search(r"[\s&#;0-9]", joiner):
        raise InputError(f"the joiner must be one or more characters other than spaces, digits and &#; not {joiner!r}")


def dereference(text: str) -> str:
    return _REFERENCE.sub(_character, text) if "&#" in text else text


def _character(match: re.Match[str]) -> str:
    return chr(int(match[1]))


def parse_joined(text: str, line: int, file: InputFile) -> Segment:
    """The format keeps no tags, so each MWE is tagged `MWE`."""
    joiner = file.options.joiner
    plain, mwes = dereference(text.replace(joiner, " ")), []
    if joiner in text:
        at = 0
        for chunk in text.split(" "):
            if joiner not in chunk:
                at += len(dereference(chunk)) + 1
                continue
            lengths = [len(dereference(part)) for part in chunk.split(joiner)]
            end = at + sum(lengths) + len(lengths) - 1
            # From the letter before the first joiner to the letter after the last, which leaves punctuation out.
            mwes.append(MWE("MWE", [(at + max(lengths[0] - 1, 0), end - max(lengths[-1] - 1, 0))]))
            at = end + 1
    return Segment(plain, line, mwes=mwes)
