"""The review page in Chromium. Most tests serve it from this process; those of crashes run the real command."""

import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from threading import Thread

import pytest
from conftest import ROOT
from werkzeug.serving import make_server

import indicmwe
from indicmwe.reviewing.session import open_review
from indicmwe.web.app import make_app

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
expect = playwright.expect
expect.set_options(timeout=30_000)

# A file that has a mark gets no suggestions from the model.
PLAIN = "⟦यह|MWE_NE⟧ एक दो तीन - चार है।"
WORK, WORKED, HELP = "उसने काम नहीं किया।", "हमने काम किया।", "उसने मेरी मदद की।"


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@contextmanager
def serving(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield f"http://127.0.0.1:{server.port}/"
    server.shutdown()


class Reviewer:
    def __init__(self, page, folder):
        self.page, self.corpus, self.lexicon = page, folder / "corpus.cupt", folder / "corpus.lexicon.tsv"

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)

    def word(self, text):
        return self.page.get_by_role("option", name=text, exact=True)

    def click(self, name):
        self.page.get_by_role("button", name=name).click()

    def text(self):
        return " ".join(self.page.locator(".word").all_text_contents())

    def on_disk(self):
        """As soon as the page says that it is."""
        expect(self.page.locator("#saved")).to_have_text("Saved")
        return [[(mwe.text, mwe.tag) for mwe in line.mwes] for line in indicmwe.read(self.corpus)]


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a tab. A script's error, or a request to anywhere else, fails the test."""
    context, faults = browser.new_context(), []

    def open_tab(address):
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
        page.goto(address)
        page.wait_for_selector(".word")
        return Reviewer(page, tmp_path)

    yield open_tab
    context.close()
    assert faults == []


@pytest.fixture
def review(visit, tmp_path):
    with ExitStack() as stack:

        def start(*lines, name="text.txt"):
            (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
            session = stack.enter_context(open_review(tmp_path / name, tmp_path / "corpus.cupt"))
            return visit(stack.enter_context(serving(make_app(session))))

        yield start


def test_by_keyboard_alone(review):
    user = review(PLAIN)
    user.press("Delete ArrowRight Space ArrowRight ArrowRight Space 1")
    assert user.on_disk() == [[("एक तीन", "MWE_C_N")]]
    user.press("Shift+ArrowRight Shift+ArrowRight 7")
    overlapping = [[("एक तीन", "MWE_C_N"), ("तीन - चार", "MWE_RP")]]
    assert user.on_disk() == overlapping
    user.press("ArrowUp 0 e ArrowRight Space Enter")
    assert user.on_disk() == [[("एक दो तीन", "MWE_NE"), ("तीन - चार", "MWE_RP")]]
    user.press("Enter")
    expect(user.page.locator("#hint")).to_contain_text("No sentence is left")
    user.press("u Control+z u")
    assert user.on_disk() == overlapping
    user.press("u u u")
    assert user.on_disk() == []
    user.press("y Control+Shift+z Enter")
    assert user.on_disk() == [[("एक तीन", "MWE_C_N")]]
    expect(user.page.locator("#progress")).to_contain_text("1 reviewed")


def test_by_mouse_alone(review):
    user = review(PLAIN)
    user.word("एक").click()
    user.word("तीन").click()
    user.click("3C_ADJ")
    user.word("दो").drag_to(user.word("चार"))
    user.click("Add as")
    user.page.locator(".bar.first").first.click()
    user.click("Delete")
    user.page.locator("#marks li").last.click()
    user.click("8IP")
    expect(user.page.locator("aside")).to_contain_text("would a word-for-word translation mislead", use_inner_text=True)
    user.click("Accept sentence")
    assert user.on_disk() == [[("एक तीन", "MWE_C_ADJ"), ("दो तीन - चार", "MWE_IP")]]


def test_urdu_runs_right_to_left_and_its_keyboard_layout_works(review):
    user = review("⟦اس|MWE_NE⟧ نے New York میں بہت دن تک کام نہیں کیا۔")
    lefts = [user.word(word).bounding_box()["x"] for word in ("میں", "New", "York", "نے", "اس")]
    assert lefts == sorted(lefts)
    user.page.locator("#sentence").dispatch_event("keydown", {"key": "د", "code": "KeyD"})
    user.press("Shift+ArrowLeft")
    user.page.locator("#sentence").dispatch_event("keydown", {"key": "۲", "code": "Digit2"})
    assert user.on_disk() == [[("اس نے", "MWE_C_V")]]


def test_one_decision_covers_an_expression_everywhere(review):
    user = review(WORK, WORKED, "वे काम करेंगे।")
    user.press("Enter 8 a Enter")
    expect(user.page.locator("#marks .chip")).to_have_text(["IP"])
    assert [[tag for _, tag in mwes] for mwes in user.on_disk()] == [["MWE_C_N"], ["MWE_IP"]]
    assert indicmwe.load("hi", lexicons=user.lexicon).tag("वह काम करता है।").mwes[0].tag == "MWE_IP"

    user.press("/")
    expect(user.page.locator(".result").first).to_contain_text(re.compile("काम करना.*your decisions differ"))
    user.press("ArrowDown Enter")
    user.click("Change 1 earlier decision")
    assert [[tag for _, tag in mwes] for mwes in user.on_disk()] == [["MWE_IP"], ["MWE_IP"]]
    user.click("Never mark")
    user.on_disk()
    assert indicmwe.load("hi", lexicons=user.lexicon).tag(WORK).mwes == []
    user.press("Escape u")
    user.on_disk()
    assert indicmwe.load("hi", lexicons=user.lexicon).tag(WORK).mwes[0].tag == "MWE_IP"


def test_a_search_leads_to_a_sentence_and_back(review):
    user = review(WORK, HELP)
    user.press("/")
    user.page.keyboard.insert_text("मदद करना")
    user.press("Enter")
    user.page.locator(".result", has_text="line 2").press("Enter")
    user.press("d Enter")
    expect(user.page.locator("#results h2").last).to_have_text("not marked 1 decided, 0 suggested")
    assert user.on_disk() == [[]]


def test_why_shows_the_lexicons_line_and_adds_a_near_miss(review):
    user = review("उसने साबुन से हाथ धोए और मेरी मदद की।")
    user.word("मदद").click()
    user.word("की").click()
    user.press("8 a w")
    expect(user.page.locator("#why article", has_text="मदद की").first).to_contain_text("corpus.lexicon.tsv:2")
    expect(user.page.locator("#why tr", has_text="धोए").last).to_contain_text("धोना")
    miss = user.page.locator("#why article", has_text="साबुन rules this sense out")
    miss.get_by_role("button", name="Add").first.click()
    assert ("हाथ धोए", "MWE_IP") in user.on_disk()[0]


def test_a_reload_returns_to_the_sentence_and_two_tabs_lose_nothing(review, visit):
    one = review(WORK, HELP)
    other, text = visit(one.page.url), one.text()
    other.page.route("**/api/sentence", lambda route: route.abort())  # as if both were in view all the time
    one.press("0")
    one.on_disk()
    one.page.reload()
    expect(one.page.locator("#marks .chip")).to_have_text(["NE"])
    assert one.text() == other.text() == text

    other.page.route("**/api/save", lambda route: route.abort())  # or the refusal might come between the two keys
    other.press("8 Enter")
    other.page.unroute("**/api/save")
    expect(other.page.locator("#saved")).to_have_text("Not saved")
    expect(other.page.locator("#marks .chip")).to_have_text(["NE"])
    assert [mwe.tag for line in indicmwe.read(one.corpus) for mwe in line.mwes] == ["MWE_NE"]
    other.click("Use mine")
    assert other.on_disk()[0][0][1] == "MWE_IP"
    one.page.evaluate("dispatchEvent(new Event('focus'))")
    expect(one.page.locator("#status")).to_have_text("reviewed")


@pytest.mark.skipif(sys.platform != "linux", reason="limits the size of another process's files")
def test_a_full_disk_and_a_kill_lose_nothing(visit, tmp_path):
    import resource

    (tmp_path / "text.txt").write_text("\n".join([WORK, WORKED, HELP]), encoding="utf-8")
    with ExitStack() as stack:

        def start(port):
            command = [sys.executable, "-m", "indicmwe", "review", "text.txt", "-o", "corpus.cupt", "--port", port]
            server = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True))
            stack.callback(server.kill)
            return server, server.stdout.readline().strip()

        server, address = start("0")
        user = visit(address)
        user.press("Enter")
        assert len(user.on_disk()) == 1
        before, unlimited = user.corpus.read_bytes(), resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (len(before) + 10, unlimited[1]))
        user.press("Enter")
        expect(user.page.locator("#problems")).to_contain_text("Not saved yet: corpus.cupt: File too large")
        assert user.corpus.read_bytes() == before
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, unlimited)
        assert len(user.on_disk()) == 2

        server.kill()
        server.wait()
        user.press("Enter")
        expect(user.page.locator("#saved")).to_have_text("Not saved")
        start(address.strip("/").rpartition(":")[2])
        assert len(user.on_disk()) == 3


