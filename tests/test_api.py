"""The flat API, called as users' programs call it."""

import copy
import gc
import inspect
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from languages import HINDI_CORPUS, URDU_CORPUS

import indicmwe
from indicmwe import InputError

TEXT = ROOT / "examples" / "hindi.txt"
SENTENCE, TOKENS = "उसने काम नहीं किया।", ["उसने", "काम", "नहीं", "किया", "।"]


@pytest.fixture(scope="module")
def model():
    return indicmwe.train(HINDI_CORPUS, learn_pos=True, held_out=0)


def test_every_public_name_has_a_docstring_and_named_options():
    assert {"load", "read", "write", "train", "evaluate", "extract", "redup", "tag_files"} <= set(indicmwe.__all__)
    for name in indicmwe.__all__:
        public = getattr(indicmwe, name)
        assert public.__doc__ and not public.__doc__.startswith(f"{name}("), name  # as a dataclass makes one up
        if inspect.isfunction(public):
            kinds = [parameter.kind.name for parameter in inspect.signature(public).parameters.values()]
            assert kinds.count("POSITIONAL_OR_KEYWORD") <= 2 and "VAR_KEYWORD" not in kinds, name
    assert all(method.__doc__ for method in (indicmwe.Tagger.tag, indicmwe.Tagger.pipe, indicmwe.Model.save))


def test_a_result_unpacks_into_three_and_has_tokens(hindi):
    line, text, (mwe,) = result = hindi.tag(SENTENCE)
    assert (line, text, mwe.spans, result.tokens) == (1, SENTENCE, [(5, 8), (14, 18)], TOKENS)
    assert list(pd.DataFrame([result]).columns) == ["line", "text", "mwes"]
    assert result._replace(mwes=[]).tokens == TOKENS


@pytest.mark.parametrize("container", [list, tuple, iter, np.array, lambda tokens: pd.Series(tokens, range(3, 8))])
def test_tokens_come_in_any_sequence(hindi, container):
    for result in (hindi.tag(container(TOKENS)), *hindi.pipe([container(TOKENS)])):
        assert result.tokens == TOKENS
        assert {type(token) for token in result.tokens} == {str}
        assert [result.text[start:end] for start, end in result.mwes[0].spans] == ["काम", "किया"]


def test_given_tokens_are_never_cut_again(hindi):
    tokens = ["नई दिल्ली", "में", "धीरे-धीरे", "काम", "किया।"]
    assert [result.tokens for result in hindi.pipe([tokens, [], ""])] == [tokens, [], []]


@pytest.mark.parametrize("missing", [None, float("nan"), pd.NA])
def test_a_missing_value_in_a_column_is_named_with_the_remedy(hindi, missing):
    column = pd.Series([SENTENCE, missing], dtype=object)
    with pytest.raises(InputError, match="item 2.*fillna"):
        list(hindi.pipe(column))
    assert [len(result.mwes) for result in hindi.pipe(column.fillna(""))] == [1, 0]


@pytest.mark.parametrize(
    "wrong",
    [3, b"text", {"text": SENTENCE}, set(TOKENS), np.array(SENTENCE), pd.DataFrame({"text": TOKENS}), TEXT]
    + [["काम", token] for token in ("", " ", None, "क\tख", "क\nख", TOKENS)],
    ids=lambda wrong: type(wrong).__name__,
)
def test_what_is_neither_text_nor_tokens_is_refused(hindi, wrong):
    with pytest.raises(InputError, match="item 1"):
        hindi.tag(wrong)


