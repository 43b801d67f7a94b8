"""Fits the rankers that `indicmwe extract` ships with. Run it after rebuilding the models.

The bundled CRFs have seen all the training gold, and are right there far more often than on a user's text. So the
evidence comes from small CRFs, each applied to gold that it has not seen. `hi/news-dev` is not read, and neither is
the English test part. The open rankers learn from the training part of corpus/ alone.
"""

import argparse
import tempfile
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path

from own_corpus import ROOT, build
from own_corpus_text import OwnCorpus

from indicmwe.core.segment import Segment
from indicmwe.extraction.extractor import Extractor
from indicmwe.extraction.gold import Gold, gold_of_annotation
from indicmwe.extraction.methods import learn_ranker, score_on
from indicmwe.extraction.selector import bundled_ranker_path
from indicmwe.language.recognition import bundled_codes
from indicmwe.model.bundled import FOLDER, bundled_name
from indicmwe.model.file import load_model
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


def unseen_gold(recipe: Recipe, for_crf: list[Segment], corpora: list[list[Segment]]) -> list[Gold]:
    model = fit_model([Corpus("part", for_crf)], replace(recipe, held_out=0, jobs=1))
    extractor = Extractor(model, use_given_pos=False)
    return [gold_of_annotation(extractor.candidates([segments])) for segments in corpora]


def in_sizes(segments: list[Segment]) -> list[list[Segment]]:
    cuts = [round(share * len(segments)) for share in accumulate(CORPUS_SHARES, initial=0)]
    return [segments[start:end] for start, end in pairwise(cuts)]


def save(name: str, golds: list[Gold], learnt_from: str) -> None:
    selector = learn_ranker(golds[0].candidates.corpus.language.code, golds).selector
    selector.learnt_from = learnt_from
    bundled_ranker_path(name).write_text(selector.to_json(), encoding="utf-8")
    print(name, "F1 on its own gold:", *(f"{score_on(selector, gold).f1:.1f}" for gold in golds))


def default_rankers(corpora: Path) -> None:
    for_crf, rest = split_by_document(read(corpora / "hi/news-train.cupt.gz"), CRF_EVERY)
    parts = [read(corpora / "hi/fiction-train.cupt.gz"), *in_sizes(rest)]
    hindi = unseen_gold(Recipe("hi", learn_pos=True), for_crf, parts)
    save("hi", hindi, "Hindi Dependency Treebank, training files (CC BY-NC-SA 4.0)")

    news, recipe = read(corpora / "ur/news.cupt.gz"), Recipe("ur", learn_pos=True)
    first, second = news[: len(news) // 2], news[len(news) // 2 :]
    urdu = [*unseen_gold(recipe, first, [second]), *unseen_gold(recipe, second, [first])]
    # The Urdu gold has hardly any frequent expressions, so a Hindi corpus of middling size stands in for them.
    save("ur", [*urdu, hindi[2]], "UD Urdu-UDTB dev split and Hindi Dependency Treebank (CC BY-NC-SA 4.0)")

    english = gold_of_annotation(Extractor(None).candidates([english_split(corpora)[1]]))
    save("en", [english], "STREUSLE 3.0, three documents in four (CC BY-SA 4.0)")


def open_rankers(shared: Path, models: Path) -> None:
    """Half of the training batches teach a CRF, with the open model's POS tagger, and the other half are its corpus."""
    with tempfile.TemporaryDirectory() as folder:
        build(OwnCorpus(ROOT / "corpus", shared), Path(folder))
        for code in bundled_codes():
            name = bundled_name(code, is_open=True)
            recipe = Recipe(code, pos_model=load_model(models / f"{name}.model"))
            even, odd = split_by_document(read(Path(folder, f"{code}-train.cupt")), 2)
            golds = [*unseen_gold(recipe, even, [odd]), *unseen_gold(recipe, odd, in_sizes(even))]
            save(name, golds, "the indicmwe corpus, training part, model-labelled (CC BY-SA 4.0)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--models", type=Path, default=FOLDER, help="the folder of the open models")
    parser.add_argument("--only", choices=["open", "default"])
    given = parser.parse_args()
    if given.only != "default":
        open_rankers(given.shared, given.models)
    if given.only != "open":
        default_rankers(given.shared / "corpora")


if __name__ == "__main__":
    main()
