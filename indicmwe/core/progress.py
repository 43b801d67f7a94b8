"""How work that takes a while says what it is doing."""

from collections.abc import Callable

Progress = Callable[[str], None]


def quiet(message: str) -> None:
    """Progress that nobody hears."""


OnTokens = Callable[[int], None]  # told the tokens of each batch that is done
