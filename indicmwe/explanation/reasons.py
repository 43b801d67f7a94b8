"""Why a proposal fell. Where that took a rival, the step that dropped it is asked again about just those two."""

from typing import NamedTuple

from indicmwe.core.mwe import MweTable
from indicmwe.explanation.origins import entry_of, origin_of, origin_of_entry
from indicmwe.explanation.record import IN_LEXICON, Proposal, Recording, rows_of
from indicmwe.finders import trace as steps
from indicmwe.finders.conflicts import claims_of, give_way, settle
from indicmwe.finders.lexicon.cues import CUE_REACH
from indicmwe.finders.lexicon.file import Entry
from indicmwe.finders.lexicon.user import REJECTED
from indicmwe.finders.team import Team
from indicmwe.tokens.batch import Batch

NOT_ASKED = "not asked for"
_CUES_SHOWN = 6


class Failure(NamedTuple):
    reason: str  # one of the few that the manual lists
    detail: str
    winner: Proposal | None = None
    blocker: Entry | None = None


def words_at(batch: Batch, tokens: list[int] | tuple[int, ...] | range, between: str = " ") -> str:
    return between.join(batch.vocabulary.words[batch.types[token]] for token in tokens)


def failure_of(one: Proposal, recording: Recording, team: Team, batch: Batch) -> Failure:
    """`batch` is the finders' view."""
    if one.fell_at == IN_LEXICON and one.finder in recording.settings:
        return _in_lexicon(one, entry_of(one, team, batch.language), batch)
    match one.fell_at:
        case _ if one.finder not in recording.settings:
            return Failure(NOT_ASKED, "--engine, --without or a model with its own tags leaves this list out")
        case steps.REPLACED:
            return Failure("left to the rules", f"only the rules for repeated words may give {one.label.tag}")
        case steps.UNLISTED:
            return Failure("one word", "it is written as one word here, and this list marks only several")
        case steps.ON_REQUEST:
            return Failure(NOT_ASKED, "--tags all would mark it")
        case steps.GAVE_WAY | steps.CONFLICT:
            return _in_conflict(one, recording, team, batch)
        case steps.BLOCKED:
            assert team.user_lexicon
            (entry,) = filter(None, team.user_lexicon.rejections(batch, one.table))
            return _blocked(entry)
        case steps.UNWANTED:
            return Failure(NOT_ASKED, "--tags or --without leaves it out")
    return Failure("markup", "it holds or crosses a placeholder, an address or the like")


def _in_lexicon(one: Proposal, entry: Entry, batch: Batch) -> Failure:
    cueing = one.cueing
    if cueing.is_allowed:
        return Failure("half a word", f"{words_at(batch, one.members[:1])} is only the second part of a word here")
    if cueing.vetoes:
        return Failure("veto", f"{words_at(batch, cueing.vetoes, ', ')} rules this sense out")
    if cueing.cues:
        return Failure("cue missing", f"{words_at(batch, cueing.cues, ', ')} only modifies the head of a compound")
    cues = [cue for cue in map(str.strip, entry.cues.split("|")) if cue and not cue.startswith("!")]
    if not cues:
        return Failure("cue missing", "the entry is often literal, and lists no cue")
    shown = ", ".join(cues[:_CUES_SHOWN]) + ", ..." * (len(cues) > _CUES_SHOWN)
    return Failure("cue missing", f"it is often literal, and needs within {CUE_REACH} tokens in its clause: {shown}")


def _in_conflict(one: Proposal, recording: Recording, team: Team, batch: Batch) -> Failure:
    assert one.fell_at is not None
    rivals = [rival for rival in recording.standing(one.fell_at) if set(rival.members) & set(one.members)]
    rivals.sort(key=lambda rival: (rival.members != one.members, rival.rank))
    if one.fell_at == steps.GAVE_WAY:  # to a rival that may then have given way itself
        rivals += [rival for rival in recording.proposals if rival.fell_at == one.fell_at]
    winner = next(rival for rival in rivals if _loses(one, rival, recording, batch))
    if winner.finder == REJECTED:
        return _blocked(entry_of(winner, team, batch.language))
    name = f"{words_at(batch, winner.members)} ({winner.label.tag})"
    return Failure("conflict lost", f"to {name}, from {origin_of(winner, team, batch)}", winner)


def _loses(one: Proposal, rival: Proposal, recording: Recording, batch: Batch) -> bool:
    settings, pair = recording.settings, sorted([rival, one], key=lambda proposal: proposal.rank)
    found = {own.finder: MweTable.concatenate([p.table for p in pair if p.finder == own.finder]) for own in pair}
    if one.fell_at == steps.GAVE_WAY:
        give_way(batch, found, settings)
        return (one.members, one.label) not in rows_of(found[one.finder])
    claims = [claim for name, table in found.items() for claim in claims_of(batch, table, settings[name].overlap)]
    return list(rows_of(settle(batch, claims))) == [(rival.members, rival.label)]


def _blocked(entry: Entry) -> Failure:
    return Failure("blocked", f"by {origin_of_entry(entry)}", blocker=entry)
