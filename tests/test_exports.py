"""Exports, read by the programs that they are for, and MWEs among markup or inside a typed word."""

import html
import re
import subprocess
import sys
from io import BytesIO
from xml.etree import ElementTree

import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st
from test_formats_round_trips import TOKENISER, annotation, file, plain, read, written  # noqa: F401

import indicmwe
from indicmwe.core.mwe import Label, MweTable
from indicmwe.core.segment import Segment
from indicmwe.core.tagset import mwe_tags
from indicmwe.writers.colours import colour_of
from indicmwe.writers.writer import WriteOptions, make_writer

HINDI = (ROOT / "examples" / "hindi.txt").read_text(encoding="utf-8").splitlines()
AWKWARD = 'उसने काम किया | a_b : # \\ p m & [1] &quot; <a href="x y">घर</a> </s> <unk>'


def tagged(tagger, lines, format, **options):
    writer = make_writer(WriteOptions(format, **options))
    body = writer.take(writer.render(tagger.annotate(plain(lines))))
    return (writer.begin() + body + writer.end()).decode()


def marked(text, *members, words=None):
    """A batch with one MWE, of these words."""
    batch = TOKENISER.batch([Segment.of_words(words, 1, text) if words else Segment(text)])
    tokens = batch.words()
    batch.mwes = MweTable.of([[i for i, word in enumerate(tokens) if word in members]], [Label("MWE_C_N")])
    return batch


def test_moses_unescapes_every_word_of_factors(hindi):
    moses = pytest.importorskip("sacremoses").MosesDetokenizer()
    factors = [token.split("|") for token in tagged(hindi, [AWKWARD], "factors").split()]
    assert {len(token) for token in factors} == {4}
    assert not re.search(r"[<>\[\]]", "".join(map("".join, factors)))
    assert [moses.unescape_xml(token[0]) for token in factors] == tagged(hindi, [AWKWARD], "tokens").split()


def test_marian_trains_on_factors(hindi, tmp_path):
    pytest.importorskip("pymarian")
    text = tagged(hindi, [*HINDI, AWKWARD], "factors", joiner="-")
    assert "काम|pNN|mB-MWE-C-N " in text
    words, tags, labels = (sorted(set(column)) for column in zip(*(t.split("|") for t in text.split()), strict=True))
    vocabulary = ["_lemma", "_p", *(f"{tag} : _p" for tag in tags), "_m", *(f"{label} : _m" for label in labels)]
    vocabulary += ["</s> : _lemma", "<unk> : _lemma", *(f"{word} : _lemma _has_p _has_m" for word in words)]
    (tmp_path / "hi.fsv").write_text("\n".join(vocabulary) + "\n", encoding="utf-8")
    (tmp_path / "train.hi").write_text(text, encoding="utf-8")
    (tmp_path / "train.en").write_text("a b\n" * text.count("\n"))
    options = "-t train.hi train.en -v hi.fsv en.yml --type transformer --dim-emb 8 --transformer-heads 1 --after 1e"
    options += " --transformer-dim-ffn 8 --cpu-threads 1 --workspace 64 --max-length 200"
    options += " --embedding-fix-src"  # only a GPU can update factored embeddings
    command = [sys.executable, "-m", "pymarian", "train", *options.split()]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", errors="replace")
    assert result.returncode == 0 and (tmp_path / "model.npz").exists(), result.stderr[-2000:]
    assert "Factored embeddings enabled" in result.stderr and "Unknown factor" not in result.stderr


@pytest.mark.parametrize("joiner", ["_", "-", "@@"])
def test_our_factors_are_read_back(hindi, file, joiner):  # noqa: F811
    again = read(file(tagged(hindi, [AWKWARD], "factors", joiner=joiner)), joiner=joiner)
    assert annotation(again) == annotation(hindi.annotate(plain([AWKWARD])))


