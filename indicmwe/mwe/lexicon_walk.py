"""The loop that walks a lexicon's trie over a batch."""

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import HASH_MULTIPLIER, Array
from indicmwe.core.tagset import POS_ID
from indicmwe.core.vocabulary import HYPHEN
from indicmwe.mwe.lexicon_trie import PARTICLE, SLOTS_PER_NODE

MAX_GAP = 4  # tokens
_HALF = np.uint64(32)
_POSTPOSITION = POS_ID["PSP"]
_PRONOUN = POS_ID["PRP"]


@jit.kernel
def walk(
    facts: Array,
    pos: Array,
    flags: Array,
    sentences: Array,
    form_bounds: Array,
    form_symbols: Array,
    is_verb: Array,
    nodes: Array,
    edges: Array,
    children: Array,
    form_bits: Array,
    node_bits: Array,
    second_bits: Array,
    stack: Array,
    path: Array,
    members: Array,
    found: Array,
) -> int:
    """Walk the trie from every token. Fills `members` and, in `found`, the matches' bounds and entries.

    Returns the number of matches, or -1 if they don't fit.
    """
    count, sentence, homes = 0, 0, np.uint64(SLOTS_PER_NODE * len(nodes))
    for start in range(len(facts)):
        if start == sentences[sentence]:
            sentence += 1
        wanted, near = second_bits[facts[start, 0]], form_bits[facts[start, 1]]
        for ahead in range(1, MAX_GAP + 2):
            near |= form_bits[facts[np.uint64(min(start + ahead, len(facts) - 1)), 0]]
        if not (wanted & near) | (wanted == -1):
            continue
        # A state: a node, the token that led to it, the words matched, and the second half of that token if any.
        stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = 0, start, 0, facts[start, 0]
        top = 1
        while top:
            top -= 1
            node, at, depth, pending = stack[top, 0], stack[top, 1], stack[top, 2], stack[top, 3]
            path[depth] = at
            if nodes[node, 1] >= 0 and not pending:
                filled = found[0, count]
                if count + 2 > found.shape[1] or filled + 2 * depth > len(members):
                    return -1
                for k in range(1, depth + 1):
                    if k > 1 and path[k] == path[k - 1] + 2 and flags[path[k] - 1] & HYPHEN:
                        members[filled] = path[k] - 1
                        filled += 1
                    if k == 1 or path[k] != path[k - 1]:
                        members[filled] = path[k]
                        filled += 1
                found[0, count + 1], found[1, count] = filled, nodes[node, 1]
                count += 1
            if not node_bits[node]:
                continue
            gap = 0
            for i in range(
                at if pending else at + 1, at + 1 if pending else min(at + MAX_GAP + 2, sentences[sentence])
            ):
                form = pending if pending else facts[i, 0]
                k = form_bounds[form + 1] if form_bits[form] & node_bits[node] else form_bounds[form]
                while k > form_bounds[form]:
                    k -= np.uint32(1)
                    symbol = form_symbols[k]
                    edge = node << 32 | symbol
                    slot = (np.uint64(edge) * HASH_MULTIPLIER >> _HALF) * homes >> _HALF
                    while edges[slot] != edge and edges[slot] >= 0:
                        slot += np.uint64(1)
                    child = children[slot]
                    if not child or gap & ~nodes[child, 0] or top == len(stack):
                        continue
                    # After two words the tagger is likelier to have missed a verb than the words to meet by chance.
                    if is_verb[symbol] and not facts[i, 3] and (depth < 2 or gap or pos[i] == _POSTPOSITION):
                        continue
                    stack[top, 0], stack[top, 1], stack[top, 2] = child, i, depth + 1
                    stack[top, 3] = 0 if pending and node else facts[i, 1]
                    top += 1
                if pending or (flags[i] & HYPHEN and i == at + 1):
                    continue
                if pos[i] == _POSTPOSITION and i > at + 1 and pos[i - 1] == _PRONOUN:
                    continue  # اس نے is one pronoun, as उसने is
                # A postposition ties the word before it to something else.
                if facts[i, 2] == 0 or (pos[i] == _POSTPOSITION and i == at + 1 and facts[i, 2] != PARTICLE):
                    break
                gap |= facts[i, 2]
                if gap & ~nodes[node, 2]:
                    break
    return count
