import json
import random
import re
import shutil
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

import indicmwe
from indicmwe import InputError, InputWarning
from indicmwe.parallel.english import tokenise

pytestmark = pytest.mark.filterwarnings("ignore:.*blank where")

KINDS = {
    "ध्यान देना": "light-verb",
    "फ़ैसला करना": "light-verb",
    "मदद करना": "light-verb",
    "مدد کرنا": "light-verb",
    "टिटिक करना": "light-verb",  # no list has this word
    "दिल का दौरा": "term",
    "स्वास्थ्य सेवा": "term",
    "जल संकट": "noun-noun",
    "नौ दो ग्यारह होना": "idiom",
    "कमर कसना": "idiom",
    "آنکھوں میں دھول جھونکنا": "idiom",
    "वैसे तो": "fixed",
    "15 मई 1947": "date",
}
GLOSSES = {"दिल का दौरा": "heart attack", "नौ दो ग्यारह होना": "run away", "कमर कसना": "get ready, brace oneself"}


def record(reference, *lemmas):
    """[Brackets] in the reference hold each MWE's words, and {braces} more words of the last."""
    english, targets = "", []
    for part in re.split(r"(\[.*?\]|\{.*?\})", reference):
        if part[:1] in ("[", "{"):
            targets += [[]] if part[0] == "[" else []
            tokens, part = tokenise([part[1:-1]]), part[1:-1]
            offsets = zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True)
            targets[-1] += [[len(english) + start, len(english) + end] for start, end in offsets]
        english += part
    text, mwes = "", []
    for lemma, spans in zip(lemmas, targets, strict=True):
        target = {"text": " ".join(english[a:b] for a, b in spans), "spans": spans} if spans else None
        own = [[len(text) + word.start(), len(text) + word.end()] for word in re.finditer(r"\S+", lemma)]
        details = {"kind": KINDS.get(lemma, "name"), "lemma": lemma, "gloss": GLOSSES.get(lemma, "")}
        mwes.append({"tag": "MWE_C_N", "spans": own, "target": target, **details})
        text += lemma + " । "
    return {"text": text, "english": english, "mwes": mwes}


def save(folder, records, name="test.jsonl"):
    (folder / name).write_text("".join(json.dumps(one) + "\n" for one in records), encoding="utf-8")
    return folder / name


def outcomes(folder, one, output, **options):
    scores = indicmwe.score_mt(save(folder, [one]), {"system": [output]}, **options)
    return " ".join(verdict.outcome for verdict in scores.verdicts["system"])


