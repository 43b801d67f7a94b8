import csv
import json
import random
import warnings
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import numpy as np
import pytest
from conftest import HI, UR
from hypothesis import given
from hypothesis import strategies as st

import indicmwe
from indicmwe import InputError, InputWarning
from indicmwe.core.mwe import MWE
from indicmwe.core.segment import in_batches
from indicmwe.parallel import aligner
from indicmwe.parallel.citation import cited
from indicmwe.parallel.pairs import open_parallel
from indicmwe.parallel.pieces import Target
from indicmwe.parallel.sides import sounds_of
from indicmwe.parallel.sounds import as_rows, likeness
from indicmwe.readers.input_file import ReadOptions
from indicmwe.tasks import align as align_task

PAIRS = [
    ("मुख्य सचिव नई दिल्ली गए।", 'The chief secretary went to "New Delhi", at last.'),
    ("किसी ने उसकी मदद नहीं की।", "Nobody helped him."),
    ("उसने मेरी मदद की।", "She helps me."),
]
TARGETS = [["chief secretary", "New Delhi"], ["helped"], ["helps"]]


def targets(lines):
    return [[mwe.target and mwe.target.text for mwe in line.mwes] for line in lines]


def write(path, text, encoding="utf-8"):
    path.write_text(text, encoding=encoding, newline="")
    return path


def tsv(pairs):
    return "".join(f"{one}\t{other}\n" for one, other in pairs)


def as_csv(rows):
    return "".join(",".join('"' + cell.replace('"', '""') + '"' for cell in row) + "\r\n" for row in rows)


def tmx(pairs):
    units = (
        f'<tu><tuv xml:lang="EN-us"><seg><bpt i="1">&lt;b></bpt>{escape(english)}</seg></tuv>\n'
        f'<tuv xml:lang="hi-IN"><note>टिप्पणी</note><seg>{escape(text)}</seg></tuv></tu>\n'
        for text, english in pairs
    )
    return f'<?xml version="1.0"?>\n<tmx version="1.4"><header/><body>\n{"".join(units)}</body></tmx>'


