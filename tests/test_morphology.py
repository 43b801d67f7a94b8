import pytest

from indicmwe.core.errors import InputError
from indicmwe.core.segment import Segment
from indicmwe.core.tagset import POS, POS_ID, POS_TAGSETS, pos_map, recognise_pos_tagset
from indicmwe.morphology.lemmatiser import Lemmatiser, learn_lemmas
from indicmwe.text.citation import column_lemmas
from indicmwe.text.keys import fold


def lemma(language, word, pos, table=None):
    return Lemmatiser(language, table or {}).lemmatise(fold([word]), [word], [POS_ID[pos]])[0][0]


@pytest.mark.parametrize(
    ("language", "word", "pos", "expected"),
    [
        ("hi", "किया", "VM", "करना"),
        ("hi", "गया", "VAUX", "जाना"),
        ("hi", "गयीं", "VM", "जाना"),
        ("hi", "खदेड़ेंगे", "VM", "खदेड़ना"),
        ("hi", "फुसलाया", "VM", "फुसलाना"),
        ("hi", "गिलहरियों", "NN", "गिलहरी"),
        ("hi", "लताएँ", "NN", "लता"),
        ("hi", "कंप्यूटरों", "NN", "कंप्यूटर"),
        ("hi", "फ़िलिपों", "NNP", "फ़िलिपों"),
        ("ur", "کیا", "VM", "کرنا"),
        ("ur", "گئے", "VAUX", "جانا"),
        ("ur", "دھکیلتے", "VM", "دھکیلنا"),
        ("ur", "گلہریاں", "NN", "گلہری"),
    ],
)
def test_unseen_words(language, word, pos, expected):
    assert lemma(language, word, pos) == expected


@pytest.mark.parametrize("verb_lemmas", [("खा", "पढ"), ("खाना", "पढना")])
def test_a_corpus_may_give_verbs_as_stems_or_infinitives(verb_lemmas):
    tokens = [("खाया", POS_ID["VM"], verb_lemmas[0]), ("पढ़ी", POS_ID["VM"], verb_lemmas[1])]
    table = learn_lemmas("hi", [*tokens, ("लड़के", POS_ID["NN"], "लड़का"), ("लड़का", POS_ID["NN"], "लड़का")])
    assert lemma("hi", "खाया", "VM", table) == "खाना"
    assert lemma("hi", "पढ़ी", "VM", table) == "पढ़ना"
    assert lemma("hi", "लड़कों", "NN", table) == "लड़का"


def test_the_lemma_follows_the_part_of_speech(hindi, urdu):
    batch = hindi.analyse([Segment("राम की बहन ने मदद की।")])
    assert [batch.lemmas()[i] for i in (1, 5)] == ["का", "करना"]
    assert column_lemmas(batch)[5] == "कर"
    batch = urdu.analyse([Segment("احمد کی بہن نے مدد کی۔")])
    assert [batch.lemmas()[i] for i in (1, 5)] == ["کا", "کرنا"]


@pytest.mark.parametrize(
    "tags", ["PRP NNP VM SYM", "PR_PRP N_NNP V_VM RD_PUNC", "PRON PROPN VERB PUNCT", "PRP NNP VBF PUP", "_ NNP _ _"]
)
def test_given_tags_overrule_the_tagger(hindi, tags):
    segment = Segment.of_words(["उसने", "काम", "किया", "।"])
    assert POS[hindi.analyse([segment]).pos[1]] == "NN"
    segment.tags = tags.split()
    assert [POS[i] for i in hindi.analyse([segment]).pos] == ["PRP", "NNP", "VM", "SYM"]


@pytest.mark.parametrize("tagset", POS_TAGSETS)
def test_maps_lead_to_our_tags_and_are_recognised(tagset):
    assert {tag for ours in pos_map(tagset).values() for tag in ours} <= set(POS)
    assert recognise_pos_tagset(list(pos_map(tagset))) == tagset


def test_unknown_tagset():
    with pytest.raises(InputError, match="Ncms"):
        recognise_pos_tagset(["Ncms", "Vmip", "NN"])
