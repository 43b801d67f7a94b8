"""Cuts short texts, such as lexicon entries, into words as running text is cut, but without a model."""

from collections.abc import Sequence
from functools import cache
from itertools import chain, pairwise

from indicmwe.core.arrays import bounds_of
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
    chunks = WordText.of(list(chain.from_iterable(chunks_of)))
    starts, ends = splitter.split(chunks)
    tokens = chunks.cut(starts, ends)
    bounds = chunks.word_at(starts).searchsorted(bounds_of(list(map(len, chunks_of))))
    split = [tokens[start:end] for start, end in pairwise(bounds.tolist())]
    typed = list({word for words in split for word in words})
    repaired = speller.repair(typed)
    fused = cutter.pieces(repaired, language.keys.clean("\n".join(repaired)).split("\n")[: len(typed)])
    meant = {
        word: [repaired[i][start:end] for start, end in fused[i]] if i in fused else [repaired[i]]
        for i, word in enumerate(typed)
    }
    return [[piece for word in words for piece in meant[word]] for words in split]


def is_one_token(text: str, language: Language) -> bool:
    return text.split() == [text] and len(_for_entries(language)[0].split(WordText.of([text])).starts) == 1
