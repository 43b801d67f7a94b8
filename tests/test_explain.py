import json
import pickle
from functools import cache

import numpy as np
import pytest
from conftest import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st

import indicmwe
from indicmwe import InputError, explain
from indicmwe.cli import run
from indicmwe.core.segment import Segment
from indicmwe.explanation.learned import ActiveFeatures
from indicmwe.explanation.text import as_text
from indicmwe.pipeline import Options, Tagger
from indicmwe.tasks.explain import explain_lines

FIELDS = ("tag", "text", "lemma", "kind", "source", "gloss")
OWN_LIST = """expression,tag,accept,literal,cues
काम करना,,no,,
उत्तर प्रदेश,MWE_C_N,yes,,
पंखा झलना,MWE_IP,yes,yes,अफ़सर|!गर्मी
जल सखी,MWE_C_N,yes,,
کام کرنا,,no,,
"""
OWN_RULES = "# offices\npair MWE_C_ADJ = JJ NN\n"
PIECES = {
    "hi": [
        *("उसने पानी से हाथ धोए", "नौकरी से हाथ धो बैठा", "15 अगस्त 1947 को", "धीरे-धीरे", "बी जे पी", "के बावजूद"),
        *("आँखों में धूल", "झोंकी", "कल शाम को", "काम नहीं किया", "गैर कानूनी", "अलग-थलग हो गया", "ने किया ऐलान", "।", ",", "और"),
        *("उत्तर प्रदेश", "पंखा झला", "अफ़सर", "गर्मी", "जल सखियों", "रसोईघर", "कम से कम"),
        *("New York City", "a@b.in", "&nbsp;", "<b>", "{name}"),
    ],
    "ur": [
        *("گرفتار کرلیا", "غیر فعال کرنا", "نقطہء نظر", "آہستہ آہستہ", "پی۔ ٹی۔ وی۔", "کی وجہ سے", "۔"),
        *("اس نے کام کیا", "محکمہ صحت نے جواب دیا", "دل باغ باغ ہوگیا", "مددکی", "بھی", "اور", "%s"),
    ],
}  # fmt: skip
OPTIONS = [{}, {"engine": "rules"}, {"engine": "crf"}, {"tags": ("all",)}, {"without": ("idiom", "MWE_NE")}]
OPTIONS += [{"min_confidence": 0.9}]


