"""Reads MWEs from one label for each token."""

from collections.abc import Sequence

from indicmwe.core.mwe import MWE
from indicmwe.core.segment import Segment


def labelled_mwes(segment: Segment, labels: Sequence[str]) -> list[MWE]:
    """From BIO or BIOES labels. An inner label that has nothing to go on with starts an MWE."""
    found: list[tuple[str, list[int]]] = []
    previous = "O"
    for index, label in enumerate(labels):
        if label != "O":
            if label[0] in "IEL" and previous[0] in "BI" and label[2:] in ("", found[-1][0]):
                found[-1][1].append(index)
            else:
                found.append((label[2:] or "MWE", [index]))
        previous = label
    return [MWE(tag, segment.spans(members)) for tag, members in found]
