"""An explanation as people read it."""

from collections.abc import Iterator

from indicmwe.explanation.explainer import Data
from indicmwe.explanation.fixes import HEADINGS
from indicmwe.explanation.origins import Origin
from indicmwe.writers.terminal import with_controls_shown


def as_text(explanation: Data) -> str:
    mwes, misses = explanation["mwes"], explanation["near_misses"]
    sections = {
        "Words": [f"{word['pos']:<5} {word['text']} ({word['lemma']})" for word in explanation["words"]],
        "MWEs": [line for mwe in mwes for line in _account(mwe)],
        "Near misses": [line for miss in misses for line in _account(miss)],
        f"Lines for --lexicon, under the heading {','.join(HEADINGS)}": list(_fixes(mwes, misses)),
    }
    parts = ("\n  ".join([title, *(lines or ["none"])]) for title, lines in sections.items())
    return with_controls_shown("\n\n".join(parts))


def _account(mwe: Data) -> Iterator[str]:
    yield f"{mwe['text']}  {mwe['tag']}, {mwe['kind']}"
    sureness = "" if mwe["confidence"] is None else f", with probability {mwe['confidence']:.2f}"
    yield f"  from {Origin(mwe['origin'], mwe['file'], mwe['line'])}{sureness}"
    if mwe["widened_from"]:
        yield f"  found as {mwe['widened_from']}, and widened to the whole host"
    if mwe["cues"]:
        yield f"  cue: {', '.join(mwe['cues'])}"
    if "reason" in mwe:
        yield f"  {mwe['reason']}: {mwe['detail']}"
    yield from (f"  {row['weight']:+.2f} at {row['word']}: {row['feature']}" for row in mwe["features"])
    yield from (f"  also from {other}" for other in mwe.get("also", ()))


def _fixes(mwes: list[Data], misses: list[Data]) -> Iterator[str]:
    """Each line stands by itself, so that it can be copied whole."""
    lines: dict[str, dict[str, None]] = {}
    for mwe in (*mwes, *misses):
        if fix := mwe["fix"]:
            places = ", ".join(f"{place['file']}:{place['line']}" for place in fix["replaces"])
            purpose = "to mark" if "reason" in mwe else "to block"
            lines.setdefault(f"{purpose}, in place of {places}:" if places else f"{purpose}:", {})[fix["line"]] = None
    for purpose, own in lines.items():
        yield purpose
        yield from (f"  {line}" for line in own)
    if not lines:
        yield from ("to mark an expression, in its dictionary form:", "  EXPRESSION,TAG,yes")
