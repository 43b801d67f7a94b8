import csv
import gzip
import io
import json
from pathlib import Path

import pytest
from conftest import HI

import indicmwe
from indicmwe.cli import run
from indicmwe.core.segment import Segment
from indicmwe.extraction.extractor import Extractor
from indicmwe.extraction.gold import gold_of_annotation, gold_of_list
from indicmwe.extraction.methods import learn, score_on
from indicmwe.extraction.selector import METHODS, PER_PATTERN, TWO_PHASE, load_selector, untrained_selector
from indicmwe.finders.lexicon.file import Entry, read_lexicon
from indicmwe.finders.rules.file import bundled_rules
from indicmwe.model.file import load_model
from indicmwe.readers.source import open_source

EXAMPLES = Path(__file__).parent.parent / "examples"
HINDI = EXAMPLES / "hindi.cupt"


def tagged(sentence):
    words, tags, lemmas = zip(*((token + "|_").split("|")[:3] for token in sentence.split()), strict=True)
    segment = Segment.of_words(list(words))
    segment.tags, segment.lemmas = list(tags), list(lemmas)
    return segment


def counts(extractor, *sentences):
    candidates = extractor.candidates([map(tagged, sentences)])
    every = candidates.counts.argsort()
    return dict(zip(candidates.expressions(every), candidates.counts[every].tolist(), strict=True))


@pytest.fixture(scope="module")
def extractor():
    return Extractor(load_model("hi"))


