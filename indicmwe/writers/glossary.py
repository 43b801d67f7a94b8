"""The distinct MWEs of a whole output, as TSV or TBX."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from typing import NamedTuple

import numpy as np

from indicmwe.finders.results import describe
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Batch
from indicmwe.writers.flat import Dropped
from indicmwe.writers.tables import write_table
from indicmwe.writers.writer import WriteOptions

_CONTEXT_WORDS = 20  # on either side of an example's MWE
_MOST_VARIANTS = 20
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# The DTD wants at least one entry. This one has no term that a tool could ever suggest.
_NO_ENTRY = '<termEntry><note>No MWE was found</note><langSet xml:lang="und"><tig><term/></tig></langSet></termEntry>\n'


class Found(NamedTuple):
    """What one batch adds."""

    language: Language
    counts: Counter[tuple[str, str, str, str, str]]  # citation form, text, tag, kind, gloss
    examples: dict[str, str]  # by citation form


@dataclass
class Headword:
    language: str
    example: str
    forms: Counter[str] = field(default_factory=Counter)
    variants: Counter[str] = field(default_factory=Counter)
    labels: Counter[tuple[str, str]] = field(default_factory=Counter)
    gloss: str = ""

    @property
    def expression(self) -> str:
        return self.forms.most_common(1)[0][0]

    @property
    def tag(self) -> str:
        tags: Counter[str] = Counter()
        for (tag, _), count in self.labels.items():
            tags[tag] += count
        return tags.most_common(1)[0][0]

    @property
    def kind(self) -> str:
        """The commonest under that tag."""
        return next(kind for (tag, kind), _ in self.labels.most_common() if tag == self.tag)

    def common_variants(self) -> list[str]:
        return [text for text, _ in self.variants.most_common(_MOST_VARIANTS)]


class GlossaryWriter:
    """Spellings of one citation form share an entry, which shows the commonest of them and the commonest tag."""

    def __init__(self, options: WriteOptions) -> None:
        self._write, self.dropped = as_tbx if options.format == "tbx" else as_tsv, Dropped()
        self._min_count = options.min_count
        self._found: dict[Language, Found] = {}

    def render(self, batch: Batch) -> Found:
        table, mwes = batch.mwes, describe(batch, batch.mwes)
        firsts = np.maximum(table.firsts - _CONTEXT_WORDS, batch.sentence_bounds[batch.sentence_of(table.firsts)])
        ends = np.minimum(table.lasts + 1 + _CONTEXT_WORDS, batch.sentence_bounds[batch.sentence_of(table.lasts) + 1])
        spans = zip(batch.starts[firsts].tolist(), batch.ends[ends - 1].tolist(), strict=True)
        earliest = dict(reversed(list(zip([mwe.lemma for mwe in mwes], spans, strict=True))))
        examples = {lemma: batch.text[start:end] for lemma, (start, end) in earliest.items()}
        return Found(
            batch.language, Counter((mwe.lemma, mwe.text, mwe.tag, mwe.kind, mwe.gloss) for mwe in mwes), examples
        )

    def begin(self) -> bytes:
        return b""

    def take(self, rendered: Found) -> bytes:
        found = self._found.setdefault(rendered.language, Found(rendered.language, Counter(), {}))
        found.counts.update(rendered.counts)
        found.examples.update({k: v for k, v in rendered.examples.items() if k not in found.examples})
        return b""

    def end(self) -> bytes:
        entries: dict[str, Headword] = {}
        for language, counts, examples in self._found.values():
            keys = dict(zip(examples, language.fold(list(examples)), strict=True))
            for (lemma, text, tag, kind, gloss), count in counts.items():
                entry = entries.get(keys[lemma]) or entries.setdefault(
                    keys[lemma], Headword(language.code, examples[lemma])
                )
                entry.forms[lemma] += count
                entry.variants[" ".join(text.split())] += count
                entry.labels[tag, kind] += count
                entry.gloss = entry.gloss or gloss
        frequent = (entry for entry in entries.values() if entry.forms.total() >= self._min_count)
        ranked = sorted(frequent, key=lambda entry: -entry.forms.total())
        return self._write(ranked).encode(errors="backslashreplace")


def as_tsv(entries: list[Headword]) -> str:
    rows = (
        (e.expression, " | ".join(e.common_variants()), e.tag, e.forms.total(), e.gloss, e.example, e.kind)
        for e in entries
    )
    return write_table(["expression", "variants", "tag", "count", "gloss", "example", "kind"], rows)


def as_tbx(entries: list[Headword]) -> str:
    return "".join(tbx_pieces(_term_entry(number, entry) for number, entry in enumerate(entries, 1)))


def tbx_pieces(term_entries: Iterator[str]) -> Iterator[str]:
    """TBX of ISO 30042:2008, the version that translation tools import."""
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n<martif type="TBX" xml:lang="en">\n'
        "<martifHeader><fileDesc><sourceDesc><p>Multiword expressions found by indicmwe</p></sourceDesc></fileDesc>"
        "</martifHeader>\n<text><body>\n"
    )
    yield next(term_entries, _NO_ENTRY)
    yield from term_entries
    yield "</body></text>\n</martif>\n"


def xml_text(text: str) -> str:
    return escape(_NOT_XML.sub(" ", text), quote=False)


def _term_entry(number: int, entry: Headword) -> str:
    expression = entry.expression
    definition = f'<descrip type="definition">{xml_text(entry.gloss)}</descrip>' if entry.gloss else ""
    variants = [
        f'    <tig><term>{xml_text(text)}</term><termNote type="termType">variant</termNote></tig>\n'
        for text in entry.common_variants()
        if text != expression
    ]
    return (
        f'<termEntry id="mwe{number}">{definition}\n  <langSet xml:lang="{entry.language}">\n'
        f'    <tig><term>{xml_text(expression)}</term><termNote type="termType">phraseologicalUnit</termNote>'
        f'<descrip type="context">{xml_text(entry.example)}</descrip>'
        f"<note>{xml_text(entry.tag)}; count {entry.forms.total()}</note></tig>\n"
        f"{''.join(variants)}  </langSet>\n</termEntry>\n"
    )
