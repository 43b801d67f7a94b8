"""What a job, or a step of it, has done."""

from collections.abc import Callable
from dataclasses import dataclass, field

from indicmwe.core.errors import InputError
from indicmwe.writers.flat import Dropped


@dataclass
class Report:
    """`errors` and `warnings` are for the user; the counts are for whoever wants them."""

    files: int = 0  # tagged to their end
    skipped: int = 0  # finished by an earlier run
    tokens: int = 0
    mwes: int = 0
    size: int = 0  # bytes of input, as far as can be told
    total_size: int = 0  # of all the input; a job's first step gives it
    dropped: Dropped = Dropped()
    errors: list[InputError] = field(default_factory=list)  # one for each bad file
    warnings: list[str] = field(default_factory=list)

    def add(self, other: "Report") -> None:
        self.files += other.files
        self.skipped += other.skipped
        self.tokens += other.tokens
        self.mwes += other.mwes
        self.size += other.size
        self.dropped = self.dropped.plus(other.dropped)
        self.errors += other.errors
        self.warnings += other.warnings


Watcher = Callable[[Report], None]  # is given each step's report


def unwatched(step: Report) -> None:
    pass
