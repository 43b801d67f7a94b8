"""Finds a light verb that stands before its host, as in a headline: सरकार ने किया ऐलान.

Such sentences are rare, so a model misses many. It does know which hosts it has seen with which verbs.
"""

from functools import cache

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array
from indicmwe.core.mwe import NO_MWES, Label, MweTable
from indicmwe.core.tables import WordArrays, number_of
from indicmwe.core.tagset import compound_tag
from indicmwe.crf.features import string_hashes
from indicmwe.finders.kinds import LIGHT_VERB
from indicmwe.finders.token_columns import TokenColumns, key_hash, token_columns
from indicmwe.finders.word_lists import KeyList
from indicmwe.language.flags import HYPHEN, PUNCTUATION
from indicmwe.language.language import Language
from indicmwe.morphology.inflection import inflection
from indicmwe.morphology.lemmatiser import dictionary_of
from indicmwe.morphology.listed import ListedArrays, is_listed
from indicmwe.tokens.batch import Batch

_REACH = 5  # tokens from the verb to its host
# What a token can be, as bits.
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
        verb = verb_of.get(vocabulary.folded.word(batch.types[learned.firsts[i]]))
        if verb and labels[i].tag in (compound_tag("NN"), compound_tag("JJ")):
            members = learned.members[learned.bounds[i] + 1 : learned.bounds[i + 1]]
            host = (vocabulary.spelt.word(batch.types[m]) for m in members if not batch.flags[m] & HYPHEN)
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
        assert batch.readings is not None
        pairs, known_words = np.empty((len(batch), 2), np.int64), dictionary_of(batch.readings, self._language).listed
        count = _find_pairs(token_columns(batch), self._roles_of_pos, self._listed.arrays, known_words.arrays, pairs)
        if not len(pairs := pairs[:count]) or not len(self._seen):
            return NO_MWES
        verbs, hosts = batch.types[pairs].T
        words = zip(batch.vocabulary.spelt.take(hosts), batch.vocabulary.folded.take(verbs), strict=True)
        forms = [f"{host} {self._verb_of[verb]}" for host, verb in words]
        hashes = string_hashes(self._language.fold(forms))
        known = (self._seen.take(self._seen.searchsorted(hashes), mode="clip") == hashes).nonzero()[0].tolist()
        tags = {
            i: compound_tag("JJ" if batch.pos[pairs[i, 1]] == self._language.pos.ids["JJ"] else "NN") for i in known
        }
        return MweTable.of(pairs[known].tolist(), [Label(tags[i], "rule", LIGHT_VERB, forms[i]) for i in known])


@jit.kernel
def _find_pairs(tokens: TokenColumns, of_pos: Array, of_words: WordArrays, known: ListedArrays, pairs: Array) -> int:
    """List each light verb that has a subject and opens the group before a phrase, with the clause's last word."""
    count, bounds = 0, tokens.sentence_bounds
    for sentence in range(len(bounds) - 1):
        start, stop = bounds[sentence], bounds[sentence + 1]
        for host in range(start, stop):
            if host + 1 < stop and tokens.flags[np.uint64(host + 1)] & (PUNCTUATION | HYPHEN) != PUNCTUATION:
                continue
            # The tagger expects a verb at the end of a clause, and so may take a host for one.
            pos = tokens.pos[host]
            if not (of_pos[pos] & _HOST or (of_pos[pos] & _VERB and not is_listed(key_hash(tokens, host), pos, known))):
                continue
            limit, verb, is_light, is_near = max(start, host - _REACH - 2), -1, False, False
            for at in range(host - 1, limit, -1):
                roles = of_pos[tokens.pos[at]] | number_of(key_hash(tokens, at), of_words)
                # In ने की कार्रवाई the tagger takes की for the genitive, which cannot stand there.
                if roles & _VERB or (roles & _LIGHT and number_of(key_hash(tokens, at - 1), of_words) & _ERGATIVE):
                    verb, is_light = at, roles & _LIGHT != 0
                    is_near |= is_light and host - at <= _REACH
                elif verb >= 0 or not roles & _BETWEEN:
                    break
            if is_near and is_light:
                pairs[count, 0], pairs[count, 1] = verb, host
                count += 1
    return count
