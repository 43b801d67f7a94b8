import os
import pickle
import subprocess
import sys
from importlib.metadata import entry_points

import pytest
from conftest import ROOT

from indicmwe import InputError

spacy = pytest.importorskip("spacy")
pytest.importorskip("indicmwe.spacy_component")

GAPPY = "उसने काम नहीं किया।"
LINES = [
    *(ROOT / "examples" / "hindi.txt").read_text(encoding="utf-8").splitlines(),
    "",
    " \n",
    f"  {GAPPY}\n\n{GAPPY}\n",
]


def pipeline(language="hi", **config):
    nlp = spacy.blank(language)
    nlp.add_pipe("indicmwe", config=config)
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


def found(doc):
    return [(span.label_, span.text, [token.text for token in span._.members]) for span in doc.spans["mwes"]]


def mwes(doc):
    return [span._.mwe for span in doc.spans["mwes"]]


def test_a_gap_is_in_the_span_but_not_among_its_members(nlp):
    doc = nlp(GAPPY)
    assert found(doc) == [("MWE_C_N", "काम नहीं किया", ["काम", "किया"])]
    assert [(span.id_, span.text) for span in doc.spans["mwe_members"]] == [("0", "काम"), ("0", "किया")]
    assert mwes(doc)[0].lemma == "काम करना"


@pytest.mark.parametrize("options", [{}, {"batch_size": 2}, {"n_process": 2, "batch_size": 4}])
def test_pipe_finds_what_the_tagger_finds(nlp, hindi, options):
    assert [mwes(doc) for doc in nlp.pipe(LINES, **options)] == [hindi.tag(line).mwes for line in LINES]


def test_the_model_follows_the_pipelines_language_unless_it_is_named():
    for nlp in (pipeline("ur"), pipeline("xx", model="ur")):
        assert found(nlp("اس نے کام نہیں کیا۔"))[0][1] == "کام نہیں کیا"
    with pytest.raises(InputError, match="hi, ur, hi-open, ur-open"):
        pipeline("xx")


def test_a_docbin_keeps_everything_by_default(nlp):
    docs = list(nlp.pipe(LINES))
    stored = spacy.tokens.DocBin(docs=docs).to_bytes()
    again = list(spacy.tokens.DocBin().from_bytes(stored).get_docs(spacy.vocab.Vocab()))
    assert [(found(doc), mwes(doc)) for doc in again] == [(found(doc), mwes(doc)) for doc in docs]


def test_spans_can_be_filtered_and_other_spans_have_no_mwe(nlp):
    doc = nlp(f"धीरे धीरे चलो। {GAPPY}")
    doc.spans["mwes"] = [span for span in doc.spans["mwes"] if span.label_ == "MWE_C_N"]
    assert found(doc) == [("MWE_C_N", "काम नहीं किया", ["काम", "किया"])]
    others = doc[:2], spacy.tokens.Span(doc, 0, 2, "PERSON", span_id="0"), nlp.make_doc(GAPPY)[:]
    assert [(span._.mwe, span._.members) for span in others] == [(None, [])] * 3


def test_a_saved_or_pickled_pipeline_keeps_its_options(tmp_path):
    nlp = pipeline(options={"tags": ["MWE_RP"]})
    nlp.to_disk(tmp_path / "saved")
    for again in (spacy.load(tmp_path / "saved"), pickle.loads(pickle.dumps(nlp))):
        assert [label for label, _, _ in found(again(f"धीरे धीरे चलो। {GAPPY}"))] == ["MWE_RP"]


@pytest.mark.skipif(not entry_points(group="spacy_factories", name="indicmwe"), reason="indicmwe is not installed")
def test_spacy_finds_the_component_by_itself_and_is_not_burdened_before():
    program = f"""
import sys, spacy
nlp = spacy.blank("hi")
assert "indicmwe.pipeline" not in sys.modules and not spacy.tokens.Span.has_extension("members")
nlp.add_pipe("indicmwe")
doc = nlp({GAPPY!a})
assert [token.i for token in doc.spans["mwes"][0]._.members] == [1, 3]
"""
    subprocess.run([sys.executable, "-c", program], check=True, env=os.environ | {"PYTHONPATH": str(ROOT)})
