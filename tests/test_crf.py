from itertools import pairwise, product

import numpy as np
import pytest
from conftest import HI
from hypothesis import given
from hypothesis import strategies as st

from indicmwe.core.arrays import bounds_of
from indicmwe.core.errors import InputError
from indicmwe.core.segment import Segment
from indicmwe.core.tables import KeyTable, WordTable
from indicmwe.core.word_text import WordText
from indicmwe.crf.attributes import FOR_POS, observe_words
from indicmwe.crf.decoder import Decoder
from indicmwe.crf.features import NO_FEATURE, Features
from indicmwe.crf.templates import parse_templates
from indicmwe.crf.weights import Chain, padded_width
from indicmwe.crf.word_facts import WordFacts
from indicmwe.tokens.tokeniser import Tokeniser
from indicmwe.training.mwe_crf import read_templates


def names(text):
    return [template.name for template in parse_templates(text, FOR_POS, HI.pos, ["nominal"])][1:]


def test_ranges_move_together():
    assert names("word[-1..0] shape[0..1] length[0]  # why") == [
        "word[-1] shape[0] length[0]",
        "word[0] shape[1] length[0]",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("word[0]\nwrod[0]", "2: unknown attribute 'wrod'; choose from word"),
        ("word", "expected attribute"),
        ("word[9]", "within ±8"),
        ("word[0..1] word[0..2]", "one length"),
        ("word[0] at nuon", "1: unknown part of speech 'nuon'; choose from NN"),
        ("[verbal]", "unknown layer"),
        ("# nothing", "no templates"),
    ],
)
def test_bad_templates(text, cause):
    with pytest.raises(InputError, match=cause):
        names(text)


def test_a_template_with_a_condition_holds_only_at_those_parts_of_speech():
    seen = observe_words(Tokeniser(HI).batch([Segment("घर से गया")]), WordFacts())
    features = Features(parse_templates("word[0] at noun VM\nword[0]", FOR_POS, HI.pos)[1:], FOR_POS)
    keys = features.keys(
        seen.columns(FOR_POS), seen.margins, np.array([HI.pos.ids[tag] for tag in ("NN", "PSP", "VM")])
    )
    assert (keys != NO_FEATURE).tolist() == [[True, False, True], [True, True, True]]
    assert len(set(keys.ravel().tolist())) == 6


def test_the_papers_feature_types():
    def lines(name):
        return {line for line in read_templates(name, HI.pos).split("\n") if not line.startswith("#")}

    affixes = {f"prefix{n}[0]" for n in range(1, 5)} | {f"suffix{n}[0]" for n in range(1, 8)}
    assert lines("type1") == {"word[0]", "length[0]"}
    assert lines("type2") == lines("type1") | affixes
    assert lines("type3") == lines("type2") | {"lemma[0]"}


@given(st.integers(0, 2**32), st.integers(0, 300))
def test_key_table_finds_exactly_its_keys(seed, count):
    keys = np.random.default_rng(seed).integers(1, 2**64, 2 * count, np.uint64)
    stored = np.sort(keys[:count])
    table = KeyTable(stored)
    assert table.rows(stored).tolist() == list(range(1, count + 1))
    assert not table.rows(keys[count:]).any()


@given(st.integers(0, 2**32), st.lists(st.integers(1, 4), min_size=1, max_size=3))
def test_decoder_agrees_with_trying_every_path(seed, lengths):
    random = np.random.default_rng(seed)
    steps = random.integers(-300, 300, (3, 3), np.int32)
    bounds = bounds_of(lengths)
    scores = random.integers(-300, 300, (bounds[-1], 32), np.int16)
    decoder = Decoder([Chain("test", list("abc"), steps)], scale=100)
    path = decoder.best_labels(scores, bounds)[0]
    closing = np.array([True, False, True])
    for start, end in pairwise(bounds):
        totals = {
            labels: scores[range(start, end), labels].sum() + steps[labels[:-1], labels[1:]].sum()
            for labels in product(range(3), repeat=end - start)
        }
        best = tuple(path[start:end])
        assert totals[best] == max(totals.values())
        weights = {labels: np.exp(total / 100) for labels, total in totals.items()}
        wanted = sum(w for labels, w in weights.items() if labels[:2] == best[:2] and closing[list(labels[2:3])].all())
        stretch = np.array([[start, min(start + 1, end - 1)]])
        found = decoder.stretch_probabilities(0, scores, bounds, path, stretch, closing)
        assert found[0] == pytest.approx(wanted / sum(weights.values()))


@given(st.sets(st.text(max_size=3)), st.lists(st.text(max_size=3)))
def test_word_table_is_a_dict(words, others):
    numbers = {word: 2 * i + 1 for i, word in enumerate(words)}
    table, asked = WordTable.of(numbers), [*others, *words]
    assert table.get(WordText.of(asked).hashes).tolist() == [numbers.get(word, 0) for word in asked]


@given(st.integers(0, 2**32), st.lists(st.integers(1, 70), min_size=1, max_size=3), st.integers(1, 400))
def test_decoder_finds_the_best_total_for_chains_of_any_size(seed, counts, length):
    random = np.random.default_rng(seed)
    chains = [Chain("test", [""] * n, random.integers(-7000, 7000, (n, n), np.int32)) for n in counts]
    scores = random.integers(-30_000, 30_000, (length, padded_width(sum(counts))), np.int16)
    paths = Decoder(chains, scale=1000).best_labels(scores, bounds_of([length]))
    for chain, path, (first, end) in zip(chains, paths, pairwise(bounds_of(counts)), strict=True):
        own = scores[:, first:end].astype(int)
        best = own[0]
        for row in own[1:]:
            best = (best[:, None] + chain.transitions).max(0) + row
        assert own[range(length), path].sum() + chain.transitions[path[:-1], path[1:]].sum() == best.max()
