"""Tags a little text in the usual ways, which fills the cache with all that tagging compiles."""

from pathlib import Path
from tempfile import TemporaryDirectory

import indicmwe

ROOT = Path(__file__).parent.parent
EXAMPLES = {"hi": "hindi", "ur": "urdu"}


def warm_up(code, folder):
    # The idioms are there for their cues, and the last line for the patterns that plain words never need.
    idioms = [row.partition("\t")[0] for row in (ROOT / f"idioms/{code}.tsv").read_text("utf-8").splitlines()[1:500]]
    lines = [*(ROOT / f"examples/{EXAMPLES[code]}.txt").read_text("utf-8").splitlines(), *idioms, "<b>1.5</b> U.S."]
    list(indicmwe.load(code, confidence=True).pipe(lines))
    (text := folder / "in.txt").write_text("\n".join(lines), "utf-8")
    (ssf := folder / "in.ssf").write_text(f"<Sentence id='1'>\n1\t{lines[0].split()[0]}\tNN\n</Sentence>\n", "utf-8")
    for format in "jsonl", "joined", "cupt", "columns":
        indicmwe.tag_files(text, folder / f"in.{format}", format=format, jobs=1)
    for source in text, ssf, folder / "in.cupt", folder / "in.columns":
        indicmwe.tag_files(source, folder / "out.txt", jobs=1)


if __name__ == "__main__":
    with TemporaryDirectory() as work:
        for code in EXAMPLES:
            warm_up(code, Path(work))
