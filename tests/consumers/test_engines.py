"""Loads exports into real programs, and compares each blade's base and tip with the decoder's."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray
from workshop import PROJECT, Workshop

HERE = PROJECT / "tests/consumers"
SAME = np.eye(3)
Z_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])
THINNED = "meadow.grass --fraction 0.005"


class Engines(Workshop):
    def setUp(self) -> None:
        super().setUp()
        self.shell("grassbake bake meadow.json -o meadow.grass")

    def probed(self) -> Any:
        return json.loads((self.folder / "probe.json").read_text())

    def check_blades(self, found: Any, selection: str, axes: NDArray[Any], within: float, arched: bool = True) -> None:
        self.shell(f"grassbake export {selection} -o expected.csv")
        table = np.loadtxt(self.folder / "expected.csv", delimiter=",", skiprows=1, usecols=range(12))
        base, up, facing, (height, _, forward) = table[:, :3], table[:, 3:6], table[:, 6:9], table[:, 9:].T[..., None]
        expected = np.stack([base, base + height * (up + arched * forward * facing)], axis=1) @ axes.T
        self.assertGreater(len(expected), 500)
        np.testing.assert_allclose(found, expected, rtol=0, atol=within)

    def in_browser(self, selection: str) -> Any:
        self.shell(f"grassbake export {selection} -o out.glb; node '{HERE}/web/probe.js' out.glb")
        self.assertEqual(self.probed()["problems"], [])
        return self.probed()

    def test_validator_and_three_js(self) -> None:
        selection = "meadow.grass --region 10 2 18 10"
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
        tools = PROJECT / "build/openusd/bin"
        for options, axis, unit in [
            ("--preset gltf", "Y", 1),
            ("--preset unity", "Y", 1),
            ("--preset blender --mesh plant.obj", "Z", 1),
            ("--preset unreal", "Z", 0.01),
        ]:
            self.shell(f"grassbake export {THINNED} {options} -o out.usda; '{tools}/usdchecker' out.usda")
            probe = json.loads(self.shell(f"'{tools}/python' '{HERE}/probes/usd_probe.py' out.usda"))
            self.assertEqual((probe["axis"], probe["unit"], probe["layers"]), (axis, unit, ["grass", name, "reeds"]))
            axes = (Z_UP if axis == "Z" else SAME) / unit
            self.check_blades(probe["blades"], THINNED, axes, 0.005 / unit, arched="--mesh" not in options)

    def test_blender(self) -> None:
        self.shell(f"for out in out.json points.ply; do grassbake export {THINNED} --preset blender -o $out; done")
        scripts = f"-P samples/engines/blender_import.py -P '{HERE}/probes/blender_probe.py'"
        self.shell(f"blender -b --factory-startup --python-exit-code 1 {scripts} -- out.json")
        probe = self.probed()
        self.check_blades(probe["blades"], THINNED, Z_UP, 1e-3)
        self.assertEqual(len(probe["gaps"]), len(probe["blades"]))
        self.assertLess(np.median(probe["gaps"]), 0.002)
        self.assertLess(max(probe["gaps"]), 0.15)  # a tuft spreads this far over the plane at its root

    def test_godot(self) -> None:
        (self.folder / "project.godot").touch()
        self.shell(f"grassbake export {THINNED} -o out.json; cp '{HERE}/probes/godot_probe.gd' .")
        self.shell("xvfb-run --auto-servernum timeout 200 godot3 --audio-driver Dummy --script godot_probe.gd")
        self.check_blades(self.probed(), THINNED, SAME, 1e-3)
