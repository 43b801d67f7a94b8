"""Takes apart a gloss that gives several English translations."""

import re
from functools import lru_cache

from indicmwe.language.scripts import has_non_latin_letters

_BETWEEN_SENSES = re.compile("[,;|/]")
_REMARK = re.compile(r"\([^()]*\)")


@lru_cache(1 << 14)
def senses(gloss: str) -> tuple[str, ...]:
    """Without remarks in brackets. A gloss in another script, such as the parts of a samaas, has none."""
    parts = map(str.strip, _BETWEEN_SENSES.split(_REMARK.sub("", gloss)))
    return tuple(part for part in parts if part and not has_non_latin_letters(part))


def credited_senses(gloss: str) -> tuple[str, ...]:
    """An output may have either side of an "or". To the aligner, "sooner or later" is one translation."""
    return senses(gloss.replace(" or ", ","))
