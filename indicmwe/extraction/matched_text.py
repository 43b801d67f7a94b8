"""Reads a corpus into flat arrays: its tokens, and each place where a pattern matches."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, Growing, bounds_of, row_of_each
from indicmwe.core.mwe import Label, MweTable
from indicmwe.core.segment import Segment, in_batches
from indicmwe.finders.rules.file import Rule
from indicmwe.finders.rules.finder import Matches, RuleMatcher
from indicmwe.language.flags import HYPHEN, NUMBER, PROTECTED, PUNCTUATION
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.vocabulary import LemmaSource, Readings, Vocabulary

MIN_WORDS, MAX_WORDS = 2, 5
_SPAN_BITS = 40  # no match covers more tokens
_EXAMPLE_CHARACTERS = 70  # on either side of a match's start


class Occurrences(NamedTuple):
    """A row for each match."""

    words: Array  # (matches, MAX_WORDS) readings, then 0
    rules: Array
    offsets: Array  # in the corpus's texts, end to end
    annotated: Array  # its sentence came with gold MWEs, or with none
    confidence: Array  # the CRF's, if it tags just these words; else 0
    inside: Array  # the CRF makes them part of a longer MWE
    contested: Array  # the CRF has another use for the first or last of them
    labels: Array  # what `tag` gives just these words, as an index into the text's `labels`


@dataclass
class MatchedText:
    language: Language
    rules: list[Rule]
    readings: Readings
    tokens: Array  # readings
    document_bounds: Array
    occurrences: Occurrences
    gold: list[tuple[int, ...]]  # the readings of each distinct annotated MWE of two words or more
    texts: list[str]  # of the batches
    sentence_offsets: Array  # where each sentence starts in the texts, end to end
    labels: list[Label]  # only tags, kinds and finders; the first is empty, for none

    def examples(self, offsets: Array) -> Iterator[str]:
        """The sentence at each offset, cut short at a space if it is long."""
        text_bounds = bounds_of(list(map(len, self.texts)))
        text = text_bounds.searchsorted(offsets, "right") - 1
        bounds = np.append(self.sentence_offsets, text_bounds[-1])
        sentence = bounds.searchsorted(offsets, "right") - 1
        places = np.stack([bounds[sentence], offsets, bounds[sentence + 1]], 1) - text_bounds[text, None]
        for index, (start, at, end) in zip(text.tolist(), places.tolist(), strict=True):
            left, right = max(start, at - _EXAMPLE_CHARACTERS), min(end, at + 2 * _EXAMPLE_CHARACTERS)
            before, after = self.texts[index][left:at], self.texts[index][at:right]
            before = before if left == start else "… " + before.partition(" ")[2]
            yield before + (after.rstrip() if right == end else after.rsplit(" ", 1)[0] + " …")


def in_document_batches(files: Iterable[Iterable[Segment]]) -> Iterator[list[Segment]]:
    """Marks a new document at the start of each file and at each blank line."""

    def segments() -> Iterator[Segment]:
        for file in files:
            for index, segment in enumerate(file):
                segment.new_document |= index == 0 or not segment.text.strip()
                yield segment

    return in_batches(segments())


class _Columns(dict[str, Growing]):
    """Each is one array all along. The memory of many small ones would not go back to the system once joined."""

    def extend(self, name: str, rows: Array) -> None:
        self.setdefault(name, Growing(rows[:0])).extend(rows)

    def rows(self, name: str) -> Array:
        return self[name].rows if name in self else np.zeros(0, np.int64)


def collect(
    batches: Iterable[tuple[Batch, MweTable]], language: Language, rules: Sequence[Rule], lemmatiser: LemmaSource
) -> MatchedText:
    """The batches' own MWEs are taken as the CRF's evidence. With each comes what `tag` finds in it."""
    # A tagger forgets its vocabulary now and then, so the corpus has one of its own.
    matcher, readings = RuleMatcher(rules), Readings(Vocabulary(language.keys.analyse), lemmatiser, len(language.pos))
    columns = _Columns()
    gold: dict[tuple[int, ...], None] = {}
    texts, tokens_read, characters_read = [], 0, 0
    label_ids = {("", "", ""): 0}
    for batch, tagged in batches:
        tokens = _own_readings(batch, readings)
        found = matcher.matches(batch, _numbers_and_dates(batch) | (batch.flags & (PROTECTED | HYPHEN) == PROTECTED))
        sizes = np.bitwise_count(found.members)
        found = Matches(*(column[(sizes >= MIN_WORDS) & (sizes <= MAX_WORDS)] for column in found))
        annotated = np.array([segment.mwes is not None for segment in batch.segments])
        words, lasts = _member_readings(found, tokens)
        offsets = characters_read + batch.starts[found.firsts]
        evidence = *_evidence(batch, found, lasts), _labels(batch, tagged, found, label_ids)
        rows = Occurrences(
            words, found.rules.astype(np.int16), offsets, batch.per_token(annotated)[found.firsts], *evidence
        )
        for name, column in rows._asdict().items():
            columns.extend(name, column)
        if annotated.any():
            for members in _without_punctuation(batch, batch.annotated_mwes()).member_lists():
                gold[tuple(tokens[members].tolist())] = None
        opens = np.array([segment.new_document for segment in batch.segments])
        columns.extend("documents", tokens_read + batch.segment_bounds[:-1][opens])
        columns.extend("sentences", characters_read + batch.starts[batch.sentence_bounds[:-1]])
        columns.extend("tokens", tokens)
        texts.append(batch.text)
        tokens_read, characters_read = tokens_read + len(batch), characters_read + len(batch.text)

    documents = np.union1d(columns.rows("documents"), [0, tokens_read])
    occurrences = Occurrences(*map(columns.rows, Occurrences._fields))
    mwes = [words for words in gold if len(words) >= MIN_WORDS]
    tokens, sentences = columns.rows("tokens"), columns.rows("sentences")
    labels = [Label(tag, kind=kind, finder=finder) for tag, kind, finder in label_ids]
    return MatchedText(language, list(rules), readings, tokens, documents, occurrences, mwes, texts, sentences, labels)


def _own_readings(batch: Batch, own: Readings) -> Array:
    theirs = batch.readings
    assert theirs is not None

    def describe(start: int) -> Array:
        words = [theirs.vocabulary.words[i] for i in theirs.types[start:].tolist()]
        return own.intern(own.vocabulary.intern(words), theirs.pos[start:]).astype(np.int32)

    return theirs.facts(own, describe)[batch.reading_ids]


def _numbers_and_dates(batch: Batch) -> Array:
    months, keys = batch.language.words("months"), batch.vocabulary.keys
    is_month = batch.vocabulary.facts(months, lambda start: np.array([key in months for key in keys[start:]], bool))
    number = np.pad(batch.flags & NUMBER > 0, 1)
    return number[1:-1] | is_month[batch.types] & (number[:-2] | number[2:])


def _member_readings(found: Matches, tokens: Array) -> tuple[Array, Array]:
    """(matches, MAX_WORDS) readings, and the position of each match's last member."""
    words, left, lasts = np.zeros((len(found.firsts), MAX_WORDS), np.int32), found.members.copy(), found.firsts.copy()
    for place in range(MAX_WORDS):
        rows = left.nonzero()[0]
        lowest = left[rows] & -left[rows]
        lasts[rows] = found.firsts[rows] + np.bitwise_count(lowest - 1)
        words[rows, place] = tokens[lasts[rows]]
        left[rows] ^= lowest
    return words, lasts


