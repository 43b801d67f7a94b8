"""`indicmwe explain`."""

import json
from typing import Annotated

from typer import Argument, Option

from indicmwe.cli import options as shared
from indicmwe.cli.output import complain


def explain(
    text: Annotated[list[str], Argument(help="A sentence or a few; - reads them from standard input.")],
    lang: shared.Lang = None,
    model: shared.Model = None,
    lexicon: shared.Lexicons = None,
    rules: shared.Rules = None,
    engine: shared.Engine = "hybrid",
    tags: shared.Tags = None,
    without: shared.Without = None,
    min_confidence: shared.MinConfidence = 0.0,
    pos: shared.Pos = "given",
    as_json: Annotated[bool, Option("--json", help="Print a JSON object for each line.")] = False,
) -> None:
    """Show why a text has its MWEs, which it nearly had, and how to change that.

    Example: indicmwe explain "$(head -n 1 corpus.txt)"
    """
    from indicmwe.explanation.text import as_text
    from indicmwe.pipeline import tagging_options
    from indicmwe.readers.lines import read_lines
    from indicmwe.tasks.explain import explain_lines

    options = tagging_options(engine, lexicon or (), rules or (), tags or (), False, min_confidence, pos, without or ())
    typed = "\n".join(read_lines("-")) if text == ["-"] else " ".join(text)
    explanations = explain_lines(typed, model, options, lang=lang, warn=complain)
    for index, explanation in enumerate(explanations):
        print(json.dumps(explanation, ensure_ascii=False) if as_json else "\n" * bool(index) + as_text(explanation))
