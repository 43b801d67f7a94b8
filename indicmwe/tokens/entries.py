"""Cuts short texts, such as lexicon entries, into words as running text is cut, but without a model."""

from collections.abc import Sequence
from functools import cache
from itertools import chain

from indicmwe.core.word_text import WordText
from indicmwe.language.language import Language
from indicmwe.tokens.fused import Cutter
from indicmwe.tokens.known_words import KnownWords
from indicmwe.tokens.spelling import Speller
from indicmwe.tokens.splitter import Splitter


@cache
def _for_entries(language: Language) -> tuple[Splitter, Cutter, Speller]:
    known = KnownWords(language)
    return Splitter(known), Cutter(known), Speller(known)


def split_words(text: str, language: Language) -> list[str]:
    return split_texts([text], language)[0]


def split_texts(texts: Sequence[str], language: Language) -> list[list[str]]:
    """The words of each, cut and repaired as far as the language's data can. One call for many is far faster."""
    splitter, cutter, speller = _for_entries(language)
    chunks_of = [text.split() for text in texts]
    chunks = list(set(chain.from_iterable(chunks_of)))
    starts, ends = splitter.split(joined := WordText.of(chunks))
    tokens = joined.cut(starts, ends)
    typed = list(set(tokens))
    repaired = speller.repair(WordText.of(typed))
    fused = cutter.pieces(repaired, language.keys.spellings(repaired))
    meant = {
        word: [repaired[i][start:end] for start, end in fused[i]] if i in fused else [repaired[i]]
        for i, word in enumerate(typed)
    }
    words_of: dict[str, list[str]] = {chunk: [] for chunk in chunks}
    for owner, token in zip(joined.word_at(starts).tolist(), tokens, strict=True):
        words_of[chunks[owner]] += meant[token]
    return [[word for chunk in own for word in words_of[chunk]] for own in chunks_of]


def is_one_token(text: str, language: Language) -> bool:
    return text.split() == [text] and len(_for_entries(language)[0].split(WordText.of([text])).starts) == 1
