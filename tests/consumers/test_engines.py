"""Loads exports into real programs, and compares each blade's or plant's base and tip with the decoder's."""

import json
import shlex
import shutil
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray
from workshop import PROJECT, Workshop, examples

HERE = PROJECT / "tests/consumers"
SAME = np.eye(3)
Z_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])
BLADES = "meadow.grass --layer grass --layer oats"
THINNED = f"{BLADES} --fraction 0.005"


class Consumers(Workshop):
    """Each in_ method exports a selection, and returns what a program made of it."""

    def probed(self) -> Any:
        return json.loads((self.folder / "probe.json").read_text())

    def in_browser(self, selection: str) -> Any:
        self.shell(f"grassbake export {selection} -o out.glb")
        return self.glb_in_browser("out.glb")

    def glb_in_browser(self, file: str) -> Any:
        self.shell(f"node '{HERE}/web/probe.js' {file}")
        self.assertEqual(self.probed()["problems"], [])
        return self.probed()

    def in_openusd(self, selection: str) -> Any:
        tools = PROJECT / "build/openusd/bin"
        self.shell(f"grassbake export {selection} -o out.usda; '{tools}/usdchecker' out.usda")
        return json.loads(self.shell(f"'{tools}/python' '{HERE}/probes/usd_probe.py' out.usda"))

    def in_blender(self, selection: str) -> Any:
        self.shell(f"grassbake export {selection} --preset blender -o points.ply")
        self.shell(f"blender -b --factory-startup --python-exit-code 1 -P '{HERE}/probes/blender_probe.py'")
        return self.probed()

    def in_godot(self, selection: str) -> Any:
        (self.folder / "project.godot").touch()
        script = [(HERE / "probes/godot_probe.gd").read_text(), *examples("export.md", "In Godot 4", "gdscript")]
        (self.folder / "probe.gd").write_text("\n\n".join(script))
        self.shell(f"grassbake export {selection} --preset godot -o out.json")
        root = "" if shutil.which("godot") else f"'{HERE}/debian.sh' testing godot mesa-vulkan-drivers xauth xvfb --"
        self.shell(f"{root} xvfb-run --auto-servernum timeout 200 godot --audio-driver Dummy --script probe.gd")
        return self.probed()


class Engines(Consumers):
    def setUp(self) -> None:
        super().setUp()
        self.shell("grassbake bake meadow.json -o meadow.grass")

    def check_blades(self, found: Any, selection: str, axes: NDArray[Any], within: float, arched: bool = True) -> None:
        self.shell(f"grassbake export {selection} -o expected.csv")
        table = np.loadtxt(self.folder / "expected.csv", delimiter=",", skiprows=1, usecols=range(12))
        base, up, facing, (height, _, forward) = table[:, :3], table[:, 3:6], table[:, 6:9], table[:, 9:].T[..., None]
        expected = np.stack([base, base + height * (up + arched * forward * facing)], axis=1) @ axes.T
        self.assertGreater(len(expected), 500)
        np.testing.assert_allclose(found, expected, rtol=0, atol=within)

    def test_validator_and_three_js(self) -> None:
        selection = f"{BLADES} --region 10 2 18 10"
        probe = self.in_browser(selection)
        self.check_blades(probe["blades"], selection, SAME, 1e-4)
        self.assertGreater(probe["coverage"], 0.1)
        self.assertEqual(self.in_browser("meadow.grass --region 900 900 901 901")["blades"], [])

    def test_three_js_with_a_textured_mesh(self) -> None:
        (self.folder / "plant.mtl").write_text("newmtl leaf\nKd 1 1 1\nmap_Kd tips.png\n")
        corners = "v -1 0 0\nv 1 0 0\nv 0 3 0\nvt 0 0\nvt 1 0\nvt 0.5 1\n"
        (self.folder / "plant.obj").write_text(f"mtllib plant.mtl\nusemtl leaf\n{corners}f 1/1 2/2 3/3\n")
        probe = self.in_browser(f"{THINNED} --mesh plant.obj")
        self.check_blades(probe["blades"], THINNED, SAME, 1e-4, arched=False)
        self.assertIn(b"image/png", (self.folder / "out.glb").read_bytes())

    def test_openusd(self) -> None:
        name = 'oats "é" \\1'
        recipe = self.folder / "meadow.json"
        recipe.write_text(recipe.read_text().replace('"oats"', json.dumps(name)))
        (self.folder / "plant.obj").write_text("v -1 0 0\nv 1 0 0\nv 0 3 0\nf 1 2 3\n")
        self.shell("grassbake bake meadow.json -o meadow.grass")
        selection = THINNED.replace("oats", shlex.quote(name))
        for options, axis, unit in [
            ("--preset gltf", "Y", 1),
            ("--preset unity", "Y", 1),
            ("--preset blender --mesh plant.obj", "Z", 1),
            ("--preset unreal", "Z", 0.01),
        ]:
            probe = self.in_openusd(f"{selection} {options}")
            self.assertEqual((probe["axis"], probe["unit"], probe["layers"]), (axis, unit, ["grass", name]))
            axes = (Z_UP if axis == "Z" else SAME) / unit
            self.check_blades(probe["blades"], selection, axes, 0.005 / unit, arched="--mesh" not in options)

    def test_blender(self) -> None:
        gaps = self.in_blender(THINNED)
        self.assertGreater(len(gaps), 500)
        self.assertLess(np.median(gaps), 0.002)
        self.assertLess(max(gaps), 0.15)  # a tuft spreads this far over the plane at its root

    def test_godot(self) -> None:
        probe = self.in_godot(THINNED)
        self.check_blades(probe["blades"], THINNED, SAME, 1e-3)
        colors = np.loadtxt(self.folder / "expected.csv", delimiter=",", skiprows=1, usecols=(12, 13, 14))
        np.testing.assert_allclose(np.minimum(probe["colors"], 1) * 255, colors, rtol=0, atol=2)


