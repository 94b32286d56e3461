"""The zip, unpacked once, in a folder with a space and an accent in its name, and Wine to run it."""

import atexit
import functools
import os
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from linux_bakes import PROJECT

LINUX_BAKES = Path(os.environ["GRASSBAKE_LINUX_BAKES"])


@functools.cache
def unpacked() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="téléchargé "))
    atexit.register(shutil.rmtree, folder)
    with zipfile.ZipFile(max(PROJECT.glob("build-windows/grassbake-*.zip"), key=os.path.getmtime)) as archive:
        archive.extractall(folder)
    (top,) = folder.iterdir()
    return top


def command(program: str) -> list[str]:
    return ["wine", str(unpacked() / "bin" / f"{program}.exe")]


@contextmanager
def wine_server(environment: Mapping[str, str]) -> Iterator[None]:
    """A server that stays, since a program fails if it meets one that is ending. It keeps to its first display."""
    subprocess.run(["wineserver", "--persistent"], env=environment, check=True)
    try:
        # Wine's services start now, or they would hold the first program's pipes open.
        subprocess.run(["wineboot"], env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        yield
    finally:
        subprocess.run(["wineserver", "--kill"])
        subprocess.run(["wineserver", "--wait"], check=True)
