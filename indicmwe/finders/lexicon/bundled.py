"""The lists that come with a language, compiled into one lexicon.

A run that finds it compiled imports nothing that reads or compiles lists.
"""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from indicmwe.core.arrays import Array
from indicmwe.core.data import PACKAGE, data_path
from indicmwe.core.errors import check_choice
from indicmwe.core.tagset import finder_settings, mwe_tags
from indicmwe.finders.cached import compiled_lists
from indicmwe.finders.lexicon.compiled import CompiledEntries
from indicmwe.finders.lexicon.finder import Lexicon
from indicmwe.language.language import Language

if TYPE_CHECKING:
    from indicmwe.finders.lexicon.file import Entry


def _lists(language: Language) -> dict[str, Path]:
    paths = {
        name: data_path(settings.file.replace("{language}", language.code))
        for name, settings in finder_settings().items()
        if settings.method == "lexicon"
    }
    return {name: path for name, path in paths.items() if path.is_file()}


def bundled_entries(language: Language) -> list["Entry"]:
    """Those of the most trusted list first."""
    from indicmwe.finders.lexicon.file import read_lexicon

    entries = []
    for name, path in _lists(language).items():
        settings = finder_settings()[name]
        for entry in read_lexicon(path, settings.tag):
            check_choice("tag", entry.tag, mwe_tags(), entry.source, entry.line)
            entries.append(entry.matched_as(entry.tag, entry.kind or settings.kind, settings.matching, name))
    return entries


@cache
def bundled_lexicon(language: Language) -> Lexicon:
    code = [*PACKAGE.glob("finders/lexicon/*.py"), *PACKAGE.glob("tokens/*.py")]
    inputs = [*_lists(language).values(), data_path("tagsets", "mwe.toml"), *code]

    def build() -> dict[str, Array]:
        from indicmwe.finders.lexicon.layout import compile_entries

        return compile_entries(bundled_entries(language), language, curated=True)._asdict()

    return Lexicon(CompiledEntries.of_stored(compiled_lists("lexicon", language, inputs, build)), language)
