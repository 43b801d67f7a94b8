"""Tells a mistyped label from a tag inventory of the user's own, which switches off the idioms and rules."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from indicmwe.core.errors import InputError
from indicmwe.core.progress import Progress
from indicmwe.core.segment import Segment
from indicmwe.core.tagset import mwe_tags
from indicmwe.evaluation.same_text import line_of_word
from indicmwe.model.file import Model
from indicmwe.training.base_knowledge import are_other_tags

_RARE = 2  # uses; nobody means to teach a tag of their own with so few
_FAR_COMMONER = 10  # times
_NEARLY_THE_SAME = 0.9  # LVC.ful and LVC.full are; LVC.full and VPC.full are not


class TagCounts:
    def __init__(self) -> None:
        self._by_file: dict[str, Counter[str]] = {}
        self._first_use: dict[str, tuple[str, int]] = {}

    def noting(self, segments: Iterable[Segment], source: str) -> Iterator[Segment]:
        counts = self._by_file.setdefault(source, Counter())
        for segment in segments:
            for mwe in segment.mwes or ():
                counts[mwe.tag] += 1
                if mwe.tag not in self._first_use:
                    word = sum(start < mwe.spans[0][0] for start in segment.starts or ()) if mwe.spans else 0
                    self._first_use[mwe.tag] = source, line_of_word(segment, word)
            yield segment

    def check(self, base: Model | None, warn: Progress) -> None:
        known, counts = [*mwe_tags(), *(base.tags if base else ())], sum(self._by_file.values(), Counter[str]())
        own = [tag for tag in counts if tag not in known]
        for tag in own:
            source, line = self._first_use[tag]
            in_file = self._by_file[source]
            among_known = 2 * sum(in_file[name] for name in known) >= in_file.total()
            commoner = [name for name in own if counts[name] >= _FAR_COMMONER * counts[tag]]
            nearest = max(known if among_known else commoner, key=lambda name: _likeness(tag, name), default="")
            if (among_known and counts[tag] <= _RARE) or (nearest and _likeness(tag, nearest) >= _NEARLY_THE_SAME):
                cause = f"unknown tag {tag!r}, on {counts[tag]:,} of {counts.total():,} MWEs; the nearest is {nearest}"
                raise InputError(cause, source, line)
        if own and base and base.has_our_tags and not are_other_tags(counts, base):
            warn(f"the corpus adds tags of its own ({', '.join(own[:5])}) to those of the base")
        elif own:
            warn(
                f"the corpus has tags of its own ({', '.join(own[:5])}), so the model will use no bundled list or rule"
            )


def _likeness(one: str, other: str) -> float:
    first, second = (re.sub(r"[\W_]", "", tag.upper()[:100]).removeprefix("MWE") for tag in (one, other))
    return SequenceMatcher(None, first, second).ratio()
