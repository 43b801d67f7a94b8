"""The inline format in colour."""

import re

from indicmwe.writers.colours import colour_of

_RUN = re.compile(r"⟦(?![()]⟧)((?:⟦[()]⟧|[^⟦⟧])+)(\|[^|⟦⟧]+⟧)")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def in_colour(text: str, tags: list[str]) -> str:
    """`tags` has one for each run. Control characters are shown, or the text could steer the terminal."""
    colours = (colour_of(tag).ansi for tag in tags)

    def paint(run: re.Match[str]) -> str:
        return f"\x1b[38;5;{next(colours)}m⟦\x1b[1m{run[1]}\x1b[22m{run[2]}\x1b[0m"

    return _RUN.sub(paint, with_controls_shown(text))


def with_controls_shown(text: str) -> str:
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)