def test_what_version_0_2_wrote_is_read(file):  # noqa: F811
    old = "काम|काम|NN|B-MWE-C-N किया|कर|VM|I-MWE-C-N &#38;|&#38;|SYM|O &#60;|&#60;|SYM|O\n"
    assert annotation(read(file(old), joiner="-")) == (["काम", "किया", "&", "<"], [([0, 1], "MWE_C_N")])
    old = "a&#95;b\tकाम_किया &#38;#124; &#38;\n"
    assert written(read(file(old), format="joined"), "text") == "a_b\tकाम किया &#124; &\n"


def test_each_use_of_a_symbol_is_one_piece_of_sentencepiece(hindi):
    sentencepiece = pytest.importorskip("sentencepiece")
    lines, symbols = (tagged(hindi, HINDI, format).splitlines() for format in ("joined", "spm"))
    model = BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=model,
        user_defined_symbols=symbols,
        vocab_size=200,
        hard_vocab_limit=False,
        normalization_rule_name="identity",
        character_coverage=1,
        minloglevel=2,
    )
    encoder = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    assert len(symbols) > 10 and encoder.decode(encoder.encode(lines)) == lines
    assert all(encoder.encode(symbol[1:], out_type=str) == [symbol] for symbol in symbols)


@pytest.mark.parametrize("format", ["spm", "glossary", "tbx"])
def test_min_count_leaves_out_the_rare(hindi, format):
    lines = ["उसने काम किया।", "उसने काम किया।", "वह नई दिल्ली में है।"]
    every, frequent = (tagged(hindi, lines, format, min_count=count) for count in (1, 2))
    assert ("दिल्ली" in every, "दिल्ली" in frequent, "काम" in frequent) == (True, False, True)


def test_one_typed_word_is_no_symbol():
    assert written(marked("राजपुत्र", "राजपुत्र"), "spm") == ""
    assert written(marked("کرلیا", "کر", "لیا", words=["کر", "لیا"]), "spm") == ""
    assert written(marked("धीरे-धीरे", "धीरे"), "spm") == "▁धीरे-धीरे\n"


def test_a_tbx_reader_finds_the_terms(hindi):
    tbx = pytest.importorskip("translate.storage.tbx").tbxfile
    terms = [unit.source for unit in tbx.parsestring(tagged(hindi, [*HINDI, AWKWARD], "tbx").encode()).units]
    assert terms == [row.split("\t")[0] for row in tagged(hindi, [*HINDI, AWKWARD], "glossary").splitlines()[1:]]
    assert not any(unit.source for unit in tbx.parsestring(tagged(hindi, ["वह"], "tbx").encode()).units)


def test_a_tbx_without_mwes_has_the_entry_that_the_dtd_wants(hindi):
    assert (
        len(ElementTree.fromstring(tagged(hindi, ["वह"], "tbx")).findall("text/body/termEntry/langSet/tig/term")) == 1
    )


def test_a_glossary_serves_as_a_lexicon(hindi, tmp_path):
    (tmp_path / "list.tsv").write_text(tagged(hindi, ["उसने काम किया।"], "glossary"), encoding="utf-8")
    (mwe,) = indicmwe.load("hi", lexicons=tmp_path / "list.tsv").tag("वह काम करता है।").mwes
    assert (mwe.lemma, mwe.tag, mwe.kind) == ("काम करना", "MWE_C_N", "light-verb")


ROWS = ["He worked, my_friend & co.\tउसने काम किया।", "It's OK | fine.\tOK", "The word घर means home.\tघर, मकान"]


@pytest.mark.parametrize("format", ["tokens", "joined", "factors"])
def test_a_parallel_file_read_as_text_keeps_its_tabs_and_english(hindi, file, format):  # noqa: F811
    output = tagged(hindi, ROWS, format)
    english, ours = zip(*(line.split("\t") for line in output.splitlines()), strict=True)
    sides = [[row.split("\t")[side] for row in ROWS] for side in (0, 1)]
    assert (list(english), list(ours)) == (sides[0], tagged(hindi, sides[1], format).splitlines())
    undone = written(read(file(output), format=format), "text")
    assert undone == tagged(hindi, ROWS, "text" if format == "joined" else "tokens")


