"""The review without a browser: its files, its order, its search and its server's guards."""

import socket
import time
from contextlib import ExitStack

import numpy as np
import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

import indicmwe
from indicmwe import InputError
from indicmwe.core.segment import Segment
from indicmwe.reviewing import order, survey
from indicmwe.reviewing.corpus_file import CorpusFile
from indicmwe.reviewing.disk import NotSaved
from indicmwe.reviewing.lexicon_file import Ruling
from indicmwe.reviewing.retraining import Retraining
from indicmwe.reviewing.sentences import DONE, NEW, STARTED, Annotation, Mark, key_of
from indicmwe.reviewing.session import Change, Conflict, open_review
from indicmwe.tasks.train import train
from indicmwe.web.app import CORPUS_HEADER, make_app

WORK, HELP = "उसने काम नहीं किया।", "उसने मेरी मदद की।"
GAPPY = Mark((1, 3), "MWE_C_N", decided=True)


@pytest.fixture
def review(tmp_path):
    """Opens a review of these lines, after closing the one before."""
    with ExitStack() as stack:

        def start(*lines, name="text.txt", output="corpus.cupt"):
            stack.close()
            if lines:
                (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
            return stack.enter_context(open_review(tmp_path / name, tmp_path / output))

        yield start


def offered(session):
    return {one.sentence.segment.text: one for one in session.upcoming(100)}


def save(session, shown, status=DONE, marks=None, cleared=()):
    annotation = Annotation(status, shown.annotation.marks if marks is None else tuple(marks), cleared)
    return session.save([Change(shown.sentence.key, shown.sentence.place, shown.version, annotation)])[0]


def mwes_in(path):
    return {line.text: [(mwe.text, mwe.tag) for mwe in line.mwes] for line in indicmwe.read(path)}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("output", ["corpus.cupt", "corpus.cupt.gz"])
def test_an_accepted_sentence_is_in_the_corpus_and_is_not_offered_again(review, tmp_path, output):
    session = review(f"{WORK} {HELP}", "", WORK, "Only English here.", output=output)
    assert set(offered(session)) == {WORK, HELP}
    save(session, offered(session)[WORK])
    assert mwes_in(tmp_path / output) == {WORK: [("काम किया", "MWE_C_N")]}
    assert set(offered(review("नया पहला वाक्य।", HELP, WORK, output=output))) == {"नया पहला वाक्य।", HELP}


def test_what_nobody_decided_is_written_as_undecided_and_comes_first(review, tmp_path):
    session = review("उसने काम शुरू कर दिया।", "जल सखी गीता रानी बस अड्डा पहुँची।")
    marks = Mark((2, 3), "MWE_C_ADJ", decided=True), Mark((3, 4), "MWE_C_V")
    save(session, offered(session)["उसने काम शुरू कर दिया।"], STARTED, marks, cleared=(1,))
    rows = [line.split("\t") for line in (tmp_path / "corpus.cupt").read_text(encoding="utf-8").split("\n")]
    assert [row[-1] for row in rows if len(row) > 1] == ["_", "*", "1:MWE_C_ADJ", "1", "_", "_"]
    assert review().upcoming(2)[0].annotation == Annotation(STARTED, marks, (1,))


WORDS = st.sampled_from(["काम", "किया", "#", "_", "*", "-", "।", "<a b='c'>", "=1", "⟦", "a\u2028b", "1-2", "ज़ोर"])


@given(st.lists(WORDS, min_size=1, max_size=7), st.sampled_from([STARTED, DONE]), st.data())
def test_any_annotation_is_read_back_as_it_was_saved(hindi, tmp_path_factory, words, status, data):
    visible = [i for i, word in enumerate(words) if not word.startswith("<")]
    members = st.sets(st.sampled_from(visible), min_size=1).map(sorted).map(tuple) if visible else st.nothing()
    decided = st.booleans() if status == STARTED else st.just(True)
    mark = st.builds(Mark, members, st.sampled_from(["MWE_NE", "own tag"]), st.sampled_from(["", "term"]), decided)
    marks = tuple(sorted(data.draw(st.lists(mark, max_size=4 * bool(visible), unique_by=lambda mark: mark.members))))
    free = sorted(set(range(len(words))).difference(*(mark.members for mark in marks)))
    annotation = Annotation(status, marks, tuple(free[::2]) if status == STARTED else ())
    corpus = CorpusFile(tmp_path_factory.mktemp("corpus") / "corpus.cupt")
    corpus.change({key_of(words): corpus.draft(Segment.of_words(words), annotation, hindi.analyse)})
    read_back = CorpusFile(corpus.path).sentences[key_of(words)]
    assert (read_back.segment.words, read_back.annotation) == (words, annotation)
    assert corpus.draft(read_back.segment, annotation, hindi.analyse).block == read_back.block


def test_a_stale_change_is_refused_whole_but_a_repeated_one_is_not(review, tmp_path):
    session = review(WORK, HELP)
    work, help_ = offered(session)[WORK], offered(session)[HELP]
    save(session, work, marks=[GAPPY])
    save(session, work, marks=[GAPPY])
    with pytest.raises(Conflict):
        session.save([Change(one.sentence.key, one.sentence.place, "", Annotation(DONE)) for one in (help_, work)])
    assert mwes_in(tmp_path / "corpus.cupt") == {WORK: [("काम किया", "MWE_C_N")]}


def test_undoing_the_first_decision_takes_the_sentence_out(review, tmp_path):
    session = review(WORK)
    first = offered(session)[WORK]
    save(session, first._replace(version=save(session, first).version), NEW)
    assert mwes_in(tmp_path / "corpus.cupt") == {} and set(offered(review())) == {WORK}


def test_a_corpus_keeps_its_other_sentences_and_edits_by_hand(review, tmp_path):
    corpus, example = tmp_path / "corpus.cupt", (ROOT / "examples/hindi.cupt").read_text(encoding="utf-8")
    before = example + example.split("\n\n")[1] + "\n\n"  # with a repeated sentence
    corpus.write_text("\ufeff" + before, encoding="utf-8", newline="\r\n")
    session = review("यह पहला वाक्य है।", "यह दूसरा वाक्य है।")
    save(session, offered(session)["यह पहला वाक्य है।"])
    edited = corpus.read_text(encoding="utf-8") + "# a note\n1\tहाँ" + "\t_" * 8 + "\t*\n\n"
    assert edited.startswith(before)
    corpus.write_text(edited + "1\thalf a row", encoding="utf-8")
    with pytest.raises(NotSaved, match="corpus.cupt:.*columns"):
        save(session, offered(session)["यह दूसरा वाक्य है।"])
    corpus.write_text(edited, encoding="utf-8")
    save(session, offered(session)["यह दूसरा वाक्य है।"])
    assert corpus.read_text(encoding="utf-8").startswith(edited)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("corpus.txt", None, "end its name"),
        ("corpus.cupt", "My notes\n", "columns"),
        ("corpus.cupt", "1\tहाँ" + "\t_" * 8 + "\n", "column of MWEs"),
        ("corpus.cupt", "# global.columns = ID FORM NOTE PARSEME:MWE\n1\tहाँ\tx\t*\n", "columns of its own"),
        ("missing/corpus.cupt", None, "folder is missing"),
    ],
)
def test_an_output_that_is_no_reviewed_corpus_is_refused(review, tmp_path, name, content, cause):
    if content:
        (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        review(WORK, output=name)


def test_two_reviews_cannot_write_one_corpus(review, tmp_path):
    review(WORK)
    with pytest.raises(InputError, match="another"), open_review(tmp_path / "text.txt", tmp_path / "corpus.cupt"):
        pass


def test_the_marks_of_an_annotated_file_are_the_suggestions(review):
    session = review("⟦उसने काम|MWE_NE⟧ नहीं किया।", HELP)
    assert [one.annotation.marks for one in map(offered(session).get, (WORK, HELP))] == [(Mark((0, 1), "MWE_NE"),), ()]
    session.decide(Ruling("उसने काम", False))
    session.decide(Ruling("मदद करना", True, "MWE_IP"))
    assert [one.annotation.marks for one in map(offered(session).get, (WORK, HELP))] == [(), (Mark((2, 3), "MWE_IP"),)]


def test_a_decision_for_everywhere_is_what_tag_then_gives(review, tmp_path):
    session, lexicon = review(WORK, "जल सखियों ने मदद की।"), tmp_path / "corpus.lexicon.tsv"
    session.decide(Ruling("काम करना", False))
    undoing = session.decide(Ruling("जल सखी", True, "MWE_C_ADV"))
    tagger = indicmwe.load("hi", lexicons=lexicon)
    for text, shown in offered(session).items():
        assert [(m.lemma, m.tag) for m in tagger.tag(text).mwes] == [(one.lemma, one.tag) for _, one in shown.marks]
    assert tagger.tag(WORK).mwes == [] and tagger.tag("जल सखियों ने").mwes[0].tag == "MWE_C_ADV"
    session.decide(undoing)
    assert [ruling.expression for ruling in review().lexicon.rulings.values()] == ["काम करना"]


@pytest.mark.filterwarnings("ignore::indicmwe.InputWarning")
def test_the_lexicon_keeps_notes_and_takes_nothing_that_it_would_misread(review, tmp_path):
    lexicon = tmp_path / "corpus.lexicon.tsv"
    lexicon.write_text("Expression;who;Accept\r\nज़ोर देना;Asha;yes\r\n", encoding="utf-16")
    session = review(WORK)
    session.decide(Ruling("जोर देना", False))
    saved = lexicon.read_text(encoding="utf-8-sig")
    assert saved == "Expression\twho\tAccept\ttag\tkind\tgloss\nज़ोर देना\tAsha\tno\t\t\t\n"
    for expression in ("=काम करना", "# काम", "काम | धाम", " "):
        with pytest.raises(InputError, match="cannot go into the lexicon"):
            session.decide(Ruling(expression, True, "MWE_C_N"))
    assert lexicon.read_text(encoding="utf-8-sig") == saved


def test_search_finds_inflected_and_unmarked_uses_and_the_overview_the_inconsistent(review):
    session = review(WORK, "वे काम करेंगे।", "हमने काम किया।", "काम बहुत है।", HELP)
    save(session, offered(session)[WORK], marks=[])
    save(session, offered(session)["हमने काम किया।"], marks=[Mark((1, 2), "MWE_IP")])
    found = session.search("काम किया")
    counts = {row["outcome"]: (row["decided"], row["suggested"]) for row in found["outcomes"]}
    assert (found["expression"], counts) == ("काम करना", {"unmarked": (1, 0), "MWE_IP": (1, 0), "MWE_C_N": (0, 1)})
    assert [(row["expression"], row["in_decisions"]) for row in session.overview()["inconsistent"]] == [
        ("काम करना", True)
    ]


def test_the_doubtful_come_first_and_their_like_later(hindi):
    texts = ["क ख", "ग घ", "ग घ ङ", "च छ"]
    batch, ranking = hindi.analyse(list(map(Segment, texts))), order.Order(lambda key: False)
    doubt = {"क": 0, "ख": 0, "ग": 0.5, "घ": 0.5, "ङ": 0.1, "च": 0.4, "छ": 0.4}
    ranking.add(batch, np.array([doubt[word] for word in batch.words()]), 0)
    assert [texts[one.place] for one in ranking.best(4)] == ["ग घ ङ", "च छ", "ग घ", "क ख"]


def test_the_order_learns_from_the_decisions_unasked(review, tmp_path, monkeypatch):
    ranked_by = []
    rank_afresh = survey.TextSurvey.rank_afresh
    monkeypatch.setattr(
        survey.TextSurvey, "rank_afresh", lambda *given: ranked_by.append(given[1]) or rank_afresh(*given)
    )
    session = review(*(f"उसने {number} बार मेरी मदद की।" for number in range(30)))
    annotation = Annotation(DONE, (Mark((4, 5), "MWE_C_ADV"),))
    session.save([Change(one.sentence.key, one.sentence.place, "", annotation) for one in session.upcoming(25)])
    wait_for(lambda: not session.status()["busy"])
    assert [tagger.model.card["corpora"][0]["sentences"] for tagger in ranked_by] == [25]
    assert len(session.upcoming(25)) == 5 and not (tmp_path / "corpus.retrained.model").exists()


def test_a_long_text_is_read_in_the_background_and_all_of_it_is_offered(review, monkeypatch):
    monkeypatch.setattr(survey, "_PIECE_CHARACTERS", 50)
    monkeypatch.setattr(order, "POOL", 5)
    session = review(*(f"उसने {number} बार काम किया।" for number in range(40)), HELP)
    wait_for(lambda: not session.status()["busy"])
    assert session.search("मदद करना")["occurrences"][0]["shown"]["line"] == 41
    while (upcoming := session.upcoming(5)) or session.status()["busy"]:
        for shown in upcoming:
            save(session, shown)
    assert session.status()["done"] == 41


def test_damage_late_in_a_file_is_reported_and_stops_no_review(review, tmp_path):
    (tmp_path / "text.txt").write_bytes(f"{WORK} {HELP}\n".encode() * 60_000 + b"\xff\n")
    session = review()
    wait_for(lambda: not session.status()["busy"])
    assert "text.txt:60001" in session.status()["problem"] and save(session, session.upcoming(1)[0]).version


@pytest.mark.parametrize(("gain", "is_kept"), [(1, True), (-1, False)])
def test_a_model_that_got_no_worse_is_saved_and_used_from_then_on(review, tmp_path, monkeypatch, gain, is_kept):
    def tags(session):
        return [mark.tag for mark in offered(session)[HELP].annotation.marks]

    def train_with_scores(corpus, **options):
        model = train(corpus, **options)
        model.card["held_out"] = {"f1": 80 + gain, "base": {"f1": 80}}
        return model

    monkeypatch.setattr("indicmwe.tasks.train.train", train_with_scores)
    session = review(HELP, *(f"उसने {number} बार मेरी मदद की।" for number in range(40)))
    lessons = [one for text, one in offered(session).items() if text != HELP]
    annotation = Annotation(DONE, (Mark((4, 5), "MWE_C_ADV"),))
    session.save([Change(one.sentence.key, one.sentence.place, "", annotation) for one in lessons])
    session.retrain()
    wait_for(lambda: not session.status()["retraining"]["running"])
    assert session.status()["retraining"]["kept"] == (tmp_path / "corpus.retrained.model").exists() == is_kept
    assert tags(session) == tags(review()) == ["MWE_C_ADV" if is_kept else "MWE_C_N"]


def test_the_undecided_words_of_a_partly_reviewed_text_get_suggestions(review):
    words, marks = ["उसने", "लाल", "किताब", "से", "मदद", "की", "।"], ["*", "1:MWE_NE", "1", "*", "_", "_", "*"]
    rows = [
        f"{n}\t{word}" + "\t_" * 8 + f"\t{mark}" for n, (word, mark) in enumerate(zip(words, marks, strict=True), 1)
    ]
    (shown,) = review(*rows, name="text.cupt").upcoming(5)
    assert [mark.members for mark in shown.annotation.marks] == [(1, 2), (4, 5)]


def test_a_model_retrained_from_another_base_is_not_used(review, tmp_path):
    session = review(WORK)
    save(session, offered(session)[WORK])
    session.retrain()
    wait_for(lambda: not session.status()["retraining"]["running"])
    other, warnings = indicmwe.load(ROOT / "tests/fixtures/format-3.model").model, []
    assert session.retraining.saved(warnings.append)
    assert not Retraining(other, tmp_path / "corpus.cupt", session.retraining.output, print).saved(warnings.append)
    assert "made from another model" in warnings[-1]


def test_other_sites_can_neither_read_nor_write(review, tmp_path):
    session = review(WORK)
    client, own = make_app(session).test_client(), {CORPUS_HEADER: session.identity}
    body = {"sentences": [offered(session)[WORK].as_dict() | {"status": DONE}]}
    for headers, status in [
        ({}, 403),
        (own | {"Origin": "http://localhost:1"}, 403),
        (own | {"Origin": "null"}, 403),
        (own | {"Host": "rebound.example", "Origin": "http://rebound.example"}, 400),
        ({CORPUS_HEADER: "that of another corpus"}, 503),
    ]:
        assert client.post("/api/save", json=body, headers=headers).status_code == status
    assert client.get("/", headers={"Host": "rebound.example"}).status_code == 400
    assert not any(name.startswith("Access-Control") for name, _ in client.options("/api/save").headers)
    assert not (tmp_path / "corpus.cupt").exists()
    assert client.post("/api/save", json=body, headers=own).status_code == 200


@pytest.mark.parametrize(
    "change",
    [{"marks": 1}, {"status": "x"}, {"cleared": [9]}, {"key": "x"}]
    + [{"marks": [GAPPY._replace(**bad)._asdict()]} for bad in ({"members": [3, 1]}, {"tag": "a\tb"}, {"kind": "a\n"})],
)
def test_a_malformed_request_changes_nothing(review, tmp_path, change):
    session = review(WORK)
    body = {"sentences": [offered(session)[WORK].as_dict() | {"status": STARTED} | change]}
    answer = make_app(session).test_client().post("/api/save", json=body, headers={CORPUS_HEADER: session.identity})
    assert answer.status_code == 400 and not (tmp_path / "corpus.cupt").exists()


def test_a_port_in_use_gets_one_message(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("review", ROOT / "examples/hindi.txt", "-o", "c.cupt", "--port", taken.getsockname()[1])
    assert result.returncode == 2 and result.stderr.count("\n") == 1 and "--port" in result.stderr
