"""The glosses of word lists, from which the aligner learns as from short pairs."""

from collections.abc import Iterable
from functools import cache

from indicmwe.finders.lexicon.bundled import bundled_entries
from indicmwe.finders.lexicon.file import IDIOM, Entry, read_lexicon
from indicmwe.language.language import Language
from indicmwe.parallel.glosses import senses
from indicmwe.pipeline import Tagger

_LONGEST = 200  # characters


def glossed(tagger: Tagger) -> list[tuple[str, str]]:
    """Each expression of our lists and the user's, with each of its glosses."""
    language, tags = tagger.model.language, tagger.model.card["tags"]
    own = (entry for path in tagger.options.lexicons for entry in read_lexicon(path, script=language.script, tags=tags))
    return [*_bundled(language), *_senses(own)]


@cache
def _bundled(language: Language) -> list[tuple[str, str]]:
    """An idiom's gloss does not translate its words, and is left out."""
    entries = [entry for entry in bundled_entries(language) if entry.tag != IDIOM]
    if (common := language.file("english.tsv")).exists():  # everyday words, which a small corpus has too seldom
        entries += read_lexicon(common)
    return _senses(entries)


def _senses(entries: Iterable[Entry]) -> list[tuple[str, str]]:
    return [
        (entry.expression, sense)
        for entry in entries
        if entry.accept and entry.gloss.isascii() and len(entry.expression + entry.gloss) < _LONGEST
        for sense in senses(entry.gloss)
    ]
