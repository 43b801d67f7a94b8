"""Gives a tag to the entries of a list that names none."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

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
    for i, label in zip(untagged, (label for batch in batches for label in _labels(batch)), strict=True):
        # A noun out of context is easily taken for a name, and must inflect all the same.
        matching = "compound" if mwe_tags()[label.tag].matching == "exact" else ""
        of_kind = list_of_kind(entries[i].kind)
        tag = of_kind.tag if of_kind and (of_kind.tag != DEFAULT_COMPOUND or mwe_tags()[label.tag].kind) else label.tag
        tagged[i] = entries[i]._replace(tag=tag, kind=entries[i].kind or label.kind, matching=matching)
    return tagged


def _labels(batch: Batch) -> Iterator[Label]:
    """Of each segment: that of an MWE which covers it, or else what its parts of speech suggest."""
    is_word, keys = (batch.flags & PUNCTUATION == 0).tolist(), batch.keys()
    pos = [batch.language.pos.tags[i] for i in batch.pos.tolist()]
    is_verb, is_infinitive = batch.has_pos("verb").tolist(), inflection(batch.language).is_infinitive
    found = {
        tuple(member for member in members if is_word[member]): label
        for members, label in zip(batch.mwes.member_lists(), batch.mwes.labels.tolist(), strict=True)
    }
    for start, end in pairwise(batch.segment_bounds.tolist()):
        words = tuple(i for i in range(start, end) if is_word[i])
        known, first_pos = found.get(words), pos[words[0]] if words else ""
        if known and (known.source in ("lexicon", "rule") or _is_name(known, [pos[i] for i in words])):
            yield Label(known.tag, kind=known.kind)
        elif len(words) < 2:
            yield Label(compound_tag(first_pos), kind=_SINGLE_WORD_KIND)
        else:
            has_verb = any(is_verb[i] for i in words) or is_infinitive(keys[words[-1]])
            is_phrase = len(words) > _LONGEST_VERBAL_COMPOUND or any(pos[i] == "PSP" for i in words[1:-1])
            yield Label(IDIOM if has_verb and is_phrase else compound_tag(first_pos))


def _is_name(label: Label, pos: list[str]) -> bool:
    return mwe_tags()[label.tag].kind == "name" and set(pos) == {"NNP"}
