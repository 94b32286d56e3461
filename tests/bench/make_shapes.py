#!/usr/bin/python3
"""Adds the awkward inputs of bake.py to a folder that make_scenes.py has filled. Usage: make_shapes.py FOLDER"""

import json
import struct
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from make_scenes import SCENES, Array, grid_triangles, noise, smooth_normals, sphere, terrain, write_glb
from PIL import Image


def unit_grid(cells: int) -> tuple[Array, Array]:
    u, v = np.meshgrid(*[np.linspace(0, 1, cells + 1)] * 2)
    return u, v


def write_grid(path: Path, positions: Array, shuffled: bool = False) -> None:
    """`positions` is a square grid of vertices."""
    cells = len(positions) - 1
    points, triangles = positions.reshape(-1, 3), grid_triangles(cells).reshape(-1, 3)
    a, b, c = (points[triangles[:, k]] for k in range(3))
    faces = np.cross(b - a, c - a)
    normals = smooth_normals(points, triangles, faces)
    triangles = triangles[faces.any(axis=1)]
    if shuffled:
        np.random.RandomState(1).shuffle(triangles)
    write_glb(path, points, normals, np.stack(unit_grid(cells), axis=-1).reshape(-1, 2), triangles)


def place_copies(path: Path, nodes: list[dict[str, Any]]) -> None:
    """Replaces the one node of a file from write_glb."""
    data = path.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    document = json.loads(data[20 : 20 + length])
    document |= {"nodes": [{"mesh": 0, **node} for node in nodes], "scenes": [{"nodes": list(range(len(nodes)))}]}
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + data[20 + length :]
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)


def write_level(folder: Path) -> None:
    """The valley with three layers, a colour map and 5,000 rocks of 288 triangles, 0.6 to 3 m across."""
    valley = next(scene for scene in SCENES if scene.name == "valley")
    random = np.random.RandomState(2)
    u, v = unit_grid(12)
    write_grid(folder / "rocks.glb", sphere(1)(u, v) * (1 + 0.4 * np.sin(np.pi * v) * noise(u, v, 3, 2, 8))[..., None])
    rocks = [
        {
            "translation": place.tolist(),
            "rotation": [0, np.sin(turn), 0, np.cos(turn)],
            "scale": (random.uniform(0.3, 1.5) * random.uniform(0.7, 1, 3)).tolist(),
        }
        for place, turn in zip(valley.surface(*random.uniform(0, 1, (2, 5000))), random.uniform(0, np.pi, 5000))
    ]
    place_copies(folder / "rocks.glb", rocks)

    u, v = unit_grid(2047)
    tint = np.stack([110 + 50 * noise(u, v, 16, 4, 9), 150 + 40 * noise(u, v, 8, 4, 10), 50 + 0 * u], axis=-1)
    Image.fromarray(tint.astype(np.uint8)).save(folder / "valley_color.png")
    level = {
        "ground": "valley.glb",
        "blockers": [{"file": "rocks.glb", "margin": 0.1, "soft": 0.2}],
        "defaults": {"visibility": "valley_mask.png"},
        "layers": [
            {"name": "turf", "density": 49, "color_map": "valley_color.png"},
            {"name": "tall", "density": 24, "noise": {"size": 12, "coverage": 0.5}, "taper": 0.5},
            {"name": "sedge", "density": 8, "altitude": {"max": -5, "soft": 10}, "slope": {"max": 15, "soft": 8}},
        ],
    }
    (folder / "level.json").write_text(json.dumps(level, indent=2))


