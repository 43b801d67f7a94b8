"""Times `indicmwe review` on a long text, in Chromium. It needs the extra test-browser.

    python benchmarks/review_speed.py [--shared ../shared] [--lines 1000000]

The text is raw/mixed.hi again and again, with a number in each line so that no two are the same.
"""

import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from common import argument_parser, raw_lines
from playwright.sync_api import sync_playwright

# From a key to the next frame, and to the word "Saved".
TIME_KEY = """async ([key, code]) => {
    const frame = () => new Promise(requestAnimationFrame), start = performance.now();
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, code, bubbles: true}));
    await frame();
    const drawn = performance.now() - start;
    while (document.getElementById("saved").textContent === "Saving…") await frame();
    return [drawn, performance.now() - start];
}"""


@contextmanager
def timed(what):
    start = time.monotonic()
    yield
    print(f"{what}: {time.monotonic() - start:.1f} s", flush=True)


def time_keys(page, when):
    for key, code in ("ArrowRight", "ArrowRight"), ("Enter", "Enter"):
        times = []
        for _ in range(20):
            times.append(page.evaluate(TIME_KEY, [key, code]))
            page.wait_for_timeout(200)
        for what, each in zip(("drawn", "saved"), zip(*times, strict=True), strict=True):
            print(f"{key} {when}, {what}: median {median(each):.0f} ms, at most {max(each):.0f} ms", flush=True)


def main(arguments, folder):
    lines = islice(cycle(raw_lines(arguments.shared, "mixed.hi")), arguments.lines)
    with Path(folder, "text.txt").open("w", encoding="utf-8") as file:
        file.writelines(f"{number} {line}\n" for number, line in enumerate(lines))
    command = [sys.executable, "-m", "indicmwe", "review", "text.txt", "-o", "corpus.cupt", "--port", "0"]
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(900_000)
        server = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True)
        try:
            with timed("all lines read"):
                with timed("first sentence shown"):
                    page.goto(server.stdout.readline().strip())
                    page.wait_for_selector(".word")
                time_keys(page, "while reading")
                page.wait_for_selector("#progress:not(:has-text('still reading'))")
            time_keys(page, "afterwards")
            with timed("inconsistent expressions"):
                page.keyboard.press("/")
                page.wait_for_selector(".result")
            with timed("search"):
                page.keyboard.insert_text("काम करना")
                page.keyboard.press("Enter")
                page.wait_for_selector("#ruling")
            status = Path(f"/proc/{server.pid}/status").read_text().splitlines()
            print(next(line for line in status if line.startswith("VmHWM")))
            ticks = Path(f"/proc/{server.pid}/stat").read_text().split()[13:15]
            print(f"CPU time: {sum(map(int, ticks)) / 100:.0f} s")
        finally:
            server.kill()


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("--lines", type=int, default=1_000_000)
    with TemporaryDirectory() as folder:
        main(parser.parse_args(), folder)
