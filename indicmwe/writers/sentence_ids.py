"""Keeps each `sent_id` of one CoNLL-U output unique, however many inputs went into it."""

import re
from collections import defaultdict

_COMMENT = re.compile(rb"\n# ?sent_id ?= ?(\S+)")
_COUNTER = re.compile(rb"(\d{1,3})(-\d+)?$")


class SentenceIds:
    """An id that comes again gets a number before it: the second file's `7-1` becomes `2-7-1`."""

    def __init__(self) -> None:
        # Ids that differ only in the last digits of their counter share one integer, a bit each, so that
        # millions of sentences take little memory.
        self._seen: defaultdict[bytes, int] = defaultdict(int)
        self._round = 2

    def made_unique(self, conllu: bytes) -> bytes:
        return _COMMENT.sub(self._comment, b"\n" + conllu)[1:]

    def _comment(self, match: re.Match[bytes]) -> bytes:
        if self._add(match[1]):
            return match[0]
        while not self._add(name := b"%d-%s" % (self._round, match[1])):
            self._round += 1
        return b"\n# sent_id = " + name

    def _add(self, name: bytes) -> bool:
        """False if it was there already."""
        family, bit = name, 1
        if counter := _COUNTER.search(name):
            family = name[: counter.start()] + b" " * len(counter[1]) + name[counter.end(1) :]
            bit <<= int(counter[1])
        seen = self._seen[family]
        self._seen[family] = seen | bit
        return not seen & bit
