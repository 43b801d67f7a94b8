"""Lemmas for text that has none, from the language's endings, our word lists and the forms that the text holds."""

from collections import Counter, defaultdict
from collections.abc import Container

from word_lists import WordLists

from indicmwe.core.segment import Segment
from indicmwe.language.language import Language
from indicmwe.model.file import LemmaTable
from indicmwe.morphology.inflection import Inflection, inflection
from indicmwe.training.privacy import may_be_stored

_LEAST_COUNT = 4
_LISTS = {"verb": ["verb"], "noun": ["host-noun"], "adjective": ["adjective", "host-adjective"]}


def guess_lemmas(language: Language, segments: list[Segment], lists: WordLists) -> LemmaTable:
    """For the commoner words of POS-tagged text, and for every listed verb."""
    tokens = Counter(pair for segment in segments for pair in zip(segment.words, segment.tags, strict=True))
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    spelling = {}
    ordered = [(word, tag, count) for (word, tag), count in tokens.most_common() if tag in language.pos.ids]
    for key, (word, tag, count) in zip(language.fold([word for word, _, _ in ordered]), ordered, strict=True):
        if tag != "NNP" and word[0].isalpha() and may_be_stored(word) and not word.endswith("."):
            seen[language.pos.class_of[language.pos.ids[tag]]][key] += count
            spelling.setdefault(key, language.usual_spelling(language.keys.clean(word), key))
    table: LemmaTable = defaultdict(dict)
    grammar = inflection(language)
    for word_class, names in _LISTS.items():
        listed = [word for name in names for word in lists.words[name]]
        known = dict(zip(language.fold(listed), listed, strict=True))
        spelling = known | spelling
        choose = _verb if word_class == "verb" else _nominal
        for key, count in seen[word_class].items():
            if count >= _LEAST_COUNT and (lemma := choose(key, word_class, grammar, seen[word_class], known)):
                table[word_class][key] = spelling.get(lemma, lemma)
        if word_class == "verb":
            table[word_class] |= {key: spelling[key] for key in known if grammar.is_infinitive(key)}
    for word_class, lemma, forms in lists.lemmas:
        table[word_class] |= dict.fromkeys(language.fold([lemma, *forms]), lemma)
    return {name: {k: "" if k == lemma else lemma for k, lemma in sorted(rows.items())} for name, rows in table.items()}


def _candidates(key: str, word_class: str, grammar: Inflection) -> list[str]:
    if word_class not in grammar.endings:
        return []
    return [key.removesuffix(old) + new for old, new in grammar.analyses(key, word_class)]


def _verb(key: str, word_class: str, grammar: Inflection, seen: Counter[str], known: Container[str]) -> str | None:
    """The verb that has most of its forms in the text. A listed one comes first."""
    if verb := grammar.irregular_verb.get(key, key if key in grammar.irregular_verb.values() else None):
        return verb

    def evidence(verb: str) -> tuple[bool, int]:
        forms = set(grammar.forms(verb, word_class))
        return verb in known, sum(seen[form] for form in forms)

    attested = [verb for verb in _candidates(key, word_class, grammar) if verb in known or seen[verb]]
    return max(attested, key=evidence, default=None)


def _nominal(key: str, word_class: str, grammar: Inflection, seen: Counter[str], known: Container[str]) -> str | None:
    """An ending comes off only if that leaves a word. Without one, a plural is left to the lemmatiser's own guess."""
    if key in known:
        return key
    candidates = [word for word in _candidates(key, word_class, grammar) if len(word) > 1]
    # A word far commoner than its supposed dictionary form is a word of its own.
    attested = [word for word in candidates if word in known or 20 * seen[word] > seen[key]]
    if attested:
        return max(
            attested, key=lambda word: (sum(seen[f] > 0 for f in {word, *grammar.forms(word, word_class)}), seen[word])
        )
    return None if key.endswith(tuple(grammar.plural_endings)) and candidates else key
