"""Messages, which go to standard error."""

import sys


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def complain(problem: object) -> None:
    note(f"indicmwe: {problem}")