CASES = """
ध्यान देना | He [paid attention] to it. | He pays attention to it. | reference
ध्यान देना | He [paid attention] to it. | No attention was paid to it. | reference
ध्यान देना | He [paid attention] to it. | He paid very close attention to it. | reference
ध्यान देना | He [paid attention] to it. | He paid the bill. | missed
ध्यान देना | He [paid attention] to it. | The attention was on it. | missed
ध्यान देना | He [paid attention] to it. | He paid the bill, and the attention ended. | missed
फ़ैसला करना | They [took] a hard {decision}. | They made a decision. | reference
फ़ैसला करना | They [took] a hard {decision}. | They decided. | other
टिटिक करना | She [gave up]. | She has given it up. | reference
टिटिक करना | She [gave up]. | She gave money. | missed
टिटिक करना | It [took place] here. | It was placed here. | missed
टिटिक करना | It [took place] here. | It happened here. | other
टिटिक करना | She [gave orders]. | She took orders. | missed
मदद करना | She [helped] him. | She assists him. | other
मदद करना | She [helped] him. | She hindered him. | missed
مدد کرنا | She [stood by] him. | She helped him. | other
मदद करना | She [helped] the boy and called the help desk. | She saw the boy and called the help desk. | missed
मदद करना | She [helped] the boy and called the help desk. | She helped the boy and called the desk. | reference
मदद करना | She [helped] the boy who assisted the cook. | She saw the boy who assisted the cook. | missed
दिल का दौरा | He had a [heart attack]. | He had two heart-attacks. | reference
दिल का दौरा | He had a [heart attack]. | He had an attack. | missed
दिल का दौरा | He had a [heart attack]. | The attack broke his heart. | missed
दिल का दौरा | He had a [heart attack]. | He had a visit of the heart. | missed
दिल का दौरा | He had a [cardiac arrest]. | He had a heart attack. | other
स्वास्थ्य सेवा | [Healthcare] is free. | Health care is free. | reference
स्वास्थ्य सेवा | [Health care] is free. | Healthcare is free. | reference
स्वास्थ्य सेवा | The [health centre] is free. | The center for health is free. | reference
जल संकट | The [drought] is over. | The water crisis is over. | other
जल संकट | The [drought] is over. | The jal sankat is over. | missed
वैसे तो | [By the way], he left. | The way he left. | missed
नौ दो ग्यारह होना | The thief [bolted]. | The thief ran away. | other
नौ दो ग्यारह होना | The thief [bolted]. | The thief became nine two eleven. | literal
नौ दो ग्यारह होना | The thief [bolted]. | The thief stayed. | missed
नौ दो ग्यारह होना | The thief [bolted] at nine with two bags. | The thief stayed at nine with two bags. | missed
कमर कसना | They [geared up]. | They tightened their waists. | literal
कमर कसना | They [geared up]. | They braced themselves. | other
آنکھوں میں دھول جھونکنا | He [fooled] us. | He threw dust in our eyes. | literal
آنکھوں میں دھول جھونکنا | He [threw dust] in our {eyes}. | He throws dust in our eyes. | reference
मुग़ल साम्राज्य | The [Mughal Empire] fell. | The Moghul empire fell. | reference
गांधी जी | [Gandhi ji] came. | Gandhiji came. | reference
गांधी जी | [Mr Gandhi] came. | Gandhi came. | reference
रमेश कुमार | [Ramesh Kumar] came. | Rajesh Kumar came. | missed
रमेश कुमार | [Ramesh Kumar] came. | Ramesh came. | missed
नई दिल्ली | [New Delhi] is big. | Delhi is big. | missed
लाल बहादुर शास्त्री | [The premier] came. | Lal Bahadur Shastri came. | other
संयुक्त राज्य | The [United States] won. | The U.S. won. | reference
संयुक्त राज्य | The [United States] won. | They beat us. | missed
संयुक्त राज्य | The [US] won. | The US has won. | reference
जी डी पी | The [GDP growth] fell. | The GDP fell. | other
जल संकट | The [twelfth gallery] shut. | The 12th gallary shut. | reference
15 मई 1947 | On [15 May 1947] it rained. | On May 15th, 1947 it rained. | reference
15 मई 1947 | On [15 May 1947] it rained. | On 15 June 1947 it rained. | missed
15 मई 1947 | On [15 May 1947] it rained. | On 15 May 1974 it rained. | missed
"""


@pytest.mark.parametrize("case", CASES.strip().split("\n"), ids=lambda case: case.partition(" | ")[2])
def test_verdicts_whatever_the_case_or_tokenisation(tmp_path, case):
    lemma, reference, output, expected = case.split(" | ")
    for typed in (output, output.upper(), re.sub(r"([.,])", r" \1 ", output.lower()).replace("-", " @-@ ")):
        assert outcomes(tmp_path, record(reference, lemma), typed) == expected, typed


@pytest.mark.parametrize(
    "output", ["it is gandhi &apos;s tomb .", "It is Gand@@ hi's to@@ mb.", "▁It ▁is ▁Gand hi ' s ▁to mb ."]
)
def test_escapes_and_subwords_are_undone(tmp_path, output):
    assert outcomes(tmp_path, record("It is [Gandhi's tomb].", "गांधी समाधि"), output) == "reference"


