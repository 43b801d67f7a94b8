"""The spaCy component: `nlp.add_pipe("indicmwe")`.

A spaCy span cannot have a gap. So `doc.spans["mwes"]` has a span from the first to the last word of each MWE, and
that span's `_.members` are the MWE's own tokens. Its `_.mwe` has the kind, citation form and gloss.
`doc.spans["mwe_members"]` has a span for each member, with the `id_` of its MWE, and needs nothing of ours to be read.

spaCy imports this module in every program once indicmwe is installed, so it does nothing until it is asked for.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language as Pipeline
from spacy.tokens import Doc, Span, SpanGroup, Token
from spacy.util import minibatch

import indicmwe

MWES_KEY, MEMBERS_KEY = "mwes", "mwe_members"


class MweComponent:
    """It reads the document's text, so what it finds does not depend on spaCy's tokeniser."""

    def __init__(self, tagger: "indicmwe.Tagger") -> None:
        self.tagger = tagger
        Span.set_extension("mwe", getter=_mwe_of, force=True)
        Span.set_extension("members", getter=_members_of, force=True)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process needs the extensions too."""
        return MweComponent, (self.tagger,)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for group in minibatch(docs, batch_size):
            for doc, line in zip(group, self.tagger.pipe(doc.text for doc in group), strict=True):
                _annotate(doc, line.mwes)
                yield doc


def _annotate(doc: Doc, mwes: "list[indicmwe.MWE]") -> None:
    by_id = {str(number): mwe for number, mwe in enumerate(mwes)}

    def span(name: str, start: int, end: int) -> Any:
        return doc.char_span(start, end, label=by_id[name].tag, span_id=name, alignment_mode="expand")

    doc.spans[MWES_KEY] = [span(name, mwe.spans[0][0], mwe.spans[-1][1]) for name, mwe in by_id.items()]
    members = [span(name, start, end) for name, mwe in by_id.items() for start, end in mwe.spans]
    # A DocBin drops `user_data` by default but keeps a group's `attrs`, and users replace the other group to filter it.
    fields = {name: mwe._asdict() for name, mwe in by_id.items()}
    doc.spans[MEMBERS_KEY] = SpanGroup(doc, name=MEMBERS_KEY, attrs=fields, spans=members)


def _mwe_of(span: Span) -> "indicmwe.MWE | None":
    """None for a span that is not one of ours."""
    group = span.doc.spans.get(MEMBERS_KEY)
    fields = None if group is None else group.attrs.get(span.id_)
    if fields is None or fields["tag"] != span.label_:
        return None
    return indicmwe.MWE(**fields | {"spans": [tuple(pair) for pair in fields["spans"]]})


def _members_of(span: Span) -> list[Token]:
    spans = mwe.spans if (mwe := _mwe_of(span)) else ()
    return [token for token in span if any(start < token.idx + len(token) and token.idx < end for start, end in spans)]


@Pipeline.factory("indicmwe", default_config={"model": None, "options": {}}, assigns=["doc.spans"])
def make_component(nlp: Pipeline, name: str, model: str | None, options: dict[str, Any]) -> MweComponent:
    """`model` is that of the pipeline's language by default. `options` are those of `indicmwe.load`."""
    return MweComponent(indicmwe.load(model or nlp.lang or "", **options))