def records(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n")[:-1]]


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def read_pairs(path, **options):
    return [(one.text, one.english) for _, pairs in open_parallel(path, ReadOptions(), **options) for one in pairs]


@pytest.fixture(scope="module")
def small():
    return indicmwe.align(PAIRS)


NOUNS = {"कुल्हाड़ी": "axe", "छाता": "umbrella", "तकिया": "pillow", "सुई": "needle", "रस्सी": "rope", "ढोल": "drum"}
PEOPLE = {"कुम्हार": "potter", "धोबी": "washerman", "माली": "gardener", "बढ़ई": "carpenter", "दर्ज़ी": "tailor"}
VERBS = {"मरम्मत की": "mended", "नीलामी की": "auctioned off", "निगरानी की": "supervised", "सजावट की": "decorated"}


@pytest.fixture(scope="module")
def made_up():
    """Words that none of our lists has, so they can only be learnt from the pairs."""
    parts = [(*person, *noun, *verb) for person in PEOPLE.items() for noun in NOUNS.items() for verb in VERBS.items()]
    random.Random(1).shuffle(parts)
    return [(f"{a} ने {b} की {c}।", f"The {x} {z} the {y}.") for a, x, b, y, c, z in parts]


def test_three_pairs_are_enough_for_what_our_lists_know(small):
    assert targets(small) == TARGETS
    for line in small:
        for mwe in line.mwes:
            assert " ".join(line.english[start:end] for start, end in mwe.target.spans) == mwe.target.text


def test_unknown_words_are_learnt_and_cited_also_across_stretches(made_up, monkeypatch):
    monkeypatch.setattr(aligner, "STRETCH_CELLS", 1)
    monkeypatch.setattr(align_task, "in_batches", lambda segments: in_batches(segments, 3500))
    result = indicmwe.align(made_up)
    rows = {row.expression: row.translation for row in result.glossary(min_count=10)}
    assert (rows["मरम्मत करना"], rows["निगरानी करना"]) == ("mend", "supervise")
    assert [line.text for line in result] == [text for text, _ in made_up]


def test_a_name_is_found_by_its_sound_and_languages_may_mix():
    pairs = [
        ("कल विक्रम मल्होत्रा और सुनीता चोपड़ा आए।", "Sunita Chopra came with Vikram Malhotra yesterday."),
        ("نواز شریف نے اس کی مدد کی۔", "She was helped by Nawaz Sharif."),
        PAIRS[1],
    ]
    expected = [["Vikram Malhotra", "Sunita Chopra"], ["Nawaz Sharif", "helped"], ["helped"]]
    assert targets(indicmwe.align(pairs)) == expected


@pytest.mark.parametrize(
    ("language", "word", "alike", "unlike"),
    [
        (HI, "टेलीविजन", "television", "telephone"),
        (HI, "एफबीआई", "FBI", "fable"),
        (HI, "१९४७", "1947", "1948"),
        (UR, "واشنگٹن", "Washington", "Wellington"),
    ],
)
def test_likeness(language, word, alike, unlike):
    ours, theirs = as_rows(sounds_of([word], language)), as_rows(sounds_of([alike, unlike], language))
    near, far = likeness(ours, theirs, np.array([0, 0]), np.array([0, 1]))
    assert near > max(far + 3, 5)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", tsv(PAIRS)),
        ("swapped.txt", tsv(pair[::-1] for pair in PAIRS).replace("\n", "\r\n")),
        ("mixed.tsv", tsv([PAIRS[0], PAIRS[1][::-1], PAIRS[2]])),
        ("wide.tsv", "".join(f"doc-{i}\t{english}\t0.9\t{text}\n" for i, (text, english) in enumerate(PAIRS))),
        ("a.csv", as_csv(pair[::-1] for pair in PAIRS)),
        ("mixed.csv", as_csv([PAIRS[0], PAIRS[1][::-1], PAIRS[2][::-1]])),
        ("a.jsonl", "".join(json.dumps({"id": "x", "translation": {"en": e, "hi": h}}) + "\n" for h, e in PAIRS)),
        ("b.jsonl", "".join(json.dumps({"source": e, "target": h}) + "\n" for h, e in PAIRS)),
        ("a.tmx", tmx(PAIRS)),
    ],
)
def test_every_container_gives_the_same_pairs(tmp_path, name, content):
    assert read_pairs(write(tmp_path / name, content)) == PAIRS
    assert read_pairs(write(tmp_path / name, content, "utf-16")) == PAIRS


@given(st.lists(st.tuples(st.text('कख ,"<&', max_size=8), st.text('ab ,"<&', max_size=8)), min_size=1, max_size=5))
def test_any_text_comes_back_from_csv_and_tmx(tmp_path_factory, ends):
    pairs, folder = [("काम" + text, "the " + english) for text, english in ends], tmp_path_factory.mktemp("any")
    assert read_pairs(write(folder / "a.csv", as_csv(pairs))) == pairs
    assert read_pairs(write(folder / "a.tmx", tmx(pairs))) == pairs


def test_of_two_english_columns_one_must_be_named(tmp_path):
    path = write(tmp_path / "a.tsv", "".join(f"{text}\t{english}\tSo {english}\n" for text, english in PAIRS))
    with pytest.raises(InputError, match=r"--english \(2, 3\)"):
        read_pairs(path)
    assert read_pairs(path, english="2") == PAIRS


def test_one_side_alone_is_refused(tmp_path):
    with pytest.raises(InputError, match="--pair"):
        indicmwe.align(write(tmp_path / "a.txt", "उसने मदद की।\n"))


