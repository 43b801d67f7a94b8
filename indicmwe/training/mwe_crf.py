"""Learns the MWE layers of a CRF."""

from pathlib import Path

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.data import data_path
from indicmwe.core.errors import InputError
from indicmwe.core.progress import Progress
from indicmwe.crf.attributes import OF_READING, columns_for, observe_readings
from indicmwe.crf.features import Features
from indicmwe.crf.scorer import Scorer
from indicmwe.crf.trainer import Problem, averaged, pack
from indicmwe.crf.weights import IMPOSSIBLE, Crf
from indicmwe.crf.word_facts import WordFacts
from indicmwe.finders.learned.finder import LearnedFinder, base_attributes, parse_mwe_templates
from indicmwe.finders.learned.layers import may_follow
from indicmwe.language.pos import PosTagset
from indicmwe.readers.lines import read_lines
from indicmwe.training.balance import Marks, background_shifts
from indicmwe.training.examples import Examples
from indicmwe.training.processes import fit_all

FEATURE_SETS = ("type1", "type2", "type3", "full")
_PENALTY, _PENALTY_WITH_BASE = 0.3, 2.0
_WHOLE_SENTENCES = 6  # one in so many
_OFTEN = 40
_SMALLEST_WEIGHT = 0.04


def read_templates(features: str, pos: PosTagset, *, with_base: bool) -> str:
    """The text of a named feature set, or of the user's own file."""
    folder = data_path("rules", "features")
    path = folder / f"{features}.txt" if features in FEATURE_SETS else Path(features)
    if not path.is_file():
        raise InputError(f"unknown features {features!r}; give a template file or one of {', '.join(FEATURE_SETS)}")
    text = "\n".join(read_lines(path))
    parse_mwe_templates(text, pos, path)
    return "\n".join([text, *read_lines(folder / "base.txt")]) if with_base else text


def learn_mwe_crf(
    examples: Examples,
    text: str,
    facts: WordFacts,
    base: LearnedFinder | None,
    jobs: int,
    progress: Progress,
    runs: int = 1,
) -> Crf:
    batch, templates = examples.batch, parse_mwe_templates(text, examples.batch.language.pos)
    seen = observe_readings(batch, facts, base_attributes(batch, base))
    names = columns_for(templates)
    columns = seen.columns(names)
    auxiliary = examples.per_token(examples.sentences_where("auxiliary"))
    penalty = _PENALTY_WITH_BASE if base else _PENALTY
    problems, judged = [], []
    for layer, labels, gold, covered in examples.layers():
        own = [template for template in templates if not template.chains or layer in template.chains]
        keys = Features(own, names).keys(columns, seen.margins, seen.pos)
        trusted = tuple(i for i, template in enumerate(own) if template.items == ((f"base_{layer}", 0),))
        problem = Problem(layer, labels, keys, gold, batch.sentence_bounds, auxiliary, penalty, trusted=trusted)
        tokens = examples.per_token(covered)
        problems += [problem.only(tokens & _worth_learning(examples, gold > 0, tokens, run)) for run in range(runs)]
        judged.append(Marks(gold > 0, tokens & ~auxiliary if (tokens & ~auxiliary).any() else tokens))
    fits = list(fit_all(problems, jobs, progress))
    chains = [averaged(fits[first : first + runs]).pruned(_SMALLEST_WEIGHT) for first in range(0, len(fits), runs)]
    for chain in chains:
        chain.transitions[~may_follow(chain.labels)] = IMPOSSIBLE
    crf = pack(text, chains)
    scores = Scorer(crf, templates, OF_READING).scores(seen)
    shifts = background_shifts(crf, scores, batch.sentence_bounds, judged, with_base=base is not None)
    for chain, shift in zip(chains, shifts, strict=True):
        chain.weights[0, 0] += shift
    return pack(text, chains)


def _worth_learning(examples: Examples, inside: Array, covered: Array, run: int) -> Array:
    """Leave out most tokens of a kind that is often seen and never in this layer: they cost time and teach nothing."""
    batch = examples.batch
    count = len(batch.language.pos)
    trigrams = (np.roll(batch.pos, 1) * count + batch.pos) * count + np.roll(batch.pos, -1)
    obvious = np.zeros(len(batch), bool)
    for kinds in (batch.reading_ids, trigrams):
        obvious |= (np.bincount(kinds, covered) >= _OFTEN * (1 + 10 * np.bincount(kinds, inside & covered)))[kinds]
    whole = examples.per_token((np.arange(len(batch.sentence_bounds) - 1) + run) % _WHOLE_SENTENCES == 0)
    return inside | ~obvious | whole
