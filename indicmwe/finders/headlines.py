"""Finds a light verb that stands before its host, as in a headline: सरकार ने किया ऐलान.

Such sentences are rare, so a model misses many. It does know which hosts it has seen with which verbs.
"""

from functools import cache, partial

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.mwe import NO_MWES, Label, MweTable
from indicmwe.core.tagset import compound_tag
from indicmwe.crf.features import string_hashes
from indicmwe.finders.kinds import LIGHT_VERB
from indicmwe.finders.word_lists import KeyList
from indicmwe.language.flags import HYPHEN, PUNCTUATION
from indicmwe.language.language import Language
from indicmwe.morphology.inflection import inflection
from indicmwe.morphology.lemmatiser import dictionary_of
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.vocabulary import Readings

_REACH = 5  # tokens from the verb to its host
# What a reading can be, as bits.
_VERB, _LIGHT, _ERGATIVE, _BETWEEN, _HOST = 1, 2, 4, 8, 16


@cache
def _verb_of_form(language: Language) -> dict[str, str]:
    """Without the infinitives, which before a noun are attributes: करने का आदेश."""
    forms, verbs = inflection(language).forms, sorted(language.words("light_verbs"))
    return {form: verb for verb in verbs for form in forms(verb, "verb") if not form.startswith(verb[:-1])}


def with_headlines_named(batch: Batch, learned: MweTable) -> MweTable:
    """Those that a model does find get the kind and the dictionary form of a light verb."""
    mask, verb_of = batch.language.pos.mask, _verb_of_form(batch.language)
    turned = (mask("verb")[batch.pos[learned.firsts]] & mask("NN", "JJ")[batch.pos[learned.lasts]]).nonzero()[0]
    if not len(turned):
        return learned
    labels, vocabulary = learned.labels.copy(), batch.vocabulary
    for i in turned.tolist():
        verb = verb_of.get(vocabulary.keys[batch.types[learned.firsts[i]]])
        if verb and labels[i].tag in (compound_tag("NN"), compound_tag("JJ")):
            members = learned.members[learned.bounds[i] + 1 : learned.bounds[i + 1]]
            host = (vocabulary.spellings[batch.types[m]] for m in members if not batch.flags[m] & HYPHEN)
            labels[i] = labels[i]._replace(kind=LIGHT_VERB, lemma=" ".join([*host, verb]))
    return MweTable(learned.members, learned.bounds, labels, learned.tag_codes)


class HeadlineFinder:
    def __init__(self, language: Language, seen: Array) -> None:
        """`seen` has the sorted hashes of known citation forms."""
        self._language, self._seen = language, seen
        self._verb_of = _verb_of_form(language)
        self._listed = KeyList.of_roles({_ERGATIVE: language.words("ergatives"), _LIGHT: self._verb_of})
        mask = language.pos.mask
        is_between = mask("noun", "adjective", "quantifier", "pronoun", "PSP", "INTF", "RP", "NEG")
        self._roles_of_pos = (_VERB * mask("verb") | _BETWEEN * is_between | _HOST * mask("NN", "JJ")).astype(np.uint8)

    def find(self, batch: Batch) -> MweTable:
        pairs = self._pairs(batch)
        if not pairs or not len(self._seen):
            return NO_MWES
        keys, spellings = batch.vocabulary.keys, batch.vocabulary.spellings
        verbs, hosts = batch.types[np.array(pairs)].T.tolist()
        forms = [f"{spellings[host]} {self._verb_of[keys[verb]]}" for verb, host in zip(verbs, hosts, strict=True)]
        hashes = string_hashes(self._language.fold(forms))
        known = (self._seen.take(self._seen.searchsorted(hashes), mode="clip") == hashes).nonzero()[0].tolist()
        tags = {
            i: compound_tag("JJ" if batch.pos[pairs[i][1]] == self._language.pos.ids["JJ"] else "NN") for i in known
        }
        return MweTable.of([pairs[i] for i in known], [Label(tags[i], "rule", LIGHT_VERB, forms[i]) for i in known])

    def _pairs(self, batch: Batch) -> list[tuple[int, int]]:
        """Each light verb that has a subject and opens the group before a phrase; and the host that ends the clause."""
        assert batch.readings is not None
        roles = batch.readings.facts(self, partial(self._roles, batch.readings))
        ends_clause = np.empty(len(batch), bool)
        ends_clause[:-1] = batch.flags[1:] & (PUNCTUATION | HYPHEN) == PUNCTUATION
        ends_clause[batch.sentence_bounds[1:] - 1] = True
        hosts = ends_clause.nonzero()[0]
        hosts = hosts[roles[batch.reading_ids[hosts]] & _HOST > 0]
        if not len(hosts):
            return []
        # A column for each host, and a row for each step back from it.
        tokens = hosts - np.arange(1, _REACH + 3)[:, None]
        before = roles[batch.reading_ids.take(tokens, mode="clip")]
        # In ने की कार्रवाई the tagger takes की for the genitive, which cannot stand there.
        is_light = before & _LIGHT > 0
        is_verb = before & _VERB > 0
        is_verb[:-1] |= is_light[:-1] & (before[1:] & _ERGATIVE > 0)
        near = np.logical_or.reduce((is_verb & is_light)[:_REACH]).nonzero()[0]
        if not len(near):
            return []
        hosts, tokens, before, is_verb = hosts[near], tokens[:, near], before[:, near], is_verb[:, near]
        is_within = tokens > np.maximum(tokens[-1], batch.sentence_bounds[batch.sentence_of(hosts)])
        is_verb &= is_within
        past_phrase = np.logical_or.accumulate(is_verb | ~is_within | (before & _BETWEEN == 0))
        in_group = past_phrase & ~np.logical_or.accumulate(past_phrase & ~is_verb)
        steps, columns = (in_group[:-1] & ~in_group[1:] & is_light[:-1, near]).T.nonzero()[::-1]
        return list(zip(tokens[steps, columns].tolist(), hosts[columns].tolist(), strict=True))

    def _roles(self, readings: Readings, start: int) -> Array:
        roles = self._roles_of_pos[readings.pos[start:]] | self._listed.of_readings(readings, start)
        # The tagger expects a verb at the end of a clause, and so may take a host for one.
        verbs, listed = (roles & _VERB).nonzero()[0], dictionary_of(readings, self._language).listed
        hashes = readings.vocabulary.key_hashes[readings.types[start:][verbs]]
        roles[verbs[~listed.has(hashes, readings.pos[start:][verbs])]] |= _HOST
        return roles
