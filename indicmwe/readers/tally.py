"""Counts what a reader passes over, so that the user hears of each kind once."""


class Tally:
    def __init__(self, name: str) -> None:
        self._name = name
        self._kinds: dict[tuple[str, str], list[int]] = {}  # the first line, and the count

    def add(self, what: str, line: int, unit: str = "line") -> None:
        """`what` goes on from "3 lines", and so reads "with ..." or "without ...". Or it counts another `unit`."""
        self._kinds.setdefault((what, unit), [line, 0])[1] += 1

    def messages(self) -> list[str]:
        messages = []
        for (what, unit), (first, count) in self._kinds.items():
            place = f"{self._name}:{first}" if unit == "line" else f"{self._name}, {unit} {first}"
            many = f"{count:,} {unit}s {what}; the first is {unit} {first}"
            messages.append(f"{place}: 1 {unit} {what}" if count == 1 else f"{place}: {many}")
        return messages
