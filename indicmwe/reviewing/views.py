"""Sentences as the page shows them: with what was decided, or else with what is suggested."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice, pairwise
from typing import Any, NamedTuple

from indicmwe.core.mwe import Label, MweTable
from indicmwe.core.segment import Segment, in_batches
from indicmwe.core.tagset import compound_tag, mwe_tags
from indicmwe.finders.citation import citation_forms
from indicmwe.finders.lexicon.file import IDIOM, expression_keys
from indicmwe.finders.lexicon.user import ACCEPTED
from indicmwe.language.flags import HIDDEN, HYPHEN, PUNCTUATION
from indicmwe.pipeline import Tagger
from indicmwe.reviewing.corpus_file import Reviewed
from indicmwe.reviewing.lexicon_file import Ruling
from indicmwe.reviewing.sentences import DONE, NEW, Annotation, Mark, Sentence, marks_by_sentence
from indicmwe.tokens.batch import Batch

_FROM_FILE = "file"  # the source of an MWE that came with the text


class ShownMark(NamedTuple):
    mark: Mark
    label: Label  # its lemma is the citation form


class ShownToken(NamedTuple):
    role: str  # word, hyphen, punctuation or markup
    pos: str
    doubt: float


class Shown(NamedTuple):
    sentence: Sentence
    annotation: Annotation
    marks: list[ShownMark]
    version: str  # of what is in the corpus; empty if nothing is
    tokens: list[ShownToken]

    def words_of(self, mark: Mark) -> frozenset[int]:
        """Two MWEs are the same if they are so without their hyphens."""
        return frozenset(member for member in mark.members if self.tokens[member].role != "hyphen")

    def as_dict(self) -> dict[str, Any]:
        segment = self.sentence.segment
        spans = segment.spans(list(range(len(self.tokens))))
        touches = [end == start for (_, end), (start, _) in pairwise(spans)] + [False]
        return {
            "key": self.sentence.key,
            "place": self.sentence.place,
            "line": None if self.sentence.place is None else segment.line,
            "version": self.version,
            "status": self.annotation.status,
            "cleared": self.annotation.cleared,
            "tokens": [
                token._asdict() | {"word": word, "touches": joined, "tag": _likely_tag(token.pos)}
                for token, word, joined in zip(self.tokens, segment.words or (), touches, strict=True)
            ],
            "marks": [
                mark._asdict()
                | {"expression": label.lemma, "source": label.source, "gloss": label.gloss, "sure": label.confidence}
                for mark, label in self.marks
            ],
        }


def _role(flags: int) -> str:
    roles = (HIDDEN, "markup"), (HYPHEN, "hyphen"), (PUNCTUATION, "punctuation")
    return next((role for flag, role in roles if flags & flag), "word")


@cache
def _likely_tag(pos: str) -> str:
    """Of an MWE that begins with such a word."""
    names = (name for name, tag in mwe_tags().items() if tag.kind == "name" and pos == "NNP")
    return next(names, compound_tag(pos))


def show(
    sentences: Sequence[Sentence], tagger: Tagger, corpus: Mapping[str, Reviewed], rulings: Mapping[str, Ruling]
) -> list[Shown]:
    stored = [corpus.get(sentence.key) for sentence in sentences]
    segments = [(own or sentence).segment for sentence, own in zip(sentences, stored, strict=True)]
    rows, shown = zip(sentences, stored, strict=True), list[Shown]()
    for group in in_batches(segments):
        shown += _show_batch(tagger.annotate(group), tagger, list(islice(rows, len(group))), rulings)
    return shown


def _show_batch(
    batch: Batch, tagger: Tagger, rows: list[tuple[Sentence, Reviewed | None]], rulings: Mapping[str, Ruling]
) -> Iterator[Shown]:
    found, given = _described(batch, batch.mwes), _described(batch, batch.annotated_mwes())
    annotations = [
        _with_suggestions(stored, own) if stored else _suggested(batch, segment, came, own, rulings)
        for (_, stored), segment, own, came in zip(rows, batch.segments, found, given, strict=True)
    ]
    firsts, members, labels = batch.sentence_bounds.tolist(), [], []
    for first, annotation, own, (_, stored) in zip(firsts, annotations, found, rows, strict=False):
        known = {(mark.members, mark.tag): label for mark, label in own}
        for mark in annotation.marks:
            members.append([first + member for member in mark.members])
            labels.append(known.get((mark.members, mark.tag), Label(mark.tag, "" if stored else _FROM_FILE)))
    described = iter(cited(batch, MweTable.of(members, labels)))
    pos, doubts = [batch.language.pos.tags[i] for i in batch.pos.tolist()], tagger.doubts(batch).round(2).tolist()
    tokens = list(map(ShownToken, map(cache(_role), batch.flags.tolist()), pos, doubts))
    for (sentence, stored), annotation, (first, end) in zip(rows, annotations, pairwise(firsts), strict=True):
        sentence = sentence._replace(segment=stored.segment, place=None) if stored else sentence
        marks = [ShownMark(mark, next(described)) for mark in annotation.marks]
        yield Shown(sentence, annotation, marks, stored.version if stored else "", tokens[first:end])


def cited(batch: Batch, table: MweTable) -> list[Label]:
    """With the form in which a lexicon would list each as its lemma."""
    if not len(table):
        return []
    lemmas, is_verb, labels = batch.lemmas(), batch.has_pos("verb"), []
    for label, form, last in zip(table.labels.tolist(), citation_forms(batch, table), table.lasts, strict=True):
        if label.tag == IDIOM and is_verb[last]:  # one from a list has its form already, but a reviewer's has not
            form = " ".join([*form.split()[:-1], lemmas[last]])
        labels.append(label._replace(lemma=label.lemma or form))
    return labels


def _described(batch: Batch, table: MweTable) -> list[list[ShownMark]]:
    """Of each sentence, from a table in text order."""
    labels = iter(cited(batch, table))
    return [[ShownMark(mark, next(labels)) for mark in marks] for marks in marks_by_sentence(batch, table)]


def _with_suggestions(stored: Reviewed, found: list[ShownMark]) -> Annotation:
    annotation = stored.annotation
    if annotation.status == DONE or stored.has_suggestions:
        return annotation
    decided = set(annotation.cleared).union(*(mark.members for mark in annotation.marks))
    return annotation._replace(marks=(*annotation.marks, *(m for m, _ in found if decided.isdisjoint(m.members))))


def _suggested(
    batch: Batch, segment: Segment, given: list[ShownMark], found: list[ShownMark], rulings: Mapping[str, Ruling]
) -> Annotation:
    """The text's own MWEs, if it has any, give way only to the lexicon. Its undecided words get the tagger's."""
    if segment.mwes is None:
        return Annotation(NEW, tuple(mark for mark, _ in found))
    keys = expression_keys([label.lemma for _, label in given], batch.language)
    marks = {
        mark.members: mark._replace(tag=rulings[key].tag or mark.tag) if key in rulings else mark
        for (mark, _), key in zip(given, keys, strict=True)
        if key not in rulings or rulings[key].accept
    }
    undecided = {bisect_left(segment.starts or [], start) for start, _ in segment.undecided}
    undecided.difference_update(*(mark.members for mark, _ in given))
    marks |= {m.members: m for m, label in found if label.finder == ACCEPTED or undecided.issuperset(m.members)}
    return Annotation(NEW, tuple(sorted(marks.values())))
