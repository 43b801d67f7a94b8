"""Fits the rankers that `indicmwe extract` ships with, in about two minutes.

    python scripts/build_rankers.py [../shared]

The bundled CRFs have seen all the training gold, and are right there far more often than on a user's text. So the
evidence comes from small CRFs, each applied to gold that it has not seen. `hi/news-dev` is not read, and neither is
the English test part.
"""

import sys
from itertools import accumulate, pairwise
from pathlib import Path

from indicmwe.core.segment import Segment
from indicmwe.extraction.extractor import Extractor
from indicmwe.extraction.gold import Gold, gold_of_annotation
from indicmwe.extraction.methods import learn_ranker, score_on
from indicmwe.extraction.selector import bundled_ranker_path
from indicmwe.pipeline import Options, Tagger
from indicmwe.readers.source import open_source
from indicmwe.training.corpus import Corpus
from indicmwe.training.fit import Recipe, fit_model

CRF_EVERY = 7  # one Hindi document in so many trains the small CRF
CORPUS_SHARES = (0.02, 0.08, 0.2, 0.7)  # the rest is cut into corpora of several sizes, as users' are


def read(path: Path) -> list[Segment]:
    return list(open_source(path, annotated=True).segments)


def split_by_document(segments: list[Segment], every: int) -> tuple[list[Segment], list[Segment]]:
    """Each `every`th document, and the others."""
    numbered = list(zip(accumulate(segment.new_document for segment in segments), segments, strict=True))
    return [s for n, s in numbered if n % every == 0], [s for n, s in numbered if n % every]


def english_split(corpora: Path) -> tuple[list[Segment], list[Segment]]:
    """Test and training part."""
    return split_by_document(read(corpora / "en/streusle.cupt.gz"), 4)


def unseen_gold(language: str, for_crf: list[Segment], corpora: list[list[Segment]]) -> list[Gold]:
    model = fit_model([Corpus("part", for_crf)], Recipe(language, learn_pos=True, held_out=0, jobs=1))
    extractor = Extractor(Tagger(model, Options("crf", confidence=True, use_given_pos=False)))
    return [gold_of_annotation(extractor.candidates([segments])) for segments in corpora]


def save(language: str, golds: list[Gold], learnt_from: str) -> None:
    selector = learn_ranker(language, golds).selector
    selector.learnt_from = learnt_from
    bundled_ranker_path(language).write_text(selector.to_json(), encoding="utf-8")
    print(language, "F1 on its own gold:", *(f"{score_on(selector, gold).f1:.1f}" for gold in golds))


def main(corpora: Path) -> None:
    for_crf, rest = split_by_document(read(corpora / "hi/news-train.cupt.gz"), CRF_EVERY)
    cuts = [round(share * len(rest)) for share in accumulate(CORPUS_SHARES, initial=0)]
    parts = [read(corpora / "hi/fiction-train.cupt.gz"), *(rest[start:end] for start, end in pairwise(cuts))]
    hindi = unseen_gold("hi", for_crf, parts)
    save("hi", hindi, "Hindi Dependency Treebank, training files (CC BY-NC-SA 4.0)")

    news = read(corpora / "ur/news.cupt.gz")
    first, second = news[: len(news) // 2], news[len(news) // 2 :]
    urdu = [*unseen_gold("ur", first, [second]), *unseen_gold("ur", second, [first])]
    # The Urdu gold has hardly any frequent expressions, so a Hindi corpus of middling size stands in for them.
    save("ur", [*urdu, hindi[2]], "UD Urdu-UDTB dev split and Hindi Dependency Treebank (CC BY-NC-SA 4.0)")

    english = gold_of_annotation(Extractor(None).candidates([english_split(corpora)[1]]))
    save("en", [english], "STREUSLE 3.0, three documents in four (CC BY-SA 4.0)")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "../shared") / "corpora")
