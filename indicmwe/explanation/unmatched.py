"""Entries whose words are in a sentence but did not match. The same walk finds them, in changed copies of it."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from indicmwe.core.arrays import Array, bounds_of
from indicmwe.core.tagset import mwe_tags
from indicmwe.explanation.origins import is_users
from indicmwe.explanation.reasons import Failure, words_at
from indicmwe.explanation.record import Proposal, Recording
from indicmwe.finders.lexicon.compiled import CompiledEntries
from indicmwe.finders.lexicon.user import REJECTED
from indicmwe.finders.lexicon.walk import MAX_GAP, find_matches
from indicmwe.language.flags import PUNCTUATION
from indicmwe.tokens.batch import Batch

LONGEST_GAP = 10  # tokens; words that are further apart have nothing to do with each other
_CONTEXT = 7  # tokens that are kept on either side of a gap


def unmatched(recording: Recording, batch: Batch) -> Iterator[tuple[Proposal, Failure]]:
    """An entry is named once for each place, and not where it did match."""
    known = [one for one in recording.proposals if one.entry is not None]
    for compiled, words in recording.walks:
        for one, failure in (*_but_for_pos(compiled, words, batch), *_but_for_a_gap(compiled, words, batch)):
            is_known = any(other.label == one.label and set(other.members) & set(one.members) for other in known)
            if not is_known and one.finder in recording.settings and one.finder != REJECTED:
                known.append(one)
                yield one, failure


def _matches(compiled: CompiledEntries, words: Array, tokens: Array, bounds: Array) -> Iterator[tuple[int, Proposal]]:
    """In sentences made of these tokens. Each comes with the index of its sentence."""
    members, match_bounds, entries = find_matches(compiled, words[tokens], bounds)
    for (start, end), entry in zip(pairwise(match_bounds.tolist()), entries.tolist(), strict=True):
        label, sentence = compiled.label(entry), int(bounds.searchsorted(members[start], "right")) - 1
        yield sentence, Proposal(tuple(tokens[members[start:end]].tolist()), label, label.finder, entry)


def _but_for_pos(compiled: CompiledEntries, words: Array, batch: Batch) -> Iterator[tuple[Proposal, Failure]]:
    lenient = words.copy()
    lenient["may_be_verb"], lenient["is_verb"] = ~words["is_postposition"], False
    for _, one in _matches(compiled, lenient, np.arange(len(words)), batch.sentence_bounds):
        tagged = (f"{words_at(batch, [i])} is {batch.language.pos.tags[batch.pos[i]]}" for i in one.members)
        yield one, Failure("part of speech", f"it differs from the entry in which word is a verb: {', '.join(tagged)}")


def _but_for_a_gap(compiled: CompiledEntries, words: Array, batch: Batch) -> Iterator[tuple[Proposal, Failure]]:
    """Each stretch between two words that entries have is left out in turn, the shortest first."""
    is_listed, gaps, copies = (words["form"] > 0).tolist(), [], []
    for size in range(1, LONGEST_GAP + 1):
        for start, end in pairwise(batch.sentence_bounds.tolist()):
            for gap in (range(first, first + size) for first in range(start + 1, end - size)):
                if is_listed[gap.start - 1] and is_listed[gap.stop]:
                    gaps.append(gap)
                    before = range(max(start, gap.start - _CONTEXT), gap.start)
                    copies.append([*before, *range(gap.stop, min(end, gap.stop + _CONTEXT))])
    if not gaps:
        return
    for index, one in _matches(compiled, words, np.concatenate(copies), bounds_of(list(map(len, copies)))):
        gap = gaps[index]
        if gap.start - 1 in one.members and gap.stop in one.members and _is_worth_naming(one, gap, compiled, batch):
            if len(gap) > MAX_GAP:
                yield (
                    one,
                    Failure(
                        "gap too long", f"{len(gap)} tokens stand between its words, and no gap holds over {MAX_GAP}"
                    ),
                )
            else:
                yield one, Failure("gap not allowed", f"the entry does not let {words_at(batch, gap)} stand there")


def _is_worth_naming(one: Proposal, gap: range, compiled: CompiledEntries, batch: Batch) -> bool:
    """The words of our many short entries meet by chance, so of ours only idioms are named, and short ones only
    if the gap is within a clause."""
    if is_users(one):
        return True
    if mwe_tags()[one.label.tag].matching != "idiom":
        return False
    inside = slice(gap.start, gap.stop)
    parts_clauses = batch.has_pos("verb", "CC")[inside] | (batch.flags[inside] & PUNCTUATION > 0)
    return len(one.members) > 2 or not (parts_clauses.any() or compiled.needs_cue[one.entry])
