"""What a base model brings to a corpus: MWEs that its lists and rules find, and sentences that it has learnt."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from indicmwe.core.mwe import MWE, Label
from indicmwe.core.segment import Segment
from indicmwe.core.tagset import MweTag, mwe_tags, seldom_annotated_kind
from indicmwe.evaluation.learnt import corpus_digest, sentence_hashes
from indicmwe.finders.results import mwes_by_segment
from indicmwe.model.file import Model
from indicmwe.pipeline import Options, Tagger
from indicmwe.tokens.tokeniser import Tokeniser
from indicmwe.training.corpus import Corpus
from indicmwe.training.privacy import without_long_numbers


def are_other_tags(tags: Collection[str], base: Model) -> bool:
    """Whether a corpus with these has an inventory of its own, which takes the place of the base's."""
    return bool(tags) and set(base.tags).isdisjoint(tags)


def without_listed(corpora: Sequence[Corpus], base: Model) -> list[Corpus]:
    """The idioms, terms and the like that the lists find anyway are left undecided.

    From a few accepted idioms and fixed phrases, a CRF would learn to mark any words that look like them.
    """
    if base.transformer or not base.has_our_tags:
        return list(corpora)
    tagger = Tagger(base, Options(use_given_pos=False))
    return [replace(one, segments=_without_listed(one.segments, tagger)) if one.is_gold else one for one in corpora]


def _without_listed(segments: list[Segment], tagger: Tagger) -> list[Segment]:
    found: list[list[MWE]] = []
    for batch in tagger.batches(segments):
        batch.mwes = batch.mwes.take(np.array(list(map(_is_listed, batch.mwes.labels.tolist())), bool))
        found += mwes_by_segment(batch)
    kept = []
    for segment, mwes in zip(segments, found, strict=True):
        listed = set(map(_outline, mwes))
        if spans := [span for mwe in segment.mwes or () if _outline(mwe) in listed for span in mwe.spans]:
            others = [mwe for mwe in segment.mwes or () if _outline(mwe) not in listed]
            segment = replace(segment, mwes=others, undecided=[*segment.undecided, *spans])
        kept.append(segment)
    return kept


def _is_listed(label: Label) -> bool:
    """Names and the like are the model's own business, even where a list has them too."""
    is_seldom_annotated = seldom_annotated_kind(label) or mwe_tags().get(label.tag, MweTag()).seldom_annotated
    return label.source != "crf" and bool(is_seldom_annotated)


def _outline(mwe: MWE) -> tuple[str, int, int]:
    """The same whether its spans are words or runs of words."""
    ends = [end for span in mwe.spans for end in span]
    return mwe.tag, min(ends, default=0), max(ends, default=0)


def learnt_texts(corpora: Sequence[Corpus], base: Model) -> set[str]:
    """Of the segments that hold a sentence which the base was trained on."""
    texts = set()
    for corpus in (corpus for corpus in corpora if corpus.is_gold):
        if base.sentences is None:  # a model from before 0.3 knows only whole corpora
            if corpus_digest(corpus.segments) in {entry["sha256"] for entry in base.card["corpora"]}:
                texts |= {segment.text for segment in corpus.segments}
            continue
        batch = Tokeniser(base.language).batch(list(map(without_long_numbers, corpus.segments)))
        firsts = batch.sentence_bounds[:-1][np.isin(sentence_hashes(batch), base.sentences)]
        texts |= {corpus.segments[i].text for i in batch.segment_of(firsts).tolist()}
    return texts