def _without_punctuation(batch: Batch, table: MweTable) -> MweTable:
    words = (batch.flags[table.members] & PUNCTUATION == 0).nonzero()[0]
    table = MweTable(table.members[words], words.searchsorted(table.bounds), table.labels)
    return table.take(table.sizes > 0)


def _same_words(found: Matches, table: MweTable) -> tuple[Array, Array]:
    """The indices of the matches that are MWEs of the table, and of those MWEs."""
    if not len(table):
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    bits = 1 << np.minimum(table.members - table.firsts[row_of_each(table.bounds)], _SPAN_BITS - 1)
    keys = table.firsts << _SPAN_BITS | np.bitwise_or.reduceat(bits, table.bounds[:-1])
    return np.intersect1d(found.firsts << _SPAN_BITS | found.members, keys, return_indices=True)[1:]


def _labels(batch: Batch, tagged: MweTable, found: Matches, ids: dict[tuple[str, str, str], int]) -> Array:
    tagged, labels = _without_punctuation(batch, tagged), np.zeros(len(found.firsts), np.uint16)
    ours, theirs = _same_words(found, tagged)
    given = tagged.labels[theirs].tolist()
    labels[ours] = [ids.setdefault((label.tag, label.kind, label.finder), len(ids)) for label in given]
    return labels


def _evidence(batch: Batch, found: Matches, lasts: Array) -> tuple[Array, Array, Array]:
    """The three columns of `Occurrences` that come from the CRF."""
    confidence = np.zeros(len(lasts), np.float32)
    tagged = _without_punctuation(batch, batch.mwes)
    tagged = tagged.take(tagged.sizes.argsort(kind="stable"))
    rows = row_of_each(tagged.bounds)
    longest = np.full(len(batch), -1)  # the longest MWE that has each token
    np.maximum.at(longest, tagged.members, rows)
    ours, theirs = _same_words(found, tagged)
    given = [label.confidence for label in tagged.labels[theirs].tolist()]
    confidence[ours] = [1 if value is None else value for value in given]
    first, last, untagged = longest[found.firsts], longest[lasts], confidence == 0
    return confidence, untagged & (first >= 0) & (first == last), untagged & (first != last)
