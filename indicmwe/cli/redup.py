"""`indicmwe redup`."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from indicmwe.cli.options import Column, Field, Files, InputFormat, Lang, Output, PosTagset
from indicmwe.cli.output import note, open_output, refuse_sharing
from indicmwe.cli.progress import ProgressBar
from indicmwe.core.errors import InputError, check_choice

if TYPE_CHECKING:
    from indicmwe.core.batch import Batch
    from indicmwe.extraction.redup_study import Study
    from indicmwe.formats.source import Source


def redup(
    files: Files = None,
    output: Output = None,
    gold: Annotated[
        Path | None,
        Option(help="Run the paper's method on this annotated corpus or list of pairs, and print its tables."),
    ] = None,
    method: Annotated[
        str, Option(help="What makes the list: detector, or with --gold the paper's mec or mrv.")
    ] = "detector",
    measure: Annotated[str, Option(help="The score to sweep and cut: dice, jaccard or corpus_dice.")] = "dice",
    plot: Annotated[Path | None, Option(help="Write an HTML page of the threshold sweeps on --gold.")] = None,
    min_count: Annotated[int, Option(min=1, help="Leave out rarer pairs.")] = 1,
    lang: Lang = None,
    model: Annotated[Path | None, Option(help="Take POS and lemmas from a model made by `indicmwe train`.")] = None,
    input_format: InputFormat = None,
    column: Column = None,
    field: Field = None,
    pos_tagset: PosTagset = None,
) -> None:
    """List a corpus's reduplications, with their types and scores.

    Example: indicmwe redup corpus.txt -o pairs.tsv
    """
    from indicmwe.extraction.redup_list import Reduplication, detect, list_reduplications
    from indicmwe.formats.source import ReadOptions, expand_paths, open_source
    from indicmwe.formats.tables import write_table
    from indicmwe.text.language import LANGUAGES

    method = check_choice("method", method.lower(), ("detector", "mec", "mrv"))
    measure = check_choice("measure", measure.lower().replace("-", "_"), ("dice", "jaccard", "corpus_dice"))
    if not gold and (plot or method != "detector" or measure != "dice"):
        raise InputError("--method, --measure and --plot concern what is learnt from --gold, which is missing")
    refuse_sharing("-o and --plot", output, plot)
    reading = ReadOptions(input_format, column, field, pos_tagset, lang and check_choice("language", lang, LANGUAGES))
    paths, find, tables = expand_paths(files), None, ""
    with ExitStack() as stack:
        out, plot_file = (stack.enter_context(open_output(path, [*paths, gold, model])) for path in (output, plot))
        batches: Iterable[Batch] = _analysed((open_source(path, reading) for path in paths), lang, model)
        if gold:
            from indicmwe.extraction import redup_bigrams, redup_report, redup_study
            from indicmwe.report.sweep import sweep_page

            batches = list(batches)
            study = _study(gold, batches, lang, model)
            tables = redup_report.report(study, measure)
            if method != "detector":
                find = redup_study.finder(redup_bigrams.bigram_table(batches), study.filter, measure, method)
            if plot:
                sweeps = {name.replace("jaccard", "minus jaccard"): s for name, s in study.filter.sweeps.items()}
                plot_file.write(sweep_page(f"Reduplication thresholds on {gold.name}", sweeps).encode())
        rows = [row for row in list_reduplications(batches, find or detect) if row.count >= min_count]
        out.write(write_table(Reduplication._fields, rows).encode())
    if tables:  # on standard output, unless the list or the plot is
        (print if output and "-" not in (str(output), str(plot)) else note)(tables)
    note(f"listed {len(rows):,} pairs, which occur {sum(row.count for row in rows):,} times")


def _analysed(sources: Iterable["Source"], lang: str | None, model: Path | None) -> Iterator["Batch"]:
    from indicmwe.core.segment import in_batches
    from indicmwe.model import load_model
    from indicmwe.pipeline import Options, Tagger

    tagger_for, tokens = cache(lambda name: Tagger(load_model(name), Options("crf"))), 0
    with ProgressBar("reading") as bar:
        for source in sources:
            language = lang or source.language()
            tagger = tagger_for(model or language or "hi")
            if language not in (None, tagger.model.language):
                raise InputError(f"its language is {language}, but the model's is {tagger.model.language}", source.name)
            for batch in map(tagger.analyse, in_batches(source.segments)):
                tokens += len(batch)
                bar.advance(status=f"{tokens:,} tokens")
                yield batch
    if not tokens:
        raise InputError("the corpus is empty")


def _study(gold: Path, batches: list["Batch"], lang: str | None, model: Path | None) -> "Study":
    """An annotated corpus is learnt from on its own word pairs; a list judges those of `batches`."""
    from indicmwe.extraction.gold_file import open_gold
    from indicmwe.extraction.redup_bigrams import bigram_table, gold_of_annotation, gold_of_list
    from indicmwe.extraction.redup_study import study

    if isinstance(given := open_gold(gold), list):
        return study(bigram_table(batches), gold_of_list(given, gold), gold)
    annotated = list(_analysed([given], lang, model))
    return study(bigram_table(annotated), gold_of_annotation(annotated), gold)