def test_one_word_serves_one_of_two_mentions(tmp_path):
    twice = record("Ravi [helped] the cook, and Sita [helped] the nurse.", "मदद करना", "मदद करना")
    assert outcomes(tmp_path, twice, "Ravi saw the cook, and Sita helped the nurse.") == "missed reference"
    assert outcomes(tmp_path, twice, "Ravi aided the cook, and Sita saw the nurse.") == "other missed"


def test_a_word_far_from_the_neighbours_of_the_mwe_earns_nothing(tmp_path):
    rest = "the poor village farmers. Later heavy monsoon rain flooded every northern road"
    one = record(f"The minister [helped] {rest}.", "मदद करना")
    assert outcomes(tmp_path, one, f"The minister met {rest} and no help came.") == "missed"


WORDS = ["the", "of", "up", "not", "made", "help", "helps", "US", "May", "Ram", "ji", "15", ",", "'s", "a", "Mr"]


@given(st.lists(st.tuples(st.sampled_from(WORDS), st.booleans()), max_size=12), st.sampled_from([*KINDS, "राम जी"]))
def test_the_reference_is_always_acceptable(tmp_path_factory, words, lemma):
    one = record("[]" + " ".join(f"{{{word}}}" if is_in and word != "," else word for word, is_in in words), lemma)
    path = save(tmp_path_factory.mktemp("reference"), [one, record("[help]", "मदद करना")])
    scores = indicmwe.score_mt(path, {"same": [one["english"], "help"], "lower": [one["english"].lower(), "help"]})
    assert scores.accuracy == {"same": 100, "lower": 100}


HEADER = "expression\tcount\ttranslation\ttranslations"
FOUND = "दिल का दौरा\t20\tcardiac arrest\tcardiac arrest (60%) | coronary (20%) | attack (15%) | pain (5%)"


@pytest.mark.parametrize(
    ("glossary", "credited"),
    [
        (f"{HEADER}\n{FOUND}", ["cardiac arrest", "coronary"]),
        (f"{HEADER}\n{FOUND.replace('cardiac arrest', 'seizure', 1)}", ["seizure"]),
        (f"{HEADER}\taccept\n{FOUND}\tno", []),
        ("seizure\tदिल का दौरा", ["seizure"]),
        ("hindi;english\nदिल  का दौरा;pain, attack", ["attack", "pain"]),
    ],
)
def test_a_glossary_adds_its_sound_translations(tmp_path, glossary, credited):
    (tmp_path / "glossary.tsv").write_text(glossary + "\n", encoding="utf-8")
    outputs = {words: [f"He had a {words}."] for words in ("cardiac arrest", "coronary", "attack", "pain", "seizure")}
    path = save(tmp_path, [record("He had a [heart attack].", "दिल का दौरा")])
    scores = indicmwe.score_mt(path, outputs, glossaries=tmp_path / "glossary.tsv")
    assert [name for name, accuracy in scores.accuracy.items() if accuracy] == credited


def test_the_other_references_of_the_test_set_count(tmp_path):
    path = save(tmp_path, [record("He [hummed].", "टिटिक करना"), record("She [whistled].", "टिटिक करना")])
    assert indicmwe.score_mt(path, {"s": ["He whistled.", "She sneezed."]}).accuracy == {"s": 50}


@pytest.fixture
def files(tmp_path):
    records = [
        record("She [helped] him in [New Delhi].", "मदद करना", "नई दिल्ली"),
        record("It rains."),
        record("He [did] it.[]", "मदद करना", "नई दिल्ली"),
        record("The <b>thief</b> [ran away].", "नौ दो ग्यारह होना"),
        record("We [helped].", "मदद करना"),
    ]
    (tmp_path / "a.en").write_text("She helps him in Delhi.\n\nHe did.\n<script>nine two eleven\nWe sang.\n")
    (tmp_path / "b.en").write_text("She helped him in New Delhi.\nRain.\nHe did.\nHe ran away.\nWe sang.\n")
    return save(tmp_path, records), tmp_path / "a.en", tmp_path / "b.en"


