"""The transformers that teach the bundled models. One encoder gives MWEs and POS in both languages."""

from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np
from own_corpus_labels import COMPOUNDS, TAGS, VERBAL, Marks
from own_corpus_pick import runs
from sources import DEFAULT, ENCODER, LANGUAGES, NAMES, OPEN, Sources

from indicmwe.core.arrays import Array, bounds_of
from indicmwe.core.progress import Progress
from indicmwe.core.segment import Segment
from indicmwe.crf.weights import LINE
from indicmwe.finders.learned.layers import LAYERS as MWE_LAYERS
from indicmwe.finders.learned.layers import encode
from indicmwe.finders.learned.transformer import Encoder, finder_of, torch
from indicmwe.language.flags import PUNCTUATION
from indicmwe.language.language import load_language
from indicmwe.language.pos import current_pos
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.seen import as_seen
from indicmwe.tokens.tokeniser import Tokeniser
from indicmwe.training.corpus import Corpus
from indicmwe.training.examples import Examples, segments_of
from indicmwe.training.transformer import IGNORED, FineTuning, Lesson, lessons_of, teach

_CODES = {(code in VERBAL, tag): code for code, tag in TAGS.items()}
_REPEATS = [TAGS["RP"], TAGS["ECH"]]
_NOMINAL_TAGS = [*COMPOUNDS.values(), TAGS["NE"], *_REPEATS]
# The name corpora draw a name's bounds otherwise than we do, so they teach a layer of their own, which is never read.
LAYERS = {
    "nominal": ["O", "G", *(f"{role}-{tag}" for tag in _NOMINAL_TAGS for role in "BI")],
    "host": ["O", "G", "I", *(f"B-{tag}" for tag in COMPOUNDS.values())],
    "vector": ["O", "G", "I", f"B-{TAGS['V']}"],
    "pos": list(current_pos().tags),
    "names": ["O", *(role + kind for kind in "PLO" for role in "BI")],
}
_RATES = {OPEN: 1e-4, DEFAULT: 7e-5}
_PASSES_OVER_OUR_CORPUS = {OPEN: 3, DEFAULT: 1}
_NAME_SENTENCES, _LONGEST_NAME_SENTENCE = 800, 40  # of each name corpus


def load_teacher(sources: Sources, kind: str, work: Path, progress: Progress) -> Encoder:
    """Trains it if the work folder lacks it. The default teacher goes on from the open one."""
    folder = work / kind
    if not folder.exists():
        if kind == DEFAULT:
            load_teacher(sources, OPEN, work, progress)
        torch.manual_seed(0)
        # Without dropout on the attention, a CPU can use a faster kernel for it.
        encoder = Encoder(ENCODER if kind == OPEN else str(work / OPEN), LAYERS, attention_probs_dropout_prob=0.0)
        tuning = FineTuning(ENCODER, 1, _RATES[kind], 32, frozen_layers=4, checkpoint=work / "teacher.checkpoint")
        teach(encoder, _lessons(encoder, sources, kind), tuning, progress)
        (unfinished := work / "unfinished").mkdir(exist_ok=True)
        for name, content in encoder.files().items():
            if name.endswith(".bytes"):
                (unfinished / Path(name).stem).write_bytes(content)
        unfinished.rename(folder)
    return Encoder(str(folder), LAYERS, dtype=torch.bfloat16)


def _lessons(encoder: Encoder, sources: Sources, kind: str) -> list[Lesson]:
    lessons = []
    for language in LANGUAGES:
        ours = segments_of(sources.own_corpora(language)) * _PASSES_OVER_OUR_CORPUS[kind]
        lessons += mwe_lessons(encoder, ours + segments_of(sources.treebanks(language, kind, hold_out=True)), language)
        for name in NAMES[language] if kind == OPEN else ():
            useful = [rows for rows in sources.name_roles(name) if _teaches_names(rows, sources.barred_runs)]
            lessons += name_lessons(encoder, Random(0).sample(useful, min(_NAME_SENTENCES, len(useful))), language)
    return lessons


def _teaches_names(rows: list[tuple[str, str]], barred_runs: set[str]) -> bool:
    words, roles = zip(*rows, strict=True)
    is_sound = len(words) <= _LONGEST_NAME_SENTENCE and all(map(str.strip, words))
    return is_sound and any(role.startswith("I") for role in roles) and barred_runs.isdisjoint(runs(" ".join(words)))


def batch_of(segments: list[Segment], language: str) -> Batch:
    return Tokeniser(load_language(language)).batch(segments)


def _numbered(labels: list[str], layer: str) -> Array:
    numbers = {label: number for number, label in enumerate(LAYERS[layer])}
    return np.array([numbers.get(label, IGNORED) for label in labels])


def mwe_lessons(encoder: Encoder, segments: list[Segment], language: str) -> list[Lesson]:
    batch = as_seen(batch_of(segments, language))
    examples, mwes = Examples([Corpus("", segments)], batch), batch.annotated_mwes()
    is_verb = (examples.gold_pos >= 0) & batch.language.pos.mask("verb")[examples.gold_pos]
    is_verb[mwes.take(np.isin(mwes.tags(), _REPEATS)).members] = False
    columns = [_numbered(labels, layer) for layer, labels in encode(batch, mwes, is_verb).items()]
    pos = np.where(examples.per_token(examples.sentences_with_pos()), examples.gold_pos, IGNORED)
    return lessons_of(encoder, batch, np.stack([*columns, pos, np.full(len(batch), IGNORED)], 1))


def name_lessons(encoder: Encoder, sentences: list[list[tuple[str, str]]], language: str) -> list[Lesson]:
    """From each word with its role, such as BP, or "" outside names."""
    batch = batch_of([Segment.of_words([word for word, _ in rows]) for rows in sentences], language)
    gold = np.full((len(batch), len(LAYERS)), IGNORED)
    gold[:, -1] = _numbered([role or "O" for rows in sentences for _, role in rows], "names")
    return lessons_of(encoder, batch, gold)


def annotate(encoder: Encoder, sentences: list[list[str]], language: str) -> list[tuple[Marks, list[str]]]:
    """The marks and POS of each sentence."""
    batch = batch_of(list(map(Segment.of_words, sentences)), language)
    scores, bounds = encoder.scores(batch), batch.segment_bounds.tolist()
    columns = bounds_of(list(map(len, LAYERS.values()))).tolist()
    *_, first_pos, end_pos, _ = columns
    pos = [LAYERS["pos"][number] for number in scores[:, first_pos:end_pos].argmax(1).tolist()]
    marks: list[Marks] = [{} for _ in sentences]
    for layer, first in zip(MWE_LAYERS, columns, strict=False):
        own = np.ascontiguousarray(scores[:, first : first + LINE])
        found = finder_of(lambda _, own=own: own, {layer: LAYERS[layer]}).find(batch)
        for members, tag, index in zip(found.member_lists(), found.tags(), batch.segment_of(found.firsts), strict=True):
            words = [m - bounds[index] + 1 for m in members if not batch.flags[m] & PUNCTUATION]
            marks[index][tuple(words)] = _CODES[layer != "nominal", tag]
    return [(own, pos[first:end]) for own, (first, end) in zip(marks, pairwise(bounds), strict=True)]
