"""Looks for one translation of an MWE in an output."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

from indicmwe.parallel import english as en
from indicmwe.parallel.scoring.sentence import EnglishLine
from indicmwe.parallel.scoring.words import RESPELT, SYNONYM, Word, fixed_verbs, likeness, listed, rules, word_of

_ALWAYS_NEEDED = ("particle", "negation")
_PREPOSITIONS = ("preposition", "infinitive", "genitive")
_WITHIN_A_PHRASE = (*_PREPOSITIONS, "article", "possessive")
_BEFORE_A_VERB = ("infinitive", "auxiliary", "pronoun", "negation", "relative")
_VERB_GAP, _LINKING_GAP = 3, 3  # content words between a verb and its noun; function words between two nouns
_MOST_PLACES, _MOST_JOINED = 50, 5


class Leeway(NamedTuple):
    """How far the words of a translation may stand apart."""

    is_loose: bool = False  # they may have other words between them, and another order, as a verb and its noun may
    gap: int = 0  # the most tokens that the reference itself has between two of them


class Wanted(NamedTuple):
    """The words of a translation that an output must have."""

    words: list[Word]
    are_names: list[bool]  # and so may be spelt in other ways
    leeway: Leeway

    @property
    def stems(self) -> tuple[str, ...]:
        return tuple(word.stem for word in self.words)


class Place(NamedTuple):
    """Where one of the wanted words is in the output, or two that are written as one."""

    words: range
    positions: range


def wanted_words(tokens: Sequence[str], positions: Sequence[int], kind: str) -> Wanted:
    """`positions` are those of the tokens in their line."""
    is_fixed, is_name = kind in rules()["fixed_kinds"], kind in rules()["name_kinds"]
    content = [token for token in tokens if not en.is_function_word(token)]
    classes = {en.CONTENT, *_ALWAYS_NEEDED, *(*_PREPOSITIONS, "determiner") * (is_fixed and len(content) == 1)}
    classes |= {"auxiliary"} if is_name else set()  # May, Will
    optional = listed("honorifics") if is_name and not listed("honorifics") >= set(map(en.key, content)) else ()
    firsts: dict[str, tuple[int, str]] = {}  # "slowly" will do for "slowly, slowly"
    for position, token in zip(positions, tokens, strict=True):
        if en.word_class(token) in classes and en.key(token) not in optional:
            firsts.setdefault(en.stem(token), (position, token))
    kept = list(firsts.values())
    words = [word_of(token) for _, token in kept]
    is_loose = kind in rules()["loose_kinds"] or any(word.word_class == "particle" for word in words)
    gap = max((after - before - 1 for (before, _), (after, _) in pairwise(kept)), default=0)
    return Wanted(words, [is_name or token[0].isupper() for _, token in kept], Leeway(is_loose, gap))


def occurrences(
    wanted: Wanted, output: EnglishLine, is_free: Callable[[int], bool], least: int = SYNONYM
) -> Iterator[list[int]]:
    """The positions of all the wanted words, wherever they stand together. `least` is how alike a word must be."""
    places = [place for place in _places(wanted, output, least) if all(map(is_free, place.positions))]
    yield from standing_together(places, len(wanted.words), wanted.leeway, output)
    if has_light_verb(wanted) and len(wanted.words) == 2:  # "decided" for "took a decision"
        noun = next(i for i, word in enumerate(wanted.words) if not en.is_light_verb(word.key))
        for place in places[:_MOST_PLACES]:
            if noun in place.words and _is_verb(output, place.positions[0], wanted.words[noun]):
                yield list(place.positions)


def standing_together(places: list[Place], count: int, leeway: Leeway, output: EnglishLine) -> Iterator[list[int]]:
    """The positions of one place for each of `count` words, wherever they make a phrase."""
    of_word = [[place for place in places if i in place.words][:_MOST_PLACES] for i in range(count)]
    for first in min(of_word, key=len, default=[]):
        if (chosen := _gathered(first, of_word)) and _are_together(chosen, leeway, output):
            yield [position for place in chosen for position in place.positions]


def _places(wanted: Wanted, output: EnglishLine, least: int) -> Iterator[Place]:
    is_light = has_light_verb(wanted)
    for i, (word, is_name) in enumerate(zip(wanted.words, wanted.are_names, strict=True)):
        positions = [j for j, _ in output.like(word, least, is_name=is_name)]
        if is_light and en.is_light_verb(word.key):
            positions += [j for j, other in enumerate(output.words) if _can_replace(word, other)]
        yield from (Place(range(i, i + 1), range(j, j + 1)) for j in positions)
        yield from (Place(range(i, i + 1), run) for run in _written_apart(word, is_name, output))
        for end in range(i + 2, min(i + _MOST_JOINED, len(wanted.words)) + 1):
            joined = word_of("".join(one.key for one in wanted.words[i:end]))
            alike = output.like(joined, RESPELT, is_name=is_name)
            yield from (Place(range(i, end), range(j, j + 1)) for j, _ in alike)
    if len(wanted.words) > 1 and all(wanted.are_names):
        yield from (Place(range(len(wanted.words)), run) for run in _abbreviated(wanted, output))


def _written_apart(word: Word, is_name: bool, output: EnglishLine) -> Iterator[range]:
    """As "health care" for "healthcare", or "U. S." for "US"; or run together with an honorific, as "Gandhiji"."""
    for start, first in enumerate(output.words):
        if first.key[0] != word.key[0]:
            continue
        if is_name and first.key.startswith(word.key) and first.key.removeprefix(word.key) in listed("honorifics"):
            yield range(start, start + 1)
        if is_name and word.key.startswith(first.key) and word.key.removeprefix(first.key) in listed("honorifics"):
            yield range(start, start + 1)
        joined = first.key
        for end, following in enumerate(islice(output.words, start + 1, start + 2 * _MOST_JOINED), start + 2):
            if len(joined) >= len(word.key) or (following.word_class == en.MARK and following.key != "."):
                break
            joined += following.key.strip(".")
            if following.key != "." and likeness(word, word_of(joined), RESPELT, is_name=is_name):
                yield range(start, end)


def _abbreviated(wanted: Wanted, output: EnglishLine) -> Iterator[range]:
    """Initials that spell a function word count only after an article: "the US"."""
    initials = word_of("".join(word.key[0] for word in wanted.words))
    if initials.stem in wanted.stems:  # El Latif
        return
    for j, word in enumerate(output.words):
        if word.key == initials.key and (word.is_content or (j and output.words[j - 1].word_class == "article")):
            yield range(j, j + 1)
    yield from _written_apart(initials, False, output)


def has_light_verb(wanted: Wanted) -> bool:
    """One that leaves the meaning to another word: not that of "give up", or of "take place"."""
    content = [word for word in wanted.words if word.is_content]
    light = sum(en.is_light_verb(word.key) for word in content)
    return wanted.leeway.is_loose and 0 < light < len(content) and wanted.stems not in fixed_verbs()


def _can_replace(verb: Word, other: Word) -> bool:
    pairs = f"{en.lemma(verb.key)}:{en.lemma(other.key)}", f"{en.lemma(other.key)}:{en.lemma(verb.key)}"
    return en.is_light_verb(other.key) and listed("opposite_verbs").isdisjoint(pairs)


def _is_verb(output: EnglishLine, position: int, noun: Word) -> bool:
    word = output.words[position]
    is_inflected = en.lemma(word.key) != en.singular(word.key)
    is_root = word.stem != noun.stem and word.stem in noun.roots
    return is_inflected or is_root or (position > 0 and output.words[position - 1].word_class in _BEFORE_A_VERB)


def _gathered(first: Place, of_word: list[list[Place]]) -> list[Place] | None:
    """With the nearest place of each other word, in the output's order."""
    chosen = [first]
    for i in sorted(range(len(of_word)), key=lambda i: abs(i - first.words[0])):
        if any(i in place.words for place in chosen):
            continue
        used = set(chain.from_iterable(place.positions for place in chosen))
        if not (others := [place for place in of_word[i] if used.isdisjoint(place.positions)]):
            return None
        expected = first.positions[0] + i - first.words[0]
        chosen.append(min(others, key=lambda place: abs(place.positions[0] - expected)))
    return sorted(chosen, key=lambda place: place.positions[0])


def _are_together(chosen: list[Place], leeway: Leeway, output: EnglishLine) -> bool:
    for one, other in pairwise(chosen):
        between = output.words[one.positions[-1] + 1 : other.positions[0]]
        is_in_order = one.words[0] < other.words[0]
        if is_in_order and len(between) <= leeway.gap + (leeway.gap > 1):
            continue
        if len(between) == 1 and between[0].word_class in (en.MARK, "conjunction"):  # "15 May, 1947"
            continue
        if any(word.word_class == en.MARK for word in between):
            return False
        if leeway.is_loose:
            is_close = sum(word.is_content for word in between) <= _VERB_GAP
        else:
            is_linked = len(between) <= _LINKING_GAP and all(word.word_class in _WITHIN_A_PHRASE for word in between)
            is_close = is_linked or (is_in_order and len(between) == 1)
        if not is_close:
            return False
    return True
