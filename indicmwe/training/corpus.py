"""Corpora to learn from, and the part of them that is held out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from indicmwe.core.segment import Segment
from indicmwe.evaluation.learnt import corpus_digest

BY_A_LIST = "labelled by a list"
_BLOCK = 10  # sentences held out together, since neighbours share their names and topics


@dataclass
class Corpus:
    name: str
    segments: list[Segment]
    licence: str = "not stated"
    verbal_only: bool = False  # only MWEs with a verb are marked, so it says nothing about the nominal layer
    auxiliary: bool = False  # its conventions differ from those to be learnt; only what carries over is used
    repeats: int = 1  # how many times each sentence counts
    teacher_card: dict[str, Any] | None = None  # of the model that annotated it; no scores are taken on it
    from_lists: bool = False  # annotated by a lexicon, so a score on it would only measure agreement with that

    @property
    def is_gold(self) -> bool:
        return not (self.verbal_only or self.auxiliary or self.teacher_card or self.from_lists)

    def sample(self) -> str:
        """Enough of its text to tell its script by."""
        return "\n".join(segment.text for segment in self.segments[:500])

    def description(self) -> dict[str, Any]:
        """Its entry in a model's card."""
        digest = corpus_digest(self.segments)
        entry = {"name": self.name, "licence": self.licence, "sentences": len(self.segments), "sha256": digest}
        gives = "POS" if all(s.mwes is None for s in self.segments) else "verbal MWEs" if self.verbal_only else "MWEs"
        use = "labelled by a teacher model" if self.teacher_card else BY_A_LIST if self.from_lists else gives
        return entry | {"use": use}


def hold_out(
    corpora: Sequence[Corpus], share: float, barred: Collection[str] = ()
) -> tuple[list[Corpus], list[Segment]]:
    """Take evenly spread blocks of sentences out of the fully annotated corpora, but none with a `barred` text."""
    kept, held = [], []
    for corpus in corpora:
        segments = corpus.segments
        if corpus.is_gold:
            places = [place for place, segment in enumerate(segments) if segment.text not in barred]
            block = _BLOCK if len(places) * share >= 5 * _BLOCK else 1
            out = {place for i, place in enumerate(places) if int((i // block + 1) * share) > int(i // block * share)}
            held += [segments[place] for place in sorted(out)]
            segments = [segment for place, segment in enumerate(segments) if place not in out]
        kept.append(replace(corpus, segments=segments))
    return kept, held
