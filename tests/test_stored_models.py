"""A stored model must score for ever as it did when it was trained. No number here may be changed to suit the code."""

import json
from hashlib import blake2b

import numpy as np
import pytest
from conftest import HI, ROOT, UR
from languages import HINDI_CORPUS, URDU_CORPUS, Checkout

import indicmwe
from indicmwe.core.segment import Segment
from indicmwe.crf.attributes import FOR_MWES, observe_readings
from indicmwe.crf.features import STRING_ATTRIBUTES, Features, sentence_margins, string_attributes
from indicmwe.crf.templates import parse_templates
from indicmwe.language.language import load_language

FIXTURES = ROOT / "tests" / "fixtures"
HINDI, URDU = (
    (ROOT / "examples" / name).read_text(encoding="utf-8").splitlines() for name in ("hindi.txt", "urdu.txt")
)
WORD = (1 << 64) - 1


@pytest.mark.parametrize("model", sorted(FIXTURES.glob("format-*.model")), ids=lambda path: path.stem)
def test_a_model_of_each_format_gives_what_it_always_gave(model):
    """They were trained on examples/hindi.cupt with --learn-pos, and one with --lang mr, which has no folder.
    The one with facts was given arbitrary word facts and weights for looks, and then adapted with --base.

    The .tsv files of formats 1 and 2 are from version 0.2.0. Never make a released format's files again.
    """
    tagger = indicmwe.load(model, engine="crf", confidence=True)
    found = [(line, mwe) for line, _, mwes in tagger.pipe(HINDI) for mwe in mwes]
    rows = [row.split("\t") for row in model.with_suffix(".tsv").read_text(encoding="utf-8").splitlines()]
    assert [[str(line), mwe.tag, mwe.text, mwe.lemma] for line, mwe in found] == [row[:4] for row in rows]
    assert [mwe.confidence for _, mwe in found] == pytest.approx([float(row[4]) for row in rows], abs=0.006)


@pytest.mark.parametrize(
    ("corpus", "f1", "labelled_f1"), [(HINDI_CORPUS, 96.2, 88.6), (URDU_CORPUS, 98.7, 92.3)], ids=["hi", "ur"]
)
def test_the_bundled_models_scores_on_the_examples(corpus, f1, labelled_f1):
    """These alone change, and only when the bundled models are built again."""
    slices = indicmwe.evaluate(corpus, engine="crf").as_dict()["slices"]
    assert (slices["all"]["f1"], slices["labelled"]["f1"]) == pytest.approx((f1, labelled_f1), abs=0.05)


TAG_WITH_EACH = """
import json, sys
from indicmwe.core import jit
from indicmwe.model.file import load_model
from indicmwe.pipeline import Options, Tagger

jit._characters_left_to_interpret = 10**9  # sooner done than compiling for other flag values
jobs = json.load(sys.stdin)
print(json.dumps([list(Tagger(load_model(name), Options("crf", confidence=True)).pipe(lines)) for name, lines in jobs]))
"""


def test_editing_the_tables_changes_no_stored_model(tmp_path):
    indicmwe.train(HINDI_CORPUS, learn_pos=True, held_out=0).save(tmp_path / "new.model")
    hindi = [*HINDI[::2], "बच्चों ने 12 रेलवे स्टेशनों पर ज़ोर दिया और बस अड्डे छोड़ दिये।"]
    models = ["hi", tmp_path / "new.model", *FIXTURES.glob("format-*.model")]
    jobs = [("ur", URDU[:4]), *((str(model), hindi) for model in models)]
    before = [list(indicmwe.load(name, engine="crf", confidence=True).pipe(lines)) for name, lines in jobs]

    def changed(name, *replacements):
        text = (ROOT / name).read_text(encoding="utf-8")
        for old, new in replacements:
            assert old in text, f"{name} no longer has {old!r}"
            text = text.replace(old, new, 1)
        return {name: text}

    noun = 'NN = { name = "noun", upos = "NOUN" }\n'
    edits = (
        changed(
            "tagsets/pos.toml",
            (noun, 'CL = { name = "classifier", upos = "PART" }\n'),
            ("UNK = {", noun + "UNK = {"),
            ('"NN NNP UNK"', '"NNP UNK JJ"'),
            ('"JJ QO"', '"NN QO"'),
        )
        | changed("rules/keys.toml", ('drop = "[', 'drop = "[\u093e\u06a9'))
        | changed("rules/hi/keys.toml", ("[respellings]", '[respellings]\n"\u0930" = "\u0932"'), ("= true", "= false"))
        | changed(
            "rules/hi/language.toml",
            ('infinitive = "ना"', 'infinitive = "ने"'),
            ('"C" = "ों ें"', '"C" = "ी"'),
            ('"Cना" =', '"Cता" ='),
            ('"देना" = "दिया', '"दाना" = "दिया'),
        )
        | changed(
            "indicmwe/language/flags.py",
            ("HYPHEN = 2", "HYPHEN = 32"),
            ("LATIN = 32", "LATIN = 2"),
            ("NUMBER = 16", "NUMBER = 64"),
            ("NATIVE = 64", "NATIVE = 16"),
        )
    )
    checkout = Checkout(tmp_path / "checkout")
    with checkout.edited(edits):
        assert json.loads(checkout.python("-c", TAG_WITH_EACH, stdin=json.dumps(jobs))) == json.loads(
            json.dumps(before)
        )


