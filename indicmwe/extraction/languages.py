"""Takes a corpus apart by language, so that each part is counted as it would be alone."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

import regex

from indicmwe.core.progress import Progress, quiet
from indicmwe.core.segment import Segment
from indicmwe.language.recognition import bundled_languages
from indicmwe.language.scripts import main_script
from indicmwe.model.choice import ModelChoice
from indicmwe.model.file import Model
from indicmwe.readers.source import Source

FileSegments = Iterable[Iterable[Segment]]


def by_language(
    first: Source, more: Iterable[Source], models: ModelChoice, warn: Progress = quiet
) -> Iterator[tuple[Model, FileSegments]]:
    """Each model with its lines of each file. The first part streams, and must be read before the next is asked for.

    With `--lang` or `--model` there is only one.
    """
    main = models.model or models.model_for(first.sample, first.name)
    others = {} if models.model else {one.script: one.code for one in bundled_languages()}
    others.pop(main.language.script, None)
    any_other_letter = regex.compile("|".join(rf"\p{{{script}}}" for script in others) or "(?!)")
    set_aside: dict[str, list[list[Segment]]] = {script: [] for script in others}

    def own_lines(source: Source) -> Iterator[Segment]:
        models.model_for(source.sample, source.name, warn)  # which checks its language
        for files in set_aside.values():
            files.append([])
        script = main.language.script
        for segment in source.segments:
            if others and (script in others or any_other_letter.search(segment.text)):
                # A line in neither, such as a number or an English title, goes with the one before.
                found = main_script(segment.text)
                script = found if found in others or found == main.language.script else script
            is_blank = not segment.text.strip()
            for other, files in set_aside.items():
                if other == script or (is_blank and files[-1]):
                    files[-1].append(replace(segment, file_context=None))
            if script not in others or is_blank:
                yield segment

    yield main, map(own_lines, chain([first], more))
    for script, files in set_aside.items():
        if any(files):
            yield models.bundled(others[script]), files
