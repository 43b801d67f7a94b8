"""The loop that walks a lexicon's trie over a batch."""

from indicmwe.core import jit
from indicmwe.core.arrays import Array
from indicmwe.core.tagset import POS_ID
from indicmwe.core.vocabulary import HYPHEN
from indicmwe.mwe.lexicon_trie import PARTICLE

MAX_GAP = 4  # tokens
_POSTPOSITION = POS_ID["PSP"]
_PRONOUN = POS_ID["PRP"]


@jit.kernel
def walk(
    facts: Array,
    ids: Array,
    pos: Array,
    flags: Array,
    sentences: Array,
    form_bounds: Array,
    form_symbols: Array,
    is_verb: Array,
    edge_bounds: Array,
    edges: Array,
    nodes: Array,
    next_symbols: Array,
    root_edges: Array,
    stack: Array,
    path: Array,
    members: Array,
    found: Array,
) -> int:
    """Walk the trie from every token. Fills `members` and, in `found`, the matches' bounds and entries.

    Returns the number of matches, or -1 if they don't fit.
    """
    count = sentence = 0
    for start in range(len(ids)):
        if start == sentences[sentence]:
            sentence += 1
        if not facts[ids[start], 4]:
            continue
        # A state: a node, the token that led to it, the words matched, and the second half of that token if any.
        stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = 0, start, 0, facts[ids[start], 0]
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
            if not next_symbols[node]:
                continue
            gap = 0
            for i in range(
                at if pending else at + 1, at + 1 if pending else min(at + MAX_GAP + 2, sentences[sentence])
            ):
                form = pending if pending else facts[ids[i], 0]
                for k in range(form_bounds[form + 1] - 1, form_bounds[form] - 1, -1):
                    symbol = form_symbols[k]
                    if not next_symbols[node] >> (symbol & 63) & 1:
                        continue
                    low, high = edge_bounds[node], edge_bounds[node + 1] - 1
                    if node == 0:
                        low = high = root_edges[symbol]
                    while low < high:
                        middle = (low + high) >> 1
                        if edges[middle, 0] < symbol:
                            low = middle + 1
                        else:
                            high = middle
                    if edges[low, 0] != symbol or gap & ~nodes[edges[low, 1], 0] or top == len(stack):
                        continue
                    # After two words the tagger is likelier to have missed a verb than the words to meet by chance.
                    if is_verb[symbol] and not facts[ids[i], 3] and (depth < 2 or gap or pos[i] == _POSTPOSITION):
                        continue
                    stack[top, 0], stack[top, 1], stack[top, 2] = edges[low, 1], i, depth + 1
                    stack[top, 3] = 0 if pending and node else facts[ids[i], 1]
                    top += 1
                if pending or (flags[i] & HYPHEN and i == at + 1):
                    continue
                if pos[i] == _POSTPOSITION and i > at + 1 and pos[i - 1] == _PRONOUN:
                    continue  # اس نے is one pronoun, as उसने is
                # A postposition ties the word before it to something else.
                if facts[ids[i], 2] == 0 or (pos[i] == _POSTPOSITION and i == at + 1 and facts[ids[i], 2] != PARTICLE):
                    break
                gap |= facts[ids[i], 2]
                if gap & ~nodes[node, 2]:
                    break
    return count
