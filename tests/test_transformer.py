import subprocess
import sys

import numpy as np
import pytest
from conftest import ROOT

from indicmwe.core.errors import InputError
from indicmwe.core.segment import Segment
from indicmwe.evaluation.scores import score_batches
from indicmwe.model.file import load_model
from indicmwe.pipeline import Options, Tagger
from indicmwe.readers.input_file import ReadOptions
from indicmwe.tasks.explain import explain
from indicmwe.training.fit import Recipe, fit_model
from indicmwe.training.inputs import Inputs

CORPUS = ROOT / "examples" / "hindi.cupt"


@pytest.fixture(scope="module")
def corpora():
    return Inputs(ReadOptions()).annotated([CORPUS])


@pytest.fixture(scope="module")
def tuning(corpora, tmp_path_factory):
    """A tiny encoder with random weights and room for 32 pieces."""
    transformers, tokenizers = pytest.importorskip("transformers"), pytest.importorskip("tokenizers")
    from indicmwe.training.transformer import FineTuning

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *sorted({word for s in corpora[0].segments for word in s.words})]
    pieces = tokenizers.Tokenizer(tokenizers.models.WordLevel({word: i for i, word in enumerate(words)}, "[UNK]"))
    pieces.post_processor = tokenizers.processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    folder = tmp_path_factory.mktemp("encoder")
    transformers.PreTrainedTokenizerFast(tokenizer_object=pieces, pad_token="[PAD]", unk_token="[UNK]").save_pretrained(
        folder
    )
    sizes = {"hidden_size": 48, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 96}
    transformers.set_seed(0)
    transformers.BertModel(
        transformers.BertConfig(vocab_size=len(words), max_position_embeddings=32, **sizes)
    ).save_pretrained(folder)
    return FineTuning(str(folder), epochs=40, rate=3e-3)


@pytest.fixture(scope="module")
def model(corpora, tuning, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "tiny.model"
    fit_model(corpora, Recipe("hi", transformer=tuning, held_out=0)).save(path)
    return load_model(path)


def test_it_learns_and_is_stored_as_safetensors(model, corpora):
    batches = Tagger(model, Options("crf")).batches(corpora[0].segments)
    assert score_batches(batches).as_dict()["slices"]["all"]["f1"] > 60
    assert "model.safetensors.bytes" in model.transformer


def test_it_goes_on_from_a_base(model, corpora, tuning):
    from dataclasses import replace

    def f1(base):
        trained = fit_model(corpora, Recipe("hi", base=base, transformer=replace(tuning, epochs=1), held_out=0))
        batches = Tagger(trained, Options("crf")).batches(corpora[0].segments)
        return score_batches(batches).as_dict()["slices"]["all"]["f1"]

    assert f1(model) > 60 > f1(None)
    with pytest.raises(InputError, match="cannot be a CRF's base"):
        fit_model(corpora, Recipe("hi", base=model))


def test_it_is_explained_by_probabilities_alone(model):
    text = "उसने काम किया और कमर कसी।"
    explained = explain(text, model)["mwes"]
    assert [mwe["text"] for mwe in explained] == [mwe.text for mwe in Tagger(model).tag(text).mwes]
    assert any(mwe["source"] == "transformer" and mwe["confidence"] and not mwe["features"] for mwe in explained)


def test_the_matchers_work_beside_it(model):
    mwes = Tagger(model, Options("transformer", confidence=True)).tag("उसने काम किया और कमर कसी।").mwes
    assert {mwe.source for mwe in mwes} == {"transformer", "lexicon"}


def test_a_sentence_longer_than_the_window_is_labelled_to_its_end(model):
    from indicmwe.finders.learned.transformer import Encoder

    batch = Tagger(model).analyse([Segment("उसने काम किया " * 100), Segment("\u200d छोटा")])
    windows = Encoder.from_files(model.transformer).windows(batch)
    assert np.r_[tuple(window.tokens for window in windows)].tolist() == list(range(len(batch)))
    assert max(len(window.pieces) for window in windows) <= 32


def test_an_interrupted_run_goes_on_from_its_checkpoint(corpora, tuning, tmp_path, monkeypatch):
    from dataclasses import replace

    from indicmwe.training import transformer

    def interrupt(message):
        if message.startswith("step 20"):
            raise KeyboardInterrupt

    monkeypatch.setattr(transformer, "_SECONDS_BETWEEN_CHECKPOINTS", 0)
    short = replace(tuning, epochs=8)
    resumable = Recipe("hi", transformer=replace(short, checkpoint=tmp_path / "checkpoint"), held_out=0)
    with pytest.raises(KeyboardInterrupt):
        fit_model(corpora, resumable, interrupt)
    resumed = fit_model(corpora, resumable, interrupt)  # past step 19, so its first report is the last step's
    assert resumed.transformer == fit_model(corpora, replace(resumable, transformer=short)).transformer


@pytest.mark.parametrize("command", [["tag", CORPUS], ["train", CORPUS, "-o", "unwritten.model"]])
def test_without_the_extra_it_prints_the_install_command(command, tmp_path):
    script = "import sys; sys.modules['torch'] = None; from indicmwe.cli import main; main()"
    arguments = [sys.executable, "-c", script, *command, "--engine", "transformer"]
    result = subprocess.run(arguments, capture_output=True, text=True, cwd=tmp_path)
    assert result.returncode == 2
    assert 'pip install ".[transformer]"' in result.stderr
