"""New words are cut and classified many at a time, with the same result as one by one."""

import random
import re
import unicodedata

import pytest

from indicmwe.core import jit
from indicmwe.core.arrays import code_points
from indicmwe.core.word_text import CharacterTable, WordText
from indicmwe.language.keys import Keys
from indicmwe.language.language import load_language
from indicmwe.language.scripts import is_of_script
from indicmwe.tokens.entries import split_texts
from indicmwe.tokens.known_words import KnownWords
from indicmwe.tokens.protected import STAND_INS, group_of
from indicmwe.tokens.splitter import Splitter

WORDS = "काम ए डॉ दु ख वीं ि ् کام اے ڈاکٹر ء 1 20 ३ ۴ a USA o www com 😀"
PIECES = [*WORDS.split(), *"\u200c\u200d\u200b"]
MARKS = list("।॥॰۔،؟٪٫,;?!()\"“”'‘’-.:/@#%&")


@pytest.mark.parametrize("code", ["hi", "ur", "mr"])
def test_the_short_cut_gives_the_tokens_of_the_full_pattern(code):
    chance, splitter = random.Random(1), Splitter(KnownWords(load_language(code)))
    chunks = ["".join(chance.choices(PIECES + MARKS, k=chance.randint(1, 4))) for _ in range(8000)]
    text = WordText.of(chunks)
    wanted = [
        chunk[start:end] for chunk, own in zip(chunks, splitter._spans(chunks), strict=True) for start, end in own
    ]
    assert text.cut(*splitter.split(text)) == wanted
    assert 1000 < len(splitter.simple.spans(text)[1]) < 7000  # both ways were taken


SCRIPTS = ["Bengali", "Gujarati", "Gurmukhi", "Kannada", "Malayalam", "Oriya", "Tamil", "Telugu", "Ol Chiki"]


@pytest.mark.parametrize("code, script", [("hi", ""), ("ur", ""), *(("und", script) for script in SCRIPTS)])
@pytest.mark.parametrize("nasals", ["do_nothing", "to_anusvaara_strict"])
def test_words_that_skip_the_normalisers_would_not_have_changed(code, script, nasals):
    jit.compile_from_now_on()
    chance, language = random.Random(2), load_language(code, script)
    tables = language.key_tables | {"normaliser": language.key_tables["normaliser"] | {"nasals_mode": nasals}}
    keys = Keys(tables, language.script)
    letters = [c for c in map(chr, range(0x600, 0x1C80)) if is_of_script(c, language.script)][:200]
    signs = [c for c in letters if unicodedata.combining(c) in (7, 9)]
    words = ["".join(chance.choices([*letters, *signs * 15, *":\u200d"], k=chance.randint(1, 5))) for _ in range(9000)]
    spellings, folded = keys.spell_and_fold(WordText.of(words))
    assert (spellings.words, folded.words) == (keys.spellings(WordText.of(words)).words, keys.fold(words))
    assert script == "Ol Chiki" or keys._settled.others(WordText.of(words)).mean() < 0.9  # some did skip them


def test_texts_without_tokens_keep_their_places():
    hindi = load_language("hi")
    assert split_texts(["", "काम, करना", " \u200b ", "(12)"], hindi) == [[], ["काम", ",", "करना"], [], ["(", "12", ")"]]
    assert split_texts([], hindi) == []


def test_a_word_text_keeps_empty_and_odd_words_apart():
    text = WordText.of(["ab", "", "c\nb", "\ud83d\ude00b"])
    assert text.cut(text.starts, text.ends) == ["ab", "", "c\nb", "\ud83d\ude00b"]
    assert text.matches(re.compile("b")) == [(0, 1), (2, 2), (3, 2)]
    assert text.replaced({2: "x", 0: ""}).words == ["", "", "x", "\ud83d\ude00b"]


def test_a_character_is_classified_once():
    asked = []
    table = CharacterTable(lambda character: asked.append(character) or len(character.encode()))
    assert table.of(code_points("aa")).tolist() == [1, 1]
    assert table.of(code_points("कa\U0010ffffक")).tolist() == [3, 1, 4, 3]
    assert sorted(asked) == ["a", "क", "\U0010ffff"]


def test_a_given_token_that_is_an_address_and_more_is_judged_at_once():
    """The pattern once tried every way of cutting the path before it gave up."""
    address = "https://example.com/news/india/" + "a-long-name/" * 200 + "page(1)"
    assert (group_of(address), group_of(address + "।")) == (STAND_INS, None)
