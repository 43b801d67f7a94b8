"""Walks a lexicon's trie over a batch.

From each token that may start an entry, the walk keeps a list of steps: "this token led to that node". A step is
followed by trying each token within reach, for as long as those passed over may stand in a gap. No step is listed
twice, however many ways lead to it, so the work is polynomial for every entry.
"""

from typing import Any, NamedTuple

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array
from indicmwe.core.lanes import AHEAD, prefetch
from indicmwe.finders.lexicon.compiled import MAX_WORDS, NO_ENTRY, PARTICLE, CompiledEntries, home_slot

MAX_GAP = 4  # tokens; `_find_openings` looks as far
_OUT_OF_SPACE = -1
_BARRIER = 1 << 14  # no gap may hold it
_NONE = np.uint32(0)

# What the walk needs to know of a token.
WORD = np.dtype(
    [
        ("form", np.uint32),
        ("second_form", np.uint32),  # if it is two words written as one
        ("in_gap", np.uint8),  # what it counts as in a gap; 0 if it can be in none
        ("may_be_verb", bool),
        ("is_verb", bool),  # beyond much doubt
        ("follows_nouns", bool),  # and no verb stem
        ("is_postposition", bool),
        ("is_pronoun", bool),
        ("is_hyphen", bool),
    ],
    align=True,
)
_OPENING = np.dtype(
    [
        ("token", np.int64),
        ("near", np.int64),  # the bits of the forms within reach after it
        ("adjacent", np.int64),  # and of those that follow it without a gap
    ]
)
_STEP = np.dtype(
    [
        ("node", np.int64),
        ("token", np.int64),
        ("pending", np.int64),  # the form in the token that is yet to be matched, if any
        ("words", np.int64),  # matched so far
        ("previous", np.int64),  # step
    ]
)


class _Trie(NamedTuple):
    forms: Array
    symbols: Array
    nodes: Array
    edges: Array


class EntryMatches(NamedTuple):
    members: Array
    bounds: Array  # (matches + 1,) into `members`
    entries: Array


def find_matches(compiled: CompiledEntries, words: Array, sentence_bounds: Array) -> EntryMatches:
    """`words` has a WORD for each token."""
    trie = _Trie(compiled.forms, compiled.symbols, compiled.nodes, compiled.edges)
    openings = np.empty(len(words), _OPENING)
    openings, capacity = openings[_find_openings(words, compiled.forms, openings) :], len(words) + 256
    while True:
        found = EntryMatches(
            np.empty(2 * capacity, np.int64), np.zeros(capacity + 1, np.int64), np.empty(capacity, np.int64)
        )
        count = _walk(words, sentence_bounds, openings, trie, np.empty(capacity, _STEP), found)
        if count != _OUT_OF_SPACE:
            return EntryMatches(found.members[: found.bounds[count]], found.bounds[: count + 1], found.entries[:count])
        capacity *= 4


@jit.kernel
def _find_openings(words: Array, forms: Array, openings: Array) -> int:
    """Most tokens start no entry, or have nothing near them that could be its second word. List the others.

    It goes backwards, and returns where the list starts.
    """
    first, is_hyphen_next = len(words), False
    within_1 = within_2 = within_3 = within_4 = within_5 = 0  # the bits of the forms that so many tokens reach
    for token in range(len(words) - 1, -1, -1):
        prefetch(forms, words[np.uint64(max(token - AHEAD, 0))]["form"])
        word = words[np.uint64(token)]
        form, second, opening = forms[word["form"]], forms[word["second_form"]]["bits"], openings[np.uint64(first - 1)]
        near, adjacent = second | within_5, -1 if is_hyphen_next else second | within_1
        opening["token"], opening["near"], opening["adjacent"] = token, near, adjacent
        first -= (form["next_bits"] & near) | (form["adjacent_bits"] & adjacent) | (form["next_bits"] == -1) != 0

        own, passes = form["bits"], -1 if (word["in_gap"] != 0) | word["is_hyphen"] else 0
        within_5, within_4, within_3 = own | within_4 & passes, own | within_3 & passes, own | within_2 & passes
        within_2, within_1, is_hyphen_next = own | within_1 & passes, own, word["is_hyphen"]
    return first


