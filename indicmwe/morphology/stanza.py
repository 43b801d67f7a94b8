"""Takes POS and lemmas from Stanza, for our own tokens and sentences. It never downloads anything."""

import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from indicmwe.core.arrays import Array
from indicmwe.core.errors import InputError
from indicmwe.core.extras import import_extra
from indicmwe.core.segment import UNTAGGED, Segment
from indicmwe.core.word_text import WordText
from indicmwe.language.language import Language
from indicmwe.language.pos import pos_map
from indicmwe.model.file import Model
from indicmwe.morphology.analyser import Analyser, set_pos
from indicmwe.morphology.lemmatiser import Lemmatiser
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.tokeniser import Tokeniser
from indicmwe.tokens.view import share_analysis
from indicmwe.tokens.vocabulary import Lemmas, Readings

_LONGEST_SENTENCE = 250  # tokens; Stanza pads a batch to its longest, so longer ones go in pieces
_LONGEST_WORD = 100  # characters, for the same reason


def _folder() -> Path:
    default = import_extra("stanza.resources.common", "stanza").DEFAULT_MODEL_DIR
    return Path(os.environ.get("STANZA_RESOURCES_DIR", default))


def installed_models() -> list[tuple[str, int, int]]:
    """Changes whenever one of Stanza's models does."""
    files = sorted(file for file in _folder().rglob("*.pt"))
    return [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]


def _load_pipeline(language: str) -> Any:
    stanza = import_extra("stanza", "stanza")
    try:
        return stanza.Pipeline(
            language,
            dir=str(_folder()),
            processors="tokenize,pos,lemma",
            tokenize_pretokenized=True,
            download_method=None,
            logging_level="ERROR",
        )
    except Exception as error:  # torch and Stanza raise all sorts for a missing or damaged file
        missing = isinstance(error, FileNotFoundError) or not (_folder() / language).is_dir()
        problem = "is missing" if missing else f"does not load ({type(error).__name__})"
        command = f"python -c \"import stanza; stanza.download('{language}')\""
        raise InputError(f"Stanza's model for {language} {problem}; run: {command}", _folder()) from error


class StanzaAnalyser(Analyser):
    """Stanza's tags count as tags that came with the text, and replace any that did."""

    def __init__(self, model: Model) -> None:
        self._pipeline = _load_pipeline(model.language.code)
        super().__init__(model)

    def analyse(self, segments: Sequence[Segment], *, use_given_pos: bool = True) -> Batch:
        whole = Tokeniser(self._language, self._count_keys).batch(
            segments
        )  # a new vocabulary, so that no lemma is left from another batch
        batch, segments = whole.visible, whole.visible.segments
        spellings = [batch.vocabulary.spellings[i] for i in batch.types.tolist()]
        words = self._run(spellings, batch.sentence_bounds.tolist())
        # The treebanks' own tags are finer than UPOS, so they are taken if the model gives them.
        tagset = "il" if 2 * sum(word.xpos in pos_map("il") for word in words) > len(words) else "ud"
        tags = [(word.xpos if tagset == "il" else word.upos) or UNTAGGED for word in words]
        bounds = pairwise(batch.segment_bounds.tolist())
        tagged = [replace(s, tags=tags[a:b], tagset=tagset) for s, (a, b) in zip(segments, bounds, strict=True)]
        batch.segments = tagged
        pos = self._pos.tag(batch)
        batch.segments = segments  # writers give back what the file held
        given = {
            (spelling, tag): word.lemma
            for spelling, tag, word in zip(spellings, pos.tolist(), words, strict=True)
            if word.lemma not in (None, "", UNTAGGED) and word.text == spelling
        }
        lemmatiser = _GivenLemmas(self._language, given, self._lemmatiser)
        set_pos(batch, pos, Readings(batch.vocabulary, lemmatiser, len(self._language.pos)))
        if whole.view:
            share_analysis(whole)
        return whole

    def _run(self, words: list[str], sentence_bounds: list[int]) -> list[Any]:
        words = [word[:_LONGEST_WORD].strip() or UNTAGGED for word in words]
        pieces = [
            words[start : min(start + _LONGEST_SENTENCE, end)]
            for first, end in pairwise(sentence_bounds)
            for start in range(first, end, _LONGEST_SENTENCE)
        ]
        return list(self._pipeline(pieces).iter_words()) if pieces else []


class _GivenLemmas:
    """Stanza's lemmas, with verbs as infinitives. Some of its models give stems."""

    def __init__(self, language: Language, given: dict[tuple[str, int], str], own: Lemmatiser) -> None:
        self._language, self._given, self._own = language, given, own
        self.dictionary = own.dictionary
        self._suffix, self._defective = language.lemma_rules["infinitive"], language.words("defective_verbs")

    def lemmatise(self, keys: WordText, spellings: WordText, pos: Array) -> Lemmas:
        own = self._own.lemmatise(keys, spellings, pos).spellings.among(spellings)
        lemmas = list(map(self._lemma, spellings, pos.tolist(), own))
        return Lemmas.of(lemmas, self._language.fold(lemmas))

    def _lemma(self, spelling: str, pos: int, own: str) -> str:
        lemma = self._given.get((spelling, pos), own)
        if (
            self._language.pos.class_of[pos] != "verb"
            or lemma == own
            or self._language.fold([lemma])[0] in self._defective
        ):
            return lemma
        is_stem = not lemma.endswith(self._suffix) or own == lemma + self._suffix  # बना is the stem of बनाना
        return lemma + self._suffix if is_stem else lemma
