"""English has no model, so its text must bring its own POS tags and, if it is to be grouped by them, lemmas."""

from indicmwe.core.batch import Batch
from indicmwe.core.errors import InputError
from indicmwe.core.segment import UNTAGGED, Segment
from indicmwe.core.tagset import POS, POS_ID
from indicmwe.core.vocabulary import Readings
from indicmwe.morphology.analyser import set_pos
from indicmwe.morphology.pos import given_pos
from indicmwe.text.keys import fold
from indicmwe.text.tokeniser import Tokeniser

ENGLISH = "en"


class English:
    """Stands in for both the tagger and the lemmatiser."""

    def __init__(self) -> None:
        self._tokeniser = Tokeniser()
        self._readings = Readings(self._tokeniser.vocabulary, self, len(POS))
        self._lemmas: dict[tuple[str, int], str] = {}

    def annotate(self, segments: list[Segment]) -> Batch:
        for segment in segments:
            if segment.text.strip() and set(segment.tags or ()) <= {UNTAGGED}:
                raise InputError("English text must come with POS tags, as word/TAG or CoNLL-U", line=segment.line)
        batch = self._tokeniser.batch(segments)
        pos = given_pos(batch)[0]
        pos[pos < 0] = POS_ID["UNK"]
        lemmas = [lemma for segment in segments for lemma in segment.lemmas or [UNTAGGED] * len(segment.words or ())]
        for key, tag, lemma in zip(batch.keys(), pos.tolist(), lemmas, strict=True):
            if lemma != UNTAGGED and tag != POS_ID["NNP"]:
                self._lemmas.setdefault((key, tag), lemma)
        set_pos(batch, ENGLISH, pos, self._readings)
        return batch

    def lemmatise(self, keys: list[str], spellings: list[str], pos: list[int]) -> tuple[list[str], list[str]]:
        lemmas = list(map(self._lemmas.get, zip(keys, pos, strict=True), spellings))
        return lemmas, fold(lemmas)
