"""Lines, words and bytes that are handled in bulk come out as they would one by one."""

import json
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indicmwe.core import jit
from indicmwe.core.arrays import code_points
from indicmwe.core.hashing import Numbering, span_hashes
from indicmwe.core.segment import Segment
from indicmwe.core.tables import key_filter, may_hold
from indicmwe.core.text_lines import in_text_batches, text_segments
from indicmwe.core.word_text import WordStore, WordText
from indicmwe.crf.features import string_attributes
from indicmwe.language.keys import Keys
from indicmwe.pipeline import Tagger
from indicmwe.readers.input_file import InputFile, ReadOptions
from indicmwe.readers.json_fields import read_field
from indicmwe.readers.tally import Tally
from indicmwe.writers.collage import Collage
from indicmwe.writers.utf_8 import utf_8_of_spans

quick = settings(derandomize=True, max_examples=60, deadline=None)
ODD_TEXT = st.text("aकی⟦\x00\n\x7f\x80\u07ff\u0800\ud800\uffff😀", max_size=6)


@quick
@given(st.lists(st.lists(st.text("कa \t\u2028", max_size=5), max_size=4), max_size=8), st.integers(1, 60))
def test_text_batches_hold_the_segments_of_their_lines(blocks, size):
    batches = list(in_text_batches((("".join(f"{line}\n" for line in own), len(own)) for own in blocks), size))
    wanted = list(text_segments(line for own in blocks for line in own))
    assert [batch[i] for batch in batches for i in range(len(batch))] == wanted
    assert [segment for batch in pickle.loads(pickle.dumps(batches)) for segment in batch] == wanted


@quick
@given(st.lists(ODD_TEXT, max_size=5))
def test_spans_are_written_as_python_encodes_them(words):
    text = WordText.of(words)
    written = utf_8_of_spans(text.codes, text.starts[::-1].copy(), text.ends[::-1].copy())
    assert written == "".join(reversed(words)).encode(errors="surrogatepass")


@quick
@given(st.lists(st.tuples(ODD_TEXT, st.integers(0, 30)), min_size=1, max_size=4), st.lists(st.integers(0, 9)))
def test_a_collage_is_its_pieces_end_to_end(repeated, choices):
    texts = [text * times for text, times in repeated]
    out, which = Collage(2 * len(choices)), np.array(choices, np.int64) % len(texts)
    out.put(2 * np.arange(len(which)), texts, which)
    assert out.texts(2 * np.arange(len(which) + 1)) == [texts[i] for i in which]


@quick
@given(st.lists(st.text('कa "\\\n⟦u27e6', max_size=6), min_size=3, max_size=3), st.booleans(), st.integers(0, 2))
def test_a_json_field_is_found_whatever_stands_round_it(texts, is_ascii, place):
    members = [("id", texts[1]), ("inner", {"text" * (place % 2): texts[2]})]
    members.insert(place, ("text", texts[0]))
    line = json.dumps(dict(members), ensure_ascii=is_ascii)
    (segment,) = read_field([line], InputFile("file", [line], ReadOptions(field="text"), False, Tally("file")))
    frame, marked = segment.file_context, f"⟦{segment.text}|X⟧"
    assert json.loads(frame.around(marked)) == dict(members) | {"text": f"⟦{texts[0]}|X⟧"}
    assert not frame.is_literal or frame.escape(marked) == marked


def test_a_result_cuts_the_same_tokens_from_any_kind_of_batch(hindi):
    texts = ["डॉ. ए. के. शर्मा ने <b>काम</b> किया।\nधीरे-धीरे", "", "😀 मदद की"]
    wanted = [hindi.analyse([Segment(text)]).words() for text in texts]
    for lines in (hindi.pipe(texts), hindi.pipe([*texts, ["मदद"]]), map(hindi.tag, texts)):
        assert [pickle.loads(pickle.dumps(line)).tokens for line in lines][:3] == wanted


@quick
@given(st.lists(st.lists(ODD_TEXT, max_size=4), max_size=4))
def test_a_store_gives_back_its_words(parts):
    store, words = WordStore(), ["", *(word for part in parts for word in part)]
    for part in parts:
        store.extend(WordText.of(part))
    assert [store.since(start).words for start in range(len(words))] == [words[i:] for i in range(len(words))]
    taken = store.take(np.arange(len(words))[::-1])
    assert taken.words == taken.cut(taken.starts, taken.ends) == words[::-1]


@pytest.mark.parametrize("is_compiling", [False, True])
def test_a_word_has_one_hash_however_it_is_worked_out(monkeypatch, is_compiling):
    monkeypatch.setattr(jit, "is_compiling", lambda: is_compiling)
    text = WordText.of(["", "काम", "a", "बहुत-लंबा-सा-शब्द", "😀"])
    assert span_hashes(text.codes, text.starts, text.ends).tolist() == string_attributes(text)[:, 0].tolist()


def test_numbers_stay_while_their_table_grows():
    jit.compile_from_now_on()
    chance, numbering, wanted = np.random.default_rng(0), Numbering(), {}
    hashes = chance.integers(1, 2**64, 20_000, np.uint64)
    for size in (0, 3, 500, 9000, 10, 30_000):
        asked, known = chance.choice(hashes, size), len(wanted)
        numbers, firsts = numbering.number(asked)
        assert numbers.tolist() == [wanted.setdefault(one, len(wanted)) for one in asked.tolist()]
        assert asked[firsts].tolist() == list(wanted)[known:]


def test_a_filter_passes_all_its_keys_and_few_others():
    own, others = np.random.default_rng(0).integers(1, 2**64, (2, 3000), np.uint64)
    words = key_filter(own)
    assert may_hold(words, own).all() and may_hold(words, others).mean() < 0.1


def test_a_tagger_is_sound_after_an_interruption(hindi, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    tagger, text = Tagger(hindi.model), "उसने काम किया।"
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Keys, "analyse", interrupt)
        tagger.tag(text)
    assert tagger.tag(text) == hindi.tag(text)
    assert tagger.analyse([Segment(text)]).words() == ["उसने", "काम", "किया", "।"]


def test_code_points_keep_a_nul_at_the_end():
    assert (code_points("").tolist(), code_points("a\0").tolist()) == ([], [97, 0])
