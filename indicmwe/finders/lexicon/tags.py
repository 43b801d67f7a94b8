"""Gives a tag to the entries of a list that names none."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, objects, row_of_each
from indicmwe.core.mwe import Label
from indicmwe.core.segment import Segment, in_batches
from indicmwe.core.tagset import DEFAULT_COMPOUND, compound_tag, list_of_kind, mwe_tags
from indicmwe.finders.lexicon.file import IDIOM, Entry
from indicmwe.language.flags import PUNCTUATION
from indicmwe.morphology.inflection import inflection
from indicmwe.tokens.batch import Batch

_SINGLE_WORD_KIND = "term"
_LONGEST_VERBAL_COMPOUND = 3  # words, as in रक्त दान करना


def with_tags(entries: Sequence[Entry], annotate: Callable[[list[Segment]], Batch]) -> list[Entry]:
    """`annotate` is a tagger without these entries. Undecided ones are left as they are."""
    tagged = list(entries)
    untagged = [i for i, entry in enumerate(entries) if not entry.tag and entry.accept is not None]
    batches = map(annotate, in_batches(Segment(entries[i].expression) for i in untagged))
    for i, label in zip(untagged, chain.from_iterable(map(_labels, batches)), strict=True):
        tagged[i] = entries[i].matched_as(*_settled(label, entries[i].kind), entries[i].finder)
    return tagged


@lru_cache(256)
def _settled(label: Label, listed_kind: str) -> tuple[str, str, str]:
    """The tag, kind and matching of an entry."""
    found, of_kind = mwe_tags()[label.tag], list_of_kind(listed_kind)
    tag = of_kind.tag if of_kind and (of_kind.tag != DEFAULT_COMPOUND or found.kind) else label.tag
    # A noun out of context is easily taken for a name, and must inflect all the same.
    return tag, listed_kind or label.kind, "compound" if found.matching == "exact" else ""


def _labels(batch: Batch) -> list[Label]:
    """Of each segment: that of an MWE which covers it, or else what its parts of speech suggest."""
    is_word, segments = batch.flags & PUNCTUATION == 0, len(batch.segments)
    segment_of = row_of_each(batch.segment_bounds)

    def words_in_each(mask: Array) -> Array:
        return np.bincount(segment_of[mask & is_word], minlength=segments)

    words, sizes = is_word.nonzero()[0], words_in_each(is_word)
    bounds = bounds_of(sizes)
    firsts, lasts = words[bounds[:-1][sizes > 0]], words[bounds[1:][sizes > 0] - 1]
    is_verb, is_link = batch.has_pos("verb"), batch.has_pos("PSP")
    last_keys = map(batch.vocabulary.keys.__getitem__, batch.types[lasts].tolist())
    is_verb[lasts] |= np.fromiter(map(inflection(batch.language).is_infinitive, last_keys), bool)
    is_link[firsts] = is_link[lasts] = False
    is_phrase = (sizes > _LONGEST_VERBAL_COMPOUND) | (words_in_each(is_link) > 0)

    compounds = [Label(compound_tag(pos)) for pos in (*batch.language.pos.tags, "")]
    single_words = [label._replace(kind=_SINGLE_WORD_KIND) for label in compounds]
    first_pos = np.full(segments, -1)
    first_pos[sizes > 0] = batch.pos[firsts]
    labels = np.where(sizes < 2, objects(single_words)[first_pos], objects(compounds)[first_pos])
    labels[is_phrase & (words_in_each(is_verb) > 0)] = objects([Label(IDIOM)])

    mwes, owners = batch.mwes, segment_of[batch.mwes.firsts]
    covers = np.diff(bounds_of(is_word[mwes.members])[mwes.bounds]) == sizes[owners]
    is_all_names = words_in_each(batch.has_pos("NNP")) == sizes
    for segment, known in dict(zip(owners[covers].tolist(), mwes.labels[covers].tolist(), strict=True)).items():
        if known.source in ("lexicon", "rule") or (is_all_names[segment] and mwe_tags()[known.tag].kind == "name"):
            labels[segment] = Label(known.tag, kind=known.kind)
    return labels.tolist()
