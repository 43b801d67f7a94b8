"""`indicmwe convert`."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from indicmwe.cli.options import (
    OUTPUT_FORMATS,
    Column,
    Field,
    Files,
    InputFormat,
    Joiner,
    Lang,
    Output,
    PosTagset,
    dropped_message,
    make_writer,
)
from indicmwe.cli.output import complain, open_output
from indicmwe.core.errors import InputError

if TYPE_CHECKING:
    from indicmwe.pipeline import Tagger


def convert(
    to: Annotated[str, Option("--to", help=f"One of {OUTPUT_FORMATS}.")],
    files: Files = None,
    output: Output = None,
    input_format: InputFormat = None,
    column: Column = None,
    field: Field = None,
    pos_tagset: PosTagset = None,
    lang: Lang = None,
    joiner: Joiner = "_",
    model: Annotated[
        Path | None, Option(help="Take the POS tags and lemmas that the input lacks from this model.")
    ] = None,
    template: Annotated[
        Path | None, Option(help="Where the CRF++ template of type1, type2 or type3 goes; OUT.template if left out.")
    ] = None,
) -> None:
    """Write annotated text in another format, or take the marks out with --to text. No MWEs are looked for.

    Example: indicmwe convert tagged.txt --to cupt -o tagged.cupt
    """
    from indicmwe.formats import writers
    from indicmwe.formats.column_writers import TRAINING_COLUMNS, crfpp_template
    from indicmwe.formats.conversion import annotated_batches
    from indicmwe.formats.lines import is_stream
    from indicmwe.formats.source import ReadOptions, expand_paths, open_source

    writer, paths = make_writer(writers.WriteOptions(to, joiner, converting=True)), expand_paths(files)
    if template and to not in TRAINING_COLUMNS:
        raise InputError(f"--template goes with --to {', '.join(TRAINING_COLUMNS)}")
    options = ReadOptions(input_format, column, field, pos_tagset, lang, joiner, only_unmark=to == "text")
    analysed = to == "html" or writers.OUTPUT_FORMATS[to].needs_analysis
    with open_output(output, [*paths, model]) as out:
        out.write(writer.begin())
        for path in paths:
            source = open_source(path, options, annotated=True)
            if source.as_lines and source.format in ("tagged", "columns", "ssf"):
                complain(f"{source.name}: the POS tags are kept; for the words alone, add --from {source.format}")
            name = model or ((lang or source.language_if_ours()) if analysed else None)
            for batch in annotated_batches(source.segments, _tagger(name).analyse if name else None):
                out.write(writer.take(writer.render(batch)))
        out.write(writer.end())
        if output and not template and not is_stream(output):
            template = output.with_name(output.name + ".template")
        if template and to in TRAINING_COLUMNS:
            with open_output(template, [*paths, model]) as file:
                file.write(crfpp_template(to).encode())
    if message := dropped_message(to, writer.dropped):
        complain(message)


@cache
def _tagger(model: Path | str) -> "Tagger":
    from indicmwe.model import load_model
    from indicmwe.pipeline import Options, Tagger

    return Tagger(load_model(model), Options(engine="crf"))
