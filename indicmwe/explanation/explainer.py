"""Tags one segment with a trace, and puts all that is known of it together as plain data."""

from collections.abc import Iterator
from typing import Any

from indicmwe.core.mwe import MweTable
from indicmwe.core.segment import Segment
from indicmwe.explanation.fixes import Fixer
from indicmwe.explanation.learned import Hypothesis, ModelView
from indicmwe.explanation.origins import entry_of, is_users, origin_of
from indicmwe.explanation.reasons import NOT_ASKED, Failure, failure_of, words_at
from indicmwe.explanation.record import Members, Proposal, Recording, rows_of
from indicmwe.explanation.unmatched import unmatched
from indicmwe.finders.citation import citation_forms
from indicmwe.finders.learned.finder import ModelFinder
from indicmwe.finders.lexicon.file import Entry
from indicmwe.finders.lexicon.user import REJECTED
from indicmwe.finders.results import describe
from indicmwe.language.flags import HYPHEN
from indicmwe.pipeline import Tagger
from indicmwe.tokens.view import for_finders, in_whole_batch

Data = dict[str, Any]


class Explainer:
    def __init__(self, tagger: Tagger, segment: Segment) -> None:
        tagger = tagger.afresh()  # or what each trial works out about words would pile up in a long-lived tagger
        self._team, self._recording = tagger.team, Recording()
        self._batch = batch = tagger.analyse([segment])
        batch.mwes = tagger.find(batch, self._recording)
        self._seen = for_finders(batch) if len(batch.visible) else batch.visible

        models = {name: one for name, one in self._team.finders.items() if isinstance(one, ModelFinder)}
        self._model_name = next(iter(models), "")
        self._model_finder = models.get(self._model_name)
        self._hypotheses = {}
        if self._model_finder and len(self._seen):
            self._model = ModelView(self._model_finder.learned, tagger.model, self._seen)
            self._hypotheses = self._model.hypotheses()

        proposals = [one for one in self._recording.proposals if one.finder != REJECTED]
        left = {row: one for one in proposals if one.fell_at is None for row in rows_of(self._placed(one))}
        self._standing = [left[row] for row in rows_of(batch.mwes)]
        fallen = [one for one in proposals if one not in self._standing]
        self._misses = [(one, failure_of(one, self._recording, self._team, self._seen)) for one in fallen]
        self._misses += [*unmatched(self._recording, self._seen), *self._unproposed()]
        involved = [entry for one in self._recording.proposals for entry in self._users_entries(one)]
        self._fixer = Fixer(tagger, batch, [*involved, *(why.blocker for _, why in self._misses if why.blocker)])

    def explanation(self) -> Data:
        batch = self._batch
        columns = batch.words(), batch.starts.tolist(), batch.ends.tolist(), batch.pos.tolist(), batch.lemmas()
        words = [
            {"text": word, "span": [start, end], "pos": batch.language.pos.tags[pos], "lemma": lemma}
            for word, start, end, pos, lemma in zip(*columns, strict=True)
        ]
        marked = {(self._words_of(one), one.label.tag) for one in self._standing}
        misses = [(one, why) for one, why in self._misses if (self._words_of(one), one.label.tag) not in marked]
        misses.sort(key=lambda miss: (miss[0].members[0], -miss[0].members[-1], miss[0].rank))
        return {
            "text": batch.segments[0].text,
            "language": batch.language.code,
            "words": words,
            "mwes": list(map(self._standing_mwe, self._standing)),
            "near_misses": [self._near_miss(*miss) for miss in misses],
        }

    def _unproposed(self) -> Iterator[tuple[Proposal, Failure]]:
        """What the model thought of, but did not put forward."""
        proposed = [self._hypothesis_of(one) for one in self._recording.proposals]
        for one in self._hypotheses.values():
            if any(one is other for other in proposed):
                continue
            assert self._model_finder
            if not one.is_best:
                failure = Failure("score too low", "the model finds another reading of these words likelier")
            elif one.probability < self._model_finder.min_confidence:
                failure = Failure("score too low", "it is below --min-confidence")
            else:
                failure = Failure("other script", "few or no words of the sentence are in the model's script")
            yield Proposal(one.members, one.label, self._model_name), failure

    def _standing_mwe(self, one: Proposal) -> Data:
        others = [other for other, why in self._misses if why.winner is one and other.label.tag == one.label.tag]
        also = (origin_of(other, self._team, self._seen) for other in others if other.members == one.members)
        return self._described(one) | {"also": list(dict.fromkeys(map(str, also))), "fix": self._fix(one, None, [])}

    def _near_miss(self, one: Proposal, why: Failure) -> Data:
        fix = None if why.reason == NOT_ASKED else self._fix(one, one.label.tag, [why.blocker] if why.blocker else [])
        return self._described(one) | {"reason": why.reason, "detail": why.detail, "fix": fix}

    def _described(self, one: Proposal) -> Data:
        (mwe,) = describe(self._batch, self._placed(one, even_if_spoilt=True))
        origin, hypothesis = origin_of(one, self._team, self._seen), self._hypothesis_of(one)
        return mwe._asdict() | {
            "spans": list(map(list, mwe.spans)),
            "confidence": hypothesis and hypothesis.probability,
            "origin": origin.what,
            "file": origin.file,
            "line": origin.line,
            "cues": [words_at(self._seen, [token]) for token in one.cueing.usable],
            "widened_from": one.narrower and words_at(self._seen, one.narrower.members),
            "features": [row._asdict() for row in self._model.evidence(hypothesis)] if hypothesis else [],
        }

    def _fix(self, one: Proposal, tag: str | None, blockers: list[Entry]) -> Data | None:
        placed = self._placed(one, even_if_spoilt=True)
        wordings = [one.label.lemma, *citation_forms(self._batch, placed), words_at(self._seen, one.members)]
        culprits = [*blockers, *self._users_entries(one)]
        return self._fixer.fix(tuple(placed.members.tolist()), tag, filter(None, wordings), culprits)

    def _hypothesis_of(self, one: Proposal) -> Hypothesis | None:
        return self._hypotheses.get((one.as_found.members, one.as_found.label._replace(confidence=None)))

    def _users_entries(self, one: Proposal) -> list[Entry]:
        return [entry_of(one, self._team, self._batch.language)] if is_users(one) else []

    def _words_of(self, one: Proposal) -> Members:
        return tuple(token for token in one.members if not self._seen.flags[token] & HYPHEN)

    def _placed(self, one: Proposal, *, even_if_spoilt: bool = False) -> MweTable:
        """On the tokens of the whole text."""
        placed, view = in_whole_batch(self._batch, one.table), self._batch.view
        if len(placed) or not even_if_spoilt:
            return placed
        return one.table.with_members(view.places[one.table.members]) if view else one.table
