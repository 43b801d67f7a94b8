import importlib.util
import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from conftest import HI, UR
from hypothesis import assume, given
from hypothesis import strategies as st

from indicmwe import evaluate
from indicmwe.core.errors import InputError
from indicmwe.core.segment import Segment
from indicmwe.evaluation import comparison, mistakes
from indicmwe.evaluation.measures import Counts, calibration, confusion_figures
from indicmwe.evaluation.same_text import _letter_bounds, _letters, same_text_batches
from indicmwe.evaluation.tables import scores_text
from indicmwe.readers.source import open_source
from indicmwe.tasks.convert import annotated_batches
from indicmwe.tokens.tokeniser import Tokeniser
from indicmwe.writers.cupt import HEADER
from indicmwe.writers.writer import WriteOptions, make_writer

EXAMPLES = Path(__file__).parent.parent / "examples"


def cupt(*sentences):
    """Each sentence is its `word/POS` tokens and its MWEs, as (members, tag); None if it is not annotated."""
    out = [HEADER]
    for tokens, mwes in sentences:
        ordered = sorted(mwes or (), key=lambda mwe: (mwe[0][0], -mwe[0][-1]))
        for i, token in enumerate(tokens.split()):
            word, _, pos = token.partition("/")
            marks = [f"{n}:{tag}" if m[0] == i else str(n) for n, (m, tag) in enumerate(ordered, 1) if i in m]
            cell = "_" if mwes is None else ";".join(marks) or "*"
            out.append(f"{i + 1}\t{word}\t_\t_\t{pos or 'NN'}\t_\t_\t_\t_\t_\t{cell}\n")
        out.append("\n")
    return "".join(out)


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evaluation")

    def write(name, text):
        (folder / name).write_text(text, encoding="utf-8")
        return str(folder / name)

    return write


@pytest.fixture(scope="module")
def score(save):
    def figures(gold, predicted, resamples=0, **options):
        return evaluate(save("gold", gold), save("predicted", predicted), resamples=resamples, **options).as_dict()

    return figures


