"""Choosing the score at which to cut a list, from items known to be right or wrong."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Sweep:
    """What is kept by `score >= threshold`, for each threshold from the strictest down.

    `mec`, `mrv` and `best_f1` give an index into the arrays; a tie goes to the stricter threshold.
    """

    thresholds: NDArray[np.float64]
    tp: NDArray[np.int64]
    fp: NDArray[np.int64]
    fn: NDArray[np.int64]

    @property
    def errors(self) -> NDArray[np.int64]:
        return self.fp + self.fn

    @property
    def precision(self) -> NDArray[np.float64]:
        return self.tp / np.maximum(self.tp + self.fp, 1)

    @property
    def recall(self) -> NDArray[np.float64]:
        return self.tp / np.maximum(self.tp + self.fn, 1)

    @property
    def f1(self) -> NDArray[np.float64]:
        return 2 * self.tp / np.maximum(2 * self.tp + self.errors, 1)

    def mec(self) -> int:
        """Minimum error classification: the fewest false positives plus false negatives."""
        return int(np.argmin(self.errors))

    def mrv(self) -> int:
        """Maximum recall value: the highest recall and, among ties, the fewest errors."""
        return int(np.lexsort((self.errors, -self.tp))[0])

    def best_f1(self) -> int:
        return int(np.argmax(self.f1))

    def average_precision(self) -> float:
        """Area under the precision-recall steps; tied scores count as one step."""
        return float(np.diff(self.recall, prepend=0) @ self.precision)


def sweep(scores: ArrayLike, correct: ArrayLike, missed: int = 0) -> Sweep:
    """Try every observed score as the threshold. Higher is better: negate a distance.

    `missed` counts right items that have no score, which no threshold can recover.
    """
    values, rank = np.unique(np.asarray(scores, np.float64), return_inverse=True)
    if not len(values):
        raise ValueError("a sweep needs at least one score")
    right = np.asarray(correct, bool)
    tp = np.bincount(rank[right], minlength=len(values))[::-1].cumsum()
    fp = np.bincount(rank[~right], minlength=len(values))[::-1].cumsum()
    return Sweep(values[::-1], tp, fp, tp[-1] + missed - tp)
