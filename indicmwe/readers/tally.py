"""Counts what a reader passes over, so that the user hears of each kind once."""


class Tally:
    def __init__(self, name: str) -> None:
        self._name = name
        self._kinds: dict[str, list[int]] = {}  # the first line, and the count

    def add(self, what: str, line: int) -> None:
        """`what` goes on from "3 lines", and so reads "with ..." or "without ..."."""
        self._kinds.setdefault(what, [line, 0])[1] += 1

    def messages(self) -> list[str]:
        return [
            f"{self._name}:{line}: 1 line {what}"
            if count == 1
            else f"{self._name}:{line}: {count:,} lines {what}; the first is line {line}"
            for what, (line, count) in self._kinds.items()
        ]
