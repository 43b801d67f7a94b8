"""The form in which a glossary gives a translation: "pay attention" for "paid attention"."""

from collections.abc import Container
from itertools import pairwise
from typing import NamedTuple

from indicmwe.core.mwe import MWE
from indicmwe.finders.kinds import kind_of_tag
from indicmwe.parallel import english as en
from indicmwe.parallel.glosses import senses
from indicmwe.parallel.pieces import Target

_GUESSING = ("crf", "transformer")  # the sources of MWEs that no list or rule vouches for
_NAMES = ("name", "date", "abbreviation")
_BEFORE_A_VERB = ("article", "infinitive", "auxiliary", "pronoun", "possessive", "conjunction", "negation", "relative")
_JOINING = ("", " ", "-", "–", ".", "/")  # what may stand between two words, and stays
_LINKING = ("genitive", "preposition", "infinitive", "conjunction", "particle")
_LEFT_OUT = ("article", "possessive", "pronoun", "determiner", "be", "auxiliary", "negation")
_SCATTERED, _OTHER_CLASS, _SHORTER = 0.4, 0.5, 0.6
_FREE_PHRASE, _UNLIKE_GLOSS = 0.4, 0.8
_LEAST_LETTERS = 0.6  # of a whole translation, for each of the expression's
_MOST_WORDS = 4
_LOOK_BACK = 40  # characters


class Cited(NamedTuple):
    text: str
    support: float  # up to 1; less for unsure links, scattered words, too few, or another part of speech


def cited(mwe: MWE, is_verbal: bool, target: Target, sentence: str, known: Container[str]) -> Cited:
    """`known` has the words of the corpus, as they were typed."""
    if mwe.gloss and (gloss := _gloss_in(sentence, target.text, mwe.gloss)):
        return Cited(gloss, 1)
    words, gaps, holes = _with_linking_words(target, sentence, is_name=mwe.kind in _NAMES)
    support = target.confidence * _SCATTERED**holes
    if mwe.kind != "date" and "," in sentence[target.spans[0][0] : target.spans[-1][1]]:
        support *= _SCATTERED  # the tagger has taken items of a list for one expression
    if mwe.gloss.isascii() and mwe.gloss and set(en.content_stems(mwe.gloss)).isdisjoint(map(en.stem, words)):
        support *= _UNLIKE_GLOSS
    if mwe.source in _GUESSING and len(words) > 1 and en.word_class(words[0]) in ("possessive", "determiner"):
        support *= _FREE_PHRASE  # "your master"
    if mwe.source in _GUESSING and len(mwe.spans) > _MOST_WORDS and not any(map(en.is_function_word, words)):
        support *= _FREE_PHRASE  # a list without its commas
    if mwe.kind not in _NAMES:
        if target.spans[0][0] < 2 or is_verbal:  # a capital may only open the sentence
            words[0] = _in_lower_case(words[0], known, always=is_verbal)
        if is_verbal:
            words, is_verb = _as_verb(words, sentence[: target.spans[0][0]], known)
            return Cited(" ".join(words), support * (1 if is_verb else _OTHER_CLASS))
        if mwe.tag not in kind_of_tag():
            head = _head(words)
            singular = en.singular(words[head], known)
            if en.lemma(singular, known) != singular:
                support *= _OTHER_CLASS
            if _is_inflected(mwe):
                words[head] = _in_case_of(words[head], singular)
        elif len(mwe.spans) == len(words) == 1 and en.lemma(words[0], known) != en.singular(words[0], known):
            support *= _OTHER_CLASS
    if en.word_class(words[-1]) in ("article", "genitive"):
        support *= _SCATTERED
    if _is_too_short(words, mwe):  # links are surest where a word has been missed
        support *= _SHORTER
    return Cited(words[0] + "".join(map(str.__add__, gaps, words[1:])), support)


def _is_too_short(words: list[str], mwe: MWE) -> bool:
    """Not "Islamabad", which has fewer words but as many letters."""
    letters = sum(map(len, words)) / sum(end - start for start, end in mwe.spans)
    return letters < 1 if len(words) < len(mwe.spans) else len(words) == 1 and letters < _LEAST_LETTERS