@st.composite
def texts(draw):
    code = draw(st.sampled_from(["hi", "hi", "ur"]))
    words = (ROOT / "examples" / {"hi": "hindi.txt", "ur": "urdu.txt"}[code]).read_text(encoding="utf-8").split()
    runs = st.integers(0, len(words)).map(lambda start: " ".join(words[start : start + 5]))
    return code, " ".join(draw(st.lists(st.sampled_from(PIECES[code]) | runs, min_size=2, max_size=6)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")
    (folder / "own.csv").write_text(OWN_LIST, encoding="utf-8")
    (folder / "own.rules").write_text(OWN_RULES, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def make(folder, hindi, urdu):
    @cache
    def make(code="hi", lists=False, **options):
        own = {"lexicons": (folder / "own.csv",), "rules": (folder / "own.rules",)} if lists else {}
        return Tagger({"hi": hindi, "ur": urdu}[code].model, Options(**own | options))

    return make


def spans(mwe):
    return list(map(tuple, mwe["spans"]))


def only(mwes, text, **fields):
    (found,) = [mwe for mwe in mwes if mwe["text"] == text and fields.items() <= mwe.items()]
    return found


@given(texts(), st.sampled_from(OPTIONS), st.booleans())
@settings(max_examples=80)
def test_it_agrees_with_tag(make, example, options, lists):
    code, text = example
    tagger = make(code, lists, **options)
    result, line = explain(text, tagger), tagger.tag(text)
    assert [word["text"] for word in result["words"]] == line.tokens
    assert [(spans(mwe), *(mwe[name] for name in FIELDS)) for mwe in result["mwes"]] == [
        (mwe.spans, *(getattr(mwe, name) for name in FIELDS)) for mwe in line.mwes
    ]
    marked = [(mwe.spans, mwe.tag) for mwe in line.mwes]
    assert not any((spans(miss), miss["tag"]) in marked for miss in result["near_misses"])
    assert json.loads(json.dumps(result)) == result and as_text(result)


@given(texts(), st.sampled_from(OPTIONS[:3]), st.booleans(), st.integers(0, 50))
@settings(max_examples=40)
def test_a_suggested_line_changes_the_result(make, folder, example, options, lists, pick):
    code, text = example
    tagger = make(code, lists, **options)
    result = explain(text, tagger)
    if not (fixable := [mwe for mwe in result["mwes"] + result["near_misses"] if mwe["fix"]]):
        return
    mwe = fixable[pick % len(fixable)]
    replaced = [place["line"] for place in mwe["fix"]["replaces"]]
    rows = [row for number, row in enumerate(OWN_LIST.splitlines(), 1) if number not in replaced]
    (folder / "old.csv").write_text("\n".join(rows), encoding="utf-8")
    (folder / "new.csv").write_text(f"expression,tag,accept\n{mwe['fix']['line']}\n", encoding="utf-8")
    lexicons = (folder / "old.csv",) * lists + (folder / "new.csv",)
    after = Tagger(tagger.model, Options(**vars(tagger.options) | {"lexicons": lexicons})).tag(text)
    assert [one.tag for one in after.mwes if one.spans == spans(mwe)] == [mwe["tag"]] * ("reason" in mwe)


@pytest.mark.parametrize(
    ("text", "mwe", "file", "written"),
    [
        ("उसने आँखों में धूल झोंकी।", "आँखों में धूल झोंकी", "idioms/hi.tsv", "आँखों में धूल झोंकना"),
        ("वह 15 अगस्त को आया।", "15 अगस्त", "rules/hi/dates.toml", '"DAY *MONTH"'),
        ("धीरे-धीरे चलो।", "धीरे-धीरे", "rules/hi/reduplications.tsv", "धीरे धीरे"),
        ("जल सखियों ने कहा।", "जल सखियों", "own.csv", "जल सखी"),
        ("यह नया पुल है।", "नया पुल", "own.rules", "pair"),
    ],
)
def test_the_line_that_it_names_has_the_entry_or_rule(make, text, mwe, file, written):
    found = only(explain(text, make(lists=True))["mwes"], mwe)
    assert found["file"].endswith(file)
    assert (ROOT / found["file"]).read_text(encoding="utf-8").split("\n")[found["line"] - 1].startswith(written)


@pytest.mark.parametrize(
    ("text", "miss", "reason", "detail"),
    [
        ("उसने पंखा झला।", "पंखा झला", "cue missing", "अफ़सर"),
        ("उसने गर्मी में अफ़सर को पंखा झला।", "पंखा झला", "veto", "गर्मी"),
        ("उसने आँखों में धूल कल शाम को बड़ी सफ़ाई से झोंक दी।", "आँखों में धूल झोंक", "gap too long", "6 tokens"),
        ("जल वाली सखी आई।", "जल सखी", "gap not allowed", "वाली"),
        ("वह नौकरी से हाथ धो बैठा।", "हाथ धो", "conflict lost", "हाथ धो बैठना (idioms/hi.tsv:"),
        ("वह उत्तर प्रदेश गया।", "उत्तर प्रदेश", "conflict lost", "own.csv:3"),
        ("उसने काम किया।", "काम किया", "blocked", "own.csv:2"),
        ("बारिश के बावजूद वह आया।", "के बावजूद", "not asked for", "--tags all"),
        ("गैर जल सखी आई।", "जल सखी", "half a word", "जल"),
    ],
)
def test_near_misses(make, text, miss, reason, detail):
    misses = explain(text, make(lists=True))["near_misses"]
    assert any((one["text"], one["reason"]) == (miss, reason) and detail in one["detail"] for one in misses), misses


def test_an_entry_that_fails_by_a_words_part_of_speech(tmp_path):
    (tmp_path / "terms.csv").write_text("expression,kind\nझील कर,term\n", encoding="utf-8")
    (result,) = explain_lines(
        "वह/PRP झील/NN कर/VM गया/VAUX ।/SYM", None, Options("rules", lexicons=(tmp_path / "terms.csv",))
    )
    assert "कर is VM" in only(result["near_misses"], "झील कर", reason="part of speech")["detail"]


@pytest.mark.parametrize("name", ["format-1", "format-2", "format-3-mr"])
def test_stored_models_are_explained(name):
    tagger = indicmwe.load(ROOT / "tests" / "fixtures" / f"{name}.model")
    for line in list(indicmwe.read(ROOT / "examples" / ("marathi.cupt" if "mr" in name else "hindi.cupt")))[:3]:
        result = explain(line.text, tagger)
        assert list(map(spans, result["mwes"])) == [mwe.spans for mwe in tagger.tag(line.text).mwes]
        assert "=?" not in as_text(result)


def test_a_cue_is_named_and_a_blocking_row_is_replaced(make):
    result = explain("उसने अफ़सर को पंखा झला और काम किया।", make(lists=True))
    assert only(result["mwes"], "पंखा झला")["cues"] == ["अफ़सर"]
    fix = only(result["near_misses"], "काम किया", tag="MWE_C_N")["fix"]
    assert (fix["line"], [place["line"] for place in fix["replaces"]]) == ("काम करना,MWE_C_N,yes", [2])


def test_the_models_probabilities_and_runners_up(make):
    low = []
    for line in make(engine="crf", confidence=True).pipe(indicmwe.read(ROOT / "examples" / "hindi.txt")):
        result = explain(line.text, make(engine="crf"))
        assert [mwe["confidence"] for mwe in result["mwes"]] == [mwe.confidence for mwe in line.mwes]
        assert all(mwe["features"] and all(row["weight"] > 0 for row in mwe["features"]) for mwe in result["mwes"])
        assert "=?" not in as_text(result)
        low += [miss for miss in result["near_misses"] if miss["reason"] == "score too low"]
    assert low and all(0.05 <= miss["confidence"] < 0.7 for miss in low)


@pytest.mark.parametrize("model", ["hi", ROOT / "tests" / "fixtures" / "format-2.model"])
def test_the_features_add_up_to_the_scores(model):
    tagger = indicmwe.load(model)
    batch = tagger.analyse([Segment("उसने काम नहीं किया। धीरे-धीरे सब खा लिया")])
    scores, tokens = tagger.team.finders["model"].learned.score(batch), np.arange(len(batch))
    features, scale = ActiveFeatures(tagger.model, batch), tagger.model.mwe_crfs[-1].scale
    for column in range(scores.shape[1]):
        assert np.allclose(features.weights(tokens, np.full(len(batch), column)).sum(0) * scale, scores[:, column])


def test_given_tokens_and_pos_count_as_in_tag(hindi):
    for line in list(indicmwe.read(ROOT / "examples" / "hindi.cupt"))[:5] + [["उसने", "काम", "किया।"], "", "<b>"]:
        assert list(map(spans, explain(line, hindi)["mwes"])) == [mwe.spans for mwe in hindi.tag(line).mwes]


def test_the_tagger_is_left_as_it_was(make):
    tagger = make(lists=True)
    before = pickle.dumps(tagger), len(tagger.analyse([Segment("क")]).vocabulary)
    explain("अनोखेलाल ने काम किया।", tagger)
    assert (pickle.dumps(tagger), len(tagger.analyse([Segment("क")]).vocabulary)) == before


def test_the_command_reads_its_text_as_tag_does(capsys, tmp_path):
    for text in ("उसने काम किया।\r\nاس نے کام کیا۔", "उसने/PRP नया/JJ काम/NN किया/VM ।/SYM"):
        (tmp_path / "in.txt").write_bytes(text.encode())
        indicmwe.tag_files(tmp_path / "in.txt", tmp_path / "out.cupt")
        tagged = [[mwe.text for mwe in line.mwes] for line in indicmwe.read(tmp_path / "out.cupt")]
        assert run(["explain", "--json", text]) == 0
        results = map(json.loads, capsys.readouterr().out.splitlines())
        assert [[mwe["text"] for mwe in result["mwes"]] for result in results] == tagged and all(tagged)


def test_pasted_output_of_tag_is_read_without_its_marks():
    assert [result["text"] for result in explain_lines("उसने ⟦काम किया|MWE_C_N⟧।\n\n", None, Options())] == [
        "उसने काम किया।"
    ]


def test_control_characters_do_not_reach_the_terminal(hindi):
    assert "\x1b" not in as_text(explain("काम \x1b[2J किया", hindi))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([" "], "empty"), (["kaam kiya"], "Latin"), (["काम " * 2000], "5,000"), (["काम", "--tags", "x"], "unknown tag")],
)
def test_bad_input(capsys, arguments, message):
    assert run(["explain", *arguments]) == 2
    out, error = capsys.readouterr()
    assert not out and message in error


def test_a_tagger_takes_no_further_options(hindi):
    with pytest.raises(InputError, match="its own options"):
        explain("काम", hindi, engine="crf")
    assert explain("اس نے کام کیا۔", engine="crf")["language"] == "ur"