class Plants(Consumers):
    """A layer of two plants: a textured card that is cut out, and a flower of two plain materials."""

    # Each material's name, green, texture width and alpha cutoff.
    SURFACES = [[["card", 1, 128, 0.5]], [["stem", 0.5, 0, 0], ["petal", 0.25, 0, 0]]]

    def setUp(self) -> None:
        super().setUp()
        top_row_first = struct.pack("<2xB9xHHBB", 2, 128, 128, 32, 0x28)
        clear_on_the_right = bytes([20, 200, 40, 255] * 64 + [20, 200, 40, 0] * 64) * 128
        (self.folder / "card.tga").write_bytes(top_row_first + clear_on_the_right)
        corners = "mtllib plants.mtl\nv -0.2 0 0\nv 0.2 0 0\nv 0 0 -0.2\nv 0 0 0.2\n"
        meshes = [{"file": "card.obj", "weight": 2}, {"file": "flower.obj"}]
        for name, text in {
            "plants.mtl": "newmtl card\nKd 1 1 1\nmap_Kd card.tga\n"
            "newmtl stem\nKd 0 0.5 0\nnewmtl petal\nKd 1 0.25 0\n",
            "card.obj": f"{corners}v 0 0.9 0\nvt 0 0\nvt 1 0\nvt 0.5 1\nusemtl card\nf 1/1 2/2 5/3\n",
            "flower.obj": f"{corners}v 0 0.4 0\nusemtl stem\nf 1 2 5\nusemtl petal\nf 3 4 5\n",
            "bed.json": json.dumps({"ground": "meadow.glb", "layers": [{"density": 0.5, "mesh": meshes}]}),
        }.items():
            (self.folder / name).write_text(text)
        self.shell("grassbake bake bed.json -o bed.grass; grassbake export bed.grass -o expected.csv")

    def check_plants(self, probe: Any, axes: NDArray[Any], within: float) -> None:
        table = np.loadtxt(self.folder / "expected.csv", delimiter=",", skiprows=1, usecols=[*range(10), 16])
        base, up, height, plant = table[:, :3], table[:, 3:6], table[:, 9:10], table[:, 10].astype(int)
        self.assertGreater(min(np.bincount(plant, minlength=2)), 100)
        expected = np.stack([base, base + height * up], axis=1) @ axes.T
        found = np.array(probe["blades"])
        nearest = [np.linalg.norm(found[:, 0] - each, axis=1).argmin() for each in expected[:, 0]]
        self.assertEqual(sorted(nearest), list(range(len(found))))
        np.testing.assert_allclose(found[nearest], expected, rtol=0, atol=within)
        for index, own in zip(nearest, plant):
            surfaces = [[name, round(green, 2), *rest] for name, green, *rest in probe["surfaces"][index]]
            self.assertEqual(surfaces, self.SURFACES[own])

    def test_validator_and_three_js(self) -> None:
        self.check_plants(self.in_browser("bed.grass"), SAME, 1e-4)
        self.glb_in_browser("expected.csv.plants.glb")

    def test_openusd(self) -> None:
        self.check_plants(self.in_openusd("bed.grass"), SAME, 0.005)
        self.check_plants(self.in_openusd("bed.grass --preset unreal"), Z_UP * 100, 0.5)

    def test_blender(self) -> None:
        self.assertLess(max(self.in_blender("bed.grass")), 0.01)

    def test_mono(self) -> None:
        self.environment["LD_LIBRARY_PATH"] = str(PROJECT / "build/lib")
        self.shell(f"mcs -warnaserror -out:dump.exe samples/csharp/Grassbake.cs '{HERE}/probes/DumpPlants.cs'")
        self.check_plants(json.loads(self.shell("mono dump.exe bed.grass")), SAME, 1e-4)
