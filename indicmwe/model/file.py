"""A model as plain data, and how it is laid out in its file."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath, atomic_write
from indicmwe.core.tables import MAX_KEYS
from indicmwe.core.tagset import mwe_tags
from indicmwe.crf.features import string_hashes
from indicmwe.crf.looks import BUCKETS, CLASSES
from indicmwe.crf.weights import Chain, Crf, padded_width
from indicmwe.crf.word_facts import UNCOUNTED, WordFacts
from indicmwe.language.language import Language, restore_language
from indicmwe.model.archive import read_archive, write_archive
from indicmwe.model.bundled import bundled_names, bundled_path
from indicmwe.readers.reviews import refuse_losing_decisions

LemmaTable = dict[str, dict[str, str]]  # word class, then key, to the lemma; "" where that is the key itself
KEEPS_OUR_TAGS = "keeps_our_tags"  # in a card


@dataclass(eq=False, repr=False)
class Model:
    """All that tagging needs. `indicmwe.train` makes one, and `indicmwe.load` makes a tagger of it."""

    language: Language
    pos: Crf
    lemmas: LemmaTable
    facts: WordFacts
    mwe_crfs: list[Crf]  # the last one decides, and each sees the labels of the one before
    card: dict[str, Any]  # tags, corpora, licences and scores
    seen: Array  # sorted hashes of the training MWEs, to tell seen from unseen ones
    transformer: dict[str, Any] = field(default_factory=dict)  # its files, if it decides in place of a CRF
    checksum: str = ""  # of the file it was read from
    sentences: Array | None = None  # sorted hashes of the annotated sentences it learnt from; None if not recorded

    @property
    def has_our_tags(self) -> bool:
        """False if its corpus had tags of its own, such as PARSEME's, unless adapting only added them to ours."""
        return bool(self.card.get(KEEPS_OUR_TAGS)) or set(self.card["tags"]) <= set(mwe_tags())

    @property
    def tags(self) -> list[str]:
        """With those that only the lists and rules give."""
        return list(dict.fromkeys([*(mwe_tags() if self.has_our_tags else ()), *self.card["tags"]]))

    @cached_property
    def _lemmatised(self) -> set[str]:
        return set().union(*self.lemmas.values())

    def count_keys(self, keys: list[str]) -> Array:
        """How often each word was seen in the model's text; 0 for one that it does not know."""
        counts = self.facts.counts(string_hashes(keys))
        for i in (counts == 0).nonzero()[0].tolist():
            counts[i] = UNCOUNTED * (keys[i] in self._lemmatised)
        return counts

    def save(self, path: StrPath) -> None:
        """Write the model to a file, which appears only once it is complete."""
        refuse_losing_decisions(path)
        with atomic_write(path) as file:
            self.write(file)

    def write(self, file: BinaryIO) -> None:
        """The same, to an open file."""
        members = {
            "model.json": {"mwe_crfs": len(self.mwe_crfs), "card": self.card},
            "language.json": self.language.stored(),
            "lemmas.json": self.lemmas,
            "seen.npy": self.seen,
            "words/keys.npy": self.facts.keys,
            **{f"facts/{name}.npy": column for name, column in self.facts.columns.items()},
            **_crf_members("pos", self.pos),
            **{f"transformer/{name}": content for name, content in self.transformer.items()},
        }
        if self.facts.looks is not None:
            members["words/looks.npy"] = self.facts.looks
        if self.sentences is not None:
            members["sentences.npy"] = self.sentences
        for index, crf in enumerate(self.mwe_crfs):
            members |= _crf_members(f"mwe{index}", crf)
        write_archive(file, members)


def load_model(name: StrPath) -> Model:
    """`name` is that of a bundled model, such as hi or hi-open, or a path."""
    path = bundled_path(name) or Path(name)
    if not path.is_file():
        raise InputError(f"no such model; give a model file, or a bundled one: {', '.join(bundled_names())}", name)
    try:
        members, checksum = read_archive(path)
        top = members["model.json"]
        facts = {Path(name).stem: column for name, column in _folder(members, "facts").items()}
        return Model(
            restore_language(members["language.json"]),
            _read_crf(_folder(members, "pos")),
            members["lemmas.json"],
            WordFacts(members["words/keys.npy"], facts, _read_looks(members)),
            [_read_crf(_folder(members, f"mwe{index}")) for index in range(top["mwe_crfs"])],
            top["card"],
            members["seen.npy"],
            _folder(members, "transformer"),
            checksum,
            members.get("sentences.npy"),
        )
    except InputError:
        raise
    except (BadZipFile, LookupError, TypeError, ValueError) as error:
        raise InputError(f"the model is damaged: {error!r}", path) from error


def _folder(members: dict[str, Any], folder: str) -> dict[str, Any]:
    return {name.partition("/")[2]: value for name, value in members.items() if name.startswith(folder + "/")}


def _read_looks(members: dict[str, Any]) -> Array | None:
    looks = members.get("words/looks.npy")
    return None if looks is None else looks.astype(np.int16, copy=False).reshape(BUCKETS, CLASSES)


def _crf_members(folder: str, crf: Crf) -> dict[str, Any]:
    chains = [chain._replace(transitions=chain.transitions.tolist())._asdict() for chain in crf.chains]
    return {
        f"{folder}/crf.json": {"templates": crf.templates, "scale": crf.scale, "chains": chains},
        f"{folder}/keys.npy": crf.keys,
        f"{folder}/steps.npy": crf.steps,
        f"{folder}/weights.npy": crf.weights,
    }


def _read_crf(members: dict[str, Any]) -> Crf:
    top, keys = members["crf.json"], members["keys.npy"].astype(np.uint64, copy=False)
    chains = [
        Chain(c["name"], c["labels"], np.array(c["transitions"], np.int32).reshape((len(c["labels"]),) * 2))
        for c in top["chains"]
    ]
    steps, weights = members["steps.npy"].astype(np.uint16, copy=False), members["weights.npy"]
    cells = (len(keys) + 1) * padded_width(sum(len(chain.labels) for chain in chains))
    if steps.shape != weights.shape or steps.sum(dtype=np.int64) >= cells or len(keys) >= MAX_KEYS:
        raise ValueError("the weights do not fit the features")
    return Crf(top["templates"], chains, keys, steps, weights, top["scale"])
