"""Gives a word its dictionary form: from a table learnt from a corpus or, for unseen words, by its ending."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from indicmwe.core.tagset import CLASS_OF_POS, POS_ID
from indicmwe.morphology.inflection import inflection
from indicmwe.text.keys import ABBREVIATION_MARKS, fold, usual_spelling
from indicmwe.text.language import grammar, word_list

LemmaTable = dict[str, dict[str, str]]  # word class, then key, to the lemma; "" where that is the key itself

_NUKTA = "\u093c"
_NAME = POS_ID["NNP"]


class Lemmatiser:
    def __init__(self, language: str, table: LemmaTable) -> None:
        self._inflection = inflection(language)
        self._known = [table.get(word_class, {}) for word_class in CLASS_OF_POS]
        verbs = [*table.get("verb", {}).items(), *self._inflection.irregular_verb.items()]
        spelt = list({lemma or key: None for key, lemma in verbs})
        self._verbs = dict(zip(fold(spelt), spelt, strict=True))

    def lemmatise(self, keys: list[str], spellings: list[str], pos: list[int]) -> tuple[list[str], list[str]]:
        """The lemmas, and their keys."""
        lemmas = list(map(self._lemma, keys, spellings, pos))
        lemma_keys = keys.copy()
        changed = [i for i, lemma in enumerate(lemmas) if lemma is not spellings[i] and lemma != keys[i]]
        for i, key in zip(changed, fold([lemmas[i] for i in changed]) if changed else (), strict=True):
            lemma_keys[i] = key
        return lemmas, lemma_keys

    def _lemma(self, key: str, spelling: str, pos: int) -> str:
        known, word_class = self._known[pos], CLASS_OF_POS[pos]
        if (lemma := known.get(key)) is not None:
            return spelling if spelling.endswith(ABBREVIATION_MARKS) else lemma or key
        if word_class == "verb":
            return self._unseen_verb(key, spelling)
        if pos == _NAME or not (analyses := self._inflection.analyses(key, word_class)):
            return spelling
        for old, new in analyses:
            guess = key.removesuffix(old) + new
            if guess in known:
                return known[guess] or guess
        plurals = [pair for pair in analyses if pair[0] in self._inflection.plural_endings and key[: -len(pair[0]) - 1]]
        if plurals:
            return _change_ending(key, spelling, *min(plurals, key=lambda pair: (-len(pair[0]), len(pair[1]))))
        return spelling

    def _unseen_verb(self, key: str, spelling: str) -> str:
        if verb := self._inflection.irregular_verb.get(key):
            return self._verbs[verb]
        analyses = self._inflection.analyses(key, "verb")
        for old, new in reversed(analyses):
            if verb := self._verbs.get(key.removesuffix(old) + new):
                return verb
        plausible = [(old, new) for old, new in analyses if len(key) > len(old) + 1] or analyses
        return _change_ending(key, spelling, *plausible[0]) if plausible else spelling


def _change_ending(key: str, spelling: str, old: str, new: str) -> str:
    """Keep the user's spelling of the stem, nuktas and all, where the ending can be found in it."""
    spelt_ending = spelling[len(spelling) - len(old) :].replace("ँ", "ं")
    return (spelling[: len(spelling) - len(old)] if spelt_ending == old else key.removesuffix(old)) + new


def _with_nuktas_of(word: str, lemma: str) -> str:
    """Treebank lemmas often lack them: खडा for खड़े."""
    stem = word[: word.rfind(_NUKTA) + 1]
    bare = stem.replace(_NUKTA, "")
    return stem + lemma.removeprefix(bare) if _NUKTA not in lemma and lemma.startswith(bare) else lemma


def learn_lemmas(language: str, tokens: Iterable[tuple[str, int, str]]) -> LemmaTable:
    """From each token's clean spelling, POS and lemma. Verbs may be given as stems or as infinitives."""
    counts = Counter(token for token in tokens if token[0][:1].isalpha() and not token[0].endswith(ABBREVIATION_MARKS))
    words, _, lemmas = zip(*counts, strict=True) if counts else ((), (), ())
    votes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for ((word, pos, lemma), count), key, lemma_key in zip(counts.items(), fold(words), fold(lemmas), strict=True):
        votes[CLASS_OF_POS[pos], key][lemma_key] += count
        spellings[lemma_key][_with_nuktas_of(word, lemma)] += count
        spellings[key][word] += count
    suffix, defective = grammar(language)["infinitive"], word_list(language, "defective_verbs")
    verbs = {lemma for (word_class, _), vote in votes.items() if word_class == "verb" for lemma in vote}
    are_stems = 2 * sum(verb.endswith(suffix) for verb in verbs) < len(verbs)
    irregular = inflection(language).irregular_verb
    table: LemmaTable = defaultdict(dict)
    for (word_class, key), vote in sorted(votes.items()):
        lemma_key = vote.most_common(1)[0][0]
        lemma = usual_spelling(spellings[lemma_key].most_common(1)[0][0], lemma_key)
        if word_class == "verb" and lemma_key not in defective:
            lemma = lemma + suffix if are_stems else irregular.get(key, lemma)
        table[word_class][key] = "" if lemma == key else lemma
    return dict(table)
