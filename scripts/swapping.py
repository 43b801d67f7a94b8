"""Makes new training sentences by swapping names, loanwords and compounds for others from our word lists."""

import random
from collections.abc import Iterator

from word_lists import WordLists

from indicmwe.core.mwe import MWE
from indicmwe.core.segment import Segment

# A word with this POS that is in one of these lists is swapped for any word of them.
_ALIKE = [
    ("NNP", ["given", "foreign-given"]),
    ("NNP", ["surname", "foreign-surname"]),
    ("NNP", ["place", "foreign-place"]),
    ("NNP", ["brand"]),
    ("NN", ["loan-noun"]),
    ("JJ", ["loan-adjective"]),
]
_HOSTS = {"MWE_C_N": ["host-noun", "loan-host"], "MWE_C_ADJ": ["host-adjective"]}
_WHOLE = {"MWE_C_N": ("compound", "NN"), "MWE_NE": ("name", "NNP")}
_WHOLE_SHARE = 0.5


class Swapper:
    def __init__(self, lists: WordLists, light_verbs: set[str]) -> None:
        """`light_verbs` are the forms of those that take any host."""
        self._lists, self._light_verbs, self._random = lists.words, light_verbs, random.Random(0)
        pools = [(tag, [word for name in names for word in lists.words[name]]) for tag, names in _ALIKE]
        self._pool_of = {(word, tag): pool for tag, pool in pools for word in pool}
        self._hosts = {tag: [word for name in names for word in lists.words[name]] for tag, names in _HOSTS.items()}

    def sentences(self, segments: list[Segment], count: int) -> Iterator[Segment]:
        """From sentences with POS. Each has at least one swap."""
        for segment in self._random.sample(segments, len(segments)):
            if count and (swapped := self._swapped(segment)).words != segment.words:
                count -= 1
                yield swapped

    def _swapped(self, segment: Segment) -> Segment:
        choice, pairs = self._random.choice, list(zip(segment.words, segment.tags, strict=True))
        mwes = [(mwe.tag, [segment.starts.index(start) for start, _ in mwe.spans]) for mwe in segment.mwes]
        # What stands in each word's place: any number of words, with their POS.
        slots = [[(choice(self._pool_of.get(pair, pair[:1])), pair[1])] for pair in pairs]
        for tag, members in mwes:
            first, last = members[0], members[-1]
            if pairs[last][1] == "VM":
                is_free = tag in self._hosts and len(members) == 2 and pairs[last][0] in self._light_verbs
                slots[first] = [(choice(self._hosts[tag]) if is_free else pairs[first][0], pairs[first][1])]
            elif tag not in _WHOLE:
                slots[first : last + 1] = [[pair] for pair in pairs[first : last + 1]]
            elif (
                sum(not set(members).isdisjoint(other) for _, other in mwes) == 1
                and self._random.random() < _WHOLE_SHARE
            ):
                name, pos = _WHOLE[tag]
                if tag == "MWE_C_N" or self._random.random() < _WHOLE_SHARE:  # most names are those of persons
                    words = choice(self._lists[name]).split()
                    slots[first : last + 1] = [[(word, pos) for word in words]] + [[]] * (last - first)
        swapped, firsts = Segment.of_words([word for slot in slots for word, _ in slot]), [0]
        for slot in slots:
            firsts.append(firsts[-1] + len(slot))
        swapped.tags, swapped.tagset = [pos for slot in slots for _, pos in slot], segment.tagset
        swapped.mwes = [
            MWE(tag, swapped.spans([i for m in members for i in range(firsts[m], firsts[m + 1])]))
            for tag, members in mwes
        ]
        return swapped
