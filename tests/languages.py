"""Small corpora in other scripts, and a copy of the project whose data a test can edit."""

import os
import shutil
import subprocess
import sys
import unicodedata
from contextlib import contextmanager

from conftest import ROOT

DATA_FOLDERS = ("tagsets", "rules", "idioms")
HINDI_CORPUS = ROOT / "examples" / "hindi.cupt"
URDU_CORPUS = ROOT / "examples" / "urdu.cupt"


def in_script(text, script):
    """Each Devanagari letter or sign becomes its namesake in `script` or, if there is none, some letter of it."""
    named = {unicodedata.name(chr(code), ""): chr(code) for code in range(0x600, 0xAC00)}
    letters = [character for name, character in named.items() if name.startswith(f"{script.upper()} LETTER")]
    table = {}
    for code in range(0x900, 0x964):
        namesake = unicodedata.name(chr(code)).replace("DEVANAGARI", script.upper())
        table[code] = named.get(namesake, letters[code % len(letters)])
    return text.translate(table)


def without_lemmas_or_xpos(corpus):
    upos = {"NN": "NOUN", "NNP": "PROPN", "VM": "VERB", "VAUX": "AUX", "JJ": "ADJ", "PSP": "ADP", "SYM": "PUNCT"}
    rows = [line.split("\t") for line in corpus.split("\n")]
    rows = [[*row[:2], "_", upos.get(row[4], "PART"), "_", *row[5:]] if row[1:] else row for row in rows]
    return "\n".join(map("\t".join, rows))


class Checkout:
    def __init__(self, folder):
        """Times are copied too, so that compiled code stays valid."""
        self.folder = folder
        for name in ("indicmwe", *DATA_FOLDERS):
            shutil.copytree(ROOT / name, folder / name)

    @contextmanager
    def edited(self, changes):
        """Each file gets a new content, or a pair of old and new text is replaced in it, or it is deleted for None."""
        before = {}
        try:
            for name, change in changes.items():
                path = self.folder / name
                before[path] = path.read_bytes() if path.exists() else None
                if isinstance(change, tuple):
                    assert change[0] in before[path].decode(), f"{name} no longer has {change[0]!r}"
                    change = before[path].decode().replace(*change, 1)
                _put(path, change.encode() if isinstance(change, str) else change)
            yield
        finally:
            for path, content in before.items():
                _put(path, content)

    def python(self, *arguments, stdin=""):
        """The output of a new process that imports this copy."""
        result = subprocess.run(
            [sys.executable, "-X", "utf8", *map(str, arguments)],
            input=stdin,
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": str(self.folder)},
            capture_output=True,
            encoding="utf-8",
        )
        assert result.returncode == 0, result.stderr
        return result.stdout


def _put(path, content):
    path.parent.mkdir(exist_ok=True)
    if content is not None:
        path.write_bytes(content)
        return
    path.unlink()
    if not any(path.parent.iterdir()):
        path.parent.rmdir()