def test_a_stray_tab_in_prose_spares_no_word_its_factors(hindi):
    assert all(token.count("|") == 3 for token in tagged(hindi, ["1.\tवह आया।", "वह गया।", "वह है।"], "factors").split())


@pytest.mark.parametrize(
    ("text", "joined"),
    [
        ("कृपया <b>सेव</b> करें", "कृपया <b>सेव</b>_करें"),
        ('सेव <a href="x y">करें</a>', 'सेव_<a href="x y">करें</a>'),
        ('सेव <img alt="x y"> करें', 'सेव_<img alt="x y">_करें'),
        ("&#124; सेव %s करें", "&#124; सेव_%s_करें"),
        ("सेव&nbsp;करें", None),
        ("काम\u200bकिया", None),
        ("सेव @-@ करें", "सेव_@-@_करें"),
    ],
)
def test_markup_neither_loses_an_mwe_nor_is_marked(file, text, joined):  # noqa: F811
    batch = marked(text, "सेव", "करें", "काम", "किया")
    assert written(batch, "joined") == (joined or text) + "\n"
    inline = written(batch, "inline")
    for format in ["bio", "factors", "cupt", "conllu", "jsonl", *["joined"] * bool(joined)]:
        again = read(file(written(batch, format)), format=format)
        assert len(again.mwes) == 1 and again.words() == batch.words()
        runs = re.findall(r"⟦(.*?)\|", written(again, "inline"))
        assert " ".join(runs).replace("\u200b", " ").replace("@-@", "").split() in (["सेव", "करें"], ["काम", "किया"])
    assert written(read(file(inline), only_unmark=True), "text") == text + "\n"


@given(st.lists(st.sampled_from(["<b>", "</b>", '<a href="x y">', "&nbsp;", "{n}", " ", "\u200b"])), st.data())
def test_no_mark_encloses_markup_and_all_undo(hindi, file, insertions, data):  # noqa: F811
    words = ["उसने", "नई", "दिल्ली", "में", "काम", "शुरू", "कर", "दिया", "।"]
    for insertion in insertions:
        place = data.draw(st.integers(0, len(words) - 1))
        words[place] = data.draw(st.sampled_from([insertion + words[place], words[place] + insertion]))
    text = " ".join(words)
    inline, page = (tagged(hindi, [text], format) for format in ("inline", "html"))
    runs = re.findall(r"⟦(.*?)\|", inline)
    assert runs and not re.search("[<&{]", "".join(runs))
    assert re.findall("<mark [^>]*>(.*?)</mark>", page) == runs
    assert html.unescape(re.sub("<[^>]*>", "", re.search("<p data-line.*</p>", page, re.DOTALL)[0])) == text
    assert written(read(file(inline), only_unmark=True), "text") == text + "\n"
    assert written(read(file(tagged(hindi, [text], "joined")), format="joined"), "text") == text + "\n"


def test_an_mwe_may_cover_part_of_a_typed_word(file):  # noqa: F811
    batch = marked("گرفتار کرلیا", "گرفتار", "کر", words=["گرفتار", "کر", "لیا"])
    assert written(batch, "inline") == "⟦گرفتار کر|MWE_C_N⟧لیا\n"
    assert written(batch, "joined") == "گرفتار_کرلیا\n"
    assert "SpaceAfter=No\t1\n" in written(batch, "cupt")
    for format in ("cupt", "conllu", "bio", "factors"):
        assert annotation(read(file(written(batch, format)), format=format)) == annotation(batch)


@pytest.mark.parametrize("format", ["inline", "jsonl"])
def test_a_part_of_a_typed_word_is_read_back_as_that(urdu, file, format):  # noqa: F811
    lines = ["پولیس نے چور کو گرفتار کرلیا۔", "اس نے مددکی۔"]
    again = indicmwe.read(file(tagged(urdu, lines, format)))
    assert [[mwe.spans for mwe in line.mwes] for line in again] == [[m.spans for m in x.mwes] for x in urdu.pipe(lines)]


def test_each_tag_has_a_colour_of_its_own():
    assert len({colour_of(tag) for tag in mwe_tags()}) == len(mwe_tags())
