#!/usr/bin/env python3
"""Draws species.jpg, which shows each built-in species close up. Needs build/bin/grassbake and Pillow."""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

HERE = Path(__file__).resolve().parent
PROGRAM = HERE.parents[1] / "build/bin/grassbake"
COLUMNS = 3
WIDTH, HEIGHT = 496, 400  # of a panel
GAP = 4
CAPTION = 34


class Shot(NamedTuple):
    depth: float  # metres of plants, from Z = 0 toward -Z
    eye: str
    target: str


SHOTS = {
    "lawn": Shot(7, "0,0.45,-0.1", "0,0.04,-1"),
    "meadow": Shot(16, "0,0.62,0.9", "0,0.45,-1"),
    "wheat": Shot(8, "0.1,0.91,0.28", "0.1,0.95,-0.2"),
    "reeds": Shot(8, "0,1.6,1.1", "0,1.5,-0.3"),
    "clover": Shot(2, "0.15,0.42,-0.1", "0.15,0.1,-0.4"),
    "poppy": Shot(10, "0,0.8,0.25", "0,0.56,-0.4"),
    "daisy": Shot(8, "0,0.72,0.1", "0,0.45,-0.35"),
    "fern": Shot(8, "0,1.45,1", "0,0.35,-0.7"),
    "pampas": Shot(20, "0,1.45,2.1", "0,1.45,-1"),
}


def render(species: str, shot: Shot) -> Image.Image:
    side = 0.6 * shot.depth
    corners = [(-side, -shot.depth), (-side, 2), (side, 2), (side, -shot.depth)]
    camera = [f"--eye={shot.eye}", f"--target={shot.target}", "--fov=38", "--sun=-115,32", "--wind=0.3"]
    quality = [f"--resolution={WIDTH}x{HEIGHT}", "--supersample=3", "--segment-pixels=4"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "ground.obj").write_text("".join(f"v {x} 0 {z}\n" for x, z in corners) + "f 1 2 3 4\n")
        recipe = {"ground": "ground.obj", "region": [-side, -shot.depth, side, 0], "layers": {"species": species}}
        Path(folder, "plot.json").write_text(json.dumps(recipe))
        for arguments in (
            ["bake", "plot.json", "-o", "plot.grass"],
            ["render", "plot.grass", "--ground", "ground.obj", "-o", "plot.png", *camera, *quality],
        ):
            subprocess.run([str(PROGRAM), *arguments], cwd=folder, check=True)
        return Image.open(Path(folder, "plot.png")).convert("RGB")


def main() -> None:
    rows = -(-len(SHOTS) // COLUMNS)
    gallery = Image.new("RGB", (COLUMNS * (WIDTH + GAP) - GAP, rows * (HEIGHT + CAPTION)), "white")
    font = ImageFont.truetype("DejaVuSansMono.ttf", 18)
    for index, (species, shot) in enumerate(SHOTS.items()):
        left, top = index % COLUMNS * (WIDTH + GAP), index // COLUMNS * (HEIGHT + CAPTION)
        gallery.paste(render(species, shot), (left, top))
        ImageDraw.Draw(gallery).text(
            (left + WIDTH / 2, top + HEIGHT + CAPTION / 2), species, "black", font, anchor="mm"
        )
    gallery.save(HERE / "species.jpg", quality=82, optimize=True)


if __name__ == "__main__":
    main()