@pytest.mark.parametrize("one", [SENTENCE, TEXT, pd.DataFrame({"text": [SENTENCE]})], ids=["text", "path", "table"])
def test_pipe_refuses_what_is_not_many_lines(hindi, one):
    with pytest.raises(InputError, match="pipe takes many lines"):
        hindi.pipe(one)


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_a_copied_result_is_whole(clone, tmp_path):
    results = list(indicmwe.read(HINDI_CORPUS))
    copies = list(map(clone, results))
    assert [(*result, result.tokens) for result in copies] == [(*result, result.tokens) for result in results]
    indicmwe.write(copies, tmp_path / "copy.cupt")
    assert (tmp_path / "copy.cupt").read_bytes() == HINDI_CORPUS.read_bytes()


def test_a_model_tags_alike_in_memory_saved_and_pickled(model, tmp_path):
    model.save(tmp_path / "my.model")
    tagger = indicmwe.load(model, confidence=True)
    others = indicmwe.load(tmp_path / "my.model", confidence=True), pickle.loads(pickle.dumps(tagger))
    wanted = list(tagger.pipe(indicmwe.read(TEXT)))
    assert any(mwe.source == "crf" for result in wanted for mwe in result.mwes)
    assert [list(other.pipe(indicmwe.read(TEXT))) for other in others] == [wanted] * 2


@pytest.mark.parametrize("path", [HINDI_CORPUS, URDU_CORPUS, TEXT], ids=lambda path: path.name)
def test_writing_what_was_read_gives_the_file_back(path, tmp_path):
    indicmwe.write(indicmwe.read(path), tmp_path / path.name)
    assert (tmp_path / path.name).read_bytes() == path.read_bytes()


@pytest.mark.parametrize("name", ["tagged.jsonl", "tagged.txt", "tagged.cupt", "tagged.jsonl.gz"])
def test_results_survive_a_file_even_if_it_is_rewritten_in_place(hindi, name, tmp_path):
    def expressions(results):
        return [(mwe.tag, mwe.text) for result in results for mwe in result.mwes]

    results = list(hindi.pipe(indicmwe.read(TEXT)))
    indicmwe.write(results, tmp_path / name)
    indicmwe.write(indicmwe.read(tmp_path / name), tmp_path / name)
    assert expressions(indicmwe.read(tmp_path / name)) == expressions(results) != []


def test_a_private_file_stays_private_when_it_is_rewritten(tmp_path):
    (tmp_path / "private.txt").touch(0o600)
    indicmwe.write(indicmwe.read(TEXT), tmp_path / "private.txt")
    assert (tmp_path / "private.txt").stat().st_mode & 0o777 == 0o600


def test_edited_and_handmade_results_are_written(tmp_path):
    edited = next(indicmwe.read(HINDI_CORPUS))._replace(mwes=[])
    handmade = indicmwe.TaggedLine(2, SENTENCE, [indicmwe.MWE("MWE_C_N", [(5, 8), (14, 18)])])
    indicmwe.write([edited, handmade], tmp_path / "out.cupt")
    assert [[mwe.text for mwe in result.mwes] for result in indicmwe.read(tmp_path / "out.cupt")] == [[], ["काम किया"]]


