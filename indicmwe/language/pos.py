"""Our parts of speech, and the maps onto them from other tagsets, all read from `tagsets/`."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.data import Tables, check_type, data_path, read_data, read_toml
from indicmwe.core.errors import InputError, check_choice
from indicmwe.core.segment import UNTAGGED

MAX_TAGS = 62  # a set of tags is the bits of one number
_NEEDED_TAGS = ("NN", "NNP", "VM", "PSP", "SYM", "UNK")
_NEEDED_CLASSES = ("noun", "verb", "adjective", "adverb")
_UPOS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"


class PosTagset:
    """A POS is an index into `tags`. Each model has its own tagset: the one that it was trained with."""

    def __init__(self, tables: Tables) -> None:
        self.tables = {"tags": tables["tags"], "classes": tables["classes"]}
        self.tags: tuple[str, ...] = tuple(tables["tags"])
        self.ids = {tag: i for i, tag in enumerate(self.tags)}
        self.upos: tuple[str, ...] = tuple(tag["upos"] for tag in tables["tags"].values())
        self.classes: dict[str, list[str]] = {name: tags.split() for name, tags in tables["classes"].items()}
        class_of_tag = {tag: name for name, tags in self.classes.items() for tag in tags}
        self.class_of = tuple(class_of_tag.get(tag, "word") for tag in self.tags)
        self._masks: dict[tuple[str, ...], Array] = {}

    def __len__(self) -> int:
        return len(self.tags)

    def mask(self, *names: str) -> Array:
        """For each POS, whether it is one of these tags or classes."""
        if names not in self._masks:
            wanted = {tag for name in names for tag in self.classes.get(name, (name,))}
            self._masks[names] = np.array([tag in wanted for tag in self.tags])
        return self._masks[names]

    def bits(self, *names: str) -> int:
        """The same as one number."""
        return sum(1 << pos for pos in self.mask(*names).nonzero()[0].tolist())


@cache
def _pos_file() -> Tables:
    path = data_path("tagsets", "pos.toml")
    tables = read_toml(path)
    for name, wanted in (("maps", list), ("tags", dict), ("classes", dict)):
        check_type(name, tables.get(name), wanted, path)
    for tag, entry in tables["tags"].items():
        if not isinstance(entry, dict) or "upos" not in entry:
            raise InputError(f'expected {tag} = {{ name = "...", upos = "..." }}', path)
        check_choice("upos", entry["upos"], _UPOS.split(), path)
    for name, tags in tables["classes"].items():
        check_type(name, tags, str, path)
    for tag, count in Counter(" ".join(tables["classes"].values()).split()).items():
        check_choice("POS tag", tag, tables["tags"], path)
        if count > 1:
            raise InputError(f"expected each tag in at most one class, found {tag} in {count}", path)
    for name in tables["maps"]:
        if not data_path("tagsets", "pos", f"{name}.tsv").is_file():
            check_choice("map", name, sorted(file.stem for file in data_path("tagsets", "pos").glob("*.tsv")), path)
    if not {*_NEEDED_TAGS, *_NEEDED_CLASSES} <= {*tables["tags"], *tables["classes"]} or len(tables["tags"]) > MAX_TAGS:
        needed = f"{', '.join(_NEEDED_TAGS)}, and the classes {', '.join(_NEEDED_CLASSES)}"
        raise InputError(f"expected at most {MAX_TAGS} tags, among them {needed}", path)
    return tables


@cache
def current_pos() -> PosTagset:
    """The tagset that a new POS tagger gets."""
    return PosTagset(_pos_file())


def pos_map_names() -> list[str]:
    return _pos_file()["maps"]


@cache
def pos_map(tagset: str) -> dict[str, tuple[str, ...]]:
    """Each tag of another tagset, with the tags of ours that it can stand for, likeliest first."""
    path = data_path("tagsets", "pos", check_choice("POS tagset", tagset, pos_map_names()) + ".tsv")
    mapped: dict[str, tuple[str, ...]] = {}
    for number, line in enumerate(read_data(path).splitlines()[1:], 2):
        theirs, _, ours = line.partition("\t")
        if theirs.strip() and not ours.strip():
            raise InputError("expected their tags, a tab, and our tags", path, number)
        for tag in ours.split():
            check_choice("POS tag", tag, current_pos().tags, path, number)
        mapped |= dict.fromkeys(theirs.split(), tuple(ours.split()))
    return mapped


def recognise_pos_tagset(tags: Iterable[str]) -> str | None:
    """The tagset that covers most of these tags, or None if there are no tags."""
    counts = Counter(tags)
    del counts[UNTAGGED]
    if not counts:
        return None
    covered = {name: sum(counts[tag] for tag in pos_map(name)) for name in pos_map_names()}
    best = max(covered, key=covered.__getitem__)
    if 2 * covered[best] < counts.total():
        unknown = [tag for tag, _ in counts.most_common() if tag not in pos_map(best)][:5]
        raise InputError(f"the POS tags ({', '.join(unknown)}) are of no known tagset: {', '.join(covered)}")
    return best
