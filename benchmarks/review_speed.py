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
from tempfile import TemporaryDirectory

from common import argument_parser, raw_lines
from playwright.sync_api import sync_playwright

KEYS = 20


def cpu_time(process):
    """On Linux. Unlike the wall time, it hardly depends on what else the machine is doing."""
    return sum(map(int, Path(f"/proc/{process.pid}/stat").read_text().split()[13:15])) / 100


@contextmanager
def timed(what, server):
    wall, cpu = time.monotonic(), cpu_time(server)
    yield
    print(f"{what}: {cpu_time(server) - cpu:.1f} s of the server's CPU, {time.monotonic() - wall:.1f} s", flush=True)


def time_keys(page, server):
    """The page's time includes drawing, and all that it does until the decision is saved."""
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def times():
        metrics = {row["name"]: row["value"] for row in tools.send("Performance.getMetrics")["metrics"]}
        return metrics["TaskDuration"], cpu_time(server)

    for key in "ArrowRight", "Enter":
        before = times()
        for _ in range(KEYS):
            page.keyboard.press(key)
            page.wait_for_timeout(500)
        own, servers = (1000 * (end - start) / KEYS for start, end in zip(before, times(), strict=True))
        print(f"{key}: {own:.0f} ms of the page's CPU, {servers:.0f} ms of the server's", flush=True)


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
            with timed("all lines read", server):
                with timed("first sentence shown", server):
                    page.goto(server.stdout.readline().strip())
                    page.wait_for_selector(".word")
                page.wait_for_selector("#progress:not(:has-text('still reading'))")
            time_keys(page, server)
            with timed("inconsistent expressions", server):
                page.keyboard.press("/")
                page.wait_for_selector(".result")
            with timed("search", server):
                page.keyboard.insert_text("काम करना")
                page.keyboard.press("Enter")
                page.wait_for_selector("#ruling")
            status = Path(f"/proc/{server.pid}/status").read_text().splitlines()
            print(next(line for line in status if line.startswith("VmHWM")))
        finally:
            server.kill()


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("--lines", type=int, default=1_000_000)
    with TemporaryDirectory() as folder:
        main(parser.parse_args(), folder)