@jit.kernel
def _walk(words: Array, sentence_bounds: Array, openings: Array, trie: _Trie, steps: Array, found: EntryMatches) -> int:
    """Returns the number of matches."""
    (forms, symbols, nodes, edges), (members, bounds, entries) = trie, found
    count, sentence = 0, 0
    for index in range(len(openings)):
        _expect(words, openings, index, trie)
        start, near, adjacent = openings[index]["token"], openings[index]["near"], openings[index]["adjacent"]
        while start >= sentence_bounds[sentence]:
            sentence += 1

        opener = forms[words[start]["form"]]
        done, listed = 1, 1  # step 0 stands for the root
        _set_step(steps[0], 0, start, 0, 0, 0)
        word, after = words[start], words[min(start + 1, len(words) - 1)]
        for k in range(opener["first_opener"], opener["first_inner"]):
            node = nodes[symbols[k]["opens"]]
            leads_on = node["bits"] & (near if node["gap_after"] else adjacent) or node["entry"] != NO_ENTRY
            if leads_on and _may_step(node, symbols[k], word, after, 0, 0):
                if listed == len(steps):
                    return _OUT_OF_SPACE
                _set_step(steps[listed], symbols[k]["opens"], start, word["second_form"], 1, 0)
                listed += _is_new(steps, listed)

        while done < listed:
            step = steps[done]
            node, at, pending = nodes[step["node"]], step["token"], step["pending"]
            if node["entry"] != NO_ENTRY and not pending:
                if count == len(entries) or bounds[count] + 2 * MAX_WORDS > len(members):
                    return _OUT_OF_SPACE
                entries[count] = node["entry"]
                bounds[count + 1] = _write_members(words, steps, done, members, bounds[count])
                count += 1

            # List the steps that can come next: the rest of this token, or else each token within reach.
            first, end = (at, at + 1) if pending else (at + 1, min(at + MAX_GAP + 2, sentence_bounds[sentence]))
            gap = 0
            for i in range(first, end if node["bits"] else first):
                word, after = words[i], words[min(i + 1, len(words) - 1)]
                form = forms[pending if pending else word["form"]]
                for k in range(form["first_inner"], form["end_symbol"] if form["bits"] & node["bits"] else _NONE):
                    if not node["bits"] >> symbols[k]["bit"] & node["id_bits"] >> (symbols[k]["id"] & 63) & 1:
                        continue
                    child = _child(edges, len(nodes), step["node"], symbols[k]["id"])
                    if child and _may_step(nodes[child], symbols[k], word, after, gap, step["words"]):
                        if listed == len(steps):
                            return _OUT_OF_SPACE
                        rest = 0 if pending else word["second_form"]
                        _set_step(steps[listed], child, i, rest, step["words"] + 1, done)
                        listed += _is_new(steps, listed)
                gap |= _counts_as(word, words[i - 1], i == first)
                if gap & ~node["gap_after"]:
                    break
            done += 1
    return count


@jit.part
def _expect(words: Array, openings: Array, index: int, trie: _Trie) -> None:
    """Start to fetch what later openings need: the form of a distant one, the symbols of a nearer, and then a node."""
    last = len(openings) - 1
    prefetch(trie.forms, words[openings[min(index + 12, last)]["token"]]["form"])
    prefetch(trie.symbols, trie.forms[words[openings[min(index + 8, last)]["token"]]["form"]]["first_opener"])
    symbol = trie.forms[words[openings[min(index + 4, last)]["token"]]["form"]]["first_opener"]
    prefetch(trie.nodes, trie.symbols[symbol]["opens"])


@jit.part
def _may_step(child: Any, symbol: Any, word: Any, after: Any, gap: int, words_matched: int) -> bool:
    if gap & ~child["gap_before"] or (symbol["is_no_verb"] and word["is_verb"] and not after["follows_nouns"]):
        return False
    # After two words the tagger is likelier to have missed a verb than the words to meet by chance.
    is_sure = words_matched >= 2 and not gap and not word["is_postposition"]
    return bool(is_sure or word["may_be_verb"] or not symbol["is_verb"])


@jit.part
def _counts_as(word: Any, before: Any, opens_gap: bool) -> int:
    """What a token adds to the gap that it stands in."""
    if word["is_hyphen"] and opens_gap:
        return 0
    if word["is_postposition"] and not opens_gap and before["is_pronoun"]:
        return 0  # اس نے is one pronoun, as उसने is
    if word["is_postposition"] and opens_gap and word["in_gap"] != PARTICLE:
        return _BARRIER  # it ties the word before it to something else
    return int(word["in_gap"]) if word["in_gap"] else _BARRIER


@jit.part
def _child(edges: Array, nodes: int, node: int, symbol: int) -> int:
    """0 if the node has no such edge."""
    key = node << 32 | symbol
    slot = home_slot(np.uint64(key), nodes)
    while edges[slot]["child"] and edges[slot]["key"] != key:
        slot += np.uint64(1)
    return edges[slot]["child"]


@jit.part
def _set_step(step: Any, node: int, token: int, pending: int, words: int, previous: int) -> None:
    step["node"] = node
    step["token"] = token
    step["pending"] = pending
    step["words"] = words
    step["previous"] = previous


@jit.part
def _is_new(steps: Array, index: int) -> bool:
    """Steps are listed in order of their number of words, so a twin would be among the last."""
    step, other = steps[index], index - 1
    while steps[other]["words"] == step["words"] and not _is_same(steps[other], step):
        other -= 1
    return steps[other]["words"] != step["words"]


@jit.part
def _is_same(step: Any, other: Any) -> bool:
    return (step["node"] == other["node"]) & (step["token"] == other["token"]) & (step["pending"] == other["pending"])


@jit.part
def _write_members(words: Array, steps: Array, index: int, members: Array, start: int) -> int:
    """Write the tokens that led to this step from `start` on, with any hyphen between two. Returns where they end."""
    end = start
    while index:
        token = steps[index]["token"]
        if end > start and members[end - 1] == token + 2 and words[token + 1]["is_hyphen"]:
            members[end] = token + 1
            end += 1
        if end == start or members[end - 1] != token:
            members[end] = token
            end += 1
        index = steps[index]["previous"]
    for k in range((end - start) // 2):  # they were met last first
        members[start + k], members[end - 1 - k] = members[end - 1 - k], members[start + k]
    return end
