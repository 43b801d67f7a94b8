"""The spaCy component: `nlp.add_pipe("indicmwe")`.

A spaCy span cannot have a gap. So `doc.spans["mwes"]` has a span from the first to the last word of each MWE, and
that span's `_.members` are the MWE's own tokens. Its `_.mwe` has the kind, citation form and gloss.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language as Pipeline
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

from indicmwe.api import load
from indicmwe.core.mwe import MWE
from indicmwe.pipeline import Tagger

SPANS_KEY = "mwes"


class MweComponent:
    """It reads the document's text, so what it finds does not depend on spaCy's tokeniser."""

    def __init__(self, tagger: Tagger) -> None:
        self.tagger = tagger

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for group in minibatch(docs, batch_size):
            for doc, line in zip(group, self.tagger.pipe(doc.text for doc in group), strict=True):
                # Plain data, so that it survives `to_bytes` and other processes.
                doc.user_data[SPANS_KEY] = [mwe._asdict() for mwe in line.mwes]
                doc.spans[SPANS_KEY] = [_span(doc, mwe, number) for number, mwe in enumerate(line.mwes)]
                yield doc


def _span(doc: Doc, mwe: MWE, number: int) -> Any:
    start, end = mwe.spans[0][0], mwe.spans[-1][1]
    return doc.char_span(start, end, label=mwe.tag, span_id=str(number), alignment_mode="expand")


def _mwe_of(span: Span) -> MWE | None:
    found = span.doc.user_data.get(SPANS_KEY, ())
    if not span.id_.isdecimal() or int(span.id_) >= len(found):
        return None
    fields = found[int(span.id_)]
    return MWE(**fields | {"spans": [tuple(pair) for pair in fields["spans"]]})


def _members_of(span: Span) -> list[Token]:
    spans = mwe.spans if (mwe := _mwe_of(span)) else ()
    return [token for token in span if any(start < token.idx + len(token) and token.idx < end for start, end in spans)]


Span.set_extension("mwe", getter=_mwe_of, force=True)
Span.set_extension("members", getter=_members_of, force=True)


@Pipeline.factory("indicmwe", default_config={"model": None, "options": {}}, assigns=["doc.spans"])
def make_component(nlp: Pipeline, name: str, model: str | None, options: dict[str, Any]) -> MweComponent:
    """`model` is that of the pipeline's language by default. `options` are those of `indicmwe.load`."""
    return MweComponent(load(model or nlp.lang or "", **options))
