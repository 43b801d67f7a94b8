import csv
import io

import pytest
from typer.testing import CliRunner

from indicmwe.cli import build_app
from indicmwe.core.errors import InputError
from indicmwe.extraction.reduplication.listing import character_dice, jaccard_distance

REPEATS = ["पेड़", "घर", "गली", "शहर", "कोना", "बूँद", "पल"]
CORPUS = "".join(f"लोग {word}-{word} में नया सामान खोजते हैं।\n" for word in REPEATS) + "वे दिन-रात काम करते हैं।\n"


@pytest.fixture
def redup(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *options, gold=None):
        (tmp_path / "in.txt").write_text(text, encoding="utf-8")
        if gold is not None:
            (tmp_path / gold[0]).write_text(gold[1], encoding="utf-8")
            options = (*options, "--gold", gold[0])
        arguments = ["redup", "in.txt", "-o", "out.tsv", *options]
        result = CliRunner().invoke(build_app(["redup"]), arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        listed = (tmp_path / "out.tsv").read_text(encoding="utf-8-sig")
        return list(csv.DictReader(io.StringIO(listed), delimiter="\t")), " ".join(result.stdout.split())

    return run


@pytest.mark.parametrize(
    ("pair", "dice", "distance"), [("कभी कभी", 1, 0), ("तहल तहलकर", 0.75, 0.4), ("रही थी", 0.4, 0.75)]
)
def test_the_papers_arithmetic(pair, dice, distance):
    assert (character_dice(*pair.split()), jaccard_distance(*pair.split())) == pytest.approx((dice, distance))


def test_one_sentence_through_the_real_command(cli):
    result = cli("redup", stdin="भारत-पाक मैच में घड़ी टिक-टिक करती रही।\n")
    header, row = (line.split("\t") for line in result.stdout.splitlines())
    assert header[:6] == ["\ufeffexpression", "count", "type", "dice", "jaccard", "corpus_dice"]
    assert row[:5] == ["टिक-टिक", "1", "onomatopoeic", "1.0", "0.0"]


def test_forms_are_counted_together_under_the_commonest(redup):
    rows, _ = redup("चाय वाय लो।\n=चाय-वाय पियो।\nचाय-वाय या चाय?\nदिन-रात सर-दर्द रहा।\n")
    assert [(row["expression"], row["count"], row["type"]) for row in rows] == [
        ("चाय-वाय", "3", "partial"),
        ("दिन-रात", "1", "semantic"),
    ]
    assert float(rows[0]["corpus_dice"]) == pytest.approx(2 * 3 / (4 + 3))
    assert rows[0]["example"] == "चाय वाय लो।"


def test_an_example_is_never_a_formula(redup):
    assert redup("=1+1 चाय-वाय\n")[0][0]["example"].startswith("'=")


def test_a_pair_given_as_one_token(redup):
    [row], _ = redup("चाय-वाय लो\n", "--from", "tokens")
    assert (row["expression"], row["corpus_dice"]) == ("चाय-वाय", "1.0")


def test_the_papers_method_learns_from_a_list(redup, tmp_path):
    gold = "gold.tsv", "expression\ttype\n" + "".join(f"{word} {word}\tfull\n" for word in [*REPEATS, "कभी"])
    rows, tables = redup(CORPUS, "--method", "mec", "--measure", "jaccard", "--plot", "plot.html", gold=gold)
    assert {row["type"] for row in rows} == {"full"}
    assert "7 of" in tables and "1 more of the gold's" in tables and "5-fold" in tables
    assert all(f"(Table {number})" in tables for number in (5, 6, 7, 8))
    assert "<svg" in (tmp_path / "plot.html").read_text(encoding="utf-8")


def test_little_gold_gets_a_stated_fallback(redup):
    rows, tables = redup(CORPUS, gold=("gold.txt", "वह ⟦धीरे-धीरे|MWE_RP⟧ चला।\n"))
    assert "1 of 3 distinct" in tables and "there is no SVM" in tables
    assert len(rows) == 8


def test_a_review_list_judges_only_its_decided_rows(redup):
    _, tables = redup(CORPUS, gold=("gold.csv", "expression;accept\nघर-घर;yes\nनया सामान;no\nगली-गली;\n"))
    assert "1 of 2 distinct" in tables


@pytest.mark.parametrize(
    ("text", "options", "gold", "message"),
    [
        ("", (), None, "corpus is empty"),
        ("dheere dheere chalo\n", (), None, "all in Latin letters"),
        (CORPUS, ("-o", "-", "--plot", "-"), ("gold.txt", "घर घर\n"), "a file of its own"),
        (CORPUS, ("--method", "mec"), None, "--gold, which is missing"),
        (CORPUS, (), ("gold.txt", "टिक टिक\n"), "none of the gold's"),
        ("राम\n", (), ("gold.txt", "टिक टिक\n"), "none of the gold's"),
        (CORPUS, (), ("gold.tsv", "expression\taccept\nघर-घर\t\n"), "rows with yes"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(redup, tmp_path, text, options, gold, message):
    with pytest.raises(InputError, match=message):
        redup(text, *options, gold=gold)
    assert not (tmp_path / "out.tsv").exists()
