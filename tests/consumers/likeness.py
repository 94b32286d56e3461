"""Compares a host's pictures of the sample meadow with those of `grassbake render`."""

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


def render(grass: Path, camera: Camera, output: Path, *options: str) -> Image.Image:
    """With the meadow's ground, which hides grass, and the runtime's default wind and detail."""
    subprocess.run(
        ["grassbake", "render", str(grass), "--ground", str(MEADOW.with_suffix(".glb")), "-o", str(output)]
        + [f"--{name}={','.join(map(str, point))}" for name, point in (("eye", camera.eye), ("target", camera.target))]
        + [f"--resolution={WIDTH}x{HEIGHT}", f"--fov={FIELD_OF_VIEW}", f"--time={SECONDS}", *options],
        check=True,
        stdout=subprocess.DEVNULL,
    )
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
