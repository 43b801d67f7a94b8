"""Times every command but `tag`, and its Python function, on a small input, a usual one and ten times that.

    python benchmarks/commands.py [COMMAND...] [--shared ../shared] [--work build] [--runs 1]

It prints the table of docs/speed.md: the wall time and peak memory of whole processes on one core. Run it on an
otherwise idle Linux machine. The inputs are made once and kept in the work folder.
"""

import json
import re
from collections import Counter
from collections.abc import Callable
from http.client import HTTPConnection
from itertools import count, islice
from pathlib import Path
from statistics import median
from typing import NamedTuple
from urllib.parse import urlsplit

from common import argument_parser
from timing import INDICMWE, PYTHON, lines_of, made, run

WORD = re.compile(r"[a-z]{4,}|[\u0900-\u0963]{3,}")
LATIN, DEVANAGARI = "bcdfgklmnprt", "कगचजटडतदपबमल"
RARE = 3  # uses of a word


def grown(items, size):
    """So many, from copy after copy. Each has rare words of its own, so the vocabulary grows as a real one does."""
    uses = Counter(word for item in items for word in set(WORD.findall(item)))

    def respelt(item, copy):
        def word(match):
            letters = LATIN if match[0].isascii() else DEVANAGARI
            return letters[copy % len(letters)] * (uses[match[0]] < RARE) + match[0]

        return WORD.sub(word, item) if copy else item

    return islice((respelt(item, copy) for copy in count() for item in items), size)


def corpus_lines(*names):
    return [line for name in names for line in lines_of(shared / "corpora" / name)]


def text(lines):
    names = (f"raw/{name}.hi.txt.gz" for name in ("mixed", "literature"))
    return made(work / f"{lines}.txt", lambda: grown(corpus_lines(*names), lines))


def pairs(size):
    names = (f"parallel/{name}.en-hi.tsv.gz" for name in ("health", "biographies", "wikipedia", "bible"))
    return made(work / f"{size}.tsv", lambda: grown(corpus_lines(*names), size))


def annotated(sentences):
    def lines():
        header, *rows = corpus_lines(*(f"hi/{name}.cupt.gz" for name in ("news-dev", "fiction-train", "news-train")))
        blocks = "\n".join(row for row in rows if not row.startswith("#")).strip().split("\n\n")
        return [header, *(f"{block}\n" for block in grown(blocks, sentences))]

    return made(work / f"{sentences}.cupt", lines)


def written_by(command, source, suffix):
    if not (path := source.with_suffix(f".{command}{suffix}")).exists():
        run([*INDICMWE, command, source, "-o", path])
    return path


def system_output(size):
    """The reference without every fifth word."""
    references = (line.split("\t")[0].split() for line in lines_of(pairs(size)))
    lines = (" ".join(word for place, word in enumerate(words, 1) if place % 5) for words in references)
    return made(work / f"{size}.en", lambda: lines)


def first_sentences(server_output):
    """Asks the review's server what its page asks first."""
    server = HTTPConnection(urlsplit(server_output.readline().decode()).netloc)
    server.request("GET", "/")
    identity = re.search(r'"identity": "([^"]+)"', server.getresponse().read().decode())[1]
    server.request("POST", "/api/upcoming", '{"seen": []}', {"X-Review": identity, "Content-Type": "application/json"})
    assert json.load(server.getresponse())["sentences"]


class Case(NamedTuple):
    """In the `arguments` and the `script`, {0} and {1} are the inputs, and {out} is a path without its suffix."""

    unit: str
    sizes: tuple[int, ...]
    inputs: Callable[[int], list]
    arguments: str
    script: str
    until: Callable | None = None


