"""Each reader and writer on files as people have them."""

import gzip
import json
from xml.etree import ElementTree

import pytest
from conftest import UR

from indicmwe.cli.convert import convert
from indicmwe.core.errors import InputError
from indicmwe.formats import FORMATS, INPUT_FORMATS, OUTPUT_FORMATS
from indicmwe.language.recognition import language_of_text
from indicmwe.readers.input_file import ReadOptions
from indicmwe.readers.lines import MAX_LINE_CHARACTERS
from indicmwe.readers.source import expand_paths, open_source

MARKED = "उसने ⟦काम|MWE_C_N#1⟧ नहीं ⟦किया|#1⟧।\n\nखेल ⟦शुरू|MWE_C_N#1⟧ ⟦कर|#1,MWE_C_V#2⟧ ⟦दिया|#2⟧ a_b\n"


def rows(text):
    """Rows written with spaces, and `;` for a line end, as a file has them."""
    return "".join(row.strip().replace(" ", "\t") + "\n" for row in text.split(";"))


@pytest.fixture
def save(tmp_path):
    def save(content, name="input.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.fixture
def converted(save, tmp_path):
    def converted(content, to, name="input.txt", **options):
        convert([save(content, name)], tmp_path / "out", to, **options)
        return (tmp_path / "out").read_bytes().decode()

    return converted


def segments(path, *, annotated=False, **options):
    return list(open_source(path, ReadOptions(**options), annotated=annotated).segments)


def mwes(path, **options):
    found = segments(path, annotated=True, **options)
    return [(" ".join(s.text[a:b] for a, b in mwe.spans), mwe.tag) for s in found for mwe in s.mwes]


def test_every_format_has_the_reader_and_writer_that_it_names():
    assert all(callable(FORMATS[name].load_reader()) for name in INPUT_FORMATS)
    assert all(callable(FORMATS[name].load_writer()) for name in OUTPUT_FORMATS)
    assert {format.read_as for format in FORMATS.values()} <= {"", *INPUT_FORMATS}


@pytest.mark.parametrize(
    "text",
    [
        "भारत/USA संबंध\n",
        "हाँ/नहीं\nऔर/या\n",
        "काम_किया घर_गया\n",
        "विटामिन B\nविटामिन O\nविटामिन I\nविटामिन B\n",
        "ग्रुप X\nमॉडल X\n",
        "1\tउसने काम किया\n2\tवह घर गया\n",
        "1\tक\tख\tग\tघ\tङ\tच\tछ\tज\tझ\n",
        "7\tNEWS\tउसने काम किया\n" * 4,
        "अच्छा\tpositive\nबुरा\tnegative\n" * 3,
        "घर\thouse\nपानी\twater\n",
        "भारत\tIN\nनेपाल\tNP\nभूटान\tBT\n",
        "# text = शीर्षक\nउसने काम किया\n",
        '{"a": 1}\nउसने काम किया\nवह घर गया\n',
        "{नाम} ने काम किया\n",
        "<p>उसने काम किया</p>\n",
        "<Sentence> का अर्थ वाक्य है\n",
        "वह आया| हम गए|\n",
        "⟦काम किया|MWE_C_N⟧\n",
    ],
)
def test_plain_text_is_not_mistaken_for_another_format(save, text):
    source = open_source(save(text))
    assert (source.format, [segment.text for segment in source.segments]) == ("text", text.splitlines())


@pytest.mark.parametrize(
    ("text", "tagset", "tags"),
    [
        ("1/2/QC काम_धाम/NN किया/VM\n", "il", "QC NN VM"),
        ("1/2_QT_QTC काम_धाम_N_NN किया_V_VM_VF\n", "bis", "QT_QTC N_NN V_VM_VF"),
        ("1/2\\NUM  काम_धाम\\NOUN\tकिया\\VERB \n", "ud", "NUM NOUN VERB"),
        (rows("1/2 QT_QTC; काम_धाम N_NN; किया V_VM"), "bis", "QT_QTC N_NN V_VM"),
        (rows("Word POS; 1/2 QC; काम_धाम NN; किया VM"), "il", "QC NN VM"),
        (rows("<Sentence>; 1 1/2 QC; 2 काम_धाम NN; 3 किया VM; </Sentence>"), "il", "QC NN VM"),
        (
            rows("<Sentence>; 1 (( NP; 1.1 1/2 QC; 1.2 काम_धाम NN; )); 2 NULL VM; 3 किया VM; </Sentence>"),
            "il",
            "QC NN VM",
        ),
        (
            rows("1 1/2 _ NUM q1 _ _ _ _ _; 2 काम_धाम _ NOUN n1 _ _ _ _ _; 3 किया _ VERB v1 _ _ _ _ _"),
            "ud",
            "NUM NOUN VERB",
        ),
    ],
)
def test_tagged_input_gives_its_words_and_tags(save, text, tagset, tags):
    (segment,) = segments(save(text))
    assert (segment.words, segment.tags, segment.tagset) == (["1/2", "काम_धाम", "किया"], tags.split(), tagset)


def test_a_spreadsheets_quotation_marks_are_not_part_of_a_word(save):
    assert segments(save(rows('"""" SYM; काम NN; "," SYM; " SYM')))[0].words == ['"', "काम", ",", '"']


def test_the_real_samples_are_recognised(shared):
    sources = [open_source(path) for path in expand_paths([shared / "corpora" / "samples"])]
    found = [(source.format, next(source.segments).tagset, language_of_text(source.sample).code) for source in sources]
    assert found == [("columns", "bis", "hi"), ("tagged", "bis", "hi"), ("ssf", "il", "hi")]


@pytest.mark.parametrize(
    "text",
    [
        rows("उसने O; काम B-MWE_C_N; किया I-MWE_C_N; । O"),
        rows("उसने PRP O; काम NN B-MWE_C_N; किया VM E-MWE_C_N; # SYM O").replace("\t", " "),
        rows("उसने PRP; काम NN/MWE_C_N; किया VM/MWE_C_N; । SYM"),
        rows("उसने 4 PRP; काम 3 NN/MWE_C_N; किया 4 VM/MWE_C_N; । 1 SYM"),
        "उसने/PRP काम/NN/MWE_C_N किया/VM/MWE_C_N\n",
        "# global.columns = FORM PARSEME:MWE\n" + rows("उसने *; काम 1:MWE_C_N; किया 1"),
        "उसने|वह|PRP|O काम|काम|NN|B-MWE_C_N किया|कर|VM|I-MWE_C_N\n",
    ],
)
def test_annotated_input_gives_its_mwes(save, text):
    assert mwes(save(text)) == [("काम किया", "MWE_C_N")]


def test_bio_keeps_neighbours_apart_and_the_papers_labels_do_not(save):
    assert len(mwes(save(rows("क B-MWE_NE; ख I-MWE_NE; ग B-MWE_NE; घ I-MWE_NE")))) == 2
    assert len(mwes(save(rows("क NNP/MWE_NE; ख NNP/MWE_NE; ग NNP/MWE_NE; घ NNP/MWE_NE")))) == 1


def conll(text):
    """From `form lemma XPOS head relation`."""
    cells = [row.split() for row in text.split(";")]
    return rows(";".join(f"{n} {w} {lemma} _ {x} _ {h} {r} _ _" for n, (w, lemma, x, h, r) in enumerate(cells, 1)))


def test_a_hindi_treebank_is_mapped(save, converted):
    treebank = conll(
        "NULL NULL CC 0 main; नई नया NNPC 3 pof__cn; दिल्ली दिल्ली NNP 9 k1; धीरे धीरे RB 9 adv; -JOIN - SYM 4 rsym;"
        "धीरे धीरे RDP 4 pof__redup; साफ़ साफ़ JJ 9 pof; नहीं नहीं NEG 9 neg; कर कर VM 1 ccof; दी दे VAUX 9 lwg__vaux"
    )
    assert mwes(save(treebank)) == [
        ("नई दिल्ली", "MWE_NE"),
        ("धीरे धीरे", "MWE_RP"),
        ("साफ़ कर", "MWE_C_ADJ"),
        ("कर दी", "MWE_C_V"),
    ]
    assert "\n1\tनई\tनया\t_\tNNPC\t_\t2\tpof__cn\t_\t_\t1:MWE_NE\n" in converted(treebank, "cupt")
    assert segments(save(treebank))[0].words[0] == "NULL"  # tagging keeps the tokens


def test_an_urdu_treebank_is_mapped(save):
    path = save(
        conll("وزیر وزیر NNZ 4 nsubj; صحت صحت NN 1 nmod; بات_چیت بات_چیت NN 4 compound; کریں_گے کرنا VM 0 root")
    )
    assert [text for text, _ in mwes(path)] == ["وزیر صحت", "بات چیت", "بات چیت کریں"]


def test_a_treebank_with_universal_tags_alone_is_mapped(save):
    text = "1 नई _ PROPN _ _ 2 compound _ _; 2 दिल्ली _ PROPN _ _ 4 obl _ _; 3 काम _ NOUN _ _ 4 compound _ _;"
    path = save(rows(text + "4 किया _ VERB _ _ 0 root _ _"))
    assert mwes(path) == [("नई दिल्ली", "MWE_NE"), ("काम किया", "MWE_C_N")]


def test_cupt_keeps_comments_ranges_and_ten_columns(converted):
    body = "1-2 उसने _ _ _ _ _ _ _ _ *; 1 उस वह PRON _ A=B 3 nsubj _ X=1 *; 2 ने _ ADP PSP _ 1 case _ _ 1:IAV"
    cupt = converted("", "cupt") + "# newdoc id = 1\n# note\n" + rows(body) + "\n# the end\n"
    assert converted(cupt, "cupt") == cupt
    assert "\tX=1\n" in converted(cupt, "conllu") and "\tMWE=1:IAV\n" in converted(cupt, "conllu")


def test_an_unannotated_sentence_stays_so(converted):
    assert converted(rows("1 काम _ _ _ _ _ _ _ _ _"), "cupt").endswith("\t_\t_\n\n")


def test_given_pos_tags_are_kept(converted):
    tagged = "काम_N_NN किया_V_VM\n"
    assert "\tNOUN\tN_NN\t" in converted(tagged, "cupt")
    assert converted(tagged, "bio") == rows("काम N_NN O; किया V_VM O;")
    assert [token.split("|")[2] for token in converted(tagged, "factors").split()] == ["N_NN", "V_VM"]


def test_columns_pass_through(converted):
    given = "# id = 1\n" + rows("⟦काम|MWE_C_N#1⟧ p NN; ⟦किया|#1⟧ q VM; । z SYM;")
    bio = "# id = 1\n" + rows("काम p NN B-MWE_C_N; किया q VM I-MWE_C_N; । z SYM O;")
    paper = "# id = 1\n" + rows("काम p NN/MWE_C_N; किया q VM/MWE_C_N; । z SYM;")
    assert (converted(given, "bio"), converted(given, "columns")) == (bio, paper)
    assert converted(bio, "bio") == converted(paper, "bio") == bio


def test_a_blank_line_or_newdoc_starts_a_document(save, converted):
    assert [s.new_document for s in segments(save("क\nख\n\n \nग\nघ\n"))] == [False] * 4 + [True, False]
    assert [s.new_document for s in segments(save(converted("क\n\nख। ग\n", "cupt")))] == [False, True, False]


def test_flat_formats_say_what_they_drop(converted, capsys):
    assert converted(MARKED, "joined") == "उसने काम नहीं किया।\n\nखेल शुरू_कर दिया a&#95;b\n"
    assert "dropped 1 with a gap and 1 overlapping" in capsys.readouterr().err
    assert converted(MARKED, "spm", joiner="▁") == "▁शुरू▁कर\n"


def test_a_hyphen_is_no_gap(converted):
    assert converted("⟦धीरे|MWE_RP#1⟧-⟦धीरे|#1⟧\n", "bio") == rows("धीरे _ B-MWE_RP; - _ I-MWE_RP; धीरे _ I-MWE_RP;")


def test_joined_reads_back_as_mwes(converted):
    assert converted('"नई_दिल्ली" गया\n', "inline", input_format="joined") == '"⟦नई दिल्ली|MWE⟧" गया\n'


def test_undoing_a_joined_tsv_spares_the_english(converted):
    assert converted("my_file\tकाम_किया\n", "text", input_format="joined") == "my_file\tकाम किया\n"


def test_factors_escape_pipes_and_can_do_without_underscores(converted):
    factors = converted("⟦काम किया|MWE_C_N⟧| a_b\n", "factors", joiner="-")
    assert "_" not in factors and "|mB-MWE-C-N " in factors and " &#124;|" in factors
    assert converted(factors, "inline", joiner="-") == "⟦काम किया|MWE_C_N⟧ | a _ b\n"


def test_training_files_come_with_their_template(converted, tmp_path):
    first = converted("⟦किया|MWE_C_V⟧/VM\n", "type3").splitlines()[0]
    assert first.replace("\t", " ") == "किया क कि किय किया ा या िया किया _ _ _ 4 कर VM/MWE_C_V"
    template = (tmp_path / "out.template").read_text(encoding="utf-8")
    assert "%x[0,13]" in template and "%x[0,14]" not in template and template.endswith("\nB\n")


def test_a_glossary_counts_variants_and_stays_text(converted):
    text = "=1 <b> ⟦काम किया|MWE_C_N⟧।\nवह ⟦काम करता|MWE_C_N⟧ है। उसने ⟦काम किया|MWE_C_N⟧।\n"
    header, row = converted(text, "glossary").splitlines()
    assert header == "\ufeffexpression\tvariants\ttag\tcount\tgloss\texample\tkind"
    assert row.split("\t") == ["काम करना", "काम किया | काम करता", "MWE_C_N", "3", "", "'=1 <b> काम किया।", "light-verb"]
    tbx = ElementTree.fromstring(converted(text, "tbx"))
    assert [term.text for term in tbx.iter("term")] == ["काम करना", "काम किया", "काम करता"]
    assert tbx.find(".//descrip").text == "=1 <b> काम किया।"


def test_jsonl_carries_confidence_gloss_and_the_users_keys(converted):
    mwe = {"tag": "MWE_IP", "spans": [[0, 3], [4, 8]], "gloss": "work", "confidence": 0.75, "source": "crf"}
    record = json.loads(converted(json.dumps({"id": 7, "line": 3, "text": "काम किया", "mwes": [mwe]}), "jsonl"))
    assert (record["id"], record["line"]) == (7, 3) and mwe.items() <= record["mwes"][0].items()


def test_jsonl_never_overwrites_the_users_text(converted):
    record = json.loads(converted('{"text": "work", "t": {"hi": "⟦काम|X⟧"}}\n', "jsonl"))
    assert (record["text"], record["t"], record["indicmwe"]["text"]) == ("work", {"hi": "काम"}, "काम")


def test_escaped_json_stays_escaped(converted):
    line = '{"n": 1.10, "hi":"⟦\\u0915\\u093e\\u092e|X⟧\\n\\ud83d"}\n\n{"hi": null}\n'
    assert converted(line, "inline") == line


def test_a_side_is_picked_by_name_or_script(save):
    path = save('Corpus\nen\tHindi\tur\n"x\tकाम\tکام\n', "pairs.tsv")
    assert [s.text for s in segments(path, column="hindi")] == ["", "", "काम"]
    assert segments(path, language=UR)[2].text == "کام"
    with pytest.raises(InputError, match=r"--column \(2, 3\)"):
        segments(path)


def test_tmx_in_utf16_with_codes_and_cdata(save, converted):
    seg = "⟦काम किया|MWE_C_N⟧<ph>&lt;br&gt;</ph><![CDATA[घर & <]]>"
    tmx = f'<?xml version="1.0" encoding="UTF-16"?>\n<tmx><tu><tuv xml:lang="hi-IN"><seg>{seg}</seg></tuv></tu></tmx>\n'
    assert [s.text for s in segments(save(tmx), annotated=True)] == ["काम किया", "घर & <"]
    expected = tmx.replace("UTF-16", "UTF-8").replace("⟦काम किया|MWE_C_N⟧", "काम_किया")
    assert converted(tmx.encode("utf-16"), "joined") == expected


@pytest.mark.parametrize(
    "saved",
    [
        lambda t: t.encode("utf-16"),
        lambda t: t.replace("\n", "\r"),
        lambda t: gzip.compress(t.replace("\n", "\r\n").encode("utf-8-sig")),
    ],
)
def test_how_a_file_was_saved_makes_no_difference(converted, saved):
    assert converted(saved(MARKED), "inline") == MARKED


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (rows("क NN O; ख NN O; ग NN O; घ O; ङ NN O"), {}, ":4: expected 3 columns"),
        (rows("क NN O x; ख NN B-MWE_NE y"), {}, ":2: the MWE labels must be the last"),
        ("क,NN,O\nख,NN,B-MWE_NE\n", {}, ":2: separate the columns with tabs"),
        (rows("क O; ख O; ग O; घ oops"), {}, ":4: expected O, B-TAG or I-TAG"),
        (rows("1 क _ _ _ _ _ _ _ _ *; 2 ख _ _ _ _ _ _ _ _ *; 3 ग _"), {}, ":3: expected 11 tab-separated"),
        (rows("1 क _ _ _ _ _ _ _ _ *; 2 ख _ _ _ _ _ _ _ _ 1"), {}, ":2: expected \\*, 1:TAG"),
        ("1 क _ _ _ _ _ _ _ _ *\n", {}, ":1: expected 1. tab-separated"),
        ('{"hi": "क"}\n{"hi": "ख"}\n{"hi": \n', {}, ":3: expected one JSON object"),
        ('{"hi": "क"}\n', {"field": "ur"}, "no text field is named 'ur'; choose from hi"),
        ('{"text": "क", "mwes": [{"tag": "X", "spans": [[0, 9]]}]}\n', {}, ":1: expected"),
        ("a\tक\n", {"column": "3"}, "no column 3"),
        ("क\n⟦ख|#1⟧\n", {}, ":2: .* has not begun"),
        ("क|क|NN\n", {"format": "factors"}, ":1: expected word"),
        ("<tmx>\n<tu></tmx>\n", {}, ":2: the XML is not valid"),
        ('<tmx><tuv xml:lang="fr"><seg>a</seg></tuv></tmx>\n', {}, "no <tuv>"),
        ('<!DOCTYPE tmx [<!ENTITY a "aaaa">]>\n<tmx>&a;</tmx>\n', {}, "entity declarations"),
        ("<tmx>" + "<a>" * 200, {}, "nest over the limit"),
        ("क/AA ख/BB ग/CC घ/DD\n" * 9, {}, "no known tagset"),
        ("क\n", {"format": "docx"}, "unknown input format"),
        ("क\n", {"joiner": " "}, "the joiner must"),
        ("क\n".encode() + b"\xff\n", {}, ":2: invalid bytes"),
    ],
)
def test_bad_input_names_its_place_and_cause(save, content, options, message):
    with pytest.raises(InputError, match=message):
        segments(save(content), annotated=True, **options)


