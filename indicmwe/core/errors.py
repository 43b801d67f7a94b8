"""The one exception that stands for a mistake in what the user gave us, and the one warning."""

from collections.abc import Collection


class InputError(ValueError):
    """Bad input or usage. Its text names the file and line where they are known."""

    def __init__(self, cause: str, source: object = None, line: int | None = None) -> None:
        super().__init__(cause, source, line)
        self.cause, self.source, self.line = cause, source, line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.source, self.line) if part is not None)
        return f"{place}: {self.cause}" if place else self.cause


class InputWarning(UserWarning):
    """Part of an input was passed over or replaced, and the rest was read."""


def check_choice(what: str, value: str, valid: Collection[str], source: object = None, line: int | None = None) -> str:
    if value not in valid:
        raise InputError(f"unknown {what} {value!r}; choose from {', '.join(valid)}", source, line)
    return value
