"""`indicmwe train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from indicmwe.cli.info import held_out_summary
from indicmwe.cli.output import note, open_output


def train(
    corpora: Annotated[list[Path], Argument(help="Annotated corpora.")],
    output: Annotated[Path, Option("--output", "-o", help="The model file to write.")],
) -> None:
    """Learn a model from annotated corpora.

    Example: indicmwe train corpus.cupt -o my.model
    """
    from indicmwe.formats.source import open_source
    from indicmwe.training import fit
    from indicmwe.training.corpus import Corpus

    sources = [open_source(path, annotated=True) for path in corpora]
    with open_output(output, corpora) as file:
        data = [Corpus(Path(source.name).name, list(source.segments)) for source in sources]
        model = fit.train(data, fit.Recipe(sources[0].language() or "hi"), note)
        model.write(file)
    if "held_out" in model.card:
        note(held_out_summary(model.card["held_out"]))