def test_two_files_in_either_order_and_only_of_one_length(tmp_path, cli):
    hindi, english = (write(tmp_path / name, "".join(pair[i] + "\n" for pair in PAIRS)) for i, name in enumerate("he"))
    lines = [json.loads(line) for line in cli("align", "--pair", english, hindi).stdout.splitlines()]
    assert [[mwe["target"]["text"] for mwe in line["mwes"]] for line in lines] == TARGETS
    write(english, "One.\nTwo.\n")
    refused = cli("align", "--pair", "h", "e")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "h has 3 and e has 2" in refused.stderr
    with pytest.raises(InputError, match="has 1 and .* has 2"):
        indicmwe.align(pair=([PAIRS[0][0]], ["One.", "Two."]))


def test_the_jsonl_is_that_of_tag_and_reads_back(tmp_path):
    tricky = '"mwes": [{"source": \u2028'
    objects = [{"note": tricky, "english": english, "hi": text + tricky} for text, english in PAIRS]
    source = write(tmp_path / "a.jsonl", "".join(json.dumps(one) + "\n" for one in objects))
    indicmwe.align(source, tmp_path / "aligned.jsonl")
    indicmwe.tag_files(source, tmp_path / "tagged.jsonl")
    aligned = records(tmp_path / "aligned.jsonl")
    assert [[mwe.pop("target")["text"] for mwe in line["mwes"]] for line in aligned] == TARGETS
    assert aligned == records(tmp_path / "tagged.jsonl")
    assert targets(indicmwe.align(tmp_path / "aligned.jsonl")) == TARGETS


def test_results_keep_the_mwes_that_they_have(tmp_path):
    lines = list(indicmwe.read(write(tmp_path / "a.tsv", tsv(PAIRS))))
    assert targets(indicmwe.align(lines)) == TARGETS
    assert targets(indicmwe.align(indicmwe.load("hi", tags="name").pipe(lines))) == [["New Delhi"], [], []]


def test_faulty_pairs_stay_in_place_without_links_and_are_counted(made_up):
    text = "कुम्हार ने रस्सी और सुई की मरम्मत की, माली ने ढोल की नीलामी की।"
    unrelated = "Washermen supervised tailors who decorated pillows and umbrellas"
    faulty = [(PAIRS[1][0], " "), ("", "Yes."), (PAIRS[1][0], "help " * 1001), (text, unrelated)]
    with pytest.warns(InputWarning) as heard:
        result = indicmwe.align([*faulty, *made_up])
    lines = list(result)
    assert [(line.text, line.english) for line in lines[:4]] == faulty
    assert {target for line in targets(lines[:4]) for target in line} == {None}
    assert (result.pairs, result.empty, result.too_long, result.unrelated) == (len(made_up) + 4, 2, 1, 1)
    assert "2 lines with an empty side" in str(heard[0].message)


@pytest.mark.parametrize("pairs", [[], [("", "")], [("वह गया।", "He went.")]])
def test_a_corpus_without_mwes(pairs, tmp_path):
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        result = indicmwe.align(pairs)
    assert (len(list(result)), result.glossary()) == (len(pairs), [])
    result.save(tmp_path / "a.tbx")
    assert len(ElementTree.parse(tmp_path / "a.tbx").findall(".//termEntry")) == 1


def test_inconsistent_rows_are_flagged(tmp_path):
    verbs = {"मेरी": "helped me", "आपकी": "assisted you", "हमारी": "aided us"}
    indicmwe.align([(f"उसने {whose} मदद की।", f"He {verb}.") for whose, verb in verbs.items()], tmp_path / "g.tsv")
    (row,) = table(tmp_path / "g.tsv")
    assert (row["count"], row["flag"]) == ("3", "inconsistent")
    assert set(row["translations"].split(" | ")) == {"help (33%)", "assist (33%)", "aid (33%)"}


def test_a_repeated_sentence_counts_once_and_each_of_its_translations_votes_once():
    english = ["He assisted me."] * 5 + ["He helped me.", "She helped me.", "They helped me."]
    pairs = [("उसने मेरी मदद की।", one) for one in english] + [("उसने आपकी मदद की।", "He helped you.")]
    (row,) = indicmwe.align(pairs).glossary()
    assert (row.mentions, row.translations) == (2, [("help", 0.8), ("assist", 0.2)])


