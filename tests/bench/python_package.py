#!/usr/bin/env python3
"""Times the Python package beside the command. Usage: python_package.py SCENES, as make_scenes.py fills it."""

import json
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import grassbake
import numpy as np
from PIL import Image

RUNS = 7
PROGRAM = Path(grassbake.__file__).parent / "bin/grassbake"  # itself, without the script that pip puts before it


def mesh_of(path: Path) -> grassbake.Mesh:
    """Of a file that make_scenes.py wrote."""
    data = path.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    views = json.loads(data[20 : 20 + length])["bufferViews"]
    positions, normals, uvs, triangles = (
        np.frombuffer(data, kind, view["byteLength"] // 4, 28 + length + view["byteOffset"]).reshape(-1, width).copy()
        for view, kind, width in zip(views, ("f4", "f4", "f4", "u4"), (3, 3, 2, 3))
    )
    return grassbake.Mesh(positions, triangles, normals, uvs)


def medians(*actions: Callable[[], Any]) -> str:
    def timed(action: Callable[[], Any]) -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    rounds = [[timed(action) for action in actions] for _ in range(RUNS)]
    return " | ".join(f"{statistics.median(seconds):.3g} s" for seconds in zip(*rounds))


def main(scenes: Path, scratch: Path) -> None:
    output = scratch / "out.grass"
    print("| Scene | Blades | `bake` | Python, from arrays | `export` to PLY | `blades()` | `instances()` |")
    for scene, density in (("field", 1.5), ("field", 1442), ("valley", 12.291)):
        mesh, mask = scenes / f"{scene}.glb", scenes / f"{scene}_mask.png"
        recipe = {"ground": mesh_of(mesh), "layers": {"density": density, "visibility": np.array(Image.open(mask))}}
        bake = [str(each) for each in (PROGRAM, "bake", mesh, "--visibility", mask, "--density", density, "-o", output)]
        export = [str(each) for each in (PROGRAM, "export", output, "-o", scratch / "out.ply")]
        bakes = medians(
            lambda: subprocess.run(bake, check=True, capture_output=True), lambda: grassbake.bake(recipe, output)
        )
        exports = medians(lambda: subprocess.run(export, check=True, capture_output=True))
        reads = medians(lambda: grassbake.open(output).blades(), lambda: grassbake.open(output).instances())
        print(f"| {scene} | {grassbake.open(output).layers[0].blade_count:,} | {bakes} | {exports} | {reads} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=sys.argv[1]) as folder:
        main(Path(sys.argv[1]), Path(folder))