@pytest.fixture(scope="module")
def reference(shared):
    spec = importlib.util.spec_from_file_location("reference_scorer", shared / "score.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.score


@pytest.fixture
def tiny_batches(monkeypatch):
    monkeypatch.setattr(comparison, "same_text_batches", lambda sources: same_text_batches(sources, 1))


def counts(figures, name="all"):
    return tuple(figures["slices"][name][key] for key in ("right", "predicted", "gold"))


WORDS = ["काम", "किया", "चला", "کام", "work", "12", "-", "–", ".", "...", "।", "₨", "+", "डॉ.", ":", "\u200d"]
TAGS = ["MWE_C_N", "MWE_NE", "LVC.full"]


@st.composite
def annotated_twice(draw):
    tokens = st.tuples(st.sampled_from(WORDS), st.sampled_from(["NN", "VM", "VAUX", "JJ", "SYM"])).map("/".join)
    words = ["शब्द/NN", *draw(st.lists(tokens, min_size=1, max_size=6))]
    members = st.sets(st.integers(0, len(words) - 1), min_size=1, max_size=3).map(sorted)
    gold = draw(st.lists(st.tuples(members, st.sampled_from(TAGS)), max_size=3))
    guesses = st.one_of(members, *(st.just(m) for m, _ in gold))
    predicted = draw(st.lists(st.tuples(guesses, st.sampled_from([*TAGS, "MWE_IP", "MWE_A"])), max_size=4))
    return (" ".join(words), gold), (" ".join(words), predicted)


def assert_agrees(ours, theirs):
    assert (ours["unjudged"] - ours["unjudged_single_words"], ours["predicted"]) == (
        theirs["unjudged"],
        theirs["predicted"],
    )
    in_gold = {name: row for name, row in ours["slices"].items() if row["gold"]}
    assert {name: {key: row[key] for key in ("gold", "p", "r", "f1")} for name, row in in_gold.items()} == theirs[
        "slices"
    ]


@given(st.lists(annotated_twice(), min_size=1, max_size=5), st.booleans(), st.booleans())
def test_agrees_with_the_reference_scorer(save, reference, pairs, punctuation, lenient):
    files = [save(name, cupt(*side)) for name, side in zip("gp", zip(*pairs, strict=True), strict=True)]
    theirs = reference(*files, punctuation, lenient)
    assume(theirs["slices"])
    assert_agrees(evaluate(*files, punctuation=punctuation, lenient=lenient).as_dict(), theirs)


def test_the_papers_arithmetic(score):
    """278 matches of 343 proposed and 402 gold MWEs."""
    mwe = [([0, 1], "MWE_C_N")]
    gold = cupt(*(("क ख", mwe if i < 402 else []) for i in range(467)))
    predicted = cupt(*(("क ख", mwe if i < 278 or i >= 402 else []) for i in range(467)))
    whole = score(gold, predicted)["slices"]["all"]
    assert [round(whole[rate], 2) for rate in ("p", "r", "f1")] == [81.05, 69.15, 74.63]
    assert [round(Counts(278, 343, gold).as_dict()["r"], 1) for gold in (391, 407)] == [71.1, 68.3]


def test_confusion_figures():
    figures = confusion_figures(Counter({("A", "A"): 20, ("A", "B"): 5, ("B", "B"): 10, ("O", "A"): 5, ("O", "O"): 60}))
    confusion = figures["confusion"]
    assert confusion["matrix"] == [[20, 5, 0], [0, 10, 0], [5, 0, 60]]
    assert [confusion["tags"]["A"][key] for key in ("p", "r", "f1", "accuracy")] == [80, 80, 80, 90]
    assert confusion["accuracy"] == 90
    chance = (25 * 25 + 10 * 15 + 65 * 60) / 100**2
    assert confusion["kappa"] == pytest.approx((0.9 - chance) / (1 - chance))
    assert (figures["tokens"]["p"], figures["tokens"]["r"]) == (87.5, 100)


def test_a_shared_token_counts_for_the_first_judged_mwe(score):
    words = "शुरू कर/VM दिया/VAUX था/VAUX"
    gold = cupt((words, [([0, 1], "MWE_C_N"), ([1, 2], "MWE_C_V")]))
    confusion = score(gold, cupt((words, [([0, 1, 2], "MWE_IP"), ([1, 2], "MWE_C_V")])))["confusion"]
    assert confusion["labels"] == ["MWE_C_N", "MWE_C_V", "O"]
    assert confusion["matrix"] == [[0, 1, 1], [0, 1, 0], [0, 0, 1]]


@pytest.mark.parametrize(("tag", "judged"), [("MWE_C_N", 0), ("MWE_IP", 1)])
def test_an_idiom_is_judged_if_the_gold_has_any_however_late(score, tiny_batches, tag, judged):
    last = ("ग घ", [([0, 1], tag)])
    figures = score(cupt(("क ख", []), last), cupt(("क ख", [([0, 1], "MWE_IP")]), last))
    assert (figures["predicted"], figures["unjudged"]) == (1 + judged, 1 - judged)
    assert (figures["errors"]["spurious"], figures["tokens"]["predicted"]) == (judged, 2 + 2 * judged)


def test_sentences_without_annotation_are_left_out(score):
    marked = ("क ख", [([0, 1], "MWE_NE")])
    figures = score(cupt(("क ख", None), marked), cupt(marked, marked), resamples=10)
    assert (counts(figures), figures["sentences"], figures["unannotated"]) == ((1, 1, 1), 1, 1)


@pytest.mark.parametrize("sentences", [400, 5000])
def test_the_interval_has_the_binomial_width(score, sentences):
    mwe, found = [([0, 1], "MWE_NE")], np.random.default_rng(1).random(sentences) < 0.7
    figures = score(cupt(*[("क ख", mwe)] * sentences), cupt(*(("क ख", mwe * int(f)) for f in found)), resamples=1000)
    low, high = figures["slices"]["all"]["interval"]["r"]
    assert low < 100 * found.mean() < high
    assert high - low == pytest.approx(2 * 196 * found.std() / sentences**0.5, rel=0.1)


def test_the_mwes_of_a_sentence_are_resampled_together(score):
    mwes = [([i, i + 1], "MWE_NE") for i in range(0, 40, 2)]
    figures = score(cupt(*[("क " * 40, mwes)] * 2), cupt(("क " * 40, mwes), ("क " * 40, [])), resamples=200)
    assert figures["slices"]["all"]["interval"]["r"] == [0, 100]


def test_calibration_error():
    rows = [(1.0, 1, 1, 6), (0.9, 0, 0, 2), (0.55, 1, 0, 2)]  # confidence, right, with its tag, how many
    figures = calibration(*np.array(rows).T)
    assert figures["ece"] == pytest.approx((1.8 + 0.9) / 10)
    assert figures["ece_labelled"] == pytest.approx((1.8 + 1.1) / 10)
    assert [(row["predicted"], row["precision"]) for row in figures["bins"]] == [(2, 1), (8, 0.75)]


def test_files_may_cut_the_text_differently(score, tiny_batches):
    sentences = cupt(("वह धीरे - धीरे चला/VM ।", [([1, 3], "MWE_RP")]), ("उसने काम नहीं किया/VM ।", [([1, 3], "MWE_C_N")]))
    paragraph = "\nवह ⟦धीरे-धीरे|MWE_RP⟧ चला। \u200fउसने ⟦काम|MWE_C_N#1⟧ नहीं ⟦किया|#1⟧।\n\n"
    for gold, predicted in ((sentences, paragraph), (paragraph, sentences)):
        figures = score(gold, predicted)
        assert (counts(figures, "labelled"), counts(figures, "gappy")) == ((2, 2, 2), (1, 1, 1))
        assert counts(figures, "verbal") == (1, 1, 1)


@pytest.mark.parametrize("format", ["inline", "jsonl", "conllu", "factors", "bio"])
def test_either_file_may_be_in_any_annotated_format(save, urdu, format):
    gold, writer = EXAMPLES / "urdu.cupt", make_writer(WriteOptions(format))
    (batch,) = annotated_batches(open_source(gold, annotated=True).segments, UR, urdu.analyse)
    other = save("other", (writer.begin() + writer.take(writer.render(batch)) + writer.end()).decode())
    total, kept = len(batch.mwes), len(batch.mwes) - sum(writer.dropped)
    assert counts(evaluate(gold, other).as_dict(), "labelled") == (kept, kept, total)
    assert counts(evaluate(other, gold).as_dict(), "labelled") == (kept, total, kept)


def test_predictions_are_moved_onto_the_golds_tokens(score):
    gold = cupt(("नई-दिल्ली नगर निगम में", [([0, 1, 2], "MWE_NE")]))
    assert counts(score(gold, "⟦नई-दिल्ली नगर निगम|MWE_NE⟧ में\n")) == (1, 1, 1)
    assert counts(score(gold, "⟦नई-दिल्ली नगर|MWE_NE⟧ निगम में\n")) == (0, 1, 1)


def test_a_prediction_across_gold_sentences_is_wrong(score, tiny_batches):
    gold = cupt(("क ख", [([0, 1], "MWE_NE")]), ("ग घ", []))
    assert counts(score(gold, "⟦क ख ग|MWE_NE⟧ घ\n")) == (0, 1, 1)


@given(st.text(st.one_of(st.characters(codec="utf-8"), st.sampled_from("कि.a-1 \u200d\u200f\x1c\x85\u180e\ufeff"))))
def test_tokens_hold_all_the_letters_of_a_text(text):
    batch = Tokeniser(HI).batch([Segment(text)])
    assert _letters("".join(batch.words())) == _letters(text)
    assert _letter_bounds(batch)[-1] == len(_letters(text))


@pytest.mark.parametrize(
    ("predicted", "line", "cause"),
    [
        (cupt(("क ख", []), ("ग ङ", [])), 6, r"differs: 'ङ' here, 'घ' at .*gold:6"),
        ("क ख\n\nग च\n", 3, r"differs: 'च' here, 'घ' at .*gold:6"),
        (cupt(("क ख", [])), 3, r"ends here, but .*gold:5 goes on with 'ग घ'"),
        ("क ख ग घ\nच\n", 2, r"goes on with 'च', but the text ends at .*gold:6"),
        ("क\tB-MWE_NE\nख\tI-MWE_NE\n\nग\tO\nच\tO\n", 5, "differs: 'च' here"),
        ("", 1, "ends here"),
    ],
)
def test_a_mismatch_names_both_files_and_lines(score, predicted, line, cause):
    with pytest.raises(InputError, match=cause) as error:
        score(cupt(("क ख", [([0, 1], "MWE_NE")]), ("ग घ", [])), predicted)
    assert (Path(error.value.source).name, error.value.line) == ("predicted", line)


@pytest.mark.parametrize("gold", ["", "काम किया\n", cupt(("काम किया", None))])
def test_a_gold_without_mwes_is_refused(score, gold):
    with pytest.raises(InputError, match="no annotated MWEs"):
        score(gold, gold)


def test_english_needs_no_model(score, save, monkeypatch):
    monkeypatch.setattr("indicmwe.model.choice.ModelChoice.model_for", None)
    gold = "We ⟦gave up|VPC⟧ on ⟦New York|NE⟧.\n"
    figures = score(gold, "We ⟦gave up|VPC⟧ on New York.\n", train=[save("train", "They ⟦Gave Up|VPC⟧.\n")])
    assert (counts(figures, "seen"), counts(figures, "unseen")) == ((1, 1, 1), (0, 0, 1))


def test_seen_goes_by_citation_form(score, save):
    gold = "उसने ⟦काम किया|MWE_C_N⟧। वह ⟦नई दिल्ली|MWE_NE⟧ गया।\n"
    figures = score(gold, gold, train=[save("train", "वे रोज़ ⟦काम करते|MWE_C_N⟧ हैं।\n")])
    assert (counts(figures, "seen"), counts(figures, "unseen")) == ((1, 1, 1), (1, 1, 1))
    assert "seen" not in score(gold, gold)["slices"]


def test_several_golds_and_their_agreement(score, save):
    first = cupt(("क ख ग घ", [([0, 1], "MWE_NE"), ([2, 3], "MWE_C_N")]), ("च छ", [([0, 1], "MWE_NE")]))
    second = save("second", cupt(("क ख ग घ", [([0, 1], "MWE_C_N"), ([1, 2], "MWE_IP")]), ("च छ", None)))
    third = save("third", "⟦क ख|MWE_NE⟧ ⟦ग घ|MWE_C_N⟧ ⟦च छ|MWE_NE⟧\n")
    figures = score(first, first, more_gold=[second, third])
    assert [counts(gold) for gold in figures["golds"]] == [(3, 3, 3), (1, 2, 2), (3, 3, 3)]
    assert [(pair["f1"], pair["labelled_f1"]) for pair in figures["agreement"]] == [(50, 0), (100, 100), (50, 0)]
    assert figures["agreement"][1]["kappa"] == 1
    assert f"{second} and {third}" in scores_text(figures)


def test_mistakes_by_kind_with_a_cap_on_those_kept(save, monkeypatch):
    monkeypatch.setattr(mistakes, "MAX_KEPT", 3)
    gold = save("gold", "⟦a b|X⟧ c\n\n⟦d e f|X⟧\n⟦g h|X⟧\ni j\n")
    result = evaluate(gold, save("predicted", "a b c\n\n⟦d e|X⟧ f\n⟦g h|Y⟧\n⟦i j|X⟧\n"))
    assert result.as_dict()["errors"] == {"missed": 1, "spurious": 1, "wrong boundary": 1, "wrong tag": 1}
    listed = result.comparison.golds[0].listed_mistakes()
    assert [(m.kind, m.line, m.context) for m in listed] == [
        ("missed", 1, "a b c"),
        ("wrong boundary", 3, "d e f"),
        ("wrong tag", 4, "g h"),
    ]
    assert listed[1].predicted[0].spans == [(0, 1), (2, 3)]


def test_the_tagger_sees_the_golds_pos_only_when_asked(save):
    sentence = "उसने/{0} काम/{0} किया/{0} और/{0} खाना/{0} खा/{0} लिया/{0}"
    gold = save("gold", cupt((sentence.format("PSP"), [([1, 2], "MWE_C_N"), ([5, 6], "MWE_C_V")])))
    assert counts(evaluate(gold, engine="rules").as_dict())[0] == 2
    assert counts(evaluate(gold, engine="rules", gold_pos=True).as_dict())[0] == 0


def test_settings_that_cannot_apply_are_refused():
    gold = EXAMPLES / "hindi.cupt"
    with pytest.raises(InputError, match="the model is for Urdu"):
        evaluate(gold, model="ur")
    with pytest.raises(InputError, match="no effect"):
        evaluate(gold, gold, engine="rules")
    with pytest.raises(InputError, match="only one file"):
        evaluate("-", "-")


def test_the_command_writes_json_and_a_page(cli, tmp_path):
    done = cli("evaluate", EXAMPLES / "urdu.cupt", "--json", "--confidence", "--html", "page.html")
    assert (done.returncode, done.stderr) == (0, "")
    figures = json.loads(done.stdout)
    assert figures["slices"]["seen"]["gold"] + figures["slices"]["unseen"]["gold"] == figures["slices"]["all"]["gold"]
    assert 0 < figures["calibration"]["ece"] < 0.5
    assert f"F1 {figures['slices']['all']['f1']:.1f} " in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_the_command_keeps_the_old_page_on_bad_input(cli, tmp_path):
    (tmp_path / "page.html").write_text("old")
    done = cli("evaluate", EXAMPLES / "hindi.cupt", EXAMPLES / "urdu.cupt", "--html", "page.html")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "urdu.cupt:" in done.stderr
    assert (tmp_path / "page.html").read_text() == "old"
