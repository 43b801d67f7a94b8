"""How freely each word of a lexicon's entries is matched: how it inflects, and what may stand in the gap before it."""

import numpy as np

from indicmwe.core.arrays import Array, lengths_of, row_of_each
from indicmwe.finders.lexicon.compiled import ADVERB, COMMA, MODIFIER, NOMINAL, PARTICLE
from indicmwe.finders.lexicon.wordings import LONG, Wordings
from indicmwe.finders.lexicon.words import AGREEING, ANY_NUMBER, FIXED, HEAD, NOUN, OBLIQUE, POSSESSIVE, VERB
from indicmwe.language.language import Language
from indicmwe.morphology.inflection import inflection

ANY_WORD = PARTICLE | ADVERB | MODIFIER | NOMINAL


class Freedoms:
    """Every array has an element for each word of the wordings."""

    def __init__(self, wordings: Wordings, matchings: Array, language: Language) -> None:
        """`matchings` has one for each entry, as in `tagsets/mwe.toml`."""
        self._wordings, self._language = wordings, language
        self._wording = row_of_each(wordings.bounds)
        self._matchings = matchings[wordings.entries]
        self._place = np.arange(len(wordings.words)) - wordings.bounds[self._wording]
        self._last_place = lengths_of(wordings.bounds)[self._wording] - 1
        self._is_last = self._place == self._last_place

        endings, copulas = inflection(language), language.words("copulas")
        common_verbs = language.words("vector_verbs") | language.words("light_verbs")
        self._is_verb = wordings.where(lambda key: (len(key) > 2 and endings.is_infinitive(key)) or key in copulas)
        self._is_genitive, self._is_postposition = self._among("genitives"), self._among("postpositions")
        self._in_term = self._matched_as("term") & ~self._of_last_word(wordings.where(common_verbs.__contains__))
        is_unbroken = self._in_term | self._matched_as("postposition")
        is_verbal = ~is_unbroken & ~self._matched_as("exact") & self._of_last_word(self._is_verb)
        self._ends_in_verb = is_verbal & (self._last_place > 0)

        self.in_slot = self._slots()  # it only stands for other words, as किसी का does
        self.inflects = self._inflects()
        self.gaps = np.where(is_unbroken, 0, self._gaps())
        # Some nouns are spelt as verbs are: कर is "tax" and "do", and मिल is "mill" and "be found".
        may_be_mistaken = self._is_last | wordings.where(lambda key: key + endings.infinitive in common_verbs)
        self.is_no_verb = self._in_term & may_be_mistaken & ~self._is_verb

    def _among(self, word_list: str) -> Array:
        return self._wordings.where(self._language.words(word_list).__contains__)

    def _matched_as(self, matching: str) -> Array:
        return (self._matchings == matching)[self._wording]

    def _of_last_word(self, mask: Array) -> Array:
        return mask[self._is_last][self._wording]

    def _follows(self, mask: Array) -> Array:
        return np.roll(mask, 1) & (self._place > 0)

    def _slots(self) -> Array:
        """A pronoun has a genitive built in (उसका), and at the start any postposition too (उसे)."""
        may_be_slot = self._ends_in_verb & (self._last_place > 2) & (self._place < self._last_place - 1)
        is_slot = may_be_slot & self._among("slots")
        may_fill = may_be_slot & self._follows(is_slot)
        in_slot = is_slot | may_fill & self._is_genitive
        at_start = in_slot | may_fill & self._is_postposition
        others_before = (~at_start).cumsum() - ~at_start
        is_leading = others_before == others_before[self._wordings.bounds[self._wording]]
        return in_slot | at_start & is_leading

    def _inflects(self) -> Array:
        in_postposition, precedes_genitive = self._matched_as("postposition"), np.roll(self._is_genitive, -1)
        first_that_holds = [
            # A term's head inflects, as does a noun before a genitive; its other words only agree.
            (self._in_term & (self._is_last | precedes_genitive), HEAD),
            (self._in_term, OBLIQUE),
            (in_postposition & (self._place == 0) & self._is_genitive, POSSESSIVE),
            (in_postposition | self._matched_as("exact"), FIXED),
            (self._ends_in_verb & self._is_last, VERB),
            (self._matched_as("verbs") & self._is_verb, VERB),
            (self._ends_in_verb, ANY_NUMBER),
            (self._last_place > 0, AGREEING),
        ]
        return np.select([holds for holds, _ in first_that_holds], [way for _, way in first_that_holds], NOUN)

    def _gaps(self) -> Array:
        is_idiom, is_long = self._matched_as("idiom"), self._last_place >= LONG
        gaps = (PARTICLE * is_idiom | COMMA * is_long) * (self._place > 0)
        gaps[is_idiom & self._follows(self._is_postposition)] |= ADVERB | MODIFIER
        gaps[self._follows(self.in_slot)] = ANY_WORD
        # The word before the verb goes with it: नाम ज़रूर रोशन करना.
        is_host = self._ends_in_verb & (self._place == self._last_place - 1) & (self._place > 0)
        gaps |= (ADVERB | MODIFIER * is_long) * (is_host & is_idiom & ~self._is_postposition)
        before_verb = (gaps | PARTICLE | ADVERB | ANY_WORD * is_long) & ~COMMA
        before_verb[before_verb & NOMINAL == 0] &= ~MODIFIER  # an adjective before a verb makes another expression
        return np.where(self._ends_in_verb & self._is_last, before_verb, gaps)
