#!/usr/bin/python3
"""Generate an open world. Usage: make_world.py OUT_DIR

Writes world/world.json: 8 km of ground in 256 heightmap tiles of 513² samples, each with two splat maps of 1024², six
layers, and 100,000 rocks that are instances of eight meshes.
"""

import json
import struct
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from make_scenes import Array, grid_triangles, noise, sphere
from PIL import Image

TILES = 16
TILE_METRES = 512
HEIGHT_METRES = 600
ROCKS = 100_000
LAYERS = [("turf", 60), ("meadow", 25), ("sedge", 12), ("clover", 6), ("flowers", 2), ("ferns", 0.5)]


def heights(u: Array, v: Array) -> Array:
    """From 0 to 1, over the world's unit square."""
    return 0.5 + 0.45 * noise(u, v, 4, 9, 11)


def write_tile(folder: Path, number: int) -> None:
    x, z = number % TILES, number // TILES

    def places(samples: int) -> tuple[Array, Array]:
        steps = np.linspace(0, 1, samples)
        return (x + steps[None, :]) / TILES, (z + steps[:, None]) / TILES

    (heights(*places(513)) * 65535).round().astype("<u2").tofile(folder / f"h_x{x}_y{z}.r16")
    weights = [(0.3 + 2.5 * noise(*places(257), 48, 5, 20 + layer)).clip(0, 1) for layer in range(len(LAYERS))]
    bands = [Image.fromarray((each * 255).astype(np.uint8)).resize((1024, 1024), Image.BILINEAR) for each in weights]
    for name, some in (("a", bands[:3]), ("b", bands[3:])):
        Image.merge("RGB", some).save(folder / f"{name}_x{x}_y{z}.png", compress_level=3)


def write_rocks(path: Path) -> None:
    rng = np.random.RandomState(5)
    u, v = np.meshgrid(*[np.linspace(0, 1, 13)] * 2)
    ball = sphere(1)(u, v).reshape(-1, 3)
    shapes = [(ball * (1 + 0.25 * np.sin(ball @ rng.normal(0, 2, (3, 1))))).astype("<f4") for _ in range(8)]
    arrays = [grid_triangles(12).ravel().astype("<u4"), *shapes]
    places = rng.uniform(0, 1, (ROCKS, 2))
    world = TILES * TILE_METRES
    positions = np.stack([places[:, 0] * world, heights(*places.T) * HEIGHT_METRES, places[:, 1] * world], -1).round(3)
    nodes = [
        {
            "name": f"Rock.{number}",
            "mesh": number % len(shapes),
            "translation": position.tolist(),
            "rotation": [0, round(np.sin(turn), 6), 0, round(np.cos(turn), 6)],
            "scale": [round(size, 2)] * 3,
        }
        for number, (position, turn, size) in enumerate(zip(positions, *rng.uniform([0, 0.3], [3, 1.5], (ROCKS, 2)).T))
    ]
    offsets = np.cumsum([0] + [array.nbytes for array in arrays]).tolist()
    kinds = [(5125, "SCALAR")] + [(5126, "VEC3")] * len(shapes)
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(range(ROCKS))}],
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 1 + n}, "indices": 0}]} for n in range(len(shapes))],
        "accessors": [
            {"bufferView": n, "componentType": component, "type": kind, "count": len(arrays[n])}
            for n, (component, kind) in enumerate(kinds)
        ],
        "bufferViews": [
            {"buffer": 0, "byteOffset": at, "byteLength": each.nbytes} for at, each in zip(offsets, arrays)
        ],
        "buffers": [{"byteLength": offsets[-1]}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    binary = b"".join(array.tobytes() for array in arrays)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN") + binary
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    folder = Path(sys.argv[1]) / "world"
    (folder / "tiles").mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor() as pool:
        list(pool.map(partial(write_tile, folder / "tiles"), range(TILES**2)))
    write_rocks(folder / "rocks.glb")
    recipe = {
        "ground": {
            "file": "tiles/h_x{x}_y{z}.r16",
            "size": TILE_METRES,
            "height_scale": HEIGHT_METRES,
            "maps": {name: f"tiles/{name}_x{{x}}_y{{z}}.png" for name in "ab"},
        },
        "blockers": {"file": "rocks.glb", "margin": 0.1, "soft": 0.5},
        "layers": [
            {"name": name, "density": density, "visibility": {"name": "ab"[n // 3], "channel": "rgb"[n % 3]}}
            for n, (name, density) in enumerate(LAYERS)
        ],
    }
    (folder / "world.json").write_text(json.dumps(recipe, indent=2))


if __name__ == "__main__":
    main()
