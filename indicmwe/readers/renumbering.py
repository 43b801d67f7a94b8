"""Rewrites a CoNLL-U sentence whose words were split or dropped, so that a valid tree stays valid."""

from indicmwe.readers.conll_rows import DEPREL, DEPS, HEAD, ID, MISC, NO_SPACE, UPOS

Cells = list[str]

_FUNCTION_WORDS = ("aux", "case", "cc", "clf", "cop", "mark")  # UD lets few relations but `fixed` hang from these
_HEADLESS = ("fixed", "flat")  # all the words of such a chain hang from its first
_TRANSLITERATIONS = ("Translit", "LTranslit")


def renumbered(rows: list[Cells], pieces: dict[str, list[Cells]]) -> list[str]:
    """`pieces` has the rows that take the place of each word, by its old ID. A word without any is dropped, and a
    word that depended on it is left without a head."""
    new_ids, last_ids, count = {"0": "0"}, {"0": 0}, 0
    for row in rows:
        name = row[ID]
        if name.isdigit():
            if name in pieces:
                new_ids[name] = str(count + 1)
            last_ids[name] = count = count + len(pieces.get(name, ()))
        elif "." in name:
            new_ids[name] = f"{count}.{name.partition('.')[2]}"

    out: list[Cells] = []
    for row in rows:
        first, is_range, last = row[ID].partition("-")
        if is_range:
            if first in new_ids and last in new_ids:
                out.append([f"{new_ids[first]}-{last_ids[last]}", *row[1:]])
        elif row[ID] in new_ids:
            out += _word_rows(pieces.get(row[ID], [row]), new_ids)
    return ["\t".join(row) for row in out]


def _word_rows(pieces: list[Cells], new_ids: dict[str, str]) -> list[Cells]:
    """The first piece takes the word's place in the tree."""
    first, *rest = rows = [list(piece) for piece in pieces]
    edges = (edge.partition(":") for edge in first[DEPS].split("|"))
    first[DEPS] = "|".join(f"{new_ids[head]}:{relation}" for head, _, relation in edges if head in new_ids) or "_"
    first[ID], first[HEAD] = new_ids[first[ID]], new_ids.get(first[HEAD], "_")
    for index, row in enumerate(rest, 1):
        row[ID] = str(int(first[ID]) + index)
        row[HEAD], row[DEPREL] = _attachment(row, first)
        row[DEPS] = "_" if first[DEPS] == "_" else f"{row[HEAD]}:{row[DEPREL]}"
    for index, row in enumerate(rows if rest else ()):
        row[MISC] = _misc_of_piece(row[MISC], index, len(rows))
    return rows


def _attachment(piece: Cells, first: Cells) -> tuple[str, str]:
    relation = first[DEPREL].partition(":")[0]
    if relation in _HEADLESS:
        return first[HEAD], first[DEPREL]
    if relation in _FUNCTION_WORDS:
        return first[ID], "fixed"
    return first[ID], "flat" if piece[UPOS] == first[UPOS] else "dep"


def _misc_of_piece(misc: str, index: int, count: int) -> str:
    kept = []
    for item in misc.split("|"):
        key, _, value = item.partition("=")
        if key in _TRANSLITERATIONS and len(parts := value.split("_")) == count:
            kept.append(f"{key}={parts[index]}")
        elif index == count - 1 or not (item == NO_SPACE or key == "SpacesAfter"):
            kept.append(item)
    return "|".join(kept) or "_"
