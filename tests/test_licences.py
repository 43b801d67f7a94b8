import json
import subprocess
import sys
from dataclasses import replace

import pytest
from conftest import ROOT

import indicmwe
from indicmwe.model import bundled
from indicmwe.model.file import load_model
from indicmwe.model.licences import Terms, permitted_use, strictest_source, terms_of

EXAMPLES = ROOT / "examples"
SPELLINGS = {
    Terms.FREE: "CC0|cc0-1.0|CC-0|CC0 1.0 Universal|Public Domain|The Unlicense"
    "|https://creativecommons.org/publicdomain/zero/1.0/",
    Terms.CREDIT: "CC BY 4.0|cc-by-4.0|CCBY|MIT License|Apache License, Version 2.0|BSD-3-Clause|CC BY 4.0, CC0"
    "|Creative Commons Attribution 4.0 International|https://creativecommons.org/licenses/by/4.0/",
    Terms.SHARE_ALIKE: "CC BY-SA 3.0|CC_BY_SA_4.0|cc by–sa|Creative Commons Attribution-ShareAlike 4.0|MIT and ODbL",
    Terms.UNKNOWN: "|4.0|CC|not stated|proprietary|CC BY-ND 4.0|not CC0|MIT, for our customers|Acme Inc|Permit"
    "|not stated; SQuAD is CC BY-SA 4.0|Apache 2.0 with Commons Clause|MIT, निजी",
    Terms.GPL: "GPL 3|GPLv2+|gpl-3.0-or-later|AGPL|LGPL-2.1|GNU General Public License|CC0, GPL, unknown",
    Terms.NON_COMMERCIAL: "CC BY-NC-SA 4.0|cc-by-nc|CCBYNC4.0|CC BY-SA 4.0, CC BY-NC 4.0|Attribution-NonCommercial"
    "|non-commercial|no commercial use|not for commercial use|research use only|GPL and NC",
}


@pytest.mark.parametrize("terms", Terms)
def test_licences_are_known_in_their_usual_spellings(terms):
    assert {name: terms_of(name) for name in SPELLINGS[terms].split("|") if terms_of(name) != terms} == {}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Of bundled models, with small open ones."""
    folder = tmp_path_factory.mktemp("models")
    for code, name in ("hi", "hindi"), ("ur", "urdu"):
        (folder / f"{code}.model").symlink_to(bundled.bundled_path(code))
        model = indicmwe.train(EXAMPLES / f"{name}.cupt", learn_pos=True, licence="CC BY-SA 4.0", held_out=0, jobs=1)
        model.card["corpora"][0]["name"] = "open text"
        model.save(folder / f"{code}-open.model")
    return folder


@pytest.fixture
def train(folder, monkeypatch):
    monkeypatch.setattr(bundled, "FOLDER", folder)
    return lambda corpus=EXAMPLES / "hindi.cupt", **options: indicmwe.train(corpus, held_out=0, jobs=1, **options)


def sources(model):
    return {(entry["name"], entry["licence"]) for entry in model.card["corpora"]}


def test_sources_pass_on_whole_even_if_the_same_text_comes_again(train):
    first = train(base="hi-open", licence="GPL 3")
    second = train(base=first, licence="CC0")
    third = train(teacher=second, unlabelled=EXAMPLES / "hindi.txt", licence="MIT")
    assert sources(load_model("hi-open")) < sources(first) < sources(second) < sources(third)
    assert permitted_use(third.card).endswith("the GPL, because of hindi.cupt (licence: GPL 3).")
    assert terms_of(third.card["licence"]) == Terms.GPL


def test_a_default_model_makes_non_commercial_whatever_it_touches(train, hindi):
    tagged = hindi.pipe((EXAMPLES / "hindi.txt").read_text(encoding="utf-8").splitlines())
    for model in train(licence="CC0"), train(tagged, base="hi-open", licence="CC0"):
        assert sources(hindi.model) < sources(model)
        assert "non-commercial use only" in permitted_use(model.card)


def test_the_model_that_matches_a_list_and_the_text_of_clusters_are_credited(train, tmp_path):
    (tmp_path / "list.txt").write_text("मदद करना\nकाम करना\n", encoding="utf-8")
    model = train(lexicons=tmp_path / "list.txt", learn_pos=True, unlabelled=EXAMPLES / "hindi.txt", licence="CC0")
    assert sources(model) == {("hindi.cupt", "CC0"), ("hindi.txt", "CC0"), ("open text", "CC BY-SA 4.0")}
    assert strictest_source(model.card) == (Terms.SHARE_ALIKE, "open text", "CC BY-SA 4.0")


def test_a_models_own_licence_counts_and_is_passed_on(train):
    base = load_model("hi-open")
    base = replace(base, card=base.card | {"licence": "CC BY-NC 4.0"})
    assert strictest_source(train(base=base, licence="CC0").card).terms == Terms.NON_COMMERCIAL


@pytest.mark.parametrize("path", sorted((ROOT / "tests/fixtures").glob("*.model")), ids=lambda path: path.stem)
def test_old_cards_say_what_they_allow(path, cli):
    assert strictest_source(load_model(path).card).name in json.loads(cli("info", path, "--json").stdout)["use"]


@pytest.mark.parametrize("name", bundled.bundled_names())
def test_only_the_default_models_shut_out_companies(name):
    terms = strictest_source(load_model(name).card).terms
    assert terms <= Terms.SHARE_ALIKE if name.endswith("-open") else terms == Terms.NON_COMMERCIAL


WATCHED = """
import importlib.util, pathlib, re, shlex, sys, time
import indicmwe
from indicmwe.cli import run
from indicmwe.model import bundled
from indicmwe.model.choice import ModelChoice
from indicmwe.reviewing.lexicon_file import Ruling
from indicmwe.reviewing.session import Change, open_review

