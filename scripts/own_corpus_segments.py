"""Stand-off marks and POS as the segments that training takes."""

from own_corpus import stored
from own_corpus_labels import TAGS, VERBAL, Marks, parse_marks
from own_corpus_text import OwnCorpus, tokenise

from indicmwe.core.mwe import MWE
from indicmwe.core.segment import UNTAGGED, Segment


def segment_of(tokens: list[str], marks: Marks, pos: list[str] | None) -> Segment:
    """Without `pos`, only the verbs of verbal marks are tagged, which is enough to put each mark in its layer."""
    segment = Segment.of_words(tokens)
    segment.tags, segment.tagset = list(pos or [UNTAGGED] * len(tokens)), "il"
    segment.mwes = [MWE(TAGS[code], segment.spans([n - 1 for n in members])) for members, code in marks.items()]
    for members, code in marks.items():
        if code in VERBAL and not pos:
            for verb in members if code == "V" else members[-1:]:
                segment.tags[verb - 1] = "VM"
    return segment


def own_segments(corpus: OwnCorpus, language: str, *, test: bool) -> dict[str, list[Segment]]:
    """By source."""
    found: dict[str, list[Segment]] = {}
    for batch in corpus.batches.values():
        if batch.language == language and batch.test == test:
            texts, pos = corpus.texts(batch), stored(corpus, batch, "pos")
            for index, fields in stored(corpus, batch, "mwe").items():
                tokens = tokenise(texts[index])
                segment = segment_of(tokens, parse_marks(fields, tokens), pos.get(index))
                found.setdefault(batch.source, []).append(segment)
    return found
