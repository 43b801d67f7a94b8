"""CPU time of every reader and writer against the default path, text to inline.

    python benchmarks/formats.py [--words 2000000] [--shared ../shared]

Each figure is for reading, tagging and writing in one process, after start-up.
"""

import json
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from xml.sax.saxutils import escape

from common import argument_parser, raw_lines

import indicmwe
from indicmwe.core.garbage import collect_rarely
from indicmwe.formats import OUTPUT_FORMATS
from indicmwe.jobs.blocks import read_blocks
from indicmwe.jobs.job import Job
from indicmwe.language.recognition import language_of_text
from indicmwe.readers.input_file import ReadOptions
from indicmwe.readers.source import open_source
from indicmwe.writers.cells import pos_cells
from indicmwe.writers.writer import WriteOptions, make_writer

ENGLISH = "Some words of the other side, about as many as a short line has."
READERS = {
    "text": ReadOptions(),
    "tokens": ReadOptions("tokens"),
    "inline": ReadOptions("inline"),
    "joined": ReadOptions("joined"),
    "tsv": ReadOptions(column="2"),
    **dict.fromkeys(["field", "tmx", "jsonl", "factors", "tagged", "bio", "type3", "ssf", "cupt"], ReadOptions()),
}


def other_peoples_formats(batch):
    pairs = list(zip(batch.words(), pos_cells(batch), strict=True))
    lines = [pairs[first:end] for first, end in pairwise(batch.segment_bounds.tolist())]
    texts = [segment.text for segment in batch.segments]
    unit = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv>\n<tuv xml:lang="{}"><seg>{}</seg></tuv></tu>'
    rows = [[f"{n}\t{w}\t{t}\t<fs af='{w},,,,,,,'>" for n, (w, t) in enumerate(line, 1)] for line in lines]
    return {
        "tsv": [f"{ENGLISH}\t{text}" for text in texts],
        "field": [json.dumps({"en": ENGLISH, "ours": text}, ensure_ascii=False) for text in texts],
        "tmx": [unit.format(ENGLISH, batch.language.code, escape(text)) for text in texts],
        "tagged": [" ".join(map("/".join, line)) for line in lines],
        "ssf": ["\n".join(["<Sentence id='1'>", *sentence, "</Sentence>", ""]) for sentence in rows],
    }


def time_writers(tagger, path, folder):
    """Also leaves a file for each reader in the folder."""
    seconds, writers = Counter(), {name: make_writer(WriteOptions(name)) for name in OUTPUT_FORMATS}
    with ExitStack() as stack:
        files = {name: stack.enter_context((folder / name).open("wb")) for name in READERS}
        files["cupt"].write(writers["cupt"].begin())
        files["tmx"].write(b"<tmx><body>\n")
        started = time.process_time()
        for batch in tagger.batches(open_source(path).segments):
            seconds["tagging"] += time.process_time() - started
            for name, writer in writers.items():
                started = time.process_time()
                output = writer.take(writer.render(batch))
                seconds[name] += time.process_time() - started
                if name in files:
                    files[name].write(output)
            for name, lines in other_peoples_formats(batch).items():
                files[name].write("\n".join([*lines, ""]).encode())
            started = time.process_time()
        files["tmx"].write(b"</body></tmx>\n")
    for name, writer in writers.items():
        started = time.process_time()
        writer.end()
        seconds[name] += time.process_time() - started
    return {name: seconds["tagging"] + seconds[name] for name in writers}


def time_reader(tagger, path, options):
    job = Job(language=tagger.model.language.code, read=options)
    job.check()  # which loads the model
    writer, started = make_writer(job.write), time.process_time()
    for block in read_blocks(job, 0, path):
        assert not block.report.errors, block.report.errors
        writer.render(tagger.annotate(block.segments))
    return time.process_time() - started


def fresh_tagger(path):
    """Compiled, but with few words remembered."""
    source = open_source(path)
    tagger = indicmwe.load(language_of_text(source.sample).code)
    next(tagger.batches(source.segments))
    return tagger


def report(kind, seconds, default):
    for name, taken in seconds.items():
        print(f"{kind} {name:9}{taken:6.1f} s {taken / seconds[default]:5.2f} x", flush=True)


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("--words", type=int, default=2_000_000)
    arguments = parser.parse_args()
    collect_rarely()  # as `indicmwe tag` does
    with tempfile.TemporaryDirectory() as name:
        folder, words = Path(name), 0
        with (sample := folder / "sample").open("w", encoding="utf-8") as file:
            for line in raw_lines(arguments.shared, "mixed.hi", "literature.hi"):
                if words < arguments.words:
                    words += len(line.split())
                    file.write(line + "\n")
        print(f"{words:,} words")
        report("write", time_writers(fresh_tagger(sample), sample, folder), "inline")
        report("read ", {n: time_reader(fresh_tagger(sample), folder / n, o) for n, o in READERS.items()}, "text")
