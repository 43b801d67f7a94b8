"""Compiles the word lists and tagging's kernels while the package is built, so that its first run need not.

They only save time. If this fails, or the package runs on another processor, Python or Numba, it compiles for itself.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

NEEDED = ("indic-nlp-library", "numba", "numpy", "regex", "webencodings")  # of the package's dependencies
FOLDERS = ("indicmwe", "idioms", "rules", "tagsets")


class CompileHook(BuildHookInterface):
    def dependencies(self):
        return [requirement for requirement in self.metadata.core.dependencies if requirement.startswith(NEEDED)]

    def initialize(self, version, build_data):
        self._work = TemporaryDirectory()
        root = copy = Path(self.root)
        if version != "editable":  # then only what is compiled now is shipped, and the source stays as it was
            copy = Path(self._work.name)
            for folder in FOLDERS:
                shutil.copytree(root / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
        path = os.pathsep.join(filter(None, [str(copy), os.environ.get("PYTHONPATH")]))
        command = [sys.executable, root / "scripts" / "warm_up.py"]
        if subprocess.run(command, env=os.environ | {"PYTHONPATH": path}).returncode:
            self.app.display_warning("indicmwe could not compile ahead, and will do so in its first run")
        elif version != "editable":
            for file in (copy / "indicmwe" / "__pycache__").glob("*.arrays"):
                build_data["force_include"][str(file)] = f"indicmwe/_compiled/{file.name}"

    def finalize(self, version, build_data, artifact_path):
        self._work.cleanup()
