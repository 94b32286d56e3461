"""three.js's pictures of the sample meadow, against those of `grassbake render`. host.sh runs this."""

import json
import os
import shutil
import subprocess
import unittest
from dataclasses import asdict
from pathlib import Path

import likeness
import numpy as np
from likeness import CAMERAS, FIELD_OF_VIEW, HEIGHT, MEADOW, SECONDS, WIDTH, Camera, agreement, grassbake, render
from PIL import Image

PROJECT = Path(os.environ["PROJECT"])


def draw(shots: list[tuple[Path, Camera]], shadows: bool) -> list[tuple[Image.Image, Image.Image]]:
    """Each shot's picture and mask."""
    setup = {"width": WIDTH, "height": HEIGHT, "fieldOfView": FIELD_OF_VIEW, "seconds": SECONDS}
    order = {
        "setup": {**setup, "antialias": True, "shadows": shadows, "ground": "/meadow/meadow.glb"},
        "shots": [{"grass": f"/{grass.relative_to(PROJECT)}", **asdict(camera)} for grass, camera in shots],
    }
    subprocess.run(["node", str(PROJECT / "pictures.mjs"), json.dumps(order)], check=True)

    def opened(name: str) -> Image.Image:
        return Image.open(PROJECT / name).convert("RGB")

    return [(opened(f"{camera.name}.png"), opened(f"{camera.name}.mask.png")) for _, camera in shots]


class Likeness(unittest.TestCase):
    def test_the_masks_agree(self) -> None:
        grass = PROJECT / "likeness.grass"
        grassbake("bake", MEADOW, "-o", grass)
        rows, shares = [], []
        for camera, (picture, mask) in zip(CAMERAS, draw([(grass, camera) for camera in CAMERAS], shadows=True)):
            rows.append([render(grass, camera, PROJECT / f"{camera.name}.render.png"), picture])
            reference = render(grass, camera, PROJECT / f"{camera.name}.render.mask.png", "--debug=mask")
            shares.append(agreement(mask, reference))
            print(f"{camera.name}: the masks agree on {shares[-1]:.2%} of the pixels")
        likeness.side_by_side(rows).save(PROJECT / "three.jpg", quality=65, optimize=True)
        self.assertGreaterEqual(min(shares), 0.97)

    def test_each_layer_has_its_own_colour(self) -> None:
        folder = Path(shutil.copytree(MEADOW.parent, PROJECT / "layers", dirs_exist_ok=True))
        cameras = likeness.bake_each_layer(folder, likeness.write_cards(folder))
        shots = [(folder / f"{camera.name}.grass", camera) for camera in cameras]
        drawn, wanted = [], []
        for (grass, camera), (picture, mask) in zip(shots, draw(shots, shadows=False)):
            covered = np.asarray(mask.convert("L")) > 250
            self.assertGreater(covered.sum(), 500, camera.name)
            reference = render(grass, camera, grass.with_suffix(".png"), "--no-shadows")
            drawn.append(np.asarray(picture)[covered].mean(axis=0))
            wanted.append(np.asarray(reference)[covered].mean(axis=0))
            print(f"{camera.name}: sRGB {drawn[-1].round()}, and {wanted[-1].round()} in render")
        distances = np.abs(np.array(drawn)[:, None] - np.array(wanted)).max(axis=2)
        self.assertEqual([cameras[nearest] for nearest in distances.argmin(axis=1)], cameras)
        self.assertLess(distances.diagonal().max(), 15)


if __name__ == "__main__":
    unittest.main()
