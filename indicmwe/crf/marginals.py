"""The forward-backward algorithm, for the trainer's gradient and the decoder's confidence."""

from indicmwe.core import jit
from indicmwe.core.arrays import Array


@jit.part
def forward_backward(emissions: Array, steps: Array, forward: Array, backward: Array, norms: Array) -> None:
    """For one sentence. Both are scaled by `norms`, so that their product is a label's marginal.

    `emissions` (tokens, labels) and `steps` (from, to) are odds. A label whose odds are 0 costs no time.
    """
    length, labels = emissions.shape
    for i in range(length):
        for label in range(labels):
            forward[i, label] = 1.0 if i == 0 else 0.0
        for origin in range(labels if i > 0 else 0):
            before = forward[i - 1, origin]
            if before > 0:
                for label in range(labels):
                    forward[i, label] += before * steps[origin, label]
        total = 0.0
        for label in range(labels):
            forward[i, label] *= emissions[i, label]
            total += forward[i, label]
        norms[i] = total
        for label in range(labels):
            forward[i, label] /= total
    for i in range(length - 1, -1, -1):
        for label in range(labels):
            backward[i, label] = 1.0 if i == length - 1 else 0.0
        for to in range(labels if i < length - 1 else 0):
            if emissions[i + 1, to]:
                onward = emissions[i + 1, to] * backward[i + 1, to] / norms[i + 1]
                for label in range(labels):
                    backward[i, label] += steps[label, to] * onward
