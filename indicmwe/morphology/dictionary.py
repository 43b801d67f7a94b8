"""Which words a model knows, and so which of an ending's readings is a real word.

A model's features depend on its lemmas, mistakes and all, so those are corrected here, only for citation forms.
"""

from functools import cache, lru_cache
from pathlib import Path

from indicmwe.core.errors import InputError
from indicmwe.crf.features import string_hashes
from indicmwe.crf.word_facts import WordFacts
from indicmwe.language.language import Language
from indicmwe.model.file import LemmaTable
from indicmwe.morphology.inflection import Inflection
from indicmwe.morphology.listed import ListedLemmas
from indicmwe.readers.tables import read_table

_SHORTEST_LOAN = 4  # letters; طرز is no plural


class Dictionary:
    def __init__(self, language: Language, table: LemmaTable, facts: WordFacts) -> None:
        self._language, self._table, self._facts = language, table, facts
        self.inflection = Inflection(language, language.lemma_rules)  # the model's own
        self.listed = ListedLemmas(language, table, self.inflection.irregular_verb)
        self.citation_form = lru_cache(1 << 16)(self._citation_form)

    def has(self, key: str, word_class: str) -> bool:
        return key in self._table.get(word_class, ())

    def _citation_form(
        self, key: str, spelling: str, lemma: str, lemma_key: str, word_class: str, is_governed: bool
    ) -> str:
        """Of a noun or adjective. One that an izafat governs keeps a borrowed plural, as in وزارت اطلاعات."""
        language = self._language
        if not any(language.lemma_rules["endings"].values()):
            return lemma
        analyses = self.inflection.analyses(key, word_class)
        candidates = [key.removesuffix(old) + new for old, new in analyses if len(key) > len(old) + 1]
        if key in language.words("bound_suffixes"):
            return spelling
        if not is_governed and (singular := self._singular_of_loan(key, spelling)):
            return singular
        best = next((word for word in candidates if word in language.words("compound_heads")), None)
        if not best and candidates and word_class == "noun" and not self.has(key, word_class):
            best = self._best_attested(key, candidates, word_class)
        if best and best != lemma_key:
            return self._table.get(word_class, {}).get(best) or _respelt(best, key, spelling)
        return lemma if lemma_key == key or lemma_key in candidates else spelling

    def _singular_of_loan(self, key: str, spelling: str) -> str | None:
        language = self._language
        if listed := _listed_singulars(language).get(key):
            return listed
        if len(key) < _SHORTEST_LOAN or key in language.words("not_plurals"):
            return None
        for plural, singular in language.grammar["loan_plurals"].items():
            if key.endswith(plural):
                word = key.removesuffix(plural) + singular
                # A known word whose singular is unknown is no plural; a rare word is taken at its ending.
                if self.has(word, "noun") or self._count_known([word]) or not self._count_known([key]):
                    return _respelt(word, key, spelling)
        return None

    def _best_attested(self, key: str, candidates: list[str], word_class: str) -> str | None:
        """The known word that has most of its forms known too: पौधा and not पौध for पौधों, since पौधे is a word."""
        usual_endings = tuple(self._language.grammar["usual_noun_endings"].split())

        def evidence(word: str) -> tuple[int, bool, bool]:
            forms = set(self.inflection.forms(word, word_class)) - {key}
            return self._count_known([*forms]), word.endswith(usual_endings), self.has(word, word_class)

        known = [word for word in candidates if self.has(word, word_class) or self._count_known([word])]
        return max(known, key=evidence, default=None)

    def _count_known(self, keys: list[str]) -> int:
        """In the text that the model's word facts came from."""
        hashes, known = string_hashes(keys), self._facts.keys
        return int((known.take(known.searchsorted(hashes), mode="clip") == hashes).sum()) if len(known) else 0


@cache
def _listed_singulars(language: Language) -> dict[str, str]:
    path = language.file("plurals.tsv")
    return read_singulars(path, language) if path.exists() else {}


def read_singulars(path: Path, language: Language) -> dict[str, str]:
    """By the keys of their plurals."""
    rows = read_table(path, ["plural"]).rows
    for line, cells in rows:
        if len(cells) < 2 or not all(cells[:2]):
            raise InputError("expected a plural, a tab and its singular", path, line)
    return dict(zip(language.fold([cells[0] for _, cells in rows]), (cells[1] for _, cells in rows), strict=True))


def _respelt(wanted: str, key: str, spelling: str) -> str:
    """The wanted key with the user's spelling of the stem, nuktas and all."""
    stem = next((i for i, (a, b) in enumerate(zip(wanted, key, strict=False)) if a != b), len(wanted))
    return spelling[: len(spelling) - (len(key) - stem)] + wanted[stem:]