def test_limits(save, monkeypatch):
    monkeypatch.setattr("indicmwe.readers.chunks.MAX_INFLATED_BYTES", 1_000_000)
    monkeypatch.setattr("indicmwe.readers.passages.MAX_SENTENCE_ROWS", 100)
    for content, message in [
        (gzip.compress(b"\n" * 2_000_000), "data unpacks"),
        ("a" * (MAX_LINE_CHARACTERS + 1), "line is over the limit"),
        ("क\tNN\n" * 200, "sentence is over the limit"),
    ]:
        with pytest.raises(InputError, match=message):
            segments(save(content))


def test_folders_are_read_in_order_without_hidden_files(save, tmp_path):
    (tmp_path / "a").mkdir()
    files = [save("क", name) for name in ("a/z.txt", "b.txt", ".DS_Store")]
    assert expand_paths([tmp_path]) == files[:2]


def test_convert_reads_a_pipe_and_never_overwrites_its_input(cli, save):
    assert cli("convert", "--to", "text", stdin=MARKED).stdout == "उसने काम नहीं किया।\n\nखेल शुरू कर दिया a_b\n"
    path = save(MARKED)
    with pytest.raises(InputError, match="overwrite an input"):
        convert([path], path, "text")
    assert path.read_text(encoding="utf-8") == MARKED
