"""Fits several chains at once. Large problems go to other processes."""

from collections.abc import Iterator, Sequence

from joblib import Parallel, delayed

from indicmwe.core.progress import Progress
from indicmwe.crf.trainer import Fitted, Problem, fit

_WORTH_A_PROCESS = 2_000_000  # feature occurrences


def fit_all(problems: Sequence[Problem], jobs: int, progress: Progress) -> Iterator[Fitted]:
    large = sum(problem.features.numbers.size for problem in problems) > _WORTH_A_PROCESS
    run = Parallel(jobs if large else 1, return_as="generator", max_nbytes=None)  # no arrays in temporary files
    results = run(delayed(fit)(problem) for problem in problems)
    for done, fitted in enumerate(results, 1):
        progress(f"learnt {fitted.name} ({done} of {len(problems)})")
        yield fitted