TEXT_SIZES, PAIR_SIZES = (100, 50_000, 500_000), (100, 20_000, 200_000)
CASES = {
    "align": Case(
        "pairs", PAIR_SIZES, lambda n: [pairs(n)], "{0} -o {out}.jsonl", "indicmwe.align({0}, {out} + '.jsonl')"
    ),
    "align --format glossary": Case(
        "pairs", PAIR_SIZES, lambda n: [pairs(n)], "{0} -o {out}.tsv", "indicmwe.align({0}, {out} + '.tsv')"
    ),
    "score-mt": Case(
        "lines",
        (10, 2000, 20_000),
        lambda n: [written_by("align", pairs(n), ".jsonl"), system_output(n)],
        "{0} {1}",
        "print(indicmwe.score_mt({0}, {1}))",
    ),
    "review": Case(
        "lines",
        TEXT_SIZES,
        lambda n: [text(n)],
        "{0} -o {out}.cupt --port 0",
        "indicmwe.review({0}, {out} + '.cupt', port=0, ready=lambda address: print(address, flush=True))",
        first_sentences,
    ),
    "explain": Case(
        "lines",
        (1, 10, 100),
        lambda n: [text(n).read_text(encoding="utf-8")],
        "{0}",
        "tagger = indicmwe.load('hi')\nfor line in filter(None, {0}.splitlines()): indicmwe.explain(line, tagger)",
    ),
    "extract": Case(
        "lines", TEXT_SIZES, lambda n: [text(n)], "{0} -o {out}.tsv", "indicmwe.extract({0}).save({out} + '.tsv')"
    ),
    "redup": Case(
        "lines", TEXT_SIZES, lambda n: [text(n)], "{0} -o {out}.tsv", "indicmwe.redup({0}).save({out} + '.tsv')"
    ),
    "evaluate": Case("sentences", (10, 2000, 20_000), lambda n: [annotated(n)], "{0}", "print(indicmwe.evaluate({0}))"),
    "convert": Case(
        "lines",
        (100, 10_000, 100_000),
        lambda n: [written_by("tag", text(n), ".txt")],
        "{0} -o {out}.cupt",
        "indicmwe.write(indicmwe.read({0}), {out} + '.cupt')",
    ),
    "train": Case(
        "sentences", (50, 2000, 20_000), lambda n: [annotated(n)], "{0} -o {out}", "indicmwe.train({0}).save({out})"
    ),
    "train --base hi": Case(
        "sentences",
        (30, 500, 5000),
        lambda n: [annotated(n)],
        "{0} -o {out}",
        "indicmwe.train({0}, base='hi').save({out})",
    ),
    "info": Case("model", (1,), lambda n: ["hi"], "{0}", "print(indicmwe.load({0}).model.card)"),
}


def command_lines(name, case, size):
    """The command's, and the script's."""
    inputs, out = list(map(str, case.inputs(size))), str(work / "out")
    words = [word.format(*inputs, out=out) for word in case.arguments.split()]
    script = case.script.format(*map(repr, inputs), out=repr(out))
    return [*INDICMWE, *name.split(), *words], [*PYTHON, "-c", f"import indicmwe\n{script}"]


def timed(command, case):
    for path in work.glob("out*"):  # some commands read what they are about to replace
        path.unlink()
    return run(command, until=case.until)


def cells(runs):
    seconds = median(one.cpu_seconds if arguments.cpu else one.seconds for one in runs)
    return f"{seconds:.{2 if seconds < 1 else 1}f} s | {max(one.megabytes for one in runs):,.0f} MB"


def print_rows(name, case):
    usual_size = case.sizes[len(case.sizes) // 2]
    timed(command_lines(name, case, usual_size)[0], case)  # which compiles whatever is not cached yet
    for size in case.sizes:
        commands = command_lines(name, case, size)
        rounds = [[timed(command, case) for command in commands] for _ in range(arguments.runs)]
        title = f"`{name}`" if size == case.sizes[0] else ""
        unit = case.unit.removesuffix("s") if size == 1 else case.unit
        print(f"| {title} | {size:,} {unit} |", " | ".join(map(cells, zip(*rounds, strict=True))), "|", flush=True)


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("commands", nargs="*", help="all, if left out")
    parser.add_argument("--work", type=Path, default=Path("build"))
    parser.add_argument("--runs", type=int, default=1, help="of each; the table has their median")
    parser.add_argument("--cpu", action="store_true", help="give CPU time, which a busy machine disturbs less")
    arguments = parser.parse_args()
    shared, work = arguments.shared, arguments.work / "commands"
    work.mkdir(parents=True, exist_ok=True)
    print("| Command | Input | Time | Peak memory | In Python | Peak memory |\n|---|---|--:|--:|--:|--:|")
    for name, case in CASES.items():
        if not arguments.commands or name.split()[0] in arguments.commands:
            print_rows(name, case)
