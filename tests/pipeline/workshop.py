"""A scratch folder that holds the samples, in which the docs' examples run as they are written."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[2]


def examples(page: str, heading: str, language: str = "sh") -> list[str]:
    """The code blocks between a heading of docs/`page` and the next."""
    section = re.split(r"^#+ ", (PROJECT / "docs" / page).read_text(), flags=re.M)
    (text,) = (text for text in section if text.startswith(heading + "\n"))
    blocks = re.findall(rf"^```{language}\n(.*?)^```", text, flags=re.M | re.S)
    assert blocks, f"{page} has no {language} example under {heading}"
    return blocks


class Workshop(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="grassbake test ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.environment = {**os.environ, "HOME": scratch.name}
        for sample in ("meadow", "pipelines"):
            shutil.copytree(PROJECT / "samples" / sample, self.folder, dirs_exist_ok=True)
        (self.folder / "samples").symlink_to(PROJECT / "samples")

    def shell(self, script: str, status: int = 0) -> str:
        """Returns what the script printed on stdout."""
        done = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", script],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, status, f"{script}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}")
        return done.stdout

    def example(self, page: str, heading: str) -> str:
        return self.shell("".join(examples(page, heading)))

    def report(self, arguments: str) -> Any:
        return json.loads(self.shell(f"grassbake {arguments} --json"))