def refuse_defaults(event, arguments):
    if event == "open" and re.search(r"\\b(hi|ur)\\.(model|json)$", str(arguments[0])):
        raise RuntimeError(f"opened {arguments[0]}")

bundled.FOLDER = pathlib.Path(sys.argv[1])
sys.addaudithook(refuse_defaults)
for line in sys.stdin:
    assert run(shlex.split(line)) == 0, line
tagger = indicmwe.load("ur-open", lexicons="ur.txt")
indicmwe.write(tagger.pipe(indicmwe.read("urdu.txt")), "out.cupt")
list(indicmwe.extract(indicmwe.read("urdu.txt"), model=tagger))
indicmwe.train(tagger.pipe(indicmwe.read("urdu.cupt")), held_out=0, jobs=1)
with open_review("hindi.txt", "reviewed.cupt", ModelChoice("hi-open")) as review:
    shown = review.upcoming(12)
    review.save([Change(s.sentence.key, s.sentence.place, "", s.annotation._replace(status="done")) for s in shown])
    review.decide(Ruling("लाल किताब", True, "MWE_C_N"))
    review.search("लाल किताब"), review.overview(), review.explain(shown[0].sentence.key, None)
    review.retrain()
    while review.status()["retraining"]["running"]:
        time.sleep(0.05)
    assert "kept" in review.status()["retraining"]
if importlib.util.find_spec("spacy"):
    import spacy, indicmwe.spacy_component
    spacy.blank("hi").add_pipe("indicmwe", config={"model": "hi-open"}).tagger.tag("1")
"""
OPEN_COMMANDS = """info hi-open
tag mixed.txt --model hi-open --lexicon hi.txt --format cupt
tag mixed.txt --model ur-open --lang ur --format jsonl
tag hindi.txt mixed.txt --model hi-open --jobs 2 -o shards/
convert mixed.txt --model hi-open --to cupt
convert mixed.txt --model hi-open --to jsonl
evaluate urdu.cupt --model ur-open
evaluate urdu.cupt urdu.cupt --model ur-open --train urdu.cupt
redup mixed.txt --model hi-open
explain 'उसने मदद की' --model hi-open --lexicon hi.txt
align parallel.tsv --model hi-open
extract mixed.txt --model hi-open
extract urdu.txt --model ur-open --gold urdu.cupt
train hindi.cupt --base hi-open -o adapted.model --jobs 1
extract hindi.txt --model adapted.model
train hindi.cupt --lang hi --teacher hi-open --unlabelled hindi.txt -o out.model --jobs 1 --held-out 0
train hindi.txt --lexicon hi.txt --base hi-open -o out.model --jobs 1
train hindi.cupt --lexicon hi.txt --learn-pos -o out.model --jobs 1"""


def test_nothing_given_an_open_model_opens_a_default_model_or_ranker(folder, tmp_path):
    for path in EXAMPLES.iterdir():
        (tmp_path / path.name).write_bytes(path.read_bytes())
    (tmp_path / "mixed.txt").write_bytes((EXAMPLES / "hindi.txt").read_bytes() + (EXAMPLES / "urdu.txt").read_bytes())
    (tmp_path / "hi.txt").write_text("मदद करना\nकाम करना\n", encoding="utf-8")
    (tmp_path / "ur.txt").write_text("مدد کرنا\n", encoding="utf-8")

    def run(commands):
        command = [sys.executable, "-c", WATCHED, folder]
        return subprocess.run(command, input=commands, capture_output=True, encoding="utf-8", cwd=tmp_path)

    result = run(OPEN_COMMANDS)
    assert result.returncode == 0, result.stderr
    assert "wrote adapted.model. Whether it may be used commercially or shared is unknown" in result.stderr
    assert "RuntimeError: opened" in run("info hi").stderr
