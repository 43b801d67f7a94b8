"""Scores how well MT systems translate the MWEs of a test set."""

import json
import warnings
from collections.abc import Callable, Iterable, Mapping
from hashlib import sha256
from os import PathLike
from typing import Any

from indicmwe import __version__
from indicmwe.core import jit
from indicmwe.core.data import data_path
from indicmwe.core.errors import InputError, InputWarning
from indicmwe.core.files import StrPath, all_of
from indicmwe.core.garbage import rare_collections
from indicmwe.evaluation.tables import table_text
from indicmwe.language.recognition import bundled_languages
from indicmwe.parallel.lines import AlignedLine
from indicmwe.parallel.scoring.figures import RESAMPLES, TRIALS, figures_of, mt_tables, summary
from indicmwe.parallel.scoring.files import name_of, read_aligned, read_output
from indicmwe.parallel.scoring.judge import LineJudge, MtVerdict, is_scored
from indicmwe.parallel.scoring.known import KnownTranslations
from indicmwe.parallel.scoring.meanings import TERMS, word_lists
from indicmwe.parallel.scoring.page import mt_page
from indicmwe.parallel.scoring.words import RULES_FILE
from indicmwe.writers.output import check_outputs, write_text_file

_EFFORT = 8  # comparing the sounds in a line is about as much work for kernels as tagging so many characters

Outputs = StrPath | Iterable[StrPath] | Mapping[str, StrPath | Iterable[str]]


class MtScores:
    """By each system's name, `accuracy` has its score in percent, and `verdicts` has one for each scored MWE.

    Printing it gives the tables.
    """

    def __init__(self, figures: dict[str, Any], verdicts: dict[str, list[MtVerdict]], inputs: list[StrPath]) -> None:
        self._figures, self.verdicts, self._inputs = figures, verdicts, inputs
        self.accuracy: dict[str, float | None] = {system["name"]: system["accuracy"] for system in figures["systems"]}
        self.signature: str = figures["signature"]

    def as_dict(self) -> dict[str, Any]:
        """All figures, as `indicmwe score-mt --json` prints them."""
        return self._figures

    def save_page(self, path: StrPath) -> None:
        """Write an HTML page with the failures, and the MWEs on which the systems differ."""
        check_outputs([path], self._inputs)
        write_text_file(path, mt_page(self._figures, self.verdicts))

    def __str__(self) -> str:
        tables = map(table_text, mt_tables(self._figures))
        return "\n\n".join([summary(self._figures), *tables, f"Signature: {self.signature}"]) + "\n"

    def __repr__(self) -> str:
        return f"<MtScores: {self.accuracy}>"


@rare_collections()
def score_mt(
    aligned: StrPath | Iterable[AlignedLine],
    outputs: Outputs,
    *,
    glossaries: Iterable[StrPath] | StrPath = (),
    progress: Callable[[int], None] = lambda lines: None,
) -> MtScores:
    """The share of a test set's MWEs that each system translates acceptably, as `indicmwe score-mt` gives it.

    `aligned` is what `align` wrote or returned. `outputs` is one or more files, or a dict from each system's name to
    its file or its lines. The translations in `glossaries` earn credit too. `progress` is told of each line done.
    """
    systems, glossaries = _named(outputs), all_of(glossaries)
    files = [one for one in (aligned, *systems.values(), *glossaries) if isinstance(one, str | PathLike)]
    if list(map(str, files)).count("-") > 1:
        raise InputError("only one of the files can be standard input")
    lines = read_aligned(aligned)
    texts = {name: read_output(source, name, lines, name_of(aligned)) for name, source in systems.items()}
    jit.expect(_EFFORT * len(lines) * len(systems))
    known = KnownTranslations(lines, glossaries)
    verdicts: dict[str, list[MtVerdict]] = {name: [] for name in systems}
    for i, line in enumerate(lines):
        if any(map(is_scored, line.mwes)):
            judge = LineJudge(line, known)
            for name, found in verdicts.items():
                found += judge.verdicts(texts[name][i])
        progress(1)
    if not any(verdicts.values()):
        warnings.warn(f"{name_of(aligned)}: no MWE has English words, so there is no score", InputWarning, stacklevel=2)
    return MtScores(figures_of(lines, verdicts, _signature(lines, known, bool(glossaries))), verdicts, files)


def _named(outputs: Outputs) -> dict[str, StrPath | Iterable[str]]:
    """A file that is given twice is two systems."""
    systems: dict[str, StrPath | Iterable[str]] = {}
    if isinstance(outputs, Mapping):
        systems.update((str(name), source) for name, source in outputs.items())
    else:
        for number, path in enumerate(all_of(outputs), 1):
            if not isinstance(path, str | PathLike):
                raise InputError("expected files, or a dict from each system's name to its lines")
            systems[name_of(path) + f" ({number})" * (name_of(path) in systems)] = path
    if not systems:
        raise InputError("give the output of at least one system")
    return systems


def _digest(content: object) -> str:
    return sha256(json.dumps(content).encode()).hexdigest()[:8]


def _signature(lines: list[AlignedLine], known: KnownTranslations, has_glossary: bool) -> str:
    """Stands for all that a score depends on but the output: what the files hold, not how they were saved."""
    test_set = [
        (line.english, [(m.spans, m.lemma, m.kind, m.gloss, m.target and m.target[1:]) for m in line.mwes])
        for line in lines
    ]
    word_files = [path for language in bundled_languages() for path in word_lists(language, TERMS)]
    rules = [path.read_text("utf-8") for path in (data_path("rules", "en", "words.toml"), RULES_FILE, *word_files)]
    parts = {
        "test": _digest(test_set),
        "glossary": _digest([sorted(some) for some in known.of_key.values()]) if has_glossary else "none",
        "rules": _digest(rules),
        "resamples": RESAMPLES,
        "trials": TRIALS,
        "version": __version__,
    }
    return "|".join(f"{name}:{value}" for name, value in parts.items())
