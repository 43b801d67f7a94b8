"""`indicmwe tag`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from indicmwe.cli.output import open_output


def tag(
    files: Annotated[list[Path] | None, Argument(help="Files to tag; none, or -, is standard input.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Write here, not to standard output.")] = None,
    lang: Annotated[str | None, Option(help="hi or ur; recognised from the text if left out.")] = None,
    format: Annotated[str, Option(help="inline, jsonl or cupt.")] = "inline",
    model: Annotated[Path | None, Option(help="A model made by `indicmwe train`.")] = None,
    engine: Annotated[str, Option(help="hybrid, crf, rules or transformer.")] = "hybrid",
) -> None:
    """Mark the MWEs in Hindi or Urdu text.

    Example: indicmwe tag corpus.txt --format jsonl -o corpus.jsonl
    """
    from indicmwe.formats import cupt, inline, jsonl
    from indicmwe.formats.source import open_source
    from indicmwe.model import load_model
    from indicmwe.pipeline import Options, Tagger

    write = {"inline": inline.write_inline, "jsonl": jsonl.write_jsonl, "cupt": cupt.write_cupt}[format]
    with open_output(output, files or ()) as out:
        out.write(cupt.HEADER.encode() if format == "cupt" else b"")
        for path in files or [Path("-")]:
            source = open_source(path)
            tagger = Tagger(load_model(model or lang or source.language() or "hi"), Options(engine))
            for batch in tagger.batches(source.segments):
                out.write(write(batch).encode())
