"""The zip, unpacked once, in a folder with a space and an accent in its name."""

import atexit
import functools
import os
import shutil
import tempfile
import zipfile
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
