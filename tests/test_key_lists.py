import random

import numpy as np
import pytest

from indicmwe.core.mwe import Label, MweTable
from indicmwe.core.segment import Segment
from indicmwe.finders.word_lists import KeyList


@pytest.mark.parametrize("size", [5, 3000])
def test_a_key_list_answers_as_a_dictionary_does(hindi, size):
    chance = random.Random(size)
    words = ["".join(chance.choices("कमलनरसत", k=4)) + chance.choice(["", "ों", "े"]) for _ in range(size)]
    readings = hindi.analyse([Segment(" ".join(words))]).readings
    vocabulary = readings.vocabulary
    numbers = {key: number for number, key in enumerate(vocabulary.keys[::3] + readings.lemma_keys[::5], 1)}
    listed, start = KeyList.of(numbers), max(len(vocabulary) - size, 0)

    def expected(keys):
        return [numbers.get(key, 0) for key in keys]

    assert listed.of_types(vocabulary, start).tolist() == expected(vocabulary.keys[start:])
    assert listed.of_readings(readings, start).tolist() == expected(vocabulary.keys[i] for i in readings.types[start:])
    assert listed.of_lemmas(readings, start).tolist() == expected(readings.lemma_keys[start:])


def test_tags_stay_with_their_mwes():
    chance = random.Random(0)
    tags = chance.choices(["MWE_NE", "MWE_IP", "MWE_C_N"], k=40)
    table = MweTable.of([[at, at + 1] for at in chance.sample(range(99), 40)], list(map(Label, tags)))
    table = MweTable.concatenate([table.take(np.arange(40) % 3 == 0), table]).in_text_order()
    assert table.tagged("MWE_NE", "MWE_IP").tolist() == [tag != "MWE_C_N" for tag in table.tags()]
