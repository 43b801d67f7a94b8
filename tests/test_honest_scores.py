"""`evaluate` and `train` say what their figures mean, and are not misled by how a file was typed or cut."""

import io
import json
import unicodedata
import zipfile
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from conftest import HI, ROOT
from hypothesis import given
from hypothesis import strategies as st

import indicmwe
from indicmwe.core.segment import Segment
from indicmwe.crf.features import string_hashes
from indicmwe.evaluation.measures import paired_tokens
from indicmwe.model.file import load_model
from indicmwe.training.word_facts import learn_clusters

EXAMPLES = ROOT / "examples"
GOLD = EXAMPLES / "hindi.cupt"
WORK = "उसने ⟦काम किया|MWE_C_N⟧।\n"


@pytest.fixture
def saved(tmp_path):
    def save(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


@pytest.fixture(scope="module")
def model():
    return indicmwe.train(GOLD, held_out=0)


def rows(*sentences):
    return "".join(sentence.replace(" ", "\n").replace("/", "\t") + "\n\n" for sentence in sentences)


def test_predictions_without_any_mwe_are_pointed_out(cli, saved):
    files = saved("gold", WORK), saved("none", "उसने काम किया।\n")
    assert "hold no MWE" in cli("evaluate", *files).stdout
    assert "hold no MWE" in cli("evaluate", *files, "--json").stderr
    assert "hold no MWE" not in str(indicmwe.evaluate(files[0], files[0]))


def test_sentences_that_the_model_learnt_from_are_counted(model, saved, tmp_path):
    model.save(tmp_path / "model")
    known = next(iter(indicmwe.read(GOLD))).text
    result = indicmwe.evaluate(saved("gold", f"{known}\nबंदर ने ⟦काम किया|MWE_C_N⟧।\n"), model=tmp_path / "model")
    assert result.as_dict()["learnt_sentences"] == 1 and "seen 1 of these 2 sentences" in str(result)


def test_an_older_model_knows_only_a_whole_corpus(model, saved):
    older = replace(model, sentences=None)
    figures = indicmwe.evaluate(GOLD, model=older).as_dict()
    assert figures["learnt_sentences"] == figures["sentences"]
    assert "no record of its sentences" in str(indicmwe.evaluate(saved("gold", WORK), model=older))


@pytest.mark.parametrize(("language", "name"), [("hi", "hi/fiction-train"), ("ur", "ur/news")])
def test_the_bundled_models_know_their_sentences(shared, language, name):
    figures = indicmwe.evaluate(shared / f"corpora/{name}.cupt.gz", model=language, resamples=0).as_dict()
    assert figures["learnt_sentences"] == figures["sentences"]
    assert indicmwe.evaluate(GOLD, model="hi").as_dict()["learnt_sentences"] == 0


@pytest.mark.parametrize(
    "text", ["وہ ⟦آگے آیا|MWE_C_N⟧ اور ⟦گئے ہوئے|MWE_C_V⟧۔\n", "\u0929 ⟦\u095bोर दिया|MWE_C_N⟧ है\n"]
)
def test_normal_forms_are_one_text(saved, text):
    assert indicmwe.evaluate(saved("gold", text), saved("other", unicodedata.normalize("NFD", text))).f1 == 100


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("stop", "।.")
def test_a_stop_may_be_attached_in_either_file(saved, strict, order, stop):
    apart = saved("a.bio", rows(f"उसने/O काम/B-MWE_C_N किया/I-MWE_C_N {stop}/O"))
    attached = saved("b.bio", rows(f"उसने/O काम/B-MWE_C_N किया{stop}/I-MWE_C_N"))
    assert indicmwe.evaluate(*[apart, attached][::order], strict=strict).f1 == 100


@pytest.mark.parametrize("learn_pos", [False, True])
def test_an_attached_stop_trains_as_one_apart(saved, learn_pos):
    sentences = [f"उसने/PRP/O {noun}/NN/B-MWE_C_N किया/VM/I-MWE_C_N ।/SYM/O" for noun in ("काम", "वादा", "दावा")]
    attached = [s.replace("किया", "किया।").removesuffix(" ।/SYM/O") for s in sentences]
    one, other = (
        indicmwe.train(saved("a", rows(*corpus)), held_out=0, learn_pos=learn_pos) for corpus in (sentences, attached)
    )
    assert np.array_equal(one.mwe_crfs[0].weights, other.mwe_crfs[0].weights) and np.array_equal(one.seen, other.seen)
    assert indicmwe.evaluate(saved("gold", rows(*attached)), model=other).f1 == 100


def test_strict_judges_everything_and_the_default_counts_all_that_it_does_not(saved):
    gold = saved("gold", "⟦रसोईघर में|MWE_C_N⟧ ⟦आना-जाना|MWE_C_V⟧ कमर कसी\n")
    predicted = saved("other", "⟦रसोईघर|MWE_C_S⟧ में ⟦आना|MWE_C_V#1⟧-⟦जाना|#1⟧ ⟦कमर कसी|MWE_IP⟧\n")
    usual, strict = (indicmwe.evaluate(gold, predicted, strict=strict) for strict in (False, True))
    assert (usual.precision, usual.as_dict()["unjudged"]) == (100, 2) and "2 predictions" in str(usual)
    assert (strict.precision, strict.as_dict()["predicted"], strict.as_dict()["unjudged"]) == (0, 3, 0)
    assert [strict.as_dict()["tokens"][name] for name in ("right", "predicted", "gold")] == [3, 5, 5]


MWES = st.lists(st.sets(st.integers(0, 5), min_size=1).map(sorted).map(tuple), max_size=4, unique=True)


@given(MWES, MWES)
def test_tokens_are_counted_by_the_best_pairing(gold, predicted):
    partners = permutations([*predicted, *[()] * len(gold)], len(gold))
    best = max(sum(len({*one} & {*other}) for one, other in zip(gold, row, strict=True)) for row in partners)
    assert paired_tokens(gold, predicted) == (best, sum(map(len, predicted)), sum(map(len, gold)))


def test_lenient_forgives_half_a_host_and_an_unmarked_pair(saved):
    gold = saved("gold", rows("बात/NN/O -/SYM/O चीत/NN/B-MWE_C_N की/VM/I-MWE_C_N चला/VM/O गया/VAUX/O"))
    predicted = saved("other", "⟦बात-चीत की|MWE_C_N⟧ ⟦चला गया|MWE_C_V⟧\n")
    assert [indicmwe.evaluate(gold, predicted, lenient=lenient).f1 for lenient in (False, True)] == [0, 100]


@pytest.mark.parametrize(("kind", "unjudged"), [("noun-noun", {"term": 1}), ("term", {})])
def test_a_kind_is_judged_only_if_the_gold_marks_it(saved, kind, unjudged):
    def line(*mwes):
        return json.dumps({"text": "क ख ग घ", "mwes": [{"tag": "MWE_C_N", "spans": s, "kind": k} for s, k in mwes]})

    first, second = [[0, 1], [2, 3]], [[4, 5], [6, 7]]
    gold, predicted = line((first, kind)), line((first, kind), (second, "term"))
    figures = indicmwe.evaluate(saved("a.jsonl", gold), saved("b.jsonl", predicted)).as_dict()
    assert (figures["unjudged_by_name"], figures["errors"]["spurious"]) == (unjudged, 1 - len(unjudged))


def test_tags_and_without_choose_what_is_scored(cli):
    def predicted(*options):
        slices = json.loads(cli("evaluate", GOLD, "--json", "--resamples", 0, *options).stdout)["slices"]
        return {name for name, row in slices.items() if name.startswith("MWE") and row["predicted"]}

    assert predicted("--tags", "MWE_C_N,MWE_NE", "--without", "MWE_NE") == {"MWE_C_N"}


def test_labels_from_a_list_give_no_score(cli, saved, tmp_path):
    text = saved("text", "उसने काम किया।\nवे काम करते हैं।\n" * 20)
    result = cli("train", text, "--lexicon", saved("list", "काम करना\n"), "-o", "model")
    assert result.returncode == 0 and "F1" not in result.stderr and "came from a list" in result.stderr
    assert "held_out" not in load_model(tmp_path / "model").card


@pytest.mark.parametrize(
    ("usual", "odd", "times", "nearest"),
    [
        ("MWE_C_N", "MWE_CN", 1, "MWE_C_N"),
        ("MWE_C_N", "mwe_c_v", 5, "MWE_C_V"),
        ("MWE_C_N", "MWE_NEE", 1, "MWE_NE"),
        ("LVC.full", "LVC.ful", 1, "LVC.full"),
    ],
)
def test_a_mistyped_label_is_named(saved, usual, odd, times, nearest):
    corpus = rows(*(f"उसने/O काम/B-{tag} किया/I-{tag}" for tag in [usual] * 10 + [odd] * times))
    with pytest.raises(indicmwe.InputError, match=f"a.bio:42: unknown tag '{odd}'.* nearest is {nearest}$"):
        indicmwe.train(saved("a.bio", corpus))


def test_an_inventory_of_ones_own_still_trains(saved):
    corpus = rows(*(f"उसने/O काम/B-{tag} किया/I-{tag}" for tag in ["LVC.full"] * 20 + ["VPC.full", "VID"]))
    assert indicmwe.train(saved("a.bio", corpus), held_out=0).card["tags"] == ["LVC.full", "VID", "VPC.full"]


PRIVATE = ["ravi@example.org", "https://example.org/ravi", "example.org", "9876543210", "acct4711", "रवि@डाक.भारत"]


def test_addresses_and_numbers_are_not_stored(saved):
    def trained(private):
        added = "".join(f"1\t{word}\t{word}\tPROPN\tNNP\t_\t_\t_\t_\t_\t*\n\n" for word in private) * 3
        return indicmwe.train(saved("a.cupt", GOLD.read_text(encoding="utf-8") + added), learn_pos=True, held_out=0)

    trained(PRIVATE).write(file := io.BytesIO())
    with zipfile.ZipFile(file) as archive:
        content = b"".join(map(archive.read, archive.namelist())).decode(errors="ignore")
    assert "काम" in content and not [word for word in PRIVATE if word in content]
    one, other = trained(["a@b.org", "9876543210"]), trained(["ravi@example.in", "9123456780"])
    assert np.array_equal(one.pos.keys, other.pos.keys)


def test_addresses_and_numbers_get_no_cluster():
    words = [a + b for a in "कखगघचछजझटठडढतथदधनपफब" for b in "कखगघचछजझटठडढतथदधनपफब"] + PRIVATE
    order = np.random.default_rng(0).permutation(np.array(words * 4, object)).reshape(-1, 8)
    clusters = learn_clusters([Segment.of_words(list(row)) for row in order], HI)["cluster"]
    assert len(clusters) == 400 and not np.isin(string_hashes(PRIVATE), string_hashes(list(clusters))).any()
