"""Finds a light verb that stands before its host, as in a headline: सरकार ने किया ऐलान.

The treebanks have no such sentences, so a model misses them. It does know which hosts it has seen with which verbs.
"""

from functools import partial

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.mwe import NO_MWES, Label, MweTable
from indicmwe.core.tagset import compound_tag
from indicmwe.crf.features import string_hashes
from indicmwe.finders.kinds import LIGHT_VERB
from indicmwe.finders.word_lists import are_listed
from indicmwe.language.flags import HYPHEN, PUNCTUATION
from indicmwe.language.language import Language
from indicmwe.morphology.inflection import inflection
from indicmwe.morphology.lemmatiser import dictionary_of
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.vocabulary import Readings

_REACH = 5  # tokens from the verb to its host


class HeadlineFinder:
    def __init__(self, language: Language, seen: Array) -> None:
        """`seen` has the sorted hashes of known citation forms."""
        self._language, self._seen = language, seen
        forms = inflection(language).forms
        # Before a noun, an infinitive is an attribute: करने का आदेश.
        self._verb_of = {
            form: verb
            for verb in sorted(language.words("light_verbs"))
            for form in forms(verb, "verb")
            if not form.startswith(verb[:-1])
        }
        self._verb_forms, self._ergatives = frozenset(self._verb_of), language.words("ergatives")
        self._is_verb, self._is_host = language.pos.mask("verb"), language.pos.mask("NN", "JJ")
        self._is_between = language.pos.mask("noun", "adjective", "quantifier", "pronoun", "PSP", "INTF", "RP", "NEG")

    def find(self, batch: Batch) -> MweTable:
        assert batch.readings is not None
        pairs = [(verb, host) for host, start in self._candidates(batch) if (verb := self._verb(batch, host, start))]
        if not pairs or not len(self._seen):
            return NO_MWES
        keys, spellings = batch.vocabulary.keys, batch.vocabulary.spellings
        forms = [f"{spellings[batch.types[host]]} {self._verb_of[keys[batch.types[verb]]]}" for verb, host in pairs]
        hashes = string_hashes(self._language.fold(forms))
        known = (self._seen.take(self._seen.searchsorted(hashes), mode="clip") == hashes).nonzero()[0].tolist()
        tags = [compound_tag("JJ" if batch.pos[host] == self._language.pos.ids["JJ"] else "NN") for _, host in pairs]
        return MweTable.of([pairs[i] for i in known], [Label(tags[i], "rule", LIGHT_VERB, forms[i]) for i in known])

    def _candidates(self, batch: Batch) -> list[tuple[int, int]]:
        """Each word that may be a host, ends a clause and has a light verb within reach; and its sentence's start."""
        assert batch.readings is not None
        ends_clause = np.append(batch.flags[1:] & (PUNCTUATION | HYPHEN) == PUNCTUATION, True)
        ends_clause[batch.sentence_bounds[1:] - 1] = True
        hosts = ends_clause.nonzero()[0]
        hosts = hosts[batch.readings.facts(self, partial(self._may_be_hosts, batch.readings))[batch.reading_ids[hosts]]]
        if not len(hosts):
            return []
        near = np.maximum(hosts[:, None] - np.arange(1, _REACH + 1), 0)
        may_be_verb = self._is_verb[batch.pos[near]] | are_listed(batch, near - 1, self._ergatives)
        hosts = hosts[(may_be_verb & are_listed(batch, near, self._verb_forms)).any(1)]
        return list(zip(hosts.tolist(), batch.sentences_round(hosts)[0], strict=True))

    def _may_be_hosts(self, readings: Readings, start: int) -> Array:
        """The tagger expects a verb at the end of a clause, and so may take a host for one."""
        pos, keys, has = readings.pos[start:], readings.vocabulary.keys, dictionary_of(readings, self._language).has
        may_be = self._is_host[pos]
        verbs = self._is_verb[pos].nonzero()[0]
        may_be[verbs] = [not has(keys[word], "verb") for word in readings.types[start:][verbs].tolist()]
        return may_be

    def _is_a_verb(self, batch: Batch, at: int) -> bool:
        """In ने की कार्रवाई the tagger takes की for the genitive, which cannot stand there."""
        keys, type_at = batch.vocabulary.keys, batch.types.item
        follows_doer = keys[type_at(at - 1)] in self._ergatives and keys[type_at(at)] in self._verb_of
        return follows_doer or bool(self._is_verb[batch.pos.item(at)])

    def _verb(self, batch: Batch, host: int, start: int) -> int:
        """The first verb of the group before the host's phrase, if it is a light one that has a subject; or else 0."""
        at, end = host - 1, max(host - _REACH - 2, start)
        while at > end and not self._is_a_verb(batch, at) and self._is_between[batch.pos.item(at)]:
            at -= 1
        if at <= end or not self._is_a_verb(batch, at):
            return 0
        while at - 1 > end and self._is_a_verb(batch, at - 1):
            at -= 1
        return at if batch.vocabulary.keys[batch.types.item(at)] in self._verb_of else 0
