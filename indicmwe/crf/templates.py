"""Feature templates: which attributes, at which offsets, a CRF looks at. `docs/models.md` has the format."""

import re
from collections.abc import Collection
from typing import NamedTuple

from indicmwe.core.errors import InputError, check_choice
from indicmwe.language.pos import PosTagset

MAX_OFFSET = 8
_CONDITION = re.compile(r"\sat\s")
_ITEM = re.compile(r"(\w+)\[([-+]?\d+)(?:\.\.([-+]?\d+))?\]")


class Template(NamedTuple):
    items: tuple[tuple[str, int], ...]  # attribute and offset; none for the bias
    only_at: tuple[str, ...] = ()  # the POS tags and classes of the tokens that it holds at; all if empty
    pos_bits: int = -1  # the same, with a bit for each POS
    chains: tuple[str, ...] = ()  # the label chains that use it; all of them if empty

    @property
    def name(self) -> str:
        return " ".join([*(f"{attribute}[{offset}]" for attribute, offset in self.items), *self.only_at])


def parse_templates(
    text: str, attributes: Collection[str], pos: PosTagset, chains: Collection[str] = (), source: object = None
) -> list[Template]:
    users: dict[Template, tuple[str, ...]] = {Template(()): ()}  # the bias
    section: tuple[str, ...] = ()
    for number, line in enumerate(text.split("\n"), 1):
        line = line.partition("#")[0].strip()
        if line.startswith("[") and line.endswith("]"):
            section = tuple(check_choice("layer", name, chains, source, number) for name in line[1:-1].split())
        elif line:
            pattern, *conditions = _CONDITION.split(line, maxsplit=1)
            only_at = tuple(
                check_choice("part of speech", name, (*pos.tags, *pos.classes), source, number)
                for name in "".join(conditions).split()
            )
            for items in _expand(pattern, attributes, source, number):
                template = Template(items, only_at, pos.bits(*only_at) if only_at else -1)
                earlier = users.get(template, section)
                users[template] = earlier + section if earlier and section else ()
    if len(users) == 1:
        raise InputError("no templates; expected lines such as 'word[0]' or 'pos[-1] pos[0]'", source)
    return [template._replace(chains=chains) for template, chains in users.items()]


def _expand(line: str, attributes: Collection[str], source: object, number: int) -> list[tuple[tuple[str, int], ...]]:
    """One template for each step through the line's ranges, which move together."""
    items = []
    for word in line.split():
        if not (match := _ITEM.fullmatch(word)):
            raise InputError(f"expected attribute[offset] or attribute[from..to], found {word!r}", source, number)
        first, last = int(match[2]), int(match[3] or match[2])
        if not -MAX_OFFSET <= first <= last <= MAX_OFFSET:
            raise InputError(f"offsets must ascend within ±{MAX_OFFSET}, found {word!r}", source, number)
        items.append((check_choice("attribute", match[1], attributes, source, number), range(first, last + 1)))
    lengths = {len(offsets) for _, offsets in items}
    if len(lengths - {1}) > 1:
        raise InputError("the ranges on one line must be of one length", source, number)
    return [tuple((name, offsets[step % len(offsets)]) for name, offsets in items) for step in range(max(lengths))]
