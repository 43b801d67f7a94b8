"""One review: all that the page can ask for. It may be called from several threads."""

import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from threading import Condition, Thread
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock, Timeout

from indicmwe.api import load
from indicmwe.core.errors import InputError, check_choice
from indicmwe.core.files import StrPath, compression_of, suffix_of
from indicmwe.core.progress import Progress, quiet
from indicmwe.core.segment import Segment
from indicmwe.core.tagged_line import TaggedLine
from indicmwe.model.choice import ModelChoice
from indicmwe.model.file import Model
from indicmwe.pipeline import Tagger
from indicmwe.readers.input_file import ReadOptions
from indicmwe.readers.source import open_source
from indicmwe.reviewing import search
from indicmwe.reviewing.corpus_file import CorpusFile, Reviewed
from indicmwe.reviewing.disk import NotSaved, saving
from indicmwe.reviewing.lexicon_file import LexiconFile, Ruling
from indicmwe.reviewing.retraining import Retraining
from indicmwe.reviewing.sentences import DONE, NEW, Annotation, Sentence, digest
from indicmwe.reviewing.survey import TextSurvey
from indicmwe.reviewing.views import Shown, show
from indicmwe.tasks.explain import explain
from indicmwe.writers.output import check_outputs

_FIRST_STEPS = 10  # of the survey, taken before anything is shown
_FIRST_LEARNING = 25  # reviewed sentences; the order is worked out afresh then, and whenever they have doubled
_SEGMENTS_COMPARED = 2000  # of the text, to find inconsistent expressions
_LONGEST_QUERY = 200  # characters


class Change(NamedTuple):
    key: str
    place: int | None
    version: str  # that the reviewer saw
    annotation: Annotation


class Conflict(Exception):
    """Nothing was saved, because these sentences had been changed meanwhile."""

    def __init__(self, current: list[Shown]) -> None:
        self.current = current


