"""Decides whether an output translates each MWE of a line acceptably."""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from indicmwe.parallel import english as en
from indicmwe.parallel.glosses import credited_senses
from indicmwe.parallel.lines import AlignedLine, AlignedMWE
from indicmwe.parallel.scoring.known import Known, KnownTranslations, lender_of
from indicmwe.parallel.scoring.meanings import IsFree, expression_of
from indicmwe.parallel.scoring.search import Wanted, occurrences, wanted_words
from indicmwe.parallel.scoring.sentence import EnglishLine, Span, WordPairs
from indicmwe.parallel.scoring.words import RESPELT, SYNONYM, likeness, listed, rephrasings, rules

AS_REFERENCE, OTHER, LITERAL, MISSED = "reference", "other", "literal", "missed"
_IDIOM = "idiom"
_SURE = 0.5

_Finder = Callable[["_Case", EnglishLine, IsFree], Iterator[list[int]]]


class MtVerdict(NamedTuple):
    """`outcome` is "reference" or "other" for an acceptable translation; else "literal" or "missed".

    `spans` are those of the words in `output` that it rests on.
    """

    line: AlignedLine
    mwe: AlignedMWE
    output: str
    outcome: str
    spans: list[Span]

    @property
    def is_acceptable(self) -> bool:
        return self.outcome in (AS_REFERENCE, OTHER)


def is_scored(mwe: AlignedMWE) -> bool:
    return bool(mwe.target and en.content_stems(mwe.target.text))


class LineJudge:
    """Holds what all systems' outputs for a line are held against."""

    def __init__(self, line: AlignedLine, known: KnownTranslations) -> None:
        self._line, self._reference = line, EnglishLine(line.english)
        self._cases = [_Case(mwe, line, self._reference, known) for mwe in line.mwes if is_scored(mwe)]

    def verdicts(self, text: str) -> list[MtVerdict]:
        """One for each MWE that is scored."""
        output = EnglishLine(text)
        pairs = WordPairs(self._reference, output)
        owners: dict[int, _Case] = {}  # of the output's words that have earned credit

        def best_place(case: _Case, find: _Finder) -> list[int] | None:
            def is_free(position: int) -> bool:
                return pairs.is_free(position, case.target) and case.overlaps(owners.get(position, case))

            places = find(case, output, is_free)
            near = (place for place in places if not (case.is_sure and pairs.is_elsewhere(place, case.target)))
            return max(near, key=lambda place: pairs.paired_with(place, case.target), default=None)

        found: dict[_Case, tuple[str, list[int]]] = {}
        for outcome, find in ((AS_REFERENCE, _Case.as_reference), (OTHER, _Case.other), (LITERAL, _Case.literal)):
            for case in self._cases:
                if case not in found and (positions := best_place(case, find)):
                    found[case] = outcome, positions
                    owners.update(dict.fromkeys(positions, case))
        outcomes = (found.get(case, (MISSED, [])) for case in self._cases)
        return [
            MtVerdict(self._line, case.mwe, text, outcome, [output.spans[i] for i in sorted(positions)])
            for case, (outcome, positions) in zip(self._cases, outcomes, strict=True)
        ]


class _Case:
    """An MWE, and the ways in which an output may have it. Each gives lists of positions."""

    def __init__(self, mwe: AlignedMWE, line: AlignedLine, reference: EnglishLine, known: KnownTranslations) -> None:
        assert mwe.target
        self.mwe, self.target, self._known = mwe, reference.at(mwe.target.spans), known
        self.is_sure = mwe.target.confidence >= _SURE  # of where in the reference it is
        self._meant = lender_of(mwe, line) or mwe
        self._tokens = [reference.tokens[i] for i in self.target]
        self._wanted = wanted_words(self._tokens, self.target, mwe.kind)

    def overlaps(self, other: "_Case") -> bool:
        return not (set(self.target).isdisjoint(other.target) and set(self.mwe.spans).isdisjoint(other.mwe.spans))

    def as_reference(self, output: EnglishLine, is_free: IsFree) -> Iterator[list[int]]:
        return occurrences(self._wanted, output, is_free, RESPELT)

    def other(self, output: EnglishLine, is_free: IsFree) -> Iterator[list[int]]:
        for wanted in self._other_translations:
            yield from occurrences(wanted, output, is_free, SYNONYM)
        kind, is_name = self.mwe.kind, self.mwe.kind in rules()["name_kinds"]
        # What a list has glossed is more than the sum of its words: दिल का दौरा is no "visit of the heart".
        if is_name or not (credited_senses(self.mwe.gloss) or kind in rules()["loose_kinds"] + rules()["fixed_kinds"]):
            yield from expression_of(self.mwe.lemma).word_by_word(output, is_free, None if is_name else self._tokens)

    @cached_property
    def _other_translations(self) -> list[Wanted]:
        known = self._known.of(self._meant)
        if self._meant.kind not in rules()["fixed_kinds"]:
            meanings = expression_of(self._meant.lemma).meanings(is_verb=self._meant.kind in rules()["loose_kinds"])
            is_phrasal = any(not word.is_content or en.is_light_verb(word.key) for word in self._wanted.words[:2])
            is_phrasal &= self._meant.kind == "light-verb"  # its noun alone is not "pay attention"
            known += [Known(text, not is_phrasal) for text in meanings]
        others = [self._wanted]
        for text, is_vetted in dict.fromkeys(known):
            wanted = _wanted(text, self.mwe.kind)
            # The aligner often finds only part of a translation: "attack" for "heart attack".
            is_part = len(wanted.words) < len(self._wanted.words) and all(
                any(likeness(word, other, is_name=True) for other in self._wanted.words) for word in wanted.words
            )
            if any(word.is_content for word in wanted.words) and (is_vetted or not is_part):
                others.append(wanted)
        return others + [_wanted(text, self.mwe.kind) for wanted in others for text in rephrasings(wanted.stems)]

    def literal(self, output: EnglishLine, is_free: IsFree) -> Iterator[list[int]]:
        """Only where a word of some weight is not the reference's."""
        for positions in expression_of(self.mwe.lemma).literally(output, is_free) if self.mwe.kind == _IDIOM else ():
            words = [output.words[i] for i in positions]
            if any(word.stem not in self._wanted.stems and not en.is_light_verb(word.key) for word in words):
                yield positions


@lru_cache(1 << 14)
def _wanted(text: str, kind: str) -> Wanted:
    """A gloss has "someone" where a sentence has a name."""
    kept = [(i, token) for i, token in enumerate(en.words_of(text)) if en.key(token) not in listed("placeholders")]
    return wanted_words([token for _, token in kept], [i for i, _ in kept], kind)
