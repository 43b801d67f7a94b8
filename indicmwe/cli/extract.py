"""`indicmwe extract`."""

import os
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from indicmwe.cli.options import Column, Field, Files, InputFormat, Output, PosTagset
from indicmwe.cli.output import note, open_output, refuse_sharing
from indicmwe.core.errors import InputError, check_choice

if TYPE_CHECKING:
    from indicmwe.extraction.gold import Gold
    from indicmwe.extraction.methods import Learnt
    from indicmwe.extraction.review import Row

_METHODS = (
    "ranker (the default); mec, mrv, ambf, csbf, hdf1 or hdf2, which need --gold; or one score: frequency, dice, "
    "pmi, log_likelihood, t_score, log_dice or context."
)
_SPREADSHEET_ROWS = 1_048_575


def extract(
    files: Files = None,
    output: Output = None,
    method: Annotated[str | None, Option(help=_METHODS)] = None,
    gold: Annotated[
        Path | None, Option(help="Learn from this annotated corpus, reviewed list or list of MWEs.")
    ] = None,
    save: Annotated[Path | None, Option(help="Write what was learnt from --gold to this JSON file.")] = None,
    thresholds: Annotated[Path | None, Option(help="Apply a file written by --save.")] = None,
    plot: Annotated[Path | None, Option(help="Write an HTML page of the threshold sweeps on --gold.")] = None,
    everything: Annotated[bool, Option("--all", help="List the candidates below the threshold too.")] = False,
    sort: Annotated[str, Option(help="score or count.")] = "score",
    top: Annotated[int | None, Option(min=1, help="List only this many.")] = None,
    min_count: Annotated[int, Option(min=1, help="Leave out rarer expressions.")] = 1,
    keep: Annotated[
        Path | None, Option(help="Carry over this review list's decisions. Those in the -o file always are.")
    ] = None,
    rules: Annotated[
        str | None, Option(help="A file of patterns, or a bundled set: candidates, compounds, two-phase (English).")
    ] = None,
    context_share: Annotated[
        float | None, Option(min=0.01, max=1, help="The share of singular-value mass that LSA keeps.")
    ] = None,
    lang: Annotated[str | None, Option(help="hi, ur or en; recognised from the text if left out.")] = None,
    model: Annotated[Path | None, Option(help="A model made by `indicmwe train`.")] = None,
    input_format: InputFormat = None,
    column: Column = None,
    field: Field = None,
    pos_tagset: PosTagset = None,
) -> None:
    """List a corpus's likely MWEs, ranked, for review in a spreadsheet.

    Example: indicmwe extract corpus.txt -o review.tsv
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # on matrices this small, threads only wait for each other
    from indicmwe.extraction.extractor import language_of, load_extractor
    from indicmwe.extraction.review import ORDERS, Listing, ReviewList
    from indicmwe.extraction.selector import METHODS, RANKER, load_selector, untrained_selector
    from indicmwe.formats.source import ReadOptions, expand_paths, open_source
    from indicmwe.text.language import LANGUAGES

    saved = load_selector(thresholds) if thresholds else None
    method = check_choice("method", (method or (saved.method if saved else RANKER)).lower().replace("-", "_"), METHODS)
    listing = Listing(everything, check_choice("order", sort, ORDERS), min_count, top)
    if saved and (gold or context_share or method != saved.method):
        raise InputError(
            f"it holds all settings of {saved.method}; drop --gold, --method and --context-share", thresholds
        )
    if (save or plot) and not gold:
        raise InputError("--save and --plot show what is learnt from --gold, which is missing")
    refuse_sharing("-o, --save and --plot", output, save, plot)
    paths, decisions = expand_paths(files), _earlier_decisions(output, keep)
    reading = ReadOptions(
        input_format, column, field, pos_tagset, lang and check_choice("language", lang, [*LANGUAGES, "en"])
    )
    inputs = [*paths, gold, thresholds, rules, model]
    with ExitStack() as stack:
        out = stack.enter_context(open_output(output, inputs))
        save_file, plot_file = (
            path and stack.enter_context(open_output(path, [*inputs, keep])) for path in (save, plot)
        )
        sources = (open_source(path, reading) for path in paths)
        first = next((source for source in sources if language_of(source)), None)
        if not first:
            raise InputError("the corpus is empty, or has no letters", paths[0] if len(paths) == 1 else None)
        extractor = load_extractor(lang or language_of(first) or "", method, model, rules)
        if saved and saved.language != extractor.language:
            raise InputError(f"it was learnt for {saved.language}, but the corpus is {extractor.language}", thresholds)
        selector = saved if saved or gold else untrained_selector(method, extractor.language, context_share)
        texts = map(extractor.checked, chain([first], sources))
        candidates = extractor.candidates(texts, first.name if len(paths) == 1 else None)
        if gold:
            selector, sweeps, _ = _learn(method, extractor.gold(gold, candidates), context_share)
            if save_file:
                save_file.write(selector.to_json().encode())
            if plot_file:
                from indicmwe.report.sweep import sweep_page

                plot_file.write(sweep_page(f"{method} on {gold.name}", sweeps).encode())
        assert selector
        review = ReviewList(candidates, selector, listing, decisions)
        out.writelines(piece.encode() for piece in review.text())
    listed, hint = len(review.listed), "" if review.below_threshold == 0 else "; --all adds those below the threshold"
    note(f"listed {listed:,} of {len(candidates):,} candidates in {len(candidates.corpus.tokens):,} tokens{hint}")
    if decisions:
        note(f"kept {len(decisions):,} earlier decisions")
    if listed > _SPREADSHEET_ROWS:
        note(f"a spreadsheet opens only {_SPREADSHEET_ROWS:,} rows; use --top or --min-count")


def _earlier_decisions(output: Path | None, keep: Path | None) -> list["Row"]:
    from indicmwe.extraction.gold_file import is_review_list
    from indicmwe.extraction.review import read_decisions

    lists = [*([output] if output and is_review_list(output) else []), *([keep] if keep else [])]
    rows = [row for path in lists for row in read_decisions(path)]
    return list({tuple(row.items()): row for row in rows}.values())


def _learn(method: str, gold: "Gold", context_share: float | None) -> "Learnt":
    from indicmwe.extraction.methods import learn, score_on

    learnt = learn(method, gold, context_share)
    for message in learnt.notes:
        note(message)
    score = "P {:.1f}, R {:.1f}, F1 {:.1f}".format(*score_on(learnt.selector, gold))
    note(f"{method} on the gold itself: {score} ({gold.correct.sum():,} MWEs in {gold.judged.sum():,} candidates)")
    return learnt
