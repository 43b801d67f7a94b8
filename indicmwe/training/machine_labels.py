"""Lets a tagger annotate text to learn from: a teacher model, or the rules with a reviewed list."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from indicmwe.core.mwe import MWE
from indicmwe.core.progress import Progress
from indicmwe.core.segment import Segment, in_batches
from indicmwe.core.tagset import list_of_kind
from indicmwe.finders.lexicon.user import ACCEPTED
from indicmwe.finders.results import mwes_by_segment
from indicmwe.language.flags import PUNCTUATION
from indicmwe.language.language import Language
from indicmwe.pipeline import Tagger
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.tokeniser import Tokeniser


def with_added_mwes(batch: Batch) -> list[Segment]:
    """The batch's segments, with its MWEs added to any they came with."""
    return [
        replace(segment, mwes=[*(segment.mwes or ()), *(MWE(mwe.tag, mwe.spans) for mwe in found)])
        for segment, found in zip(batch.segments, mwes_by_segment(batch), strict=True)
    ]


def with_mwes_of(
    tagger: Tagger, segments: Iterable[Segment], progress: Progress, doubter: Tagger | None = None
) -> list[Segment]:
    """What else the `doubter` finds is left undecided. It must have the same model."""
    labelled: list[Segment] = []
    for batch in tagger.batches(segments):
        # A model would report our terms and fixed phrases as plain compounds, which `--without` could not tell apart.
        labels = batch.mwes.labels.tolist()
        batch.mwes = batch.mwes.take(np.array([m.finder == ACCEPTED or not list_of_kind(m.kind) for m in labels], bool))
        added = with_added_mwes(batch)
        if doubter:
            batch.mwes = doubter.find(batch)
            for segment, found in zip(added, mwes_by_segment(batch), strict=True):
                segment.undecided = [span for mwe in found for span in mwe.spans]
        labelled += added
        progress(f"labelled {len(labelled):,} sentences")
    return labelled


def new_sentences(unlabelled: Iterable[Segment], known: Iterable[Segment], language: Language) -> Iterator[Segment]:
    """Each sentence once, less those that are `known`: a teacher's labels must not reach a held-out sentence."""
    tokeniser = Tokeniser(language)
    seen = {
        fingerprint for group in in_batches(known) for fingerprint in _fingerprints(tokeniser.batch(_as_text(group)))
    }
    for group in in_batches(unlabelled):
        batch = tokeniser.batch(group)
        words = batch.words()
        for fingerprint, (first, end) in zip(
            _fingerprints(batch), pairwise(batch.sentence_bounds.tolist()), strict=True
        ):
            if fingerprint and fingerprint not in seen:
                seen.add(fingerprint)
                yield Segment.of_words(words[first:end])


def _as_text(segments: list[Segment]) -> list[Segment]:
    """Both as given and as running text, which may be cut into sentences elsewhere."""
    return [*segments, *(Segment(segment.text) for segment in segments if segment.words)]


def _fingerprints(batch: Batch) -> list[str]:
    """Of each sentence, what stays the same however it is spaced, spelt and punctuated."""
    medial = str.maketrans(batch.language.grammar["matching"]["medial_letters"])
    letters = ["" if flag & PUNCTUATION else key for key, flag in zip(batch.keys(), batch.flags.tolist(), strict=True)]
    return ["".join(letters[first:end]).translate(medial) for first, end in pairwise(batch.sentence_bounds.tolist())]
