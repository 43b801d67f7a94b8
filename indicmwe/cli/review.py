"""`indicmwe review`."""

import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from indicmwe.cli.options import Column, Errors, Field, InputFormat, Lang, TagsetName
from indicmwe.cli.output import complain, note


def review(
    file: Annotated[Path, Argument(help="Text in any input format. If it has MWEs, they are the suggestions.")],
    output: Annotated[Path, Option("--output", "-o", help="The .cupt corpus to write, or to go on with.")],
    port: Annotated[
        int | None, Option(min=0, max=65535, help="The port; if left out, 8642 or else any free one.")
    ] = None,
    model: Annotated[str | None, Option(help="The model that suggests, and is retrained: hi, ur or a file.")] = None,
    lexicon: Annotated[list[Path] | None, Option(help="A list of your own, as for `tag`. Repeatable.")] = None,
    lang: Lang = None,
    input_format: InputFormat = None,
    column: Column = None,
    field: Field = None,
    pos_tagset: TagsetName = None,
    errors: Errors = "strict",
) -> None:
    """Correct MWEs in your browser, the most instructive sentences first, and retrain on them.

    Example: indicmwe review text.txt -o corpus.cupt
    """
    from indicmwe.web.server import review

    def ready(address: str) -> None:
        print(address, flush=True)
        note(f"open that address to review {file}; each decision is saved to {output} at once, and Ctrl-C stops")
        if sys.stdout.isatty() and _has_a_desktop():
            import webbrowser

            webbrowser.open(address)

    review(
        file,
        output,
        port=port,
        model=model,
        lang=lang,
        lexicons=lexicon or (),
        input_format=input_format,
        column=column,
        field=field,
        pos_tagset=pos_tagset,
        errors=errors,
        ready=ready,
        warn=complain,
    )


def _has_a_desktop() -> bool:
    """Without one, a browser for the terminal would start, and take it over."""
    return sys.platform in ("darwin", "win32") or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