@pytest.fixture
def extract(tmp_path, monkeypatch, capsys):
    """Runs the command in `tmp_path`; gives the rows of its list, or None if it fails, and its messages."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        status = run(["extract", *map(str, arguments)])
        out, err = capsys.readouterr()
        assert status in (0, 2)
        return None if status else rows_of(out), err

    return call


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff")), delimiter="\t"))


def save(path, rows):
    with path.open("w", encoding="utf-16", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(rows)


def test_forms_gaps_and_spellings_are_grouped_by_lemma(extractor):
    sentences = ["ज़ोर|NN दिया|VM", "जोर|NN नहीं|NEG देते|VM", "काले|JJ बादलों|NN", "काला|JJ बादल|NN", "काले|JJ बादल|NN"]
    found = counts(extractor, *sentences)
    assert {key.replace("़", ""): n for key, n in found.items()} == {"जोर देना": 2, "काला बादल": 3}


def test_a_word_tagged_in_two_ways_gives_one_row(extractor):
    assert counts(extractor, "कर|VM दिया|VAUX", "कर|VM दी|VAUX", "कर|NN देते|VM") == {"कर देना": 3}


def test_a_passive_is_not_grouped_with_a_vector_verb(extractor):
    rules = bundled_rules(HI, "compounds")
    by_paper = Extractor(load_model("hi"), rules)
    sentences = ["कर|VM गया|VAUX", "किया|VM गया|VAUX", "किया|VM जाता|VAUX"]
    assert counts(by_paper, *sentences) == {"कर जाना": 1, "किया जाना": 2}
    assert counts(extractor, *sentences) == {"कर जाना": 1}


@pytest.mark.parametrize(
    "wall", ["।|SYM", ",|SYM", "www.abc.in|NN", "a@b.in|NN", "12/03/2020|NN", "15|NNP अगस्त|NNP", "मई|NNP २०२०|NNP"]
)
def test_no_candidate_holds_or_crosses(extractor, wall):
    assert counts(extractor, f"रेल|NN मंत्री|NN {wall} जल|NN विभाग|NN") == {"रेल मंत्री": 1, "जल विभाग": 1}


def test_candidates_have_two_to_five_words(extractor):
    found = counts(extractor, "रेल|NN जल|NN वन|NN खेल|NN कर|NN धन|NN")
    assert sorted(len(expression.split()) for expression in found) == [2] * 5 + [3] * 4 + [4] * 3 + [5] * 2


def test_english_uses_the_files_own_tags_and_lemmas():
    sentences = ["It|PRP took|VBD|take place|NN|place", "Takes|VBZ|take place|NN in|IN New|NNP York|NNP"]
    found = counts(Extractor(None), *sentences)
    assert found["take place"] == 2 and found["New York"] == 1


def test_documents_come_from_files_blank_lines_and_marks(extractor):
    files = [[Segment("रेल मंत्री"), Segment("आए"), Segment(""), Segment("")], [Segment("जल विभाग")]]
    files.append([Segment("वन"), Segment(" "), Segment("खेल"), Segment("धन", new_document=True)])
    assert extractor.candidates(files).corpus.document_bounds.tolist() == [0, 3, 5, 6, 7, 8]


def test_every_expression_and_variant_finds_its_own_row(extractor):
    candidates = extractor.candidates([open_source(HINDI).segments])
    every = candidates.counts.argsort()
    assert candidates.find(candidates.expressions(every)).tolist() == every.tolist()
    assert candidates.find([forms[-1] for forms in candidates.variants(every)]).tolist() == every.tolist()
    assert candidates.find(["कोई नहीं", "", "-", "क ख ग घ च छ"]).tolist() == [-1] * 4


def test_blank_rows_are_no_gold_but_a_dictionary_judges_everything(extractor):
    candidates = extractor.candidates([[tagged("रेल|NN मंत्री|NN ,|SYM जल|NN विभाग|NN ,|SYM वन|NN क्षेत्र|NN")]])
    answers = {"रेल-मंत्री": True, "जल विभाग": False, "वन क्षेत्र": None}
    reviewed = gold_of_list(candidates, [Entry(text, accept=answer, reviewed=True) for text, answer in answers.items()])
    listed = gold_of_list(candidates, [Entry("रेल मंत्री")])
    assert [(gold.judged.sum(), gold.correct.sum()) for gold in (reviewed, listed)] == [(2, 1), (3, 1)]


@pytest.fixture(scope="module")
def english_gold():
    """MWEs have words of their own; the other pairs share theirs. Verbs never make an MWE."""
    sentences = [f"ice{i}|NN cream{i}|NN" for i in range(12)] * 3
    sentences += [f"big{i}|{tag} dog{j}|NN" for tag in ("NN", "VB") for i in range(6) for j in range(6)]
    candidates = Extractor(None).candidates([map(tagged, [*sentences, "hot|JJ dog1|NN"])])
    return gold_of_list(candidates, [Entry(f"ice{i} cream{i}") for i in range(12)])


@pytest.mark.parametrize("method", [*TWO_PHASE, "ambf", "hdf1", "hdf2", "dice", "pmi"])
def test_methods_separate_what_can_be_separated(english_gold, method):
    kept = learn(method, english_gold).selector.rank(english_gold.candidates).kept
    assert kept.tolist() == english_gold.correct.tolist()


@pytest.mark.parametrize(
    ("method", "order"), [("csbf", ["context"]), ("hdf1", ["dice", "context"]), ("hdf2", ["context", "dice"])]
)
def test_each_pattern_has_its_own_thresholds_or_a_stated_fallback(english_gold, method, order):
    selector, _, notes = learn(method, english_gold)
    assert list(selector.cuts["C-N"]) == order and "A+N" not in selector.cuts
    assert "too few examples" in notes[0] and "A+N" in notes[0]


@pytest.mark.parametrize("method", METHODS)
def test_what_is_saved_gives_the_same_list(extract, tmp_path, method):
    learnt, _ = extract(HINDI, "--method", method, "--gold", HINDI, "--save", "t.json")
    assert learnt and extract(HINDI, "--thresholds", "t.json")[0] == learnt
    assert load_selector(tmp_path / "t.json").method == method


@pytest.mark.parametrize("name", ["hindi.txt", "urdu.txt"])
def test_the_default_needs_no_gold(extract, name):
    rows, everything = extract(EXAMPLES / name)[0], extract(EXAMPLES / name, "--all", "--sort", "count")[0]
    assert 3 < len(rows) < len(everything)
    assert (scores := [float(row["term_score"]) for row in rows]) == sorted(scores, reverse=True)
    by_score = extract(EXAMPLES / name, "--sort", "score")[0]
    assert (scores := [float(row["score"]) for row in by_score]) == sorted(scores, reverse=True)
    assert [int(row["count"]) for row in everything] == sorted((int(row["count"]) for row in everything), reverse=True)
    assert all(row["accept"] == "" and row["variants"].split()[0] in row["example"] for row in rows)


def test_a_strongly_recurring_term_is_listed_though_the_gold_has_no_such_kind(extractor):
    sentences = ["मौद्रिक|JJ नीति|NN"] * 6 + [f"नया|JJ {word}|NN" for word in ("घर", "पुल", "नगर")]
    candidates = extractor.candidates([map(tagged, sentences)])
    selector = untrained_selector("ranker", "hi")
    selector.cuts = {"*": {"ranker": 2}}
    assert candidates.expressions(selector.rank(candidates).kept.nonzero()[0]) == ["मौद्रिक नीति"]


@pytest.mark.parametrize("name", ["gold.txt", "gold.tsv", "gold.csv"])
@pytest.mark.parametrize("row", ["{}", "{}\tMWE_C_N", "{}\tMWE_C_N\ta gloss", "{},MWE_C_N,a gloss"])
def test_any_list_is_gold(extract, tmp_path, name, row):
    expressions = ["रेलवे स्टेशन", "उत्तर-प्रदेश", "बात करना", "कमर कसना", "नौ दो ग्यारह होना"]
    (tmp_path / name).write_text("\n".join(map(row.format, expressions)), encoding="utf-8")
    (tmp_path / "in").write_text("रेलवे/NN स्टेशन/NN पर/PSP उत्तर/NNP प्रदेश/NNP से/PSP बात/NN करते/VM", encoding="utf-8")
    assert "(3 MWEs in 3 candidates)" in extract("in", "--gold", name, "--method", "dice")[1]


@pytest.mark.parametrize("name", ["gold.tsv", "gold.tsv.gz"])
@pytest.mark.parametrize("second_column", ["MWE_C_N", "घर के लोग"])
def test_a_list_is_not_taken_for_token_columns_or_parallel_text(extract, tmp_path, name, second_column):
    rows = f"माता-पिता\t{second_column}\nभाई-बहन\t{second_column}\n".encode()
    (tmp_path / name).write_bytes(gzip.compress(rows) if name.endswith(".gz") else rows)
    (tmp_path / "in").write_text("माता/NN पिता/NN और/CC भाई/NN बहन/NN से/PSP बात/NN करते/VM", encoding="utf-8")
    assert "(2 MWEs in 3 candidates)" in extract("in", "--gold", name, "--method", "dice")[1]


def test_no_cell_runs_as_a_formula(extract, tmp_path):
    (tmp_path / "in.txt").write_text('=HYPERLINK("x")\tरेल मंत्री आए\n@ जल विभाग बंद\n', encoding="utf-8")
    rows, _ = extract("in.txt", "--all")
    assert {row["example"][:2] for row in rows} == {"'=", "'@"}


def test_a_rerun_keeps_decisions_and_notes(extract, tmp_path):
    path = tmp_path / "list.tsv"
    rows = [row | {"my note": ""} for row in extract(HINDI, "--all")[0]]
    rows[0] |= {"accept": "Y", "tag": "MWE_IP"}
    rows[1] |= {"my note": "ask"}
    rows[-1] |= {"accept": "no"}
    save(path, [*rows, {"expression": "नौ दो ग्यारह होना", "accept": "yes"}])
    assert "kept 4 earlier" in extract(HINDI, "-o", path, "--top", "3")[1]
    again = rows_of(path.read_text(encoding="utf-8"))
    assert [row["expression"] for row in again[:4]] == [row["expression"] for row in [*rows[:3], rows[-1]]]
    assert [entry.accept for entry in read_lexicon(path)] == [True, None, None, False, True]
    assert (again[0]["tag"], again[1]["my note"], again[4]["count"]) == ("MWE_IP", "ask", "0")
    assert extract(HINDI, "--keep", path, "--top", "3")[0] == again
    assert "(1 MWEs in 2 candidates)" in extract(HINDI, "--gold", path, "--method", "mec", "--plot", "p.html")[1]
    assert "<svg" in (tmp_path / "p.html").read_text(encoding="utf-8")


def test_an_accepted_row_is_tagged(extract, tmp_path):
    (tmp_path / "in.txt").write_text("उसने बहुत काम किया।\n", encoding="utf-8")
    save(tmp_path / "list.csv", [row | {"accept": "yes"} for row in extract("in.txt", "--all")[0]])
    tagger = indicmwe.load("hi", engine="rules", lexicons=[tmp_path / "list.csv"])
    assert [(mwe.text, mwe.tag) for mwe in tagger.tag("वे काम नहीं करते।").mwes] == [("काम करते", "MWE_C_N")]


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        ("", ["f"], "empty"),
        ("वह।", ["f"], "fits a pattern"),
        ("plain English text", ["f"], "POS tags"),
        ("", [HINDI, EXAMPLES / "urdu.txt", "--model", "hi"], "the text is Urdu, but the model is for Hindi"),
        ("", [HINDI, "--method", "ambf"], "give --gold"),
        ("", [HINDI, "--method", "best"], "choose from ranker"),
        ("", [HINDI, "--save", "t.json"], "--gold"),
        ("", [HINDI, "--rules", "mine"], "choose from candidates, compounds"),
        ("नौ दो ग्यारह होना", [HINDI, "--gold", "f"], "none of the gold's MWEs"),
        ("expression,accept\nकाम करना,", [HINDI, "--gold", "f"], "rows with yes"),
        ("expression,accept\nकाम करना,maybe", [HINDI, "-o", "f"], "f:2: expected yes, no"),
        ("काम करना", [HINDI, "--gold", "f", "-o", "f"], "overwrite an input"),
        ("काम करना", [HINDI, "--keep", "f"], "expected a review list"),
        ("{", [HINDI, "--thresholds", "f"], "f:1: expected JSON"),
        ('{"method": "mec", "language": "hi", "cuts": {"*": {"dice": "1"}}}', [HINDI, "--thresholds", "f"], "--save"),
        (json.dumps({"method": "mec", "language": "ur", "cuts": {"*": {}}}), [HINDI, "--thresholds", "f"], "for ur"),
    ],
)
def test_bad_input_gets_one_message_and_loses_nothing(extract, tmp_path, content, arguments, message):
    (tmp_path / "f").write_text(content, encoding="utf-8")
    rows, err = extract(*arguments)
    assert rows is None and message in err and err.count("\n") == 1
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == [content]


def test_the_ranker_beats_the_papers_methods_on_news(shared, extractor):
    dev = gold_of_annotation(
        extractor.candidates([open_source(shared / "corpora/hi/news-dev.cupt.gz", annotated=True).segments])
    )
    at_their_best = max(score_on(learn(method, dev).selector, dev).f1 for method in PER_PATTERN)
    assert score_on(untrained_selector("ranker", "hi"), dev).f1 > at_their_best + 10
