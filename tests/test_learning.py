"""Steps of training and ranking whose loss lowers accuracy, but gives no error and no malformed output."""

from itertools import product

import numpy as np
from conftest import HI
from languages import HINDI_CORPUS

import indicmwe
from indicmwe.core.progress import quiet
from indicmwe.core.segment import Segment
from indicmwe.crf.features import string_hashes
from indicmwe.morphology import analyser
from indicmwe.training import fit
from indicmwe.training.corpus import Corpus

LETTERS = [chr(code) for code in range(0x915, 0x929)]


def words(count, length=3, seed=0):
    return ["".join(letters) for letters in np.random.default_rng(seed).choice(LETTERS, (count, length))]


def unlearnable(count):
    """Sentences of words that never recur, with POS tags and an MWE at random: they can only be learnt by heart."""
    random = np.random.default_rng(0)
    for line in range(count):
        segment = Segment.of_words(words(8, 5, seed=line), line)
        segment.tags, first = random.choice(["NN", "JJ"], 8).tolist(), random.integers(7)
        segment.mwes = [indicmwe.MWE("MWE_C_N", segment.spans([first, first + 1]))]
        yield segment


def test_the_cards_scores_are_of_sentences_that_were_not_learnt_from():
    corpus = [indicmwe.TaggedLine.of(segment, segment.words, segment.mwes) for segment in unlearnable(60)]
    model = indicmwe.train(corpus, held_out=0.5)
    assert model.card["held_out"]["sentences"] == 30
    assert model.card["held_out"]["f1"] < 40
    assert indicmwe.evaluate(corpus, model=model, engine="crf").f1 > 90  # a small corpus is then learnt whole


def test_mwes_are_learnt_from_pos_tags_that_err_as_they_will_on_new_text():
    corpora = [Corpus("random", list(unlearnable(60)))]
    model, examples = fit.analysed(corpora, fit.Recipe("hi", learn_pos=True), quiet)
    by_heart = analyser.Analyser(model).analyse(corpora[0].segments, use_given_pos=False).pos
    assert (by_heart == examples.gold_pos).mean() > 0.9
    assert (examples.batch.pos == examples.gold_pos).mean() < 0.7


def test_unlabelled_text_gives_the_model_clusters_of_words_that_keep_the_same_company():
    nouns, verbs = ([first + "".join(rest) for rest in product(LETTERS[:13], repeat=2)] for first in "अआ")
    pairs = zip(
        *(np.random.default_rng(seed).choice(kind, 2000) for seed, kind in enumerate([nouns, verbs])), strict=True
    )
    text = [indicmwe.TaggedLine(1, f"वह {noun} को {verb} है", []) for noun, verb in pairs]
    facts = indicmwe.train(HINDI_CORPUS, learn_pos=True, unlabelled=text, held_out=0).facts
    for name in ("cluster", "broad_cluster"):
        cluster = dict(zip(facts.keys.tolist(), facts.columns[name][1:].tolist(), strict=True))
        of_nouns, of_verbs = (
            {cluster[key] for key in string_hashes(HI.fold(kind)).tolist()} for kind in (nouns, verbs)
        )
        assert 0 not in of_nouns | of_verbs and not of_nouns & of_verbs


def test_the_ranker_puts_the_annotated_mwes_first(hindi):
    gold = list(indicmwe.read(HINDI_CORPUS))
    annotated = {mwe.text for sentence in gold for mwe in sentence.mwes}
    rows = list(indicmwe.extract(hindi.pipe(sentence.text for sentence in gold), everything=True))
    is_right = [bool(annotated & set(row["variants"].split(" | "))) for row in rows]
    assert np.mean(is_right[:20]) >= 0.8 and np.mean(is_right[-20:]) <= 0.2


def test_the_vocabulary_stays_small_however_many_words_pass(hindi, monkeypatch):
    monkeypatch.setattr(analyser, "MAX_REMEMBERED_WORDS", 300)
    one = analyser.Analyser(hindi.model)
    sizes = [len(one.analyse([Segment(" ".join(words(100, 6, seed)))]).vocabulary) for seed in range(12)]
    assert 300 < max(sizes) < 450


def test_a_small_corpus_gives_a_model_that_leans_towards_recall(monkeypatch):
    gold = list(indicmwe.read(HINDI_CORPUS))

    def recall():
        return indicmwe.evaluate(gold[1::2], model=indicmwe.train(gold[::2], held_out=0), engine="crf").recall

    leaning = recall()
    monkeypatch.setattr("indicmwe.training.mwe_crf.background_shifts", lambda crf, *_, **__: [0] * len(crf.chains))
    assert leaning > recall()


def test_a_model_knows_which_mwes_it_has_seen():
    gold = list(indicmwe.read(HINDI_CORPUS))
    model = indicmwe.train(gold[:10], held_out=0)
    own, all_ = (indicmwe.evaluate(part, model=model).as_dict()["slices"] for part in (gold[:10], gold))
    assert own["seen"]["gold"] == own["all"]["gold"]
    assert all_["unseen"]["gold"] > all_["all"]["gold"] / 2


def test_a_corpus_of_verbal_mwes_does_not_teach_that_there_are_no_others():
    gold = list(indicmwe.read(HINDI_CORPUS))
    nameless = [line._replace(mwes=[mwe for mwe in line.mwes if mwe.tag != "MWE_NE"]) for line in gold]
    tagger = indicmwe.load(indicmwe.train(gold, verbal_only=nameless * 8, held_out=0), engine="crf")
    names, found = (
        {(line.line, mwe.text) for line in lines for mwe in line.mwes if mwe.tag == "MWE_NE"}
        for lines in (gold, tagger.pipe(gold))
    )
    assert len(names & found) > 0.8 * len(names)


def test_marks_that_the_corpus_lacks_are_punctuation_all_the_same():
    model, _ = fit.analysed([Corpus("no marks", list(unlearnable(10)))], fit.Recipe("hi", learn_pos=True), quiet)
    batch = analyser.Analyser(model).analyse([Segment("कखग ; घङच")])
    assert batch.has_pos("SYM").tolist() == [False, True, False]