def _gloss_in(sentence: str, linked: str, glosses: str) -> str:
    """The gloss that has all the linked words, if the sentence has any others of it too."""
    ours = set(en.content_stems(linked))
    for gloss in senses(glosses):
        theirs = set(en.content_stems(gloss))
        if ours and (ours == theirs or (ours < theirs and theirs <= set(en.content_stems(sentence)))):
            return gloss
    return ""


def _as_verb(words: list[str], before: str, known: Container[str]) -> tuple[list[str], bool]:
    """With whether it starts with a verb. A noun gets the verb that governs it: "swear oath", for "swore an oath"."""
    if passive := en.as_passive(words[0]):
        return [*passive, *words[1:]], True
    infinitive = _as_infinitive(words, known)
    previous = en.words_of(before[-_LOOK_BACK:].rpartition(",")[2])[-3:]
    is_noun = bool(previous) and _comes_before_a_noun(previous[-1], words[0])
    if not is_noun and en.is_verb(infinitive[0], known):
        return infinitive, True
    while previous and en.word_class(previous[-1]) in ("article", "possessive", "pronoun", "negation"):
        previous.pop()
    may_govern = previous and en.word_class(previous[-1]) in (en.CONTENT, "be", "auxiliary")
    if may_govern and not en.is_function_word(words[0]) and en.is_verb(verb := en.lemma(previous[-1], known), known):
        return [verb, *words], True
    return infinitive, False


def _comes_before_a_noun(previous: str, word: str) -> bool:
    """As in "an oath" and "gave birth", but not in "was helped" or "did help"."""
    if en.word_class(previous) in ("article", "possessive"):
        return True
    return en.is_light_verb(previous) and not en.is_function_word(previous) and en.lemma(word) == en.singular(word)


def _with_linking_words(target: Target, sentence: str, *, is_name: bool) -> tuple[list[str], list[str], int]:
    """The words with any "of" or "to" between them; what parts each from the next; and how many holes are left."""
    words, gaps, holes = [sentence[slice(*target.spans[0])]], [], 0
    for (_, end), (start, stop) in pairwise(target.spans):
        gap, linking = sentence[end:start], []
        if gap not in _JOINING:
            between = [word for word in en.words_of(gap) if en.word_class(word) not in _LEFT_OUT]
            if is_name and list(map(en.word_class, gap.split())) in (["article"], ["genitive", "article"]):
                linking = gap.split()  # Alexander the Great
            elif len(between) == 1 and en.word_class(between[0]) in _LINKING:
                linking = [word for word in between if word[0].isalpha()]
            else:
                holes += bool(between)
            gap = " "
        words += [*linking, sentence[start:stop]]
        gaps += [gap] * (1 + len(linking))
    return words, gaps, holes


def _in_lower_case(word: str, known: Container[str], *, always: bool) -> str:
    return word.lower() if word.istitle() and (always or word.lower() in known) else word


def _in_case_of(typed: str, key: str) -> str:
    return typed if en.key(typed) == key or not typed[1:].islower() else typed[0] + key[1:]


def _is_inflected(mwe: MWE) -> bool:
    """Only then is the English plural taken for one too: माता-पिता stays "parents"."""
    return mwe.text[-1:] != mwe.lemma[-1:]


def _head(words: list[str]) -> int:
    """The last word, or that before a preposition: "centres for disease control"."""
    links = (i for i, word in enumerate(words) if i and en.word_class(word) in ("genitive", "preposition"))
    return next((i - 1 for i in links if words[i].isalpha()), len(words) - 1)


def _as_infinitive(words: list[str], known: Container[str]) -> list[str]:
    while len(words) > 1 and en.word_class(words[0]) in _BEFORE_A_VERB and not _is_main_verb(words):
        words = words[1:]
    if (
        len(words) > 1
        and en.is_light_verb(words[-1])
        and not en.is_function_word(words[0])
        and not en.is_light_verb(words[0])
    ):
        words = [words[-1], *words[:-1]]  # progress was made
    return [_in_case_of(words[0], base) if (base := en.lemma(words[0], known))[0] == words[0][0] else base, *words[1:]]


def _is_main_verb(words: list[str]) -> bool:
    """As in "have mercy", but not in "have helped"."""
    return en.is_light_verb(words[0]) and en.lemma(words[1]) == en.singular(words[1])
