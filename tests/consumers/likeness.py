"""Compares a host's pictures of the sample meadow with those of `grassbake render`."""

import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

MEADOW = Path(__file__).resolve().parents[2] / "samples/meadow/meadow.json"
WIDTH, HEIGHT = 640, 360
FIELD_OF_VIEW = 50  # vertical, in degrees
SECONDS = 5


@dataclass(frozen=True)
class Camera:
    name: str
    eye: tuple[float, float, float]
    target: tuple[float, float, float]


CAMERAS = (
    Camera("near", (-3, 3.5, 20), (-3.5, 2, 16)),
    Camera("far", (-5, 5, 24), (8, 1.5, -8)),
    Camera("above", (-12, 14, 22), (2, 0, 2)),
)


def grassbake(*words: object) -> None:
    subprocess.run(["grassbake", *map(str, words)], check=True, stdout=subprocess.DEVNULL)


def write_cards(folder: Path) -> dict[str, object]:
    """Gives a layer of a textured plant, which the meadow lacks: a violet card with a yellow hole."""
    leaf = Image.new("RGBA", (64, 64), (90, 70, 200, 255))
    leaf.paste((255, 255, 0, 0), (16, 16, 48, 48))
    leaf.save(folder / "leaf.png")
    (folder / "card.mtl").write_text("newmtl leaf\nKd 1 1 1\nmap_Kd leaf.png\n")
    corners = "v -.3 0 0\nv .3 0 0\nv .3 .6 0\nv -.3 .6 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
    (folder / "card.obj").write_text(f"mtllib card.mtl\nusemtl leaf\n{corners}f 1/1 2/2 3/3 4/4\n")
    return {"name": "cards", "density": 2, "mesh": "card.obj"}


def bake_each_layer(folder: Path, *more_layers: dict[str, object]) -> list[Camera]:
    """In a copy of the meadow's folder, bakes each layer alone as NAME.grass. Gives a close view by each name."""
    recipe = json.loads(re.sub(r"(^| )//.*", "", MEADOW.read_text(), flags=re.M))
    cameras = []
    for layer in [*recipe["layers"], *more_layers]:
        name = layer.get("name") or layer["species"]
        layer.pop("avoid", None)
        (folder / "alone.json").write_text(json.dumps({**recipe, "layers": [layer]}))
        grassbake("bake", folder / "alone.json", "-o", folder / f"{name}.grass")
        grassbake("export", folder / f"{name}.grass", "-o", folder / "some.csv", "--fraction", 0.02)
        blades = np.loadtxt(folder / "some.csv", delimiter=",", skiprows=1, usecols=(0, 1, 2, 9), ndmin=2)
        x, y, z, height = blades[len(blades) // 2].tolist()
        cameras.append(Camera(name, (x, y + 2 * height, z + 2 * height), (x, y + height / 2, z)))
    return cameras


def render(grass: Path, camera: Camera, output: Path, *options: str) -> Image.Image:
    """With the meadow's ground, which hides grass, and the runtime's default wind and detail."""
    places = [f"--{name}={x},{y},{z}" for name, (x, y, z) in (("eye", camera.eye), ("target", camera.target))]
    setup = [f"--resolution={WIDTH}x{HEIGHT}", f"--fov={FIELD_OF_VIEW}", f"--time={SECONDS}"]
    grassbake("render", grass, "--ground", MEADOW.with_suffix(".glb"), "-o", output, *places, *setup, *options)
    return Image.open(output).convert("RGB")


def blurred(mask: Image.Image) -> NDArray[np.float64]:
    return np.asarray(mask.convert("L").filter(ImageFilter.GaussianBlur(1.5)), dtype=np.float64) / 255


def agreement(mask: Image.Image, reference: Image.Image) -> float:
    """The share of the pixels whose blurred coverage is within a quarter. A mask's value is its coverage, not sRGB."""
    return float((np.abs(blurred(mask) - blurred(reference)) < 0.25).mean())


def side_by_side(rows: list[list[Image.Image]]) -> Image.Image:
    sheet = Image.new("RGB", (WIDTH * len(rows[0]), HEIGHT * len(rows)))
    for y, row in enumerate(rows):
        for x, picture in enumerate(row):
            sheet.paste(picture, (x * WIDTH, y * HEIGHT))
    return sheet