def test_training_on_what_was_read_gives_the_same_model(model, tmp_path):
    again = indicmwe.train(indicmwe.read(HINDI_CORPUS), learn_pos=True, held_out=0)
    again.card["corpora"][0]["name"] = HINDI_CORPUS.name
    model.save(tmp_path / "a")
    again.save(tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_evaluate_gives_one_score_however_it_is_asked(hindi):
    gold = list(indicmwe.read(HINDI_CORPUS))
    ways = [
        indicmwe.evaluate(str(HINDI_CORPUS)),
        indicmwe.evaluate(gold, model="hi"),
        indicmwe.evaluate(iter(gold), model=hindi),
        indicmwe.evaluate(HINDI_CORPUS, model=hindi.model),
        indicmwe.evaluate(gold, hindi.pipe(sentence.tokens for sentence in gold)),
    ]
    (f1,) = {evaluation.f1 for evaluation in ways}
    assert 80 < f1 < 100 == indicmwe.evaluate(gold, HINDI_CORPUS).f1
    assert indicmwe.evaluate(gold, model=indicmwe.load("hi", engine="rules")).f1 < f1 - 10


@pytest.mark.parametrize("function", [indicmwe.extract, indicmwe.redup])
def test_lists_are_the_same_from_a_path_and_from_results(hindi, function):
    corpora = [[TEXT], indicmwe.read(TEXT), hindi.pipe(TEXT.read_text(encoding="utf-8").splitlines())]
    wanted = list(function(str(TEXT)))
    assert [list(function(corpus)) for corpus in corpora] == [wanted] * 3
    assert pd.DataFrame(wanted)["count"].min() >= 1


def test_tag_files_writes_what_pipe_finds_and_reports_a_bad_file(hindi, tmp_path):
    report = indicmwe.tag_files(TEXT, tmp_path / "out.jsonl", format="jsonl")
    written = map(json.loads, (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines())
    wanted = [[mwe.lemma for mwe in result.mwes] for result in hindi.pipe(indicmwe.read(TEXT))]
    assert [[mwe["lemma"] for mwe in line["mwes"]] for line in written] == wanted
    assert (report.files, report.mwes, len(report.errors)) == (1, sum(map(len, wanted)), 0)
    (error,) = indicmwe.tag_files([TEXT, tmp_path / "absent.txt"], tmp_path / "out.txt").errors
    assert "absent.txt" in str(error)


@pytest.mark.parametrize("function", [indicmwe.read, indicmwe.train, indicmwe.evaluate, indicmwe.extract])
def test_a_missing_file_is_an_input_error(function):
    with pytest.raises(InputError, match="absent.cupt"):
        function("absent.cupt")


def test_results_are_written_as_the_command_writes_them(urdu, tmp_path):
    (tmp_path / "in.txt").write_text("اس نے مددکی۔\n", encoding="utf-8")
    indicmwe.tag_files(tmp_path / "in.txt", tmp_path / "command.cupt")
    indicmwe.write(urdu.pipe(["اس نے مددکی۔"]), tmp_path / "api.cupt")
    assert (tmp_path / "api.cupt").read_bytes() == (tmp_path / "command.cupt").read_bytes()
    assert len(pickle.dumps(urdu.tag("اس نے مددکی۔"))) < 2000


def test_a_tagger_serves_for_its_model(hindi, tmp_path):
    assert indicmwe.load(hindi, engine="crf").model is hindi.model
    with pytest.raises(indicmwe.InputError, match="expected a model"):
        indicmwe.load(3)
    with pytest.raises(indicmwe.InputError, match="save it"):
        indicmwe.tag_files([], tmp_path / "out.txt", model=hindi.model)


@pytest.mark.parametrize("name", ["out.cupt", "out.conllu"])
def test_a_term_is_no_error_in_a_cupt_file_either(hindi, tmp_path, name):
    (gold := tmp_path / "gold.txt").write_text("उसने कृत्रिम बुद्धिमत्ता पर ⟦काम किया|MWE_C_N⟧।\n", encoding="utf-8")
    indicmwe.write(hindi.pipe(indicmwe.read(gold)), tmp_path / name)
    indicmwe.write(indicmwe.read(tmp_path / name), tmp_path / "again.cupt")
    assert (tmp_path / "again.cupt").read_text(encoding="utf-8").count("# mwe_kinds = 1:term\n") == 1
    assert indicmwe.evaluate(gold, tmp_path / name).f1 == 100 > indicmwe.evaluate(gold, tmp_path / name, strict=True).f1


def test_a_job_gives_back_the_callers_garbage_collection(tmp_path):
    before = gc.get_threshold()
    gc.set_threshold(1234, 5, 6)
    try:
        with pytest.raises(indicmwe.InputError):
            indicmwe.extract(tmp_path / "missing.txt")
        assert gc.get_threshold() == (1234, 5, 6)
    finally:
        gc.set_threshold(*before)
