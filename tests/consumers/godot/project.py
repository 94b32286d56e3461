"""A Godot project with the add-on's zip unpacked into it, and the jobs of project/ to run there."""

import json
import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path
from typing import Any

from workshop import examples

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
RENDERERS = {"Forward+": "forward_plus", "Mobile": "mobile", "Compatibility": "gl_compatibility"}


def run(*command: object, folder: Path | None = None, **variables: str) -> str:
    """Returns all that it printed. After a line "shell: SCRIPT" it waits for a line, and gets one once that has run."""
    log = ""
    with subprocess.Popen(
        ["timeout", "900", *map(str, command)],
        cwd=folder,
        env={**os.environ, **variables},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        assert process.stdin and process.stdout
        for line in process.stdout:
            log += re.sub(r"\x1b\[[0-9;]*m", "", line)
            if line.startswith("shell: "):
                log += run("bash", "-ec", line.removeprefix("shell: "), folder=folder)
                print(file=process.stdin, flush=True)
    assert process.returncode == 0, f"{command} ended with {process.returncode}:\n{log[-5000:]}"
    return log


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
        for source in (ROOT / "runtime/godot/demo", HERE / "project"):
            shutil.copytree(source, self.folder, dirs_exist_ok=True)
        with zipfile.ZipFile(ROOT / "build/grassbake-godot.zip") as addon:
            addon.extractall(self.folder)

    def godot(self, *arguments: object) -> str:
        return run("godot", "--audio-driver", "Dummy", *arguments, folder=self.folder, **self.variables)

    def play(self, game: Path, *arguments: object) -> str:
        """An exported game needs the libraries of the Godot that exported it."""
        program = "godot" if shutil.which("godot") == str(HERE / "bin/godot") else game
        options = ("--audio-driver", "Dummy", *arguments)
        return run(program, *options, folder=game.parent, GODOT_GAME=str(game), **self.variables)

    def shell(self, script: str) -> None:
        run("bash", "-ec", script, folder=self.folder)

    def on_build_server(self, *arguments: object) -> str:
        """Runs the editor with no window, as in a fresh clone, after the step that the manual gives for that."""
        shutil.rmtree(self.folder / ".godot", ignore_errors=True)
        self.shell(examples("godot.md", "On a build server", "sh")[0])
        return self.godot("--headless", *arguments)

    def scan(self) -> None:
        check_log(self.on_build_server("--import"))

    def job(self, job: str, renderer: str, *options: str, expected_errors: str = "", **order: object) -> Any:
        described = json.dumps({"job": job, **order})
        log = self.godot("--rendering-method", RENDERERS[renderer], *options, "--", described)
        return result_in(log, expected_errors)
