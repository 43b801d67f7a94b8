"""The glosses of word lists, from which the aligner learns as from short pairs."""

import re
from collections.abc import Iterator

from indicmwe.finders.lexicon.bundled import bundled_entries
from indicmwe.finders.lexicon.file import IDIOM, read_lexicon
from indicmwe.pipeline import Tagger

_BETWEEN_SENSES = re.compile("[,;|]")
_LONGEST = 200  # characters


def glossed(tagger: Tagger) -> Iterator[tuple[str, str]]:
    """Each expression with each of its glosses. An idiom's gloss does not translate its words, and is left out."""
    language = tagger.model.language
    entries = [entry for entry in bundled_entries(language) if entry.tag != IDIOM]
    if (common := language.file("english.tsv")).exists():  # everyday words, which a small corpus has too seldom
        entries += read_lexicon(common)
    for path in tagger.options.lexicons:
        entries += read_lexicon(path, script=language.script, tags=tagger.model.card["tags"])
    for entry in entries:
        if entry.accept and entry.gloss.isascii() and len(entry.expression + entry.gloss) < _LONGEST:
            yield from ((entry.expression, sense) for sense in _BETWEEN_SENSES.split(entry.gloss) if sense)