def test_the_command_gives_hand_worked_figures(cli, files):
    result = cli("score-mt", "test.jsonl", "a.en", "b.en", "--json")
    assert (result.returncode, result.stderr) == (0, "")
    figures = json.loads(result.stdout)
    assert (figures["lines"], figures["mwes"], figures["scored"]) == (5, 6, 4)
    assert figures["kinds"]["name"] == {"mwes": 2, "scored": 1}
    a, b = figures["systems"]
    assert (a["name"], a["accuracy"], a["literal"], b["accuracy"], b["literal"]) == ("a.en", 25, 1, 75, 0)
    assert a["kinds"] == {"light-verb": 50, "name": 0, "idiom": 0}
    (pair,) = figures["comparisons"]
    assert (pair["difference"], pair["only_first"], pair["only_second"]) == (50, 0, 2)
    assert pair["p"] == pytest.approx(0.5, abs=0.02)


def test_intervals_and_the_test_agree_with_the_binomial(tmp_path):
    path, right, wrong = save(tmp_path, [record("We [helped].", "मदद करना")] * 400), ["We help."], ["We sing."]
    outputs = {"a": right * 200 + wrong * 200, "b": wrong * 10 + right * 210 + wrong * 180}
    figures = indicmwe.score_mt(path, outputs | {"again": outputs["a"]}).as_dict()
    assert figures["systems"][0]["interval"] == pytest.approx([45.1, 54.9], abs=0.7)
    other, same, _ = figures["comparisons"]
    assert other["p"] == pytest.approx(2 * sum(comb(30, k) for k in range(11)) / 2**30, abs=0.01)
    assert other["interval"] == pytest.approx([-0.2, 5.2], abs=0.5)
    assert (same["p"], same["interval"]) == (1, [0, 0])


def test_the_signature_changes_with_what_the_score_rests_on(files, tmp_path):
    aligned, a, b = files
    (tmp_path / "list.tsv").write_text("मदद करना\tback\n", encoding="utf-8")
    signature = indicmwe.score_mt(aligned, a).signature
    assert indicmwe.score_mt(aligned, b).signature == signature
    assert indicmwe.score_mt(aligned, a, glossaries=[tmp_path / "list.tsv"]).signature != signature
    aligned.write_text(aligned.read_text().replace("him in", "her in"))
    assert indicmwe.score_mt(aligned, a).signature != signature


@pytest.mark.parametrize(("encoding", "end", "after"), [("utf-8-sig", "\r\n", "\r\n\r\n"), ("utf-16", "\n", "")])
def test_files_as_they_are_saved(files, encoding, end, after):
    expected = indicmwe.score_mt(files[0], files[1:]).as_dict()
    for path in files:
        path.write_bytes((end.join(path.read_text().split("\n")[:-1]) + after).encode(encoding))
    assert indicmwe.score_mt(files[0], files[1:]).as_dict() == expected


def test_a_line_may_lack_its_reference_or_be_nested(tmp_path):
    one = record("She [helped] him in [New Delhi].", "मदद करना", "नई दिल्ली")
    assert outcomes(tmp_path, {"text": 7, "indicmwe": one}, "She helps in Delhi.") == "reference missed"
    del one["english"]
    assert outcomes(tmp_path, one, "She helps in Delhi.") == "reference missed"


