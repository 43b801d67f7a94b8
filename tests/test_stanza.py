import json
import socket
import sys
from importlib.util import find_spec

import pytest
from tagging import tag, write  # noqa: F401

# ruff: noqa: F811
needs_stanza = pytest.mark.skipif(not find_spec("stanza"), reason="needs indicmwe[stanza]")

# Unlike our own models, this treebank makes खेत a name with the lemma खेती, and gives verbs as stems.
TREEBANK = [
    "उसने/वह/PRON/PRP खेत/खेती/PROPN/NNPC में/में/ADP/PSP काम/काम/NOUN/NN किया/कर/VERB/VM ।/।/PUNCT/SYM",
    "वह/वह/PRON/PRP घर/घर/NOUN/NN बनाता/बना/VERB/VM है/है/AUX/VAUX ।/।/PUNCT/SYM",
]


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("went online"))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("went online"))


@pytest.fixture(scope="module")
def tiny_models(tmp_path_factory):
    """A folder laid out as `stanza.download` leaves it, with models from Stanza's own trainers."""
    import torch
    from stanza.models import lemmatizer, tagger

    torch.set_num_threads(1)
    folder = tmp_path_factory.mktemp("stanza")
    rows = [[word.replace("/", "\t") for word in sentence.split()] for sentence in TREEBANK]
    sentences = ["".join(f"{i}\t{row}\t_\t{i - 1}\tdep\t_\t_\n" for i, row in enumerate(s, 1)) + "\n" for s in rows]
    corpus = str(write(folder / "train.conllu", "".join(sentences) * 8))

    def train(trainer, name, options):
        files = ["--train_file", corpus, "--eval_file", corpus, "--save_dir", str(folder / "hi" / name)]
        trainer.main([*files, "--save_name", "tiny.pt", "--shorthand", "hi_tiny", "--cpu", *options.split()])

    sizes = "--hidden_dim 16 --deep_biaff_hidden_dim 16 --composite_deep_biaff_hidden_dim 8 --num_layers 1"
    steps = "--max_steps 40 --eval_interval 40 --fix_eval_interval --lr 0.03 --dropout 0 --word_dropout 0"
    train(tagger, "pos", f"--lang hi --no_pretrain --no_char --word_cutoff 0 {sizes} {steps}")
    train(lemmatizer, "lemma", "--dict_only")
    processors = dict.fromkeys(["tokenize", "pos", "lemma"], "tiny")
    entry = {name: {"tiny": {}} for name in processors} | {"lang_name": "Hindi", "packages": {"default": processors}}
    write(folder / "resources.json", json.dumps({"hi": entry}))
    return folder


def test_a_missing_package_gives_the_command_that_installs_it(tag, monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", None)
    status, _, err = tag("hi.txt", "--pos", "stanza")
    assert status == 2 and "pip install" in err and "[stanza]" in err


@needs_stanza
def test_a_missing_model_gives_the_command_that_fetches_it(tag, monkeypatch, tmp_path, tiny_models):
    for folder in (tmp_path, tiny_models):
        monkeypatch.setenv("STANZA_RESOURCES_DIR", str(folder))
        status, _, err = tag("ur.txt", "--pos", "stanza")
        assert (status, err.count("\n")) == (2, 1)
        assert "is missing" in err and "stanza.download('ur')" in err


@needs_stanza
def test_pos_and_lemmas_are_stanzas(tag, monkeypatch, tiny_models):
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tiny_models))
    write("in.txt", "उसने खेत में काम किया। वह घर बनाता है।\n\n")
    status, out, err = tag("in.txt", "--pos", "stanza", "--format", "cupt")
    rows = {row[1]: row for row in (line.split("\t") for line in out.splitlines()) if len(row) > 1}
    assert (status, err, out.count("# text")) == (0, "", 2)
    assert (rows["खेत"][2], rows["खेत"][4]) == ("खेती", "NNP")
    out = tag("in.txt", "--pos", "stanza", "--format", "jsonl", "--engine", "rules")[1]
    assert {"काम करना", "घर बनाना"} <= {mwe["lemma"] for mwe in json.loads(out.splitlines()[0])["mwes"]}


@needs_stanza
@pytest.mark.parametrize("text", ["\n\n", "घर " * 300 + "\n\n" + "क" * 500 + " ـ\n"], ids=["blank", "long"])
def test_blank_lines_long_sentences_and_odd_words_stay_in_place(tag, monkeypatch, tiny_models, text):
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tiny_models))
    status, out, _ = tag(write("in.txt", text), "--pos", "stanza", "--format", "jsonl")
    assert status == 0
    assert [json.loads(line)["text"] for line in out.splitlines()] == text.splitlines()
