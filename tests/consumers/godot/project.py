"""A Godot project with the add-on's zip unpacked into it, and the jobs of project/ to run there."""

import json
import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
RENDERERS = {"Forward+": "forward_plus", "Mobile": "mobile", "Compatibility": "gl_compatibility"}


def run(*command: object, **variables: str) -> str:
    """Returns all that it printed."""
    done = subprocess.run(
        [str(word) for word in command],
        env={**os.environ, **variables},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=1800,
    )
    assert done.returncode == 0, f"{command} ended with {done.returncode}:\n{done.stdout[-5000:]}"
    return re.sub(r"\x1b\[[0-9;]*m", "", done.stdout)


def check_log(log: str, expected: str = "") -> None:
    """Godot goes on after an error, so only its log shows them. Those that match `expected` are allowed."""
    errors = re.findall(r"^(?:SCRIPT |SHADER )?ERROR: .*", log, flags=re.M)
    assert all(expected and re.search(expected, error) for error in errors), log[-8000:]


def result_in(log: str, expected: str = "") -> Any:
    check_log(log, expected)
    found = re.search(r"^result: (.*)", log, flags=re.M)
    assert found, log[-8000:]
    return json.loads(found[1])


class Project:
    def __init__(self, folder: Path) -> None:
        """Makes it in `folder`/game, and keeps Godot's settings and caches beside that."""
        self.folder = folder / "game"
        self.variables = {f"XDG_{kind}_HOME": str(folder / kind.lower()) for kind in ("CACHE", "CONFIG", "DATA")}
        shutil.copytree(HERE / "project", self.folder, dirs_exist_ok=True)
        with zipfile.ZipFile(ROOT / "build/grassbake-godot.zip") as addon:
            addon.extractall(self.folder)

    def godot(self, *arguments: object) -> str:
        return run("godot", "--path", self.folder, "--audio-driver", "Dummy", *arguments, **self.variables)

    def scan(self) -> None:
        """As when the editor first opens the project."""
        check_log(self.godot("--headless", "--import"))

    def job(self, job: str, renderer: str, *options: str, expected_errors: str = "", **order: object) -> Any:
        described = json.dumps({"job": job, **order})
        log = self.godot("--rendering-method", RENDERERS[renderer], *options, "--", described)
        return result_in(log, expected_errors)
