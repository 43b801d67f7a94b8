import gc
import json
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

import indicmwe
from indicmwe.core.mwe import MWE, Label, MweTable
from indicmwe.core.segment import Segment
from indicmwe.core.tagset import mwe_tags
from indicmwe.finders.conflicts import Claim, settle
from indicmwe.morphology import analyser

HINDI = (ROOT / "examples" / "hindi.txt").read_text(encoding="utf-8").splitlines()


def found(tagger, text):
    return [(mwe.tag, mwe.lemma) for mwe in tagger.tag(text).mwes]


def test_a_gap(hindi, urdu):
    gappy = MWE("MWE_C_N", [(5, 8), (14, 18)], "काम किया", "काम करना", "light-verb", "crf")
    assert hindi.tag("उसने काम नहीं किया।").mwes == [gappy]
    assert found(urdu, "اس نے کام نہیں کیا۔") == [("MWE_C_N", "کام کرنا")]


def test_an_overlap(hindi):
    assert [lemma for _, lemma in found(hindi, "उसने पढ़ना शुरू कर दिया।")] == ["शुरू करना", "कर देना"]


@pytest.mark.parametrize(
    ("language", "lemma", "texts"),
    [
        ("hindi", "काम करना", ["उसने काम किया। हम गए।", "उसने काम किया| हम गए|"]),
        ("hindi", "ज़ोर देना", [f"उन्होंने इस पर {z}ोर दिया।" for z in ("\u095b", "ज\u093c", "ज")]),
        ("hindi", "शिक्षा विभाग", ["शिक्षा विभाग ने कहा।", "शिक्\u200dषा विभाग ने कहा।"]),
        ("hindi", "धीरे धीरे", [f"वह धीरे{dash}धीरे चला।" for dash in ("-", " – ", " ")]),
        ("urdu", "کام کرنا", ["اس نے کام کیا۔", "اس نے \u0643ام \u0643\u064aا۔", "اس نے \u200fکـــام کِیا۔"]),
    ],
)
def test_the_same_mwe_however_it_is_typed(request, language, lemma, texts):
    results = [found(request.getfixturevalue(language), text) for text in texts]
    assert all(result == results[0] for result in results)
    assert [form.replace("़", "") for _, form in results[0]] == [lemma.replace("़", "")]


def test_all_ten_tags(hindi):
    lines = [*HINDI, "यह मामला सामने आया है।"]
    assert {mwe.tag for line in hindi.pipe(lines) for mwe in line.mwes} == set(mwe_tags()) - {"MWE_PSP"}


def test_nothing_crosses_a_danda_even_in_a_given_sentence(hindi):
    segment = Segment.of_words(["उत्तर", "।", "प्रदेश", "में", "काम", "।", "किया", "।"])
    assert len(hindi.annotate([segment]).mwes) == 0


def test_lines_in_other_scripts_get_nothing(hindi):
    assert found(hindi, "Prime Minister Narendra Modi") == found(hindi, "وزیر اعظم عمران خان") == []


@given(
    st.lists(st.lists(st.sampled_from([*" ".join(HINDI).split(), "-", "\u2028", "⟦", "😀"]), max_size=20), max_size=6)
)
def test_a_line_is_tagged_the_same_alone_as_among_others(hindi, words):
    lines = [" ".join(line) for line in words]
    results = list(hindi.pipe(lines))
    assert [(result.line, result.text) for result in results] == list(enumerate(lines, 1))
    assert [result.mwes for result in results] == [hindi.tag(line).mwes for line in lines]
    for result in results:
        for mwe in result.mwes:
            assert "".join(result.text[start:end] for start, end in mwe.spans) == "".join(mwe.text.split())


def test_interpreted_kernels_agree_with_compiled_ones(hindi, cli):
    output = cli("tag", "--format", "jsonl", stdin="\n".join(HINDI)).stdout.splitlines()
    interpreted = [[(mwe["tag"], mwe["lemma"]) for mwe in json.loads(line)["mwes"]] for line in output]
    assert interpreted == [found(hindi, line) for line in HINDI]


