"""Finds an expression wherever it occurs, marked or not, and those that are not always marked alike."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.mwe import Label, MweTable
from indicmwe.core.segment import Segment, in_batches
from indicmwe.finders.lexicon.file import Entry, expression_keys
from indicmwe.finders.lexicon.tags import with_tags
from indicmwe.finders.lexicon.user import ACCEPTED, UserLexicon
from indicmwe.finders.team import UserLists
from indicmwe.language.flags import PUNCTUATION
from indicmwe.model.file import Model
from indicmwe.pipeline import Options, Tagger
from indicmwe.reviewing.sentences import DONE, Mark, marks_by_sentence
from indicmwe.reviewing.text import StoredText, word_codes
from indicmwe.reviewing.views import Shown, cited

UNMARKED, INSIDE = "unmarked", "inside"  # what an occurrence can be besides an MWE with a tag
MOST_LISTED = 50  # rows of a list on the page
MOST_SEARCHED = 1000  # segments of the text that one search tags


class Occurrence(NamedTuple):
    shown: Shown
    members: tuple[int, ...]
    outcome: str  # its tag, UNMARKED, or INSIDE a longer MWE
    decided: bool


def entries_for(query: str, tag: str, tagger: Tagger) -> list[Entry]:
    """The query as it was typed, and in its dictionary form. There are none if it has no word."""
    batch = tagger.analyse([Segment(query)])
    if not len(words := np.flatnonzero(batch.flags & PUNCTUATION == 0)):
        return []
    entry = Entry(query, tag or ("" if tagger.model.has_our_tags else tagger.model.card["tags"][0]))
    (entry,) = with_tags([entry], tagger.annotate)
    (label,) = cited(batch, MweTable.of([words.tolist()], [Label(entry.tag)]))
    return [entry._replace(expression=form) for form in dict.fromkeys((query, label.lemma))]


def likely_places(query: str, text: StoredText, tagger: Tagger) -> tuple[list[int], bool]:
    """Of the segments that have most of its words, and whether those that have all of them are all there."""
    batch = tagger.analyse([Segment(query)])
    words = [set(codes) for codes in word_codes(batch).T[batch.flags & PUNCTUATION == 0].tolist()]
    held = text.words_held(words)
    places: list[int] = []
    fewest = max(len(words) - 2, min(len(words), 2))  # an idiom's open slot or possessive may have other words
    for count in range(len(words), fewest - 1, -1):
        places += spread(np.flatnonzero(held == count), MOST_SEARCHED - len(places))
    return sorted(places), bool(np.count_nonzero(held == len(words)) <= MOST_SEARCHED)


def spread(places: Array, count: int) -> list[int]:
    """At most so many, taken evenly."""
    return (places if len(places) <= count else places[np.arange(count) * len(places) // max(count, 1)]).tolist()


def occurrences(shown: Sequence[Shown], entries: Sequence[Entry], model: Model) -> dict[str, list[Occurrence]]:
    """By the key of each entry: where it matches as in a lexicon, and where an MWE has it as its citation form."""
    forms = list({*(entry.expression for entry in entries), *(m.label.lemma for one in shown for m in one.marks)})
    key_of = dict(zip(forms, expression_keys(forms, model.language), strict=True))
    found: dict[str, list[Occurrence]] = {key_of[entry.expression]: [] for entry in entries}
    for one, matches in zip(shown, _matches(shown, entries, model), strict=True):
        marked = [(mark, label.lemma) for mark, label in one.marks if key_of[label.lemma] in found]
        distinct = {(key_of[expression], one.words_of(mark)): mark for mark, expression in chain(matches, marked)}
        for (key, _), mark in distinct.items():
            found[key].append(_occurrence(one, mark))
    return found


def _matches(shown: Sequence[Shown], entries: Sequence[Entry], model: Model) -> Iterator[list[tuple[Mark, str]]]:
    tagger = Tagger(model, Options("crf"), UserLists(UserLexicon.of(list(entries), model.language), []))
    for batch in map(tagger.annotate, in_batches(one.sentence.segment for one in shown)):
        table = batch.mwes.take(np.array([label.finder == ACCEPTED for label in batch.mwes.labels.tolist()], bool))
        labels = iter(table.labels.tolist())
        yield from ([(mark, next(labels).lemma) for mark in marks] for marks in marks_by_sentence(batch, table))


def _occurrence(shown: Shown, match: Mark) -> Occurrence:
    words, annotation = shown.words_of(match), shown.annotation
    holders = [mark for mark in annotation.marks if words <= shown.words_of(mark)]
    if not holders:
        decided = annotation.status == DONE or not words.isdisjoint(annotation.cleared)
        return Occurrence(shown, match.members, UNMARKED, decided)
    mark = min(holders, key=lambda mark: len(mark.members))
    if shown.words_of(mark) == words:
        return Occurrence(shown, mark.members, mark.tag, mark.decided)
    return Occurrence(shown, match.members, INSIDE, mark.decided)


def report(shown: Sequence[Shown], entries: Sequence[Entry], model: Model) -> dict[str, Any]:
    """Of the forms of one expression: all decided occurrences, and some of those that are only suggested."""
    each = chain.from_iterable(occurrences(shown, entries, model).values())
    found = list({(one.shown.sentence.key, one.members): one for one in each}.values())
    forms = Counter(label.lemma for one in found for mark, label in one.shown.marks if mark.members == one.members)
    suggested, listed = Counter[str](), []
    for one in sorted(found, key=lambda one: not one.decided):
        suggested[one.outcome] += not one.decided
        if suggested[one.outcome] <= MOST_LISTED:
            listed.append(one._asdict() | {"shown": one.shown.as_dict()})
    return {
        "expression": max(forms, key=forms.__getitem__, default=entries[0].expression),
        "tag": entries[0].tag,
        "outcomes": outcomes(found),
        "occurrences": listed,
    }


def outcomes(found: Sequence[Occurrence]) -> list[dict[str, Any]]:
    """The commonest first, each with its numbers of `decided` and `suggested` occurrences."""
    decided = Counter(one.outcome for one in found if one.decided)
    return [
        {"outcome": outcome, "decided": decided[outcome], "suggested": count - decided[outcome]}
        for outcome, count in Counter(one.outcome for one in found).most_common()
    ]


def inconsistent(shown: Sequence[Shown], model: Model) -> list[dict[str, Any]]:
    """Those on which decisions differ come first, and then those with the most exceptions."""
    labels = [label for one in shown for mark, label in one.marks if len(mark.members) > 1 and label.lemma]
    uses: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for key, label in zip(expression_keys([label.lemma for label in labels], model.language), labels, strict=True):
        uses[key][label.lemma, label.tag] += 1
    entries = {key: Entry(*counts.most_common(1)[0][0]) for key, counts in uses.items()}
    ranked = []
    for key, found in occurrences(shown, list(entries.values()), model).items() if entries else ():
        counted = outcomes([one for one in found if one.outcome != INSIDE])
        if len(counted) > 1:
            in_decisions = sum(bool(row["decided"]) for row in counted) > 1
            exceptions = sum(row["decided"] + row["suggested"] for row in counted[1:])
            entry = entries[key]
            row = {"expression": entry.expression, "tag": entry.tag, "outcomes": counted, "in_decisions": in_decisions}
            ranked.append(((not in_decisions, -exceptions, key), row))
    return [row for _, row in sorted(ranked, key=lambda pair: pair[0])]
