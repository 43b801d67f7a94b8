import gzip
import json
from dataclasses import replace

import numpy as np
import pytest
from conftest import HI, ROOT
from hypothesis import given
from hypothesis import strategies as st

import indicmwe
from indicmwe.core.errors import InputError
from indicmwe.core.mwe import Label, MweTable
from indicmwe.core.segment import Segment
from indicmwe.crf import trainer
from indicmwe.evaluation.scores import score_batches
from indicmwe.finders.learned import layers
from indicmwe.model.file import load_model
from indicmwe.pipeline import Options, Tagger
from indicmwe.readers.input_file import ReadOptions
from indicmwe.tokens.tokeniser import Tokeniser
from indicmwe.training.corpus import Corpus, hold_out
from indicmwe.training.fit import Recipe, fit_model
from indicmwe.training.inputs import Inputs
from indicmwe.training.machine_labels import new_sentences
from indicmwe.training.word_facts import learn_clusters

CORPUS = ROOT / "examples" / "hindi.cupt"


@pytest.fixture(scope="module")
def corpora():
    return Inputs(ReadOptions()).annotated([CORPUS])


@pytest.fixture(scope="module")
def small_model(corpora, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "small.model"
    fit_model(corpora, Recipe("hi", learn_pos=True)).save(path)
    return path


def f1(model, corpora):
    batches = Tagger(model, Options("crf", use_given_pos=False)).batches(corpora[0].segments)
    return score_batches(batches).as_dict()["slices"]["labelled"]["f1"]


@given(st.lists(st.lists(st.booleans(), min_size=1, max_size=5).filter(any), min_size=1, max_size=4))
def test_labels_round_trip(stretches):
    batch = Tokeniser(HI).batch([Segment(" ".join("क" * sum(map(len, stretches))))])
    starts = np.cumsum([0, *map(len, stretches)])
    members = [(start + np.flatnonzero(marks)).tolist() for start, marks in zip(starts, stretches, strict=False)]
    mwes = MweTable.of(members, [Label(f"T{len(row)}", "crf") for row in members])
    path = layers.encode(batch, mwes, np.zeros(len(batch), bool))[layers.NOMINAL]
    labels, indices = np.unique(path, return_inverse=True)
    assert layers.may_follow(labels)[indices[:-1], indices[1:]].all()
    read = layers.LayerReader(labels.tolist(), "crf").read(batch, indices)
    assert (read.member_lists(), read.labels.tolist()) == (members, mwes.labels.tolist())


def test_a_model_of_ones_own_owes_nothing_to_the_bundled_ones(small_model, corpora):
    model = load_model(small_model)
    assert [entry["name"] for entry in model.card["corpora"]] == ["hindi.cupt"]
    assert "NC" not in model.card["licence"]
    assert f1(model, corpora) > 80


@pytest.mark.parametrize("small_corpus", [0, trainer._SMALL_CORPUS])
def test_training_is_repeatable(corpora, tmp_path, monkeypatch, small_corpus):
    monkeypatch.setattr(trainer, "_SMALL_CORPUS", small_corpus)
    for name in "ab":
        fit_model(corpora, Recipe("hi", learn_pos=True, held_out=0)).save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.mark.parametrize("base", [None, "hi"])
def test_another_inventory_is_all_that_is_emitted(corpora, base):
    def retagged(mwe):
        return mwe._replace(tag="MVC" if mwe.tag == "MWE_C_V" else "LVC.full")

    theirs = [Corpus("theirs", [replace(s, mwes=list(map(retagged, s.mwes))) for s in corpora[0].segments])]
    model = fit_model(theirs, Recipe("hi", base=base and load_model(base), held_out=0))
    lines = (ROOT / "examples" / "hindi.txt").read_text(encoding="utf-8").splitlines()
    assert {mwe.tag for line in Tagger(model).pipe(lines) for mwe in line.mwes} == {"MVC", "LVC.full"}
    assert f1(model, theirs) > 90
    assert model.card["licence"] == "CC BY-NC-SA 4.0"


def test_a_base_brings_what_the_corpus_lacks(corpora):
    few, rest = [Corpus("few", corpora[0].segments[:10])], [Corpus("rest", corpora[0].segments[10:])]
    alone, adapted = (fit_model(few, Recipe("hi", base=base, held_out=0)) for base in (None, load_model("hi")))
    assert f1(adapted, rest) > f1(alone, rest)


def test_a_few_sentences_do_not_undo_what_the_base_knows(shared):
    dev = Inputs(ReadOptions()).annotated([shared / "corpora" / "hi" / "news-dev.cupt.gz"])[0].segments
    base, rest = load_model("hi"), [Corpus("rest", dev[1::2])]
    adapted = fit_model([Corpus("few", dev[::40])], Recipe("hi", base=base, held_out=0))
    assert f1(adapted, rest) > f1(base, rest) - 2


def test_a_small_corpus_with_weak_features_does_not_mark_everything(shared):
    corpora = Inputs(ReadOptions()).annotated([shared / "corpora" / "ur" / "news.cupt.gz"])
    tagger = Tagger(fit_model(corpora, Recipe("ur", "type1", held_out=0)), Options("crf"))
    assert score_batches(tagger.batches(corpora[0].segments)).as_dict()["slices"]["all"]["p"] > 65


def test_a_tag_that_a_pos_error_puts_in_another_layer_stays_in_its_own():
    batch = Tokeniser(HI).batch([Segment("राम लाल")] * 50)
    names = MweTable.of([[i, i + 1] for i in range(0, 100, 2)], [Label("MWE_NE")] * 50)
    pos = np.array([False] * 99 + [True])
    assert layers.encode(batch, names, pos)["nominal"] == ["B-MWE_NE", "I-MWE_NE"] * 50


def test_a_base_of_the_other_language_is_refused():
    with pytest.raises(InputError, match="the text is Hindi, but the model is for Urdu"):
        indicmwe.train(CORPUS, base="ur")


def test_text_with_only_pos_tags_is_not_taken_to_have_no_mwes(tmp_path):
    (tmp_path / "pos.txt").write_text("उसने/PRP काम/NN किया/VM ।/SYM\n" * 3, encoding="utf-8")
    assert [segment.mwes for segment in Inputs(ReadOptions()).annotated([tmp_path / "pos.txt"])[0].segments] == [
        None
    ] * 3


def test_held_out_sentences_are_not_learnt_from(corpora):
    (kept,), held = hold_out(corpora, 0.1)
    assert len(held) == len(corpora[0].segments) // 10
    assert sorted(s.line for s in kept.segments + held) == [s.line for s in corpora[0].segments]


def test_a_teacher_never_labels_a_gold_sentence():
    gold = [Segment.of_words(["उसने", "ज़ोर", "दिया", "।"])]
    text = [Segment("हम गए। उसने जोर दिया|"), Segment("हम  गए।")]
    assert [segment.words for segment in new_sentences(text, gold, HI)] == [["हम", "गए", "।"]]


def test_words_that_keep_the_same_company_share_clusters():
    random = np.random.default_rng(0)
    nouns, verbs = (
        [f"{first}{chr(0x915 + i)}{chr(0x915 + j)}" for i in range(15) for j in range(15)] for first in "अआ"
    )
    lines = [Segment(f"वह {random.choice(nouns)} को {random.choice(verbs)} है") for _ in range(3000)]
    cluster = learn_clusters(lines, HI)["broad_cluster"]
    assert {cluster.get(word) for word in nouns} & {cluster.get(word) for word in verbs} <= {None}


def test_train_tag_and_info_through_the_cli(cli, tmp_path):
    (tmp_path / "corpus.cupt.gz").write_bytes(gzip.compress(CORPUS.read_bytes()))
    (tmp_path / "mine.txt").write_text("word[-1..1]\npos[0] next_verb[0]\n")
    (tmp_path / "text.txt").write_text("मंत्री ने योजना की घोषणा की।\n", encoding="utf-8")
    options = ["--features", "mine.txt", "--teacher", "hi", "--unlabelled", "text.txt", "--licence", "CC0"]
    trained = cli("train", "corpus.cupt.gz", "-o", "my.model", *options)
    assert (trained.returncode, trained.stdout) == (0, ""), trained.stderr
    assert "F1" in trained.stderr
    for name in ("mine.txt", "corpus.cupt.gz"):
        (tmp_path / name).unlink()
    assert "MWE_C_N" in cli("tag", "--model", "my.model", stdin="उसने काम किया।").stdout
    assert "corpus.cupt.gz: 60 sentences; CC0" in cli("info", "my.model").stdout
    card = json.loads(cli("info", "my.model", "--json").stdout)
    assert card["templates"] == "word[-1..1]\npos[0] next_verb[0]"
    assert card["corpora"][1]["use"] == "labelled by a teacher model"


def test_training_from_plain_text_and_a_review_list(tmp_path):
    lines = [f"{who} ने {what} बनाया।" for who in ("राम", "सीता", "मोहन") for what in ("पुराना मकान", "नया घर")]
    (tmp_path / "text.txt").write_text("\n".join(lines * 3), encoding="utf-8")
    (tmp_path / "list.tsv").write_text("पुराना मकान\tMWE_C_ADJ\t\tyes\nनया घर\tMWE_C_ADJ\t\tno\n", encoding="utf-8")
    model = indicmwe.train(tmp_path / "text.txt", lexicons=tmp_path / "list.tsv", held_out=0)
    tagger = indicmwe.load(model, engine="crf")
    assert [mwe.text for mwe in tagger.tag("गीता ने पुराना मकान बनाया। गीता ने नया घर बनाया।").mwes] == ["पुराना मकान"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "bad.cupt: the corpus is empty"),
        ("उसने काम किया।\n", "no annotated MWEs"),
        (CORPUS.read_text(encoding="utf-8").replace("\t_\t*\n", "\t*\n", 1), "expected 11"),
    ],
    ids=["empty", "plain", "ragged"],
)
def test_a_bad_corpus_leaves_the_old_model(cli, tmp_path, content, cause):
    (tmp_path / "bad.cupt").write_text(content, encoding="utf-8")
    (tmp_path / "my.model").write_text("old")
    result = cli("train", "bad.cupt", "-o", "my.model")
    assert result.returncode == 2
    assert cause in result.stderr
    assert (tmp_path / "my.model").read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-100], "damaged"),
        (lambda data: data.replace(b"\n", b"\r\n"), "damaged"),
        (lambda data: data[:500] + bytes([data[500] ^ 1]) + data[501:], "damaged"),
        (lambda data: data.replace(b"indicmwe-model ", b"indicmwe-model 9", 1), "upgrade indicmwe"),
        (lambda data: b"", "not an indicmwe model"),
    ],
)
def test_damaged_and_newer_models(small_model, tmp_path, damage, cause):
    (tmp_path / "bad.model").write_bytes(damage(small_model.read_bytes()))
    with pytest.raises(InputError, match=f"bad.model: .*{cause}"):
        load_model(tmp_path / "bad.model")


@pytest.mark.parametrize("version", [1, 2])
def test_a_model_of_each_released_format_still_opens(version):
    """The fixtures were trained on examples/hindi.cupt with --learn-pos. Never make them again."""
    tagger = indicmwe.load(ROOT / "tests" / "fixtures" / f"format-{version}.model", engine="crf")
    assert [(mwe.tag, mwe.lemma) for mwe in tagger.tag("उसने काम नहीं किया।").mwes] == [("MWE_C_N", "काम करना")]


@pytest.mark.parametrize("language", ["hi", "ur"])
def test_bundled_models_are_small_and_credit_their_corpora(language):
    assert (ROOT / "indicmwe" / "models" / f"{language}.model").stat().st_size <= 15_000_000
    card = load_model(language).card
    assert card["licence"] == "CC BY-NC-SA 4.0"
    assert all(entry["licence"] != "not stated" or "UQA" in entry["name"] for entry in card["corpora"])
    assert not any("dev" in entry["name"] or "parseme" in entry["name"] for entry in card["corpora"])
