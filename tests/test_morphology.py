import numpy as np
import pytest
from conftest import HI

from indicmwe.core.errors import InputError
from indicmwe.core.segment import Segment
from indicmwe.core.word_text import WordText
from indicmwe.finders.citation import column_lemmas
from indicmwe.language.language import load_language
from indicmwe.language.pos import pos_map, pos_map_names, recognise_pos_tagset
from indicmwe.morphology.lemmatiser import Lemmatiser
from indicmwe.training.lemmas import learn_lemmas


def lemma(language, word, pos, table=None):
    language = load_language(language)
    words = WordText.of(language.fold([word])), WordText.of([word])
    return Lemmatiser(language, table or {}).lemmatise(*words, np.array([HI.pos.ids[pos]])).spellings.among([word])[0]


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
    tokens = [("खाया", HI.pos.ids["VM"], verb_lemmas[0]), ("पढ़ी", HI.pos.ids["VM"], verb_lemmas[1])]
    table = learn_lemmas(HI, [*tokens, ("लड़के", HI.pos.ids["NN"], "लड़का"), ("लड़का", HI.pos.ids["NN"], "लड़का")])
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
    assert HI.pos.tags[hindi.analyse([segment]).pos[1]] == "NN"
    segment.tags = tags.split()
    assert [HI.pos.tags[i] for i in hindi.analyse([segment]).pos] == ["PRP", "NNP", "VM", "SYM"]


@pytest.mark.parametrize("tagset", pos_map_names())
def test_maps_lead_to_our_tags_and_are_recognised(tagset):
    assert {tag for ours in pos_map(tagset).values() for tag in ours} <= set(HI.pos.tags)
    assert recognise_pos_tagset(list(pos_map(tagset))) == tagset


def test_unknown_tagset():
    with pytest.raises(InputError, match="Ncms"):
        recognise_pos_tagset(["Ncms", "Vmip", "NN"])