def test_forgetting_the_vocabulary_changes_nothing(hindi, monkeypatch):
    before = [hindi.tag(line) for line in HINDI]
    monkeypatch.setattr(analyser, "MAX_REMEMBERED_WORDS", 10)
    assert [hindi.tag(line) for line in HINDI] == before


def test_a_forgotten_vocabulary_is_freed_without_the_garbage_collector(monkeypatch):
    """`tag` seldom collects, so a reference cycle would make its memory grow with the corpus."""
    monkeypatch.setattr(analyser, "MAX_REMEMBERED_WORDS", 10)
    tagger = indicmwe.load("hi")
    lines = [*HINDI, "<b>डॉ. ए. के. शर्मा</b> ने %s 15 अगस्त 1947 को धीरे-धीरे कमर कसी।"]
    gc.disable()
    try:
        first = weakref.ref(tagger.analyse([Segment("काम")]).vocabulary)
        for _ in range(3):
            list(tagger.pipe(lines))
        assert first() is None
    finally:
        gc.enable()


def test_pipe_streams(hindi):
    endless = (f"{n} लोगों ने काम किया।\n" for n in count())
    assert [line.text for line in islice(hindi.pipe(endless), 2)] == ["0 लोगों ने काम किया।", "1 लोगों ने काम किया।"]


def test_threads_can_share_a_tagger(hindi):
    lines = [f"{line} शब्द{n}" for n in range(20) for line in HINDI]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(hindi.tag, lines)) == list(map(hindi.tag, lines))


def test_a_pickled_tagger_needs_no_files(tmp_path):
    (lexicon := tmp_path / "mine.txt").write_text("नीली चाय\n", encoding="utf-8")
    frozen = pickle.dumps(indicmwe.load("hi", lexicons=lexicon, tags="MWE_C_ADJ"))
    lexicon.unlink()
    assert found(pickle.loads(frozen), "उसने नीली चाय का इंतज़ार किया।") == [("MWE_C_ADJ", "नीली चाय")]


def test_engines():
    text = "पुराना मकान आँख का तारा है।"
    sources = {e: {mwe.source for mwe in indicmwe.load(engine=e).tag(text).mwes} for e in ("crf", "hybrid", "rules")}
    assert sources["crf"] <= {"crf"}
    assert "lexicon" in sources["hybrid"]
    assert "rule" not in sources["hybrid"]
    assert sources["rules"] == {"lexicon", "rule"}


def test_confidence_only_when_asked_for(hindi):
    assert all(mwe.confidence is None for line in hindi.pipe(HINDI) for mwe in line.mwes)
    rated = [mwe for line in indicmwe.load(engine="crf", confidence=True).pipe(HINDI) for mwe in line.mwes]
    sure = [mwe for line in indicmwe.load(engine="crf", min_confidence=0.9).pipe(HINDI) for mwe in line.mwes]
    assert sure == [mwe for mwe in rated if mwe.confidence >= 0.9]
    assert 0 < len(sure) < len(rated)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"engine": "fast"}, "hybrid, crf"), ({"tags": ["IDIOM"]}, "MWE_IP"), ({"model": "ta"}, "no such model")],
)
def test_bad_options_name_the_valid_ones(options, cause):
    with pytest.raises(indicmwe.InputError, match=cause):
        indicmwe.load(**options)


def test_conflicts(hindi):
    batch = hindi.analyse([Segment("क - ख ग घ च छ ज")])

    def claim(tag, *members, may_overlap=False):
        return Claim(MweTable.of(members, [Label(tag)] * len(members)), may_overlap)

    mwes = settle(
        batch,
        [
            claim("MWE_IP", [3, 4], [3, 4, 5], [0, 1, 2]),
            claim("MWE_NE", [0, 2], [4, 5], [3, 4], may_overlap=True),
            claim("MWE_C_S", [4], [7]),
        ],
    )
    assert list(zip(mwes.member_lists(), (label.tag for label in mwes.labels), strict=True)) == [
        ([0, 1, 2], "MWE_IP"),
        ([3, 4, 5], "MWE_IP"),
        ([3, 4], "MWE_NE"),
        ([4, 5], "MWE_NE"),
        ([7], "MWE_C_S"),
    ]
