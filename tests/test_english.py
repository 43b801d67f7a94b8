import pytest
from hypothesis import given
from hypothesis import strategies as st

from indicmwe.parallel import english
from indicmwe.parallel.glosses import credited_senses, senses


def test_words_part_at_hyphens_and_apostrophes_and_markup_is_none():
    text = "O'Brien didn’t see <b>Asha's</b> well-known café &amp; 3,000.5 dogs' bowls at www.a.in %s."
    assert " ".join(english.words_of(text)) == "O'Brien did n’t see Asha 's well known café 3,000.5 dogs bowls at"


@given(st.lists(st.text("ab n't’<>&;.,1é\n\u0301")))
def test_each_token_is_at_its_offsets_in_its_own_text(texts):
    tokens = english.tokenise(texts)
    for text, first, stop in zip(texts, tokens.bounds, tokens.bounds[1:], strict=False):
        spans = zip(tokens.starts[first:stop], tokens.ends[first:stop], strict=True)
        assert [text[start:end] for start, end in spans] == tokens.words[first:stop]


@pytest.mark.parametrize(
    "forms",
    [
        "hope hopes hoped hoping",
        "stop stops stopped stopping",
        "try tries tried trying",
        "use uses used using",
        "agree agrees agreed agreeing",
        "die dies died dying",
        "take takes took taken taking",
        "announce announces announced announcing",
        "visit visits visited visiting",
        "travel travels travelled travelling",
        "kill kills killed killing",
        "add adds added adding",
        "pass passes passed passing",
        "need needs needed needing",
        "watch watches watched watching",
        "create creates created creating",
        "child children",
        "virus viruses",
    ],
)
def test_inflections_share_a_lemma_and_a_stem(forms):
    words = forms.split()
    assert {english.lemma(word) for word in words} == {words[0]}
    assert len({english.stem(word.title()) for word in words}) == 1


def test_spellings_share_a_stem_and_other_words_do_not():
    for one, other in [("organised", "organizes"), ("colours", "color"), ("centre", "centers"), ("Café", "cafe")]:
        assert english.stem(one) == english.stem(other)
    for one, other in [("hope", "hop"), ("caring", "cars"), ("news", "new"), ("king", "k")]:
        assert english.stem(one) != english.stem(other)


def test_a_known_word_settles_a_doubt():
    assert english.lemma("movies", {"movie"}) == "movie"
    assert english.singular("meetings") == "meeting"


def test_function_words():
    assert english.content_stems("He has been to the US, hasn't he?") == (english.stem("US"),)


def test_a_gloss_comes_apart_into_its_senses():
    assert senses("help, aid; assist (someone) | back/support,") == ("help", "aid", "assist", "back", "support")
    assert senses("माता और पिता") == ()
    assert senses("attack or raid") == ("attack or raid",)
    assert credited_senses("attack or raid") == ("attack", "raid")
