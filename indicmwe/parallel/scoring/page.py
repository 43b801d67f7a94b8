"""The scores as a page, with the MWEs on which the systems differ, and those that all of them failed."""

from collections.abc import Iterator, Sequence
from html import escape

from indicmwe.evaluation.tables import Figures
from indicmwe.language.recognition import language_of_text
from indicmwe.parallel.scoring.figures import mt_tables, summary
from indicmwe.parallel.scoring.judge import AS_REFERENCE, LITERAL, MISSED, OTHER, MtVerdict
from indicmwe.parallel.scoring.sentence import Span
from indicmwe.writers.html.page import PAGE_END, language_attributes, page_start, section, table

MOST_LISTED = 5000  # in each list
_LONGEST_SHOWN = 1500  # characters of a line
_OUTCOMES = {
    AS_REFERENCE: "✓ as the reference",
    OTHER: "✓ in other words",
    LITERAL: "✗ word for word",
    MISSED: "✗ missed",
}


def mt_page(figures: Figures, verdicts: dict[str, list[MtVerdict]]) -> Iterator[str]:
    names = list(verdicts)
    failed = [case for case in zip(*verdicts.values(), strict=True) if not all(one.is_acceptable for one in case)]
    differing = [case for case in failed if any(one.is_acceptable for one in case)]
    shared = [case for case in failed if not any(one.is_acceptable for one in case)]
    yield page_start("MWEs in translation", "scores.css translations.css", "translations.js", _controls(figures))
    notes = (f'<p class="note">{escape(note)}</p>' for note in (summary(figures), f"Signature: {figures['signature']}"))
    yield section("Scores", *(table(*one) for one in mt_tables(figures)), *notes)
    if len(names) > 1:
        yield _listing("Where the systems differ", differing, names)
    yield _listing("Failures of every system" if len(names) > 1 else "Failures", shared, names)
    yield PAGE_END


def _controls(figures: Figures) -> str:
    kinds = "".join(f"<option>{escape(kind)}</option>" for kind, counts in figures["kinds"].items() if counts["scored"])
    systems = "".join(
        f'<option value="{number}">failed by {escape(system["name"])}</option>'
        for number, system in enumerate(figures["systems"])
    )
    return (
        '<form role="search"><input id="search" type="search" aria-label="Search" placeholder="Search" dir="auto">'
        f'<select id="kind" aria-label="Kind"><option value="">all kinds</option>{kinds}</select>'
        f'<select id="system" aria-label="System"><option value="">failed by any system</option>{systems}</select>'
        '<label><input id="literal" type="checkbox"> word for word only</label></form>'
    )


def _listing(heading: str, cases: list[tuple[MtVerdict, ...]], names: list[str]) -> str:
    note = f"The first {MOST_LISTED:,} of " * (len(cases) > MOST_LISTED) + f"{len(cases):,}"
    cards = (_card(case, names) for case in cases[:MOST_LISTED])
    return section(heading, f'<p class="note">{note} in all<output></output></p>\n', *cards)


def _card(case: tuple[MtVerdict, ...], names: list[str]) -> str:
    line, mwe = case[0].line, case[0].mwe
    ours = language_attributes(mwe.lemma, language_of_text(mwe.lemma))
    rows = [
        f"<dt>source</dt><dd{ours}>{_marked(line.text, mwe.spans)}</dd>",
        f"<dt>reference</dt><dd>{_marked(line.english, mwe.target.spans if mwe.target else [])}</dd>",
        *(
            f'<dt class="{one.outcome}">{escape(name)} <b>{_OUTCOMES[one.outcome]}</b></dt>'
            f'<dd class="{one.outcome}">{_marked(one.output, one.spans)}</dd>'
            for name, one in zip(names, case, strict=True)
        ),
    ]
    failed = " ".join(str(number) for number, one in enumerate(case) if not one.is_acceptable)
    return (
        f'<article data-kind="{escape(mwe.kind)}" data-failed="{failed}">'
        f"<h3><bdi{ours}>{escape(mwe.lemma)}</bdi> <small>{escape(mwe.kind)}, line {line.line}</small></h3>"
        f"<dl>{''.join(rows)}</dl></article>\n"
    )


def _marked(text: str, spans: Sequence[Span]) -> str:
    """Of a very long line, only the part round its first mark."""
    first = max(min(spans)[0] - _LONGEST_SHOWN // 2, 0) if spans and len(text) > _LONGEST_SHOWN else 0
    pieces, done, last = ["…" * bool(first)], first, first + _LONGEST_SHOWN
    for start, end in sorted(spans):
        if done <= start and end <= last:
            pieces += [escape(text[done:start]), f"<mark>{escape(text[start:end])}</mark>"]
            done = end
    return "".join([*pieces, escape(text[done:last]), "…" * (last < len(text))])
