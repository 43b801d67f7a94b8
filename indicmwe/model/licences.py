"""What a model owes to its sources, and what they let it be used for."""

import re
from enum import IntEnum
from typing import Any, NamedTuple

Card = dict[str, Any]

NOT_STATED = "not stated"
AS_ITS_CORPORA = "whatever its corpora allow"  # a card's licence, where the model adds no terms of its own


class Terms(IntEnum):
    """From the freest to the strictest."""

    FREE = 0
    CREDIT = 1
    SHARE_ALIKE = 2
    UNKNOWN = 3
    GPL = 4
    NON_COMMERCIAL = 5


# A restriction counts wherever it is mentioned.
_RESTRICTIONS = {
    Terms.NON_COMMERCIAL: (
        r"\b(cc)?(by)?nc(sa|nd)?\b|\b(no[nt]?( for)?) ?(commercial|profit)|\b(research|academic|personal)\b.* only\b"
    ),
    Terms.GPL: r"\b(gnu)?[al]?gpl|general public",
}
# A permission counts only if it is the whole name, once that is rid of `_FILLER` and spaces.
_PERMISSIONS = {
    Terms.FREE: r"cczero|(cc)?publicdomain(zero|mark)?|pddl|unlicense|zerobsd",
    Terms.CREDIT: r"ccby|(cc|odc)?attribution|odcby|mit|isc|apache|bsd(clause)?|clausebsd",
    Terms.SHARE_ALIKE: r"(cc)?(by|attribution)(sa|sharealike)|odbl|opendatabase",
}
_FILLER = r"\b(the|licen[cs]es?|version|v|international|unported|generic|universal|dedication)\b"
_SENTENCES = {
    Terms.FREE: "It may be used for anything, also commercially: its strictest source is {source}.",
    Terms.CREDIT: "It may be used commercially, with credit to its sources: the strictest is {source}.",
    Terms.SHARE_ALIKE: (
        "It may be used commercially, with credit, and shared only under the same licence, because of {source}."
    ),
    Terms.UNKNOWN: "Whether it may be used commercially or shared is unknown, and depends on the terms of {source}.",
    Terms.GPL: "Using or sharing it may bring the duties of the GPL, because of {source}.",
    Terms.NON_COMMERCIAL: "It is for non-commercial use only, because of {source}.",
}


class Strictest(NamedTuple):
    terms: Terms
    name: str
    licence: str


def terms_of(licence: str) -> Terms:
    """Of one licence, or of the strictest of several. What we do not recognise is `UNKNOWN`."""
    names = map(_plain, re.split(r"[,;&+]|\band\b|\bor\b", licence.lower()))
    return max((_terms_of_one(name) for name in names if name), default=Terms.UNKNOWN)


def _plain(name: str) -> str:
    """Its words, without versions and signs, so that CC-BY-4.0 and its address at Creative Commons are `cc by`."""
    name = re.sub(r"(https?://)?(www\.)?creative ?commons(\.org)?", " cc ", name)
    name = re.sub(r"\bcc[ -]?0", "cc zero", name).replace("0bsd", "zero bsd")
    return " ".join(re.sub(_FILLER, " ", re.sub(r"[\W\d_]+", " ", name)).split())


def _terms_of_one(name: str) -> Terms:
    for terms, pattern in _RESTRICTIONS.items():
        if re.search(pattern, name):
            return terms
    joined = name.replace(" ", "")
    return next((terms for terms, pattern in _PERMISSIONS.items() if re.fullmatch(pattern, joined)), Terms.UNKNOWN)


def strictest_source(card: Card) -> Strictest:
    """Of equals, the first. The model's own licence counts too, since it may be stricter than any source."""
    sources = [(entry["name"], entry["licence"]) for entry in card["corpora"]]
    if card["licence"] != AS_ITS_CORPORA or not sources:
        sources.append(("a model's own licence", card["licence"]))
    return max((Strictest(terms_of(licence), name, licence) for name, licence in sources), key=lambda one: one.terms)


def is_non_commercial(card: Card) -> bool:
    return strictest_source(card).terms == Terms.NON_COMMERCIAL


def permitted_use(card: Card) -> str:
    """One sentence."""
    terms, name, licence = strictest_source(card)
    return _SENTENCES[terms].format(source=f"{name} (licence: {licence})")


def credit(card: Card, other: Card, use: str) -> None:
    """A model owes its licence and sources to those it learnt from. The same text may come under two licences."""

    def identity(entry: dict[str, Any]) -> tuple[str, str]:
        return entry["sha256"], entry["licence"]

    listed = set(map(identity, card["corpora"]))
    new = [entry for entry in other["corpora"] if identity(entry) not in listed]
    card["corpora"] = card["corpora"] + [entry | {"use": _passed_on(entry.get("use", ""), use)} for entry in new]
    _add_licence(card, other["licence"])


def _passed_on(first_use: str, use: str) -> str:
    return first_use if use in first_use else ", ".join(filter(None, [first_use, use]))


def _add_licence(card: Card, licence: str) -> None:
    names = dict.fromkeys(f"{card['licence']} and {licence}".split(" and "))
    card["licence"] = " and ".join(name for name in names if name != AS_ITS_CORPORA) or AS_ITS_CORPORA


def settle_licence(card: Card) -> None:
    """The licence that a card shows must not be freer than one of its sources."""
    strictest = strictest_source(card)
    if card["licence"] == AS_ITS_CORPORA or strictest.terms > terms_of(card["licence"]):
        _add_licence(card, strictest.licence)
