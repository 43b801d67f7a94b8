"""What a model knows of how common a word is. It decides what a typed word is meant to be."""

from collections.abc import Callable

from indicmwe.core.arrays import Array
from indicmwe.language.language import Language

CountKeys = Callable[[list[str]], Array]


class KnownWords:
    def __init__(self, language: Language, count_keys: CountKeys | None = None) -> None:
        """Without a model's `count_keys`, no word is known."""
        self.language, self._count_keys = language, count_keys

    def counts(self, words: list[str]) -> list[int]:
        """How often each was seen in the model's text. One call for many words costs little more than for one."""
        if not (words and self._count_keys):
            return [0] * len(words)
        return self._count_keys(self.language.fold(words)).tolist()
