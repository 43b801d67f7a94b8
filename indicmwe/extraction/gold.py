"""What is known to be right and wrong among a corpus's candidates."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.errors import InputError
from indicmwe.extraction.candidates import Candidates
from indicmwe.extraction.gold_file import decided_entries
from indicmwe.finders.lexicon.file import Entry


class Gold(NamedTuple):
    candidates: Candidates
    judged: Array  # the others teach nothing
    correct: Array
    missed: int = 0  # MWEs of the corpus that no pattern proposed


def gold_of_annotation(candidates: Candidates, source: object = None) -> Gold:
    """An expression is right if it is marked at least once."""
    correct, missed = candidates.annotated()
    judged = candidates.mean(candidates.corpus.occurrences.annotated) > 0
    return _checked(Gold(candidates, judged, correct, missed), source)


def gold_of_list(candidates: Candidates, entries: Sequence[Entry], source: object = None) -> Gold:
    """A review list judges only its decided rows. Whatever a dictionary's list lacks counts as wrong."""
    decided = decided_entries(entries, source)
    found = candidates.find([entry.expression for entry in decided])
    accepted = np.array([entry.accept for entry in decided], bool)
    correct, rejected = (np.isin(np.arange(len(candidates)), found[rows]) for rows in (accepted, ~accepted))
    judged = correct | rejected if decided[0].reviewed else np.ones(len(candidates), bool)
    return _checked(Gold(candidates, judged, correct), source)


def _checked(gold: Gold, source: object) -> Gold:
    if not gold.correct.any():
        raise InputError(
            f"none of the gold's MWEs is among the {len(gold.candidates):,} candidates, so nothing can be learnt; "
            "check that it has the language of the corpus, and the expression in its first column",
            source,
        )
    return gold
