"""The inline format in colour."""

import re

from indicmwe.core.batch import Batch
from indicmwe.formats.inline import find_runs, write_inline
from indicmwe.report.colours import colour_of

_RUN = re.compile(r"⟦(?![()]⟧)((?:⟦[()]⟧|[^⟦⟧])+)(\|[^|⟦⟧]+⟧)")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def write_coloured(batch: Batch) -> str:
    """A run takes the colour of its first MWE. Control characters are shown, or the text could steer the terminal."""
    runs = find_runs(batch)
    colours = (colour_of(label.tag).ansi for label in batch.mwes.labels[runs.mwes[runs.bounds[:-1]]])

    def paint(run: re.Match[str]) -> str:
        return f"\x1b[38;5;{next(colours)}m⟦\x1b[1m{run[1]}\x1b[22m{run[2]}\x1b[0m"

    return _RUN.sub(paint, _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", write_inline(batch)))
