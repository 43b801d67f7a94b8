"""Cuts short texts, such as lexicon entries, into words as running text is cut, but without a model."""

from collections.abc import Sequence
from functools import cache
from itertools import chain, pairwise

from indicmwe.core.arrays import Array, bounds_of, lengths_of, numbered, objects, ranges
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
    distinct, words, bounds = numbered_words(texts, language)
    flat = objects(distinct)[words].tolist()
    return [flat[start:end] for start, end in pairwise(bounds.tolist())]


def numbered_words(texts: Sequence[str], language: Language) -> tuple[list[str], Array, Array]:
    """The same as the distinct words, the index among them of each word of each text, and the texts' bounds."""
    splitter, cutter, speller = _for_entries(language)
    chunks, chunk_ids = numbered(chain.from_iterable(map(str.split, texts)))
    bounds = bounds_of([len(text.split()) for text in texts])

    starts, ends = splitter.split(joined := WordText.of(chunks))
    lines = joined.text  # which is cut without a kernel, since the first run has none compiled yet
    typed, token_ids = numbered(lines[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True))
    token_ids, bounds = _expanded(chunk_ids, bounds, token_ids, starts.searchsorted(joined.bounds))

    repaired = speller.repair(WordText.of(typed))
    meant = [[word] for word in repaired]
    for i, pieces in cutter.pieces(repaired, language.keys.spellings(repaired)).items():
        meant[i] = [repaired[i][start:end] for start, end in pieces]
    words, word_ids = numbered(chain.from_iterable(meant))
    return words, *_expanded(token_ids, bounds, word_ids, bounds_of(list(map(len, meant))))


def _expanded(ids: Array, bounds: Array, parts: Array, part_bounds: Array) -> tuple[Array, Array]:
    """Rows of ids, with each replaced by its own row of parts."""
    sizes = lengths_of(part_bounds)[ids]
    return parts[ranges(part_bounds[ids], sizes)], bounds_of(sizes)[bounds]


def is_one_token(text: str, language: Language) -> bool:
    return text.split() == [text] and len(_for_entries(language)[0].split(WordText.of([text])).starts) == 1
