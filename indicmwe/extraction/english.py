"""English has no model, so its text must bring its own POS tags and, if it is to be grouped by them, lemmas."""

from indicmwe.core.arrays import Array
from indicmwe.core.errors import InputError
from indicmwe.core.segment import UNTAGGED, Segment
from indicmwe.core.word_text import WordText
from indicmwe.language.language import load_language
from indicmwe.morphology.analyser import set_pos
from indicmwe.morphology.pos import given_pos
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.seen import as_seen
from indicmwe.tokens.tokeniser import Tokeniser
from indicmwe.tokens.vocabulary import Lemmas, Readings

ENGLISH = "en"


class English:
    """Stands in for both the tagger and the lemmatiser."""

    def __init__(self) -> None:
        self.language = load_language(ENGLISH)
        self._tokeniser = Tokeniser(self.language)
        self._readings = Readings(self._tokeniser.vocabulary, self, len(self.language.pos))
        self._lemmas: dict[tuple[str, int], str] = {}

    def annotate(self, segments: list[Segment]) -> Batch:
        for segment in segments:
            if segment.text.strip() and set(segment.tags or ()) <= {UNTAGGED}:
                raise InputError("English text must come with POS tags, as word/TAG or CoNLL-U", line=segment.line)
        batch = as_seen(self._tokeniser.batch(segments))
        pos = given_pos(batch).likeliest
        pos[pos < 0] = self.language.pos.ids["UNK"]
        lemmas = [
            lemma for segment in batch.segments for lemma in segment.lemmas or [UNTAGGED] * len(segment.words or ())
        ]
        for key, tag, lemma in zip(batch.keys(), pos.tolist(), lemmas, strict=True):
            if lemma != UNTAGGED and tag != self.language.pos.ids["NNP"]:
                self._lemmas.setdefault((key, tag), lemma)
        set_pos(batch, pos, self._readings)
        return batch

    def lemmatise(self, keys: WordText, spellings: WordText, pos: Array) -> Lemmas:
        lemmas = list(map(self._lemmas.get, zip(keys, pos.tolist(), strict=True), spellings))
        return Lemmas.of(lemmas, self.language.fold(lemmas))
