"""Reads, compares and exports a bake, beside the commands."""

import sys
from typing import Any

import grassbake
import numpy as np
from numpy.typing import NDArray
from workshop import Workshop, examples


def turned(points: NDArray[Any], axis: int, angles: NDArray[Any]) -> NDArray[Any]:
    first, second, result = (axis + 1) % 3, (axis + 2) % 3, points.copy()
    result[:, first] = np.cos(angles) * points[:, first] - np.sin(angles) * points[:, second]
    result[:, second] = np.sin(angles) * points[:, first] + np.cos(angles) * points[:, second]
    return result


def columns(blades: NDArray[Any], *names: str) -> NDArray[Any]:
    return np.stack([blades[name] for name in names], axis=1)


class Reads(Workshop):
    def setUp(self) -> None:
        super().setUp()
        self.shell("grassbake bake meadow.json --region 4 -16 24 4 -o meadow.grass")
        self.grass = grassbake.open(self.folder / "meadow.grass")

    def test_blades_are_the_rows_of_a_ply_export(self) -> None:
        self.shell("grassbake export meadow.grass --region 8 -12 20 0 --fraction 0.5 --preset unreal -o out.ply")
        header, _, body = (self.folder / "out.ply").read_bytes().partition(b"end_header\n")
        types = {"double": "f8", "float": "f4", "uchar": "u1", "short": "i2"}
        properties = [line.split()[1:] for line in header.decode().splitlines() if line.startswith("property")]
        rows = np.frombuffer(body, [(name, types[kind]) for kind, name in properties])
        blades = self.grass.blades(region=(8, -12, 20, 0), fraction=0.5, preset="unreal")
        self.assertGreater(len(set(rows["plant"])), 2)
        self.assertEqual(blades.dtype.names, (*(name for _, name in properties), "id"))
        for _, name in properties:
            np.testing.assert_array_equal(blades[name], rows[name])

    def test_an_id_is_unique_and_follows_its_blade(self) -> None:
        every = np.sort(self.grass.blades(), order="id")
        self.assertEqual(len(np.unique(every["id"])), sum(layer.blade_count for layer in self.grass.layers))
        self.shell("grassbake bake meadow.json --region 8 -12 20 0 --tile-size 8 -o set")
        for some in (self.grass.blades(["oats", "grass"], fraction=0.3), grassbake.open(self.folder / "set").blades()):
            self.assertGreater(len(some), 1000)
            same = every[np.searchsorted(every["id"], some["id"])]
            np.testing.assert_array_equal(columns(same, "x", "y", "z"), columns(some, "x", "y", "z"))

    def test_instances_put_their_prototypes_on_the_blades(self) -> None:
        for layer in ("grass", "fern", "poppy"):
            blades = self.grass.blades(layer, preset="blender")
            bases, up = columns(blades, "x", "y", "z"), columns(blades, "nx", "ny", "nz")
            by_angles = self.grass.instances(layer, preset="blender", rotations="euler")[0]
            groups = self.grass.instances(layer, preset="blender")
            self.assertEqual(sum(len(group.positions) for group in groups), len(blades))
            own, group = blades["plant"] == blades["plant"].min(), groups[0]
            np.testing.assert_allclose(group.positions + group.origin, bases[own], atol=1e-4)

            corner = np.tile([0.3, 0.5, 1.0], (len(group.positions), 1))
            axis, cosine = group.rotations[:, :3], group.rotations[:, 3:]
            by_quaternion = corner + 2 * np.cross(axis, np.cross(axis, corner) + cosine * corner)
            for index in range(3):
                corner = turned(corner, index, by_angles.rotations[:, index])
            np.testing.assert_allclose(corner, by_quaternion, atol=1e-4)
            np.testing.assert_allclose((corner * up[own]).sum(axis=1), 1, atol=1e-4)
            top = max(part.positions[:, 2].max() for part in group.parts)
            np.testing.assert_allclose(group.scales[:, 2] * top, blades["height"][own], rtol=0.01)

    def test_ranks_thin_evenly_and_tints_give_the_tips(self) -> None:
        (group,), blades = self.grass.instances("grass"), self.grass.blades("grass")
        for half in (blades["x"] < 14, blades["z"] < -6):
            self.assertAlmostEqual(np.mean(group.ranks[half] < 0.2), 0.2, delta=0.01)
        tips = group.tints[:, :3] * group.parts[0].colors[-1]
        np.testing.assert_allclose(1.055 * tips[:, 1] ** (1 / 2.4) - 0.055, blades["green"] / 255, atol=0.01)
        self.assertAlmostEqual(group.look["height"], 0.4)

    def test_nothing_selected_and_bad_selections(self) -> None:
        self.assertEqual(self.grass.blades(region=(900, 900, 901, 901)).shape, (0,))
        self.assertEqual(self.grass.instances(region=(900, 900, 901, 901)), [])
        bad: list[tuple[dict[str, Any], str]] = [
            ({"layer": "moss"}, "layer-unknown"),
            ({"fraction": 0}, "fraction-range"),
            ({"preset": "maya"}, "usage"),
        ]
        for options, id in bad:
            with self.assertRaisesRegex(grassbake.Error, id):
                self.grass.blades(**options)
        with self.assertRaisesRegex(grassbake.Error, "grass-invalid"):
            grassbake.open(self.folder / "meadow.json")
        self.grass.close()
        with self.assertRaisesRegex(ValueError, "closed"):
            self.grass.blades()

    def test_diff_and_export_report_as_the_commands_do(self) -> None:
        self.shell("grassbake bake meadow.json --region 4 -16 24 3 -o less.grass")
        old, new = self.folder / "meadow.grass", self.folder / "less.grass"
        report = grassbake.diff(old, new, max_changed_percent=50, image=self.folder / "map.png")
        self.assertEqual(report, self.report("diff meadow.grass less.grass --max-changed 50%"))
        self.assertTrue((self.folder / "map.png").exists())
        self.assertFalse(grassbake.diff(old, new)["passed"])

        report = grassbake.export(old, self.folder / "é.glb", layer="grass", fraction=0.1, widen=True, preset="Unity")
        printed = self.report("export meadow.grass --layer grass --fraction 0.1 --widen --preset unity -o command.glb")
        self.assertEqual((report["blades"], report["files"]), (printed["blades"], [str(self.folder / "é.glb")]))
        self.shell("cmp é.glb command.glb")

    def test_the_manual(self) -> None:
        blocks = [block for heading in ("Baking", "Reading") for block in examples("python.md", heading, "python")]
        (self.folder / "manual.py").write_text("".join(blocks))
        self.assertRegex(self.shell(f"'{sys.executable}' manual.py"), r"^\d+ blades")
