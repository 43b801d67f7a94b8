"""`indicmwe train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from indicmwe.cli.info import held_out_summary
from indicmwe.cli.options import Errors, InputFormat, Lang, TagsetName
from indicmwe.cli.output import note
from indicmwe.core.errors import InputError
from indicmwe.core.files import compression_of

Paths = list[Path] | None


def train(
    corpora: Annotated[list[Path], Argument(help="Annotated corpora: .cupt, token columns, treebanks and more.")],
    output: Annotated[Path, Option("--output", "-o", help="The model file to write.")],
    features: Annotated[str, Option(help="type1, type2, type3, full, or a file of templates.")] = "full",
    base: Annotated[
        str | None, Option(help="Adapt this model, best for a small corpus: hi, ur, hi-open, ur-open or a file.")
    ] = None,
    learn_pos: Annotated[
        bool, Option("--learn-pos", help="Learn POS and lemmas too, and use no bundled model. Other languages need it.")
    ] = False,
    verbal_only: Annotated[Paths, Option(help="A further corpus in which only verbal MWEs are marked.")] = None,
    lexicon: Annotated[Paths, Option(help="First annotate the corpora with this list or review list.")] = None,
    teacher: Annotated[str | None, Option(help="A model that annotates the --unlabelled text.")] = None,
    unlabelled: Annotated[Paths, Option(help="Text for --teacher and, with --learn-pos, for word clusters.")] = None,
    held_out: Annotated[float, Option(min=0, max=0.5, help="The share of sentences to score on; 0 for none.")] = 0.1,
    licence: Annotated[str, Option(help="The licence of your corpora and lists, such as CC BY 4.0.")] = "not stated",
    engine: Annotated[str, Option(help="crf or transformer.")] = "crf",
    encoder: Annotated[
        str, Option(help="The transformer's Hugging Face name or folder.")
    ] = "FacebookAI/xlm-roberta-base",
    epochs: Annotated[int, Option(min=1, help="The transformer's passes over the corpora.")] = 3,
    rate: Annotated[float, Option(min=0, help="The transformer's learning rate.")] = 7e-5,
    frozen_layers: Annotated[int, Option(min=0, help="Leave the transformer's lowest layers as they are.")] = 0,
    jobs: Annotated[int | None, Option(min=1, help="Processes to use; all cores if left out.")] = None,
    lang: Lang = None,
    input_format: InputFormat = None,
    pos_tagset: TagsetName = None,
    errors: Errors = "strict",
) -> None:
    """Learn a model from annotated corpora, or from plain text and a reviewed list.

    Example: indicmwe train corpus.cupt -o my.model
    """
    from indicmwe.model.licences import permitted_use
    from indicmwe.tasks.train import train
    from indicmwe.training.corpus import BY_A_LIST
    from indicmwe.writers.output import check_outputs, open_output

    if compression_of(output):
        raise InputError(f"a model is compressed already; give a name without {output.suffix}", output)
    check_outputs(
        [output], [*corpora, *(verbal_only or ()), *(lexicon or ()), *(unlabelled or ()), features, base, teacher]
    )
    checkpoint = output.with_name(output.name + ".checkpoint")
    model = train(
        corpora,
        lang=lang,
        learn_pos=learn_pos,
        base=base,
        features=features,
        verbal_only=verbal_only or None,
        lexicons=lexicon or (),
        teacher=teacher,
        unlabelled=unlabelled or None,
        held_out=held_out,
        licence=licence,
        engine=engine,
        encoder=encoder,
        epochs=epochs,
        rate=rate,
        frozen_layers=frozen_layers,
        checkpoint=checkpoint,
        jobs=jobs,
        input_format=input_format,
        pos_tagset=pos_tagset,
        errors=errors,
        progress=note,
    )
    with open_output(output) as file:
        model.write(file)
    if model.transformer:
        checkpoint.unlink(missing_ok=True)
    if scores := model.card.get("held_out"):
        note(held_out_summary(scores))
        if scores["f1"] < scores.get("base", scores)["f1"]:
            note("the new model is worse than its base on those sentences; look for inconsistent marks, or add more")
    elif any(entry["use"] == BY_A_LIST for entry in model.card["corpora"][: len(corpora)]):
        note("the labels came from a list, so no scores were taken; `indicmwe evaluate` gives them on annotated text")
    elif held_out:
        note("too few MWEs to hold any out, so no scores were taken")
    note(f"wrote {output}. {permitted_use(model.card)}")