def hash_of_text(text):
    value = multiplier = 0x9E3779B97F4A7C15
    for character in text:
        value = (value ^ ord(character)) * multiplier & WORD
        value ^= value >> 32
    return value


def hash_of_name(name):
    return int.from_bytes(blake2b(str(name).encode(), digest_size=8).digest(), "little")


@pytest.mark.parametrize("word", ["", "क", "काम", "अंतरराष्ट्रीय", "کام", "\U00011103"])
def test_the_hashes_of_a_word(word):
    wanted = {"word": hash_of_text(word), "length": hash_of_name(len(word))}
    wanted |= {f"prefix{n}": hash_of_text(word[:n]) for n in range(1, 5)}
    wanted |= {f"suffix{n}": hash_of_text(word[::-1][:n]) for n in range(1, 8)}
    assert dict(zip(STRING_ATTRIBUTES, string_attributes([word])[0].tolist(), strict=True)) == wanted


def test_a_feature_is_its_name_and_values_turned_and_mixed():
    def key(name, *values):
        mixed = hash_of_name(name)
        for value in values:
            mixed = (mixed << 21 | mixed >> 43) & WORD ^ value
        return mixed

    first, second, beyond = hash_of_text("काम"), hash_of_text("किया"), 0
    features = Features(parse_templates("word[-1] word[0]", ["word"], HI.pos), ["word"])
    bias, pairs = features.keys(np.array([[first, second]], np.uint64), sentence_margins(np.array([0, 2]))).tolist()
    assert bias == [key("")] * 2
    assert pairs == [key("word[-1] word[0]", beyond, first), key("word[-1] word[0]", first, second)]
    assert (first, bias[0], pairs[1]) == (0x7DD3CA19E806675A, 0xB4B2797457A0A6E4, 0x02EB04738C533677)


def test_distances_to_a_partner_are_counted_up_to_seven(hindi):
    segment = Segment.of_words(["काम", *["भी"] * 8, "किया", "है"])
    segment.tags, segment.tagset = ["NN", *["RP"] * 8, "VM", "VAUX"], "il"
    columns = observe_readings(hindi.analyse([segment]), hindi.model.facts, {}).columns(FOR_MWES)
    values = dict(zip(FOR_MWES, columns.tolist(), strict=True))
    assert values["verb_distance"] == list(map(hash_of_name, [7, 7, 7, 6, 5, 4, 3, 2, 1, 0, 0]))
    assert values["host_distance"] == list(map(hash_of_name, [0, 1, 2, 3, 4, 5, 6, 7, 7, 7, 0]))
    assert values["next_verb"] == [hash_of_text("करना")] * 9 + [0, 0]
    assert values["last_host"] == [0, *[hash_of_text("काम")] * 9, 0]
    assert values["shape"] == [hash_of_name(64)] * 11


@pytest.mark.parametrize(
    ("language", "word", "key"),
    [
        (HI, "\u095bोर", "जोर"),  # a nukta, composed and not
        (HI, "ज\u093cोर", "जोर"),
        (HI, "हिन्दी", "हिंदी"),
        (HI, "सम्बन्ध", "संबंध"),
        (HI, "अन्य", "अन्य"),  # a nasal before a consonant of another class stays
        (HI, "आँख", "आंख"),
        (HI, "ह\u0902\u0948", "ह\u0948\u0902"),
        (HI, "अ\u093e\u0947र", "ओर"),
        (HI, "गयी", "गई"),
        (HI, "क्यी", "क्यी"),
        (HI, "क्\u200dष", "क्ष"),
        (HI, "दु:ख", "दु\u0903ख"),
        (HI, "डॉ.", "डॉ"),
        (HI, "१२३", "123"),
        (HI, "\uff24elhi", "delhi"),
        (HI, "|", "।"),
        (HI, "“", '"'),
        (UR, "\u0643تاب", "\u06a9تاب"),
        (UR, "\ufedb\ufe8e\ufee1", "\u06a9ام"),  # presentation forms
        (UR, "ک\u0650ت\u0640اب", "کتاب"),
        (UR, "لئے", "لیے"),
        (UR, "گئے", "گئے"),
        (UR, "۱۲۳", "123"),
        (UR, "۔", "।"),
        (load_language("mr", "Devanagari"), "\u095bोर", "ज\u093cोर"),
        (load_language("mr", "Devanagari"), "हिन्दी", "हिन्दी"),
        (load_language("bn", "Bengali"), "ক\u09c7\u09be", "ক\u09cb"),
        (load_language("bn", "Bengali"), "দু:খ", "দু\u0983খ"),
        (load_language("pa", "Gurmukhi"), "\u0a05\u0a3eਪ", "\u0a06ਪ"),
        (load_language("ml", "Malayalam"), "ക\u0d57", "ക\u0d4c"),
        (load_language("sat", "Ol Chiki"), "ᱥᱟ\u200bᱱ᱑", "ᱥᱟᱱ1"),
    ],
    ids=ascii,
)
def test_the_key_of_a_word(language, word, key):
    """indic-nlp-library's normaliser is the one part of a key that a model cannot hold."""
    assert language.fold([word]) == [key]
