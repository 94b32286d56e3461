"""samples/d3d11 under Wine, beside `grassbake render`."""

import os
import re
import shlex
import shutil
import subprocess
import unittest
from pathlib import Path

import numpy as np
from likeness import CAMERAS, MEADOW, SECONDS, Camera, agreement, bake_each_layer, grassbake, render, side_by_side
from PIL import Image
from stl import glb_triangles, write_stl

HERE = Path(__file__).resolve().parent
WORK = HERE.parents[2] / "build/d3d11/pictures"
SAMPLE = "wine ../sample/grass_d3d11.exe"


def on_wine(*commands: str) -> str:
    return subprocess.check_output([HERE / "on_wine.sh", "\n".join(commands)], text=True)


def drawing(grass: str, camera: Camera, picture: str, *options: str) -> str:
    """The command that draws `picture`.ppm."""
    eye, target = (",".join(map(str, point)) for point in (camera.eye, camera.target))
    view = f"--ground ground.stl --eye {eye} --target {target} --time {SECONDS}"
    return f"{SAMPLE} {view} {shlex.join([grass, '-o', picture + '.ppm', *options])}"


def coverage(path: str) -> Image.Image:
    """The sample's pictures are sRGB, masks too."""
    return Image.open(path).point(lambda value: round(255 * (((value / 255 + 0.055) / 1.055) ** 2.4)))


class Direct3D(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        shutil.rmtree(WORK, ignore_errors=True)
        os.chdir(shutil.copytree(MEADOW.parent, WORK))
        write_stl(glb_triangles(MEADOW.with_suffix(".glb")), Path("ground.stl"))
        grassbake("bake", MEADOW.name, "-o", "meadow.grass")

    def test_masks_agree_with_render(self) -> None:
        on_wine(
            *(drawing("meadow.grass", camera, camera.name) for camera in CAMERAS),
            *(drawing("meadow.grass", camera, f"{camera.name}_mask", "--mask") for camera in CAMERAS),
        )
        rows = []
        for camera in CAMERAS:
            wanted = render(Path("meadow.grass"), camera, Path(f"{camera.name}_mask.png"), "--debug=mask")
            share = agreement(coverage(f"{camera.name}_mask.ppm"), wanted)
            print(f"{camera.name}: the masks agree on {share:.2%} of the pixels")
            with self.subTest(camera.name):
                self.assertGreaterEqual(share, 0.97)
            picture = render(Path("meadow.grass"), camera, Path(f"{camera.name}.png"), "--no-shadows")
            rows.append([picture, Image.open(f"{camera.name}.ppm")])
        side_by_side(rows).save("d3d11.jpg", quality=65)

    def test_each_layer_has_its_own_colour(self) -> None:
        cameras = {camera.name: camera for camera in bake_each_layer(WORK)}
        on_wine(*(drawing(f"{name}.grass", camera, name) for name, camera in cameras.items()))
        drawn, wanted = {}, {}
        for name, camera in cameras.items():
            mask = render(Path(f"{name}.grass"), camera, Path(f"{name}_mask.png"), "--debug=mask")
            covered = np.asarray(mask.convert("L")) == 255
            self.assertGreater(covered.sum(), 500, name)
            picture = render(Path(f"{name}.grass"), camera, Path(f"{name}.png"), "--no-shadows")
            wanted[name] = np.asarray(picture)[covered].mean(axis=0)
            drawn[name] = np.asarray(Image.open(f"{name}.ppm"))[covered].mean(axis=0)
        for name, color in drawn.items():
            print(f"{name}: sRGB {color.round()}, and {wanted[name].round()} in render")
            distances = {other: float(np.linalg.norm(color - mean)) for other, mean in wanted.items()}
            with self.subTest(name):
                self.assertEqual(min(distances, key=distances.__getitem__), name)
                self.assertLess(distances[name], 10)

    def test_a_tile_set_with_a_name_outside_ascii_gives_the_same_grass(self) -> None:
        grassbake("bake", MEADOW.name, "--tile-size", "32", "-o", "prés fleuris")
        on_wine(drawing("prés fleuris", CAMERAS[1], "set", "--mask"))
        wanted = render(Path("prés fleuris"), CAMERAS[1], Path("set.png"), "--debug=mask")
        self.assertGreaterEqual(agreement(coverage("set.ppm"), wanted), 0.97)

    def test_bad_input_is_named(self) -> None:
        Path("short.grass").write_bytes(Path("meadow.grass").read_bytes()[:5000])
        faults = {
            "missing.grass": "missing.grass: ",
            "short.grass": "short.grass: ",
            "meadow.grass --ground meadow.json": "meadow.json: cannot read it as a binary STL",
            "meadow.grass --eye 1,2": "usage: ",
        }
        said = on_wine(*(f"{SAMPLE} -o bad.ppm {arguments} 2>&1 || echo status $?" for arguments in faults))
        self.assertRegex(said, "(?s)" + "".join(f"{re.escape(fault)}.*?status 2\n.*?" for fault in faults.values()))
        self.assertFalse(Path("bad.ppm").exists())


if __name__ == "__main__":
    unittest.main()
