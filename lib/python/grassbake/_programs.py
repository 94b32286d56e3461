"""The commands that pip puts on the path. Each hands over to the program of its name."""

import os
import signal
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parent / "bin"


def _run(name: str) -> int:
    command = [str(FOLDER / name), *sys.argv[1:]]
    if os.name == "nt":  # where exec() would return to the shell at once
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        return subprocess.call(command)
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):  # by Python, and the program would inherit that
        signal.signal(ignored, signal.SIG_DFL)
    os.execv(command[0], command)


def grassbake() -> int:
    return _run("grassbake")


def grassview() -> int:
    return _run("grassview")
