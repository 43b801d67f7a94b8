"""Learns the MWE layers of a CRF."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from indicmwe.core.data import data_path
from indicmwe.core.errors import InputError
from indicmwe.core.progress import Progress
from indicmwe.crf.attributes import OF_READING, Observations, columns_for, observe_readings
from indicmwe.crf.features import Features
from indicmwe.crf.scorer import Scorer
from indicmwe.crf.templates import Template
from indicmwe.crf.trainer import Problem, number_features, pack
from indicmwe.crf.weights import Crf
from indicmwe.crf.word_facts import WordFacts
from indicmwe.finders.learned.finder import base_attributes, parse_mwe_templates
from indicmwe.finders.learned.layers import may_follow
from indicmwe.language.pos import PosTagset
from indicmwe.readers.lines import read_lines
from indicmwe.training.balance import background_shifts
from indicmwe.training.examples import Examples
from indicmwe.training.processes import fit_all

FEATURE_SETS = ("type1", "type2", "type3", "full")
_MARGIN, _SMALLEST_WEIGHT = 2.5, 0.012


def read_templates(features: str, pos: PosTagset) -> str:
    """The text of a named feature set, or of the user's own file."""
    folder = data_path("rules", "features")
    path = folder / f"{features}.txt" if features in FEATURE_SETS else Path(features)
    if not path.is_file():
        raise InputError(f"unknown features {features!r}; give a template file or one of {', '.join(FEATURE_SETS)}")
    text = "\n".join(read_lines(path))
    parse_mwe_templates(text, pos, path)
    return text


def mwe_problems(
    examples: Examples, templates: Sequence[Template], seen: Observations, kept_labels: Mapping[str, list[str]]
) -> list[Problem]:
    """One for each layer that has an MWE or `kept_labels`."""
    names, bounds, hiding = columns_for(templates), examples.batch.sentence_bounds, examples.hiding()
    columns, auxiliary = seen.columns(names), examples.per_token(examples.sentences_where("auxiliary"))
    problems = []
    for name, labels, gold, covered in examples.layers(kept_labels):
        own = [template for template in templates if not template.chains or name in template.chains]
        keys = (Features([template], names).keys(columns, seen.margins, seen.pos)[0] for template in own)
        features = number_features(own, keys, gold > 0)
        sentences = np.flatnonzero(covered)
        problems.append(Problem(name, labels, features, gold, bounds, sentences, may_follow(labels), auxiliary, hiding))
    return problems


def learn_mwe_crf(examples: Examples, text: str, facts: WordFacts, jobs: int, progress: Progress) -> Crf:
    batch, templates = examples.batch, parse_mwe_templates(text, examples.batch.language.pos)
    seen = observe_readings(batch, facts, base_attributes(batch, None))
    problems = [problem._replace(margin=_MARGIN) for problem in mwe_problems(examples, templates, seen, {})]
    chains = [fitted.pruned(_SMALLEST_WEIGHT) for fitted in fit_all(problems, jobs, progress)]
    crf = pack(text, chains)
    scores = Scorer(crf, templates, OF_READING).scores(seen)
    for chain, shift in zip(chains, background_shifts(crf, scores, problems), strict=True):
        chain.weights[0, 0] += shift
    return pack(text, chains)