def test_doubtful_rows_are_left_out_and_counted_unless_all_are_asked_for(tmp_path):
    with pytest.warns(InputWarning, match="empty side"):
        result = indicmwe.align([("उसने मेरी मदद की।", "He helped me."), ("वह नई दिल्ली गया।", "")])
    with pytest.warns(InputWarning, match="left 1 of 2 expressions out"):
        assert [row.expression for row in result.glossary()] == ["मदद करना"]
    result.save(tmp_path / "g.tsv", min_confidence=0)
    assert [row["translation"] for row in table(tmp_path / "g.tsv")] == ["help", ""]
    with pytest.raises(InputError, match="between 0 and 1"):
        result.glossary(min_confidence=40)
    with pytest.raises(InputError, match="--min-confidence"):
        result.save(tmp_path / "a.jsonl", min_confidence=0.9)


def test_a_termbase_is_refused_as_a_lexicon(small, tmp_path):
    small.save(tmp_path / "g.tbx")
    with pytest.raises(InputError, match="use the glossary as a table"):
        indicmwe.load("hi", lexicons=tmp_path / "g.tbx")


def support_of(words, sentence, mwe, is_verbal=False):
    spans = [(sentence.index(word), sentence.index(word) + len(word)) for word in words.split()]
    return cited(mwe, is_verbal, Target(words, spans, 1), sentence, {"birthed", "cancelled"})


def test_a_verb_is_cited_whole():
    mwe = MWE("MWE_C_N", [(0, 4), (5, 9)], kind="light-verb")
    assert support_of("birth", "She gave birth to him.", mwe, True).text == "give birth"
    assert support_of("cancelled", "It was cancelled.", mwe, True).text == "cancel"
    assert support_of("born", "Once born, he cried.", mwe, True).text == "be born"


@pytest.mark.parametrize(
    ("words", "sentence", "is_sound"),
    [
        ("Islamabad", "In Islamabad.", True),
        ("Islam", "In Islam abad.", False),
        ("Vikram Sunita", "Then Vikram Sunita came.", True),
        ("Vikram Sunita", "Then Vikram, Sunita and I came.", False),
        ("your master", "Ask your master.", False),
    ],
)
def test_parts_lists_and_free_phrases_get_less_support(words, sentence, is_sound):
    mwe = MWE("MWE_NE", [(0, 5), (6, 10)], kind="name", source="crf")
    assert (support_of(words, sentence, mwe).support == 1) == is_sound


def test_a_reviewed_glossary_is_a_lexicon_and_is_never_overwritten(small, tmp_path):
    path = tmp_path / "glossary.tsv"
    small.save(path)
    small.save(path)
    first = table(path)[0]
    assert (first["expression"], first["count"], first["translation"], first["flag"]) == ("मदद करना", "2", "help", "")
    write(path, path.read_text(encoding="utf-8").replace("\thelp\t", "\tlend a hand\t"))
    assert [mwe.gloss for mwe in indicmwe.load("hi", lexicons=path).tag("वे मदद करेंगे।").mwes] == ["lend a hand"]
    with pytest.raises(InputError, match="reviewer"):
        indicmwe.align(PAIRS, path)


def test_an_input_is_never_overwritten(tmp_path):
    path = write(tmp_path / "a.tsv", tsv(PAIRS))
    with pytest.raises(InputError, match="overwrite"):
        indicmwe.align(path, path)


def test_text_stays_text_in_tbx_page_and_table(tmp_path):
    english = "=1+1 She helped me <script>alert(1)</script> \x01\ud800"
    result = indicmwe.align([(PAIRS[2][0], english)])
    for name in ("g.tbx", "g.html", "g.tsv"):
        result.save(tmp_path / name)
    assert [term.text for term in ElementTree.parse(tmp_path / "g.tbx").iter("term")] == ["मदद करना", "help"]
    assert "<script>alert" not in (tmp_path / "g.html").read_text(encoding="utf-8")
    assert table(tmp_path / "g.tsv")[0]["example_english"].startswith("'=")
