"""What .cupt and CoNLL-U say of MWEs: the marks of each token, and the comments on each sentence."""

from collections import defaultdict
from functools import lru_cache
from itertools import count

import numpy as np

from indicmwe.core.arrays import Array, lengths_of, objects
from indicmwe.core.bulk import Categories
from indicmwe.core.hashing import distinct_numbers
from indicmwe.core.mwe import distinct_labels, numbers_within, tags_by_code
from indicmwe.core.tagset import seldom_annotated_kind
from indicmwe.readers.conll_rows import COUNT_COMMENT, KINDS_COMMENT, MISC_KEY
from indicmwe.tokens.batch import Batch
from indicmwe.writers.writer import WriteOptions

# The first of the marks are for a word in no MWE, an undecided one, and in CoNLL-U one that is not annotated.
NO_MWE, UNDECIDED, UNANNOTATED = range(3)
_WITHOUT_MWE = ("*", "_", "")
_seldom_annotated_kind = lru_cache(1 << 14)(seldom_annotated_kind)


def marks_of(batch: Batch, options: WriteOptions) -> Categories:
    """When `converting`, a sentence that came without annotation stays so, and so does an undecided word."""
    _, numbers = marks = _of_members(batch)
    if options.converting:
        numbers[batch.undecided(may_be_all=True) & (numbers == NO_MWE)] = UNDECIDED
        unannotated = batch.per_token(np.array([segment.mwes is None for segment in batch.segments], bool))
        numbers[unannotated] = UNANNOTATED if options.format == "conllu" else UNDECIDED
    return marks


def _of_members(batch: Batch) -> Categories:
    """Few marks differ, so each is coded as a number and spelt once: its MWE's number and, on the first word, tag."""
    table, tags = batch.mwes, ["", *(":" + tag.replace(";", ",") for tag in tags_by_code()[1:])]
    codes = numbers_within(table, batch.sentence_bounds).repeat(table.sizes) * len(tags)
    codes[table.bounds[:-1]] += table.tag_codes
    firsts, which = distinct_numbers(codes)
    single = [f"{code // len(tags)}{tags[code % len(tags)]}" for code in codes[firsts].tolist()]
    number_of: defaultdict[str, int] = defaultdict(count().__next__)
    own = np.array([number_of[name] for name in (*_WITHOUT_MWE, *single)])[len(_WITHOUT_MWE) :]
    numbers = np.full(len(batch), NO_MWE)
    numbers[table.members] = own[which]
    if len(shared := (np.bincount(table.members)[table.members] > 1).nonzero()[0]):
        shared = shared[table.members[shared].argsort(kind="stable")]
        openings = np.diff(table.members[shared], prepend=-1).nonzero()[0]
        several = np.add.reduceat((";" + objects(single))[which[shared]], openings).tolist()
        numbers[table.members[shared[openings]]] = [number_of[name[1:]] for name in several]
    return Categories(list(number_of), numbers)


def misc_with_mark(misc: str, mark: str) -> str:
    """As CoNLL-U has it."""
    return misc if mark in ("*", "") else f"{misc}|{MISC_KEY}{mark}".removeprefix("_|")


def mwe_comments(batch: Batch, marks: Categories, conllu: bool) -> Array:
    """For each sentence, lines with their ends. The kinds let `evaluate` tell a term from an error."""
    table, comments = batch.mwes, np.full(len(batch.sentence_bounds) - 1, "", object)
    if conllu:
        counts = lengths_of(table.firsts.searchsorted(batch.sentence_bounds))
        lines = objects([f"{COUNT_COMMENT}{number}\n" for number in range(counts.max(initial=0) + 1)])
        comments = np.where(marks.numbers[batch.sentence_bounds[:-1]] == UNANNOTATED, comments, lines[counts])
    labels, which = distinct_labels(table)
    kinds = objects(list(map(_seldom_annotated_kind, labels)))
    named, pairs = kinds.astype(bool)[which].nonzero()[0], defaultdict(list)
    columns = batch.sentence_of(table.firsts[named]), numbers_within(table, batch.sentence_bounds)[named]
    for sentence, number, kind in zip(*(column.tolist() for column in (*columns, kinds[which[named]])), strict=True):
        pairs[sentence].append(f"{number}:{kind}")
    for sentence, own in pairs.items():
        comments[sentence] += f"{KINDS_COMMENT}{' '.join(own)}\n"
    return comments