@contextmanager
def open_review(
    file: StrPath,
    output: StrPath,
    models: ModelChoice | None = None,
    reading: ReadOptions = ReadOptions(),  # noqa: B008
    lexicons: Sequence[StrPath] = (),
    warn: Progress = quiet,
) -> Iterator["ReviewSession"]:
    """The rest of a long file is read in the background."""
    corpus = Path(output)
    if suffix_of(corpus) != ".cupt":
        raise InputError("the reviewed corpus is written as .cupt, so end its name in that", corpus)
    check_outputs([corpus], [file, *lexicons])
    lock = FileLock(corpus.resolve().with_name(f".{corpus.resolve().name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError("another `indicmwe review` is writing it; stop that, or name another output", corpus) from None
    try:
        session = ReviewSession(file, corpus, models or ModelChoice(), reading, lexicons, warn)
        Thread(target=session.keep_surveying, daemon=True).start()
        try:
            yield session
        finally:
            session.close()
    finally:
        lock.release()


def _beside(corpus: Path, ending: str) -> Path:
    return (corpus.with_suffix("") if compression_of(corpus) else corpus).with_suffix(ending)


class ReviewSession:
    def __init__(
        self,
        file: StrPath,
        corpus: Path,
        models: ModelChoice,
        reading: ReadOptions,
        lexicons: Sequence[StrPath],
        warn: Progress,
    ) -> None:
        self._turn, self._is_closed = Condition(), False
        self._warn, self._problem = warn, ""
        source = open_source(file, reading, annotated=True, warn=warn)
        if not source.sample.strip():
            raise InputError("the file holds no text", source.name)
        base = models.model_for(source.sample, source.name, warn)
        self.language, self.sample = base.language, source.sample
        self.identity = digest(bytes(corpus.resolve()))
        self.corpus = CorpusFile(corpus)
        self.lexicon = LexiconFile(_beside(corpus, ".lexicon.tsv"), self.language)
        self._lexicons = [path for path in lexicons if Path(path).resolve() != self.lexicon.path.resolve()]
        self.retraining = Retraining(base, corpus, _beside(corpus, ".retrained.model"), self._adopt)
        self._model = self.retraining.saved(warn) or base
        self._tagger = self._make_tagger(self.lexicon.path)
        self.survey = TextSurvey(source, self._tagger, self._is_done)
        self._take_first_steps()
        self._has_more_to_learn, self._next_learning = False, _FIRST_LEARNING
        with self._turn:
            self._note_progress()
        in_corpus = (mark.tag for one in self.corpus.sentences.values() for mark in one.annotation.marks)
        self._tags = dict.fromkeys([*base.tags, *in_corpus])

    @property
    def tags(self) -> list[str]:
        """The model's, and any others that the corpus or the text has."""
        return list(self._tags | self.survey.tags)

    def _make_tagger(self, lexicon: Path) -> Tagger:
        lexicons = (*self._lexicons, lexicon) if lexicon.exists() else tuple(self._lexicons)
        return load(self._model, confidence=True, lexicons=lexicons)

    def _is_done(self, key: str) -> bool:
        return key in self.corpus.sentences and self.corpus.sentences[key].annotation.status == DONE

    def _take_first_steps(self) -> None:
        for _ in range(_FIRST_STEPS):
            self.survey.step()

    def _count_done(self) -> int:
        return sum(map(self._is_done, self.corpus.sentences))

    def _is_busy(self) -> bool:
        return self._has_more_to_learn or not self.survey.is_finished

    def keep_surveying(self) -> None:
        while True:
            with self._turn:
                self._turn.wait_for(lambda: self._is_closed or self._is_busy())
                if self._is_closed:
                    return
                try:
                    self.survey.step()
                except InputError as error:
                    self._problem = f"{error}; only the text before that is offered"
                    self._warn(self._problem)
            if self._has_more_to_learn:
                self._rank_by_what_was_learnt()
            time.sleep(0.0005)  # lets a waiting request have its turn

    def _note_progress(self) -> None:
        if (done := self._count_done()) >= self._next_learning:
            self._has_more_to_learn, self._next_learning = True, 2 * done
            self._turn.notify()

    def _rank_by_what_was_learnt(self) -> None:
        """The doubts of a model that knows the decisions so far tell much better what is left to teach."""
        model = self.retraining.unscored()
        with self._turn:
            self._has_more_to_learn = False
            if model:
                self._rank_afresh(Tagger(model))

    def close(self) -> None:
        """Waits for any decision that is being saved."""
        with self._turn:
            self._is_closed = True
            self._turn.notify()

    def retrain(self) -> None:
        """It goes on in the background, and `status` tells how."""
        with self._turn:
            if not self.corpus.sentences:
                raise InputError("review some sentences first")
            self.retraining.start()

    def _adopt(self, model: Model) -> None:
        with self._turn:
            self._model = model
            self._tagger = self._make_tagger(self.lexicon.path)
            self._rank_afresh(self._tagger)

    def _rank_afresh(self, tagger: Tagger | None = None) -> None:
        self.survey.rank_afresh(tagger)
        self._take_first_steps()
        self._turn.notify()

    def _show(self, sentences: Sequence[Sentence]) -> list[Shown]:
        return show(sentences, self._tagger, self.corpus.sentences, self.lexicon.rulings)

    def status(self) -> dict[str, Any]:
        with self._turn:
            done = self._count_done()
            return {
                "done": done,
                "started": len(self.corpus.sentences) - done,
                "rulings": len(self.lexicon.rulings),
                "lines": len(self.survey.text),
                "reading": not self.survey.is_read,
                "busy": self._is_busy(),
                "problem": self._problem,
                "retraining": dict(self.retraining.state),
            }

    def upcoming(self, count: int, seen: Collection[str] = ()) -> list[Shown]:
        """Sentences that were left half done, the latest first, and then those that will teach most."""
        with self._turn:
            stored = self.corpus.sentences
            started = [key for key in reversed(stored) if stored[key].has_suggestions and key not in seen][:count]
            if self.survey.is_finished and self.survey.order.is_used_up():
                self._rank_afresh()
            best = self.survey.order.best(count - len(started), {*seen, *started})
            sentences = self.survey.sentences(sorted({prospect.place for prospect in best}))
            chosen = [sentences[prospect.key] for prospect in best if prospect.key in sentences]
            return self._show(self.corpus.as_sentences(started) + chosen)

    def _find(self, key: str, place: int | None) -> Sentence:
        if key in self.corpus.sentences:
            return Sentence(key, self.corpus.sentences[key].segment, place)
        if place is not None and 0 <= place < len(self.survey.text):
            if sentence := self.survey.sentences([place]).get(key):
                return sentence
        elif place is not None and not self.survey.is_read:  # a page that has outlived a restart
            raise NotSaved("its line has not been read yet")
        raise InputError("the sentence is no longer in the text; reload the page")

    def sentence(self, key: str, place: int | None) -> Shown:
        with self._turn:
            return self._show([self._find(key, place)])[0]

    def explain(self, key: str, place: int | None) -> dict[str, Any]:
        """As `indicmwe explain` does, with the review's model and lexicons."""
        with self._turn:
            segment = self._find(key, place).segment
        return explain(TaggedLine.of(segment, segment.words or [], []), self._tagger)

    def save(self, changes: Sequence[Change]) -> list[Shown]:
        """All of them are on disk when it returns, or else none is."""
        with self._turn:
            with saving():
                self.corpus.refresh()
            sentences = [self._find(change.key, change.place) for change in changes]
            drafts = {c.key: self._draft(s.segment, c.annotation) for c, s in zip(changes, sentences, strict=True)}
            stale = [s for c, s in zip(changes, sentences, strict=True) if self._is_stale(c, drafts[c.key])]
            if stale:
                raise Conflict(self._show(stale))
            self.corpus.change(drafts)
            self._note_progress()
            return self._show(sentences)

    def _draft(self, segment: Segment, annotation: Annotation) -> Reviewed | None:
        if annotation.status == NEW:
            return None
        annotation.check(len(segment.words or ()), self.tags)
        return self.corpus.draft(segment, annotation, self._tagger.analyse)

    def _is_stale(self, change: Change, draft: Reviewed | None) -> bool:
        """A change that is already there is not: its answer may have been lost."""
        stored = self.corpus.sentences.get(change.key)
        is_there = (stored and stored.annotation) == (draft and draft.annotation)
        return change.version != (stored.version if stored else "") and not is_there

    def decide(self, ruling: Ruling) -> Ruling:
        """Put it into the lexicon. Returns the ruling that would undo it."""
        if ruling.accept:
            check_choice("tag", ruling.tag, self.tags)
        with self._turn:
            before = self.lexicon.decide(ruling, self._make_tagger)
            self._tagger = self._make_tagger(self.lexicon.path)
            return before

    def _with_reviewed(self, places: list[int]) -> list[Shown]:
        unreviewed = [one for key, one in self.survey.sentences(places).items() if key not in self.corpus.sentences]
        return self._show(self.corpus.as_sentences() + unreviewed)

    def search(self, query: str, tag: str = "", *, in_text: bool = True) -> dict[str, Any]:
        """All its decided occurrences, and some that are only suggested. Without `in_text`, those in the corpus."""
        if len(query := " ".join(query.split())) > _LONGEST_QUERY:
            raise InputError(f"an expression has at most {_LONGEST_QUERY} characters")
        if tag:
            check_choice("tag", tag, self.tags)
        with self._turn:
            if not (entries := search.entries_for(query, tag, self._tagger)):
                raise InputError("type the words of an expression")
            places, is_complete = search.likely_places(query, self.survey.text, self._tagger) if in_text else ([], True)
            found = search.report(self._with_reviewed(places), entries, self._model)
            keys = [self.lexicon.key_of(form) for form in (query, found["expression"])]
            ruling = next((self.lexicon.rulings[key] for key in keys if key in self.lexicon.rulings), None)
            if ruling:
                found["expression"] = ruling.expression
            return found | {"ruling": ruling and ruling._asdict(), "complete": is_complete and self.survey.is_read}

    def overview(self) -> dict[str, Any]:
        with self._turn:
            places = search.spread(np.arange(len(self.survey.text)), _SEGMENTS_COMPARED)
            latest = self.corpus.as_sentences(islice(reversed(self.corpus.sentences), search.MOST_LISTED))
            return {
                "inconsistent": search.inconsistent(self._with_reviewed(places), self._model)[: search.MOST_LISTED],
                "compared": len(places),
                "rulings": [ruling._asdict() for ruling in reversed(self.lexicon.rulings.values())],
                "latest": [shown.as_dict() for shown in self._show(latest)],
            }
