"""One JSON object for each line."""

from json.encoder import encode_basestring as quoted

from indicmwe.core.batch import Batch
from indicmwe.core.mwe import MWE
from indicmwe.text.citation import mwes_by_segment


def write_jsonl(batch: Batch) -> str:
    lines = [
        f'{{"line": {segment.line}, "text": {quoted(segment.text)}, "mwes": [{", ".join(map(_object, mwes))}]}}\n'
        for segment, mwes in zip(batch.segments, mwes_by_segment(batch), strict=True)
    ]
    # JSON allows these three raw, but many programs take them for line ends.
    return "".join(lines).replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")


def _object(mwe: MWE) -> str:
    """Written out by hand, which is several times as fast as `json.dumps`."""
    tag, spans, text, lemma, kind, source, gloss, confidence = mwe
    more = f', "gloss": {quoted(gloss)}' if gloss else ""
    if confidence is not None:
        more += f', "confidence": {confidence}'
    return (
        f'{{"tag": {quoted(tag)}, "kind": {quoted(kind)}, "text": {quoted(text)}, "lemma": {quoted(lemma)}, '
        f'"spans": [{", ".join([f"[{start}, {end}]" for start, end in spans])}], "source": {quoted(source)}{more}}}'
    )
