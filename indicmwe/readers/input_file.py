"""What every reader is told, and the steps that several of them share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from indicmwe.core.errors import InputError
from indicmwe.language.language import Language
from indicmwe.language.recognition import bundled_languages, language_of_text
from indicmwe.language.scripts import LATIN_SCRIPT, letters_by_script
from indicmwe.readers.tally import Tally

MAX_SENTENCE_CHARACTERS = 30_000_000


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is None is recognised from the file."""

    format: str | None = None
    column: str | None = None  # of a TSV or CSV: its number, from 1, or its name in the first row
    field: str | None = None  # of JSONL; a dot leads into a nested object
    pos_tagset: str | None = None
    language: Language | None = None  # picks the side of a parallel file, and a treebank's word lists
    joiner: str = "_"  # of `joined` and `factors`
    only_unmark: bool = False  # a file that inline output could be is read as lines, whatever else it looks like
    errors: str | None = None  # for invalid bytes, strict or replace; None where the user has no such option
    promptly: bool = False  # someone may be waiting for the answer to what a pipe has brought so far
    keeps_rows: bool = True  # of .cupt and CoNLL, with their lemmas; to do without them is quicker


def never() -> bool:
    return False


@dataclass
class InputFile:
    name: str
    head: list[str]  # the first lines, without inline marks
    options: ReadOptions
    annotated: bool  # read for the MWEs that the file holds
    tally: Tally  # of what is passed over
    paused: Callable[[], bool] = never  # to read another line would be to wait for it

    @cached_property
    def language(self) -> Language:
        return language_of_text("\n".join(self.head), self.options.language)

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(cause, self.name, line)


def pick_side(texts: dict[str, str], file: InputFile, what: str, option: str) -> str:
    """The name of the one part of a parallel file that is in the language asked for, or else not in Latin."""
    sides = likely_sides(texts, file)
    if len(sides) != 1:
        choices = ", ".join((sides or list(texts))[:10])
        raise file.error(f"cannot tell which {what} to read; name it with {option}" + f" ({choices})" * bool(texts))
    return sides[0]


def likely_sides(texts: dict[str, str], file: InputFile) -> list[str]:
    scripts = {name: letters_by_script(text[:20_000]) for name, text in texts.items()}
    present = {script for counts in scripts.values() for script in counts} - {LATIN_SCRIPT}
    if file.options.language and file.options.language.script:
        wanted = {file.options.language.script}
    else:
        wanted = present & {language.script for language in bundled_languages()} or present
    letters = {name: sum(counts[script] for script in wanted) for name, counts in scripts.items()}
    most = max(letters.values(), default=0)
    return [name for name, count in letters.items() if count > most / 5]  # a quoted word does not make a side