def write_dressed_level(folder: Path) -> None:
    """The valley with every rule: 8 km of road, a river, 40 fields and the rocks of write_level()."""
    random = np.random.RandomState(3)
    valley = next(scene for scene in SCENES if scene.name == "valley")

    def from_above(uv: Array) -> list[list[float]]:
        return [[round(x, 2), round(z, 2)] for x, _, z in valley.surface(uv[:, 0], uv[:, 1]).tolist()]

    def winding(index: int) -> list[list[float]]:
        along = np.linspace(0, 1, 21)
        across = random.uniform(0.1, 0.9) + np.cumsum(random.uniform(-0.02, 0.02, len(along)))
        return from_above(np.stack([along, across][:: 1 if index % 2 else -1], axis=1))

    square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    fields = [from_above(random.uniform(0.1, 0.9, 2) + square * random.uniform(0.02, 0.04, (4, 2))) for _ in range(40)]
    in_fields = [{"shape": f"field{index}"} for index in range(len(fields))]

    paint = folder / "valley_paint"
    paint.mkdir(exist_ok=True)
    for page in range(16):
        strokes = np.clip(128 + 300 * noise(*unit_grid(512), 6, 2, 20 + page), 0, 255)
        Image.fromarray(strokes.astype(np.uint8)).save(paint / f"density_x{page % 4}_z{page // 4}.png")
    cover = np.digitize(noise(*unit_grid(1023), 12, 3, 12), [-0.3, 0, 0.3])
    Image.fromarray(cover.astype(np.uint8)).save(folder / "valley_cover.png")

    level = {
        "ground": "valley.glb",
        "shapes": [
            {"name": "river", "curve": winding(0)},
            *({"name": f"field{index}", "outline": corners} for index, corners in enumerate(fields)),
        ],
        "noises": {"name": "drifts", "size": 15},
        "blockers": [{"curve": winding(index), "margin": 2, "soft": 1} for index in range(8)],
        "layers": [
            {
                "name": "meadow",
                "density": 60,
                "visibility": "valley_mask.png",
                "slope": {"max": 35, "soft": 10},
                "avoid": ["clover", {"layer": "fern", "radius": 0.3}],
                "paint": "valley_paint",
                "blockers": [*in_fields, {"file": "rocks.glb", "soft": 1, "strength": 0.7}],
            },
            {
                "name": "clover",
                "density": 60,
                "visibility": {"file": "valley_cover.png", "classes": [1, 3], "rotate": 20, "repeat": True},
                "noise": {"name": "drifts"},
            },
            {"name": "wheat", "density": 120, "near": in_fields, "rows": {"spacing": 0.4, "bearing": 70}},
            {
                "name": "reeds",
                "density": 40,
                "altitude": {"max": 30, "soft": 5},
                "near": {"shape": "river", "min": 3, "max": 9, "soft": 3},
                "comb_map": "valley_color.png",
            },
            {"name": "fern", "density": 0.5, "near": {"file": "rocks.glb", "max": 2, "soft": 2}},
        ],
    }
    (folder / "dressed.json").write_text(json.dumps(level))


def write_heightmaps(folder: Path) -> None:
    heights = Image.fromarray(noise(*unit_grid(2048), 4, 8, 11).astype(np.float32))
    for side in (1025, 4097, 8193):
        samples = np.asarray(heights.resize((side, side), Image.Resampling.BICUBIC))
        (32768 + 32000 * samples).astype("<u2").tofile(folder / f"heights{side}.r16")


def write_maps(folder: Path) -> None:
    mask = Image.open(folder / "valley_mask.png")
    Image.fromarray(np.asarray(mask) // 64).save(folder / "dark_mask.png")
    mask.resize((16384, 16384), Image.Resampling.BILINEAR).save(folder / "huge_mask.png", compress_level=1)


def convert_valley(folder: Path) -> None:
    script = (
        "import bpy; bpy.data.batch_remove(list(bpy.data.objects));"
        "bpy.ops.import_scene.gltf(filepath='valley.glb', import_shading='SMOOTH');"
        "bpy.ops.wm.obj_export(filepath='valley.obj'); bpy.ops.export_scene.fbx(filepath='valley.fbx')"
    )
    command = ["blender", "-b", "--factory-startup", "--python-exit-code", "1", "--python-expr", script]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    write_grid(folder / "tile.glb", terrain(16, 1, 2, 12)(*unit_grid(16)))
    write_grid(folder / "shuffled.glb", terrain(100, 4, 3, 1)(*unit_grid(1000)), shuffled=True)
    write_grid(folder / "instances.glb", terrain(10, 0.3, 2, 13)(*unit_grid(10)))
    place_copies(folder / "instances.glb", [{"translation": [n % 100 * 10, 0, n // 100 * 10]} for n in range(10_000)])
    write_level(folder)
    write_dressed_level(folder)
    write_heightmaps(folder)
    write_maps(folder)
    convert_valley(folder)


if __name__ == "__main__":
    main()
