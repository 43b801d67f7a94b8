"""Reads Moses factors: word|lemma|POS|BIO label."""

import re

from indicmwe.core.segment import Segment
from indicmwe.readers.input_file import InputFile
from indicmwe.readers.joined import dereference
from indicmwe.readers.labels import labelled_mwes

TOKEN = re.compile(r"[^|]+\|[^|]+\|[^|]+\|(?:O|[BI]-[^|]+)")
NO_POS = "UNK"  # for a POS, where no model was at hand


def parse_factors(text: str, line: int, file: InputFile) -> Segment:
    tokens = text.split()
    cells = "|".join(tokens).split("|") if tokens else []
    if len(cells) != 4 * len(tokens) or "" in cells or any(label[0] not in "BIO" for label in set(cells[3::4])):
        wrong = next(token for token in tokens if not TOKEN.fullmatch(token))
        raise file.error(f"expected word|lemma|POS|BIO label, found {wrong[:80]!r}", line)
    if "&#" in text:
        cells = list(map(dereference, cells))
    tags, labels, joiner = cells[2::4], cells[3::4], file.options.joiner
    if joiner != "_":
        tags = [tag.replace(joiner, "_") for tag in tags]
        labels = [label[:2] + label[2:].replace(joiner, "_") for label in labels]
    segment = Segment.of_words(cells[::4], line)
    segment.lemmas, segment.tags = cells[1::4], None if set(tags) <= {NO_POS} else tags
    segment.mwes = labelled_mwes(segment, labels)
    return segment