def test_users_text_stays_text(review):
    script = "<img src=x onerror=\"document.title='run'\">"
    user = review(f"उसने {script} काम किया </script> &amp; {{{{7*7}}}}।", name="<b>.txt")
    assert script in user.text() and "&amp;" in user.text()
    user.press("Enter /")
    expect(user.page.locator(".result").last).to_contain_text(script)
    assert user.page.title() == "Review <b>.txt" and user.page.locator("img, b").count() == 0


def test_another_site_can_neither_read_nor_write_nor_frame(review, browser):
    user = review(WORK)
    identity = user.page.evaluate("JSON.parse(document.getElementById('settings').text).identity")

    def site(environment, respond):
        respond("200 OK", [("Content-Type", "text/html")])
        return [f'<iframe src="{user.page.url}"></iframe>'.encode()]

    attempts = """([address, identity]) => {
        const body = JSON.stringify({expression: "काम करना", accept: false});
        const headers = {"Content-Type": "application/json", "X-Review": identity};
        return Promise.all([
            fetch(address),
            fetch(address + "api/decide", {method: "POST", body, headers}),
            fetch(address + "api/decide", {method: "POST", body, headers, mode: "no-cors"}),
        ].map((asked) => asked.then((answer) => answer.text(), () => "")));
    }"""
    with serving(site) as address, browser.new_page() as page:
        page.goto(address)
        assert page.evaluate(attempts, [user.page.url, identity]) == ["", "", ""]
        assert page.frames[1].locator("#sentence").count() == 0
    assert not user.lexicon.exists()


def test_retraining_shows_the_scores_before_and_after(review, tmp_path):
    shutil.copy(ROOT / "examples/hindi.cupt", tmp_path / "corpus.cupt")
    user = review("यह नया वाक्य है।")
    user.press("r Enter")
    expect(user.page.locator("#scores table")).to_be_visible()
    scores = indicmwe.train(user.corpus, base="hi", jobs=1).card["held_out"]
    expect(user.page.locator("#scores td").first).to_have_text(f"{scores['base']['f1']:.1f}")
    expect(user.page.locator("#scores td").nth(1)).to_have_text(f"{scores['f1']:.1f}")
