"""A learnt way to rank and cut a list of candidates, and its file."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath
from indicmwe.extraction.association import MEASURES
from indicmwe.extraction.candidates import Candidates
from indicmwe.extraction.ranker import probabilities, recurs_strongly
from indicmwe.extraction.terms import termhood
from indicmwe.model.bundled import bundled_name
from indicmwe.model.file import Model
from indicmwe.model.licences import is_non_commercial
from indicmwe.readers.lines import read_lines

RANKER = "ranker"
SCORES = (*MEASURES, "context")
TWO_PHASE = ("mec", "mrv")
PER_PATTERN = ("ambf", "csbf", "hdf1", "hdf2")
METHODS = (RANKER, *TWO_PHASE, *PER_PATTERN, *SCORES)
OTHER_PATTERNS = "*"
_ANY_LANGUAGE = "hi"  # its ranker was fitted on the default patterns, and weighs no words

Cuts = dict[str, float]  # the least that each score must be; the last one ranks


class Ranking(NamedTuple):
    scores: Array
    kept: Array
    term_scores: Array | None = None  # if the method had need of them


@dataclass
class Selector:
    method: str
    language: str
    cuts: dict[str, Cuts]  # by pattern; with none, nothing of that pattern is kept
    context_share: float = 0.7
    weights: dict[str, float] = field(default_factory=dict)  # the ranker's
    learnt_from: str = ""

    def scores(self, candidates: Candidates) -> dict[str, Array]:
        scores = candidates.scores(self.context_share)
        if self.method == RANKER:
            scores[RANKER] = probabilities(candidates, self.context_share, self.weights)
        return scores

    def rank(self, candidates: Candidates) -> Ranking:
        scores = self.scores(candidates)
        ranks, kept = np.zeros(len(candidates)), np.zeros(len(candidates), bool)
        for pattern in dict.fromkeys(rule.name for rule in candidates.corpus.rules):
            rows = (candidates.patterns == pattern).nonzero()[0]
            if cuts := self.cuts.get(pattern, self.cuts[OTHER_PATTERNS]):
                kept[rows] = np.all([scores[name][rows] >= least for name, least in cuts.items()], 0)
                deciding = scores[list(cuts)[-1]]
                # Patterns may be ranked by different scores, which only their percentiles make comparable.
                ranks[rows] = _percentiles(deciding, rows) if self.method in PER_PATTERN else deciding[rows]
        if self.method != RANKER:
            return Ranking(ranks, kept & eligible(self.method, candidates))
        terms = termhood(candidates, ranks)
        kept |= recurs_strongly(candidates) | terms.stands_out
        return Ranking(ranks, kept & ~terms.is_fragment, terms.scores)

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False, indent=1) + "\n"


def eligible(method: str, candidates: Candidates) -> Array:
    """The two-phase method looks only at bigrams and trigrams, and drops abbreviations."""
    if method in TWO_PHASE:
        return (candidates.sizes <= 3) & ~candidates.has_abbreviation()
    return np.ones(len(candidates), bool)


def _percentiles(scores: Array, rows: Array) -> Array:
    return np.sort(scores).searchsorted(scores[rows], "right") / len(scores)


def load_selector(path: StrPath) -> Selector:
    text = "\n".join(read_lines(path))
    try:
        selector = Selector(**json.loads(text))
        fault = _fault(selector)
    except json.JSONDecodeError as error:
        raise InputError(f"expected JSON as `extract --save` writes it: {error.msg}", path, error.lineno) from error
    except (TypeError, AttributeError, RecursionError):
        fault = f"it must be an object with {', '.join(Selector.__annotations__)}, and no other field"
    if fault:
        raise InputError(f"expected a method and its thresholds, as `extract --save` writes them: {fault}", path)
    return selector


def _fault(selector: Selector) -> str:
    if selector.method not in METHODS:
        return f"the method {selector.method!r} is none of {', '.join(METHODS)}"
    if OTHER_PATTERNS not in selector.cuts:
        return f"cuts lacks {OTHER_PATTERNS!r}, for all other patterns"
    cuts = [cut for cuts in selector.cuts.values() for cut in cuts.items()]
    for name, _ in cuts:
        if name not in SCORES and not name == selector.method == RANKER:
            return f"{name!r} is no score"
    for name, number in [("context_share", selector.context_share), *selector.weights.items(), *cuts]:
        if type(number) not in (int, float) or not abs(number) < 1e300:
            return f"{name} must be a number, not {str(number)[:40]!r}"
    return "" if 0 < selector.context_share <= 1 else "context_share must be above 0 and at most 1"


def untrained_selector(
    method: str, language: str, context_share: float | None = None, model: Model | None = None
) -> Selector:
    """What can be done without gold: the bundled ranker, or every candidate in the order of one score.

    The default rankers are non-commercial, so they go only with a `model` that is so too.
    """
    if method in (*TWO_PHASE, *PER_PATTERN):
        raise InputError(f"{method} learns its thresholds: give --gold, or --thresholds with a file written by --save")
    if method == RANKER:
        is_open = model is not None and not is_non_commercial(model.card)
        paths = (bundled_ranker_path(bundled_name(code, is_open=is_open)) for code in (language, _ANY_LANGUAGE))
        selector = load_selector(next(filter(Path.exists, paths)))
        selector.language = language
    else:
        selector = Selector(method, language, {OTHER_PATTERNS: {method: -np.inf}})
    return replace(selector, context_share=context_share or selector.context_share)


def bundled_ranker_path(name: str) -> Path:
    return Path(__file__).with_name("rankers") / f"{name}.json"