def test_what_align_returns_and_writes_score_alike(tmp_path):
    pairs = [("उसने मेरी मदद की।", "She helped me."), ("", ""), ("وہ نئی دہلی گیا۔", "He went to New Delhi.")]
    aligned, outputs = indicmwe.align(pairs), {"s": ["She helps me.", "", "He went home."]}
    aligned.save(tmp_path / "test.jsonl")
    figures = indicmwe.score_mt(aligned, outputs).as_dict()
    assert figures == indicmwe.score_mt(tmp_path / "test.jsonl", outputs).as_dict()
    assert figures["systems"][0]["accuracy"] == 50


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("test.jsonl short.en", "short.en: expected one line for each of the 5 in test.jsonl, found 1"),
        ("a.en test.jsonl", "a.en:1: expected the JSONL that `indicmwe align` writes"),
        ("test.jsonl a.en --html a.en", "a.en: the output would overwrite an input"),
    ],
)
def test_the_command_refuses(cli, files, tmp_path, arguments, message):
    (tmp_path / "short.en").write_text("One line.\n")
    result = cli("score-mt", *arguments.split())
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr


def test_bad_input_is_named(files, tmp_path):
    aligned, a, _ = files
    good = record("We [helped].", "मदद करना")
    tagged = good | {"mwes": [{"tag": "MWE_C_N", "spans": [[0, 3]]}]}
    for bad in (tagged, good | {"english": "Then we helped."}, good | {"english": 3}, {"mwes": []}):
        with pytest.raises(InputError, match=r"bad\.jsonl:2: expected the JSONL"):
            indicmwe.score_mt(save(tmp_path, [good, bad], "bad.jsonl"), {"s": ["", ""]})
    with pytest.raises(InputError, match="found 6"):
        indicmwe.score_mt(aligned, {"s": ["", "", "", "", "", "More."]})
    with pytest.raises(InputError, match=r"s:2: .* over the limit"):
        indicmwe.score_mt(aligned, {"s": ["", "help " * 5000, "", "", ""]})
    (tmp_path / "list.tsv").write_text("मदद करना\n", encoding="utf-8")
    with pytest.raises(InputError, match="expected a glossary"):
        indicmwe.score_mt(aligned, a, glossaries=tmp_path / "list.tsv")


def test_doubtful_input_gets_a_warning(files, tmp_path):
    with pytest.warns(InputWarning, match=r"s:4: blank .* \(2 such lines\)"):
        indicmwe.score_mt(files[0], {"s": ["a", "", "b", "", ""]})
    with pytest.warns(InputWarning, match="not all English"):
        indicmwe.score_mt(files[0], {"s": ["उसने मदद की।"] * 5})
    with pytest.warns(InputWarning, match="no score"):
        scores = indicmwe.score_mt(save(tmp_path, [record("It [is].", "मदद करना")]), {"a": ["It is."], "b": ["No."]})
    assert scores.accuracy == {"a": None, "b": None}
    assert str(scores).startswith("0 of 1 MWEs")


def test_an_output_that_repeats_itself_is_judged(tmp_path):
    one = record("[Ram Lal] " + "Ram " * 200, "राम लाल")
    assert outcomes(tmp_path, one, " ".join(random.Random(0).choices(["Ram", "Rama"], k=2000))) == "missed"


def test_the_page_lists_failures_and_differences(files, tmp_path):
    indicmwe.score_mt(files[0], files[1:]).save_page(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    differing, shared = page.partition("Where the systems differ")[2].split("Failures of every system")
    assert (differing.count("<article"), shared.count("<article")) == (2, 1)
    assert "in <mark>New</mark> <mark>Delhi</mark>." in differing
    assert "&lt;script&gt;<mark>nine</mark>" in differing
    assert "We sang." in shared


def test_the_page_filters_in_a_browser(files, tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    indicmwe.score_mt(files[0], files[1:]).save_page(tmp_path / "page.html")
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page()
        page.goto((tmp_path / "page.html").as_uri())
        shown = page.locator("article:not([hidden])")
        page.select_option("#system", "1")
        assert (shown.count(), "We sang." in shown.text_content()) == (1, True)
        page.select_option("#system", "")
        page.fill("#search", "DELHI")
        assert (shown.count(), "line 1" in shown.text_content()) == (1, True)
        page.fill("#search", "")
        page.check("#literal")
        assert (shown.count(), "line 4" in shown.text_content()) == (1, True)
