"""A labeller's answer: one line a sentence, such as `17 2-3:NE 5,8:LN 8-9:V`, or `17 PRP NN VM SYM` for POS."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from own_corpus_text import is_punctuation, read_lines

from indicmwe.core.data import data_path, read_toml
from indicmwe.core.errors import InputError, check_choice

COMPOUNDS = {"N": "MWE_C_N", "A": "MWE_C_ADJ", "D": "MWE_C_ADV"}
VERBAL = {f"L{code}": tag for code, tag in COMPOUNDS.items()} | {"V": "MWE_C_V"}
TAGS = COMPOUNDS | VERBAL | {"NE": "MWE_NE", "RP": "MWE_RP", "ECH": "MWE_ECH"}
UNUSABLE = ["x"]
_MARK = re.compile(r"(\d+(?:-\d+)?(?:,\d+(?:-\d+)?)*):(\w+)")

Marks = dict[tuple[int, ...], str]  # members, counted from 1, and their code


def parse_marks(fields: list[str], tokens: list[str]) -> Marks:
    """Punctuation inside a range is no member, as in the treebanks' gold."""
    marks: Marks = {}
    for field in fields:
        if not (match := _MARK.fullmatch(field)):
            raise InputError(f"{field} is not like 2-3:NE or 5,8:LN")
        code, numbers = check_choice("code", match[2], TAGS), []
        for part in match[1].split(","):
            first, last = int(part.partition("-")[0]), int(part.rpartition("-")[2])
            if not max(numbers, default=0) < first <= last <= len(tokens):
                raise InputError(f"{field} needs rising numbers from 1 to {len(tokens)}")
            if is_punctuation(tokens[first - 1]) or is_punctuation(tokens[last - 1]):
                raise InputError(f"{field} begins or ends on punctuation")
            numbers += range(first, last + 1)
        members = tuple(n for n in numbers if not is_punctuation(tokens[n - 1]))
        if len(members) < 2:
            raise InputError(f"{field} has only one word")
        if members in marks:
            raise InputError(f"{field} marks the same words again")
        if code == "V" and len(members) > 2:
            raise InputError(f"{field} has more than two verbs")
        gap = [tokens[n - 1] for n in range(members[0], members[-1]) if n not in members]
        if code not in VERBAL and not all(map(is_punctuation, gap)):
            raise InputError(f"{field} has a gap, which only {', '.join(VERBAL)} may have")
        marks[members] = code
    return marks


@cache
def _pos_tags() -> list[str]:
    return list(read_toml(data_path("tagsets", "pos.toml"))["tags"])


def parse_pos(fields: list[str], tokens: list[str]) -> list[str]:
    if len(fields) != len(tokens):
        raise InputError(f"{len(fields)} tags for {len(tokens)} tokens")
    for number, (tag, token) in enumerate(zip(fields, tokens, strict=True), 1):
        if check_choice("POS tag", tag, _pos_tags()) != "SYM" and is_punctuation(token):
            raise InputError(f"token {number} is punctuation, so SYM, not {tag}")
    return fields


def read_answer(
    path: Path, sentences: list[list[str]], parse: Callable[[list[str], list[str]], object]
) -> list[list[str]]:
    """The fields of each sentence. All faults are reported together, so that one round mends them."""
    answers: dict[int, list[str]] = {}
    faults = []
    for line, text in enumerate(read_lines(path), 1):
        if not text.strip():
            continue
        number, *fields = text.split()
        try:
            if not number.isdecimal() or not 1 <= int(number) <= len(sentences):
                raise InputError(f"a line begins with a sentence number from 1 to {len(sentences)}")
            if int(number) in answers:
                raise InputError("this sentence has a line already")
            answers[int(number)] = fields
            if fields != UNUSABLE:
                parse(fields, sentences[int(number) - 1])
        except InputError as error:
            faults.append(f"{path}:{line}: {error}: {text}")
    if missing := [str(n) for n in range(1, len(sentences) + 1) if n not in answers]:
        faults.append(f"{path}: no line for sentence {', '.join(missing)}")
    if faults:
        raise InputError("\n".join(faults))
    return [answers[number] for number in sorted(answers)]


def cupt_rows(tokens: list[str], marks: Marks, pos: list[str] | None = None) -> list[str]:
    cells: list[list[str]] = [[] for _ in tokens]
    for index, (members, code) in enumerate(sorted(marks.items()), 1):
        for member in members:
            cells[member - 1].append(f"{index}:{TAGS[code]}" if member == members[0] else str(index))
    rows = zip(tokens, pos or ["_"] * len(tokens), cells, strict=True)
    return [
        "\t".join([str(number), token, "_", "_", tag, *"_____", ";".join(cell) or "*"])
        for number, (token, tag, cell) in enumerate(rows, 1)
    ]
