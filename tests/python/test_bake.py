"""Bakes from arrays, beside the command's bakes of the same numbers in files."""

import json
import os
import pickle
import signal
import threading
from typing import Any

import grassbake
import numpy as np
from workshop import Workshop

ROWS, COLUMNS = np.mgrid[:33, :33]
HEIGHTS = (np.sin(ROWS / 5) + np.cos(COLUMNS / 7)).astype(np.float32)
MASK = (COLUMNS * 7).astype(np.uint8)
SQUARE = np.array([[0, 0, 0], [0, 0, 8], [8, 1, 8], [8, 1, 0]])
HALVES = np.array([[0, 1, 2], [0, 2, 3]])
ENDLESS = {"ground": grassbake.Mesh(SQUARE * 2000, HALVES), "layers": {"density": 20}}


def hills(heights: Any, **layer: Any) -> dict[str, Any]:
    return {"ground": {"file": heights, "size": [32, 32], "height_scale": 1, "from": "image"}, "layers": layer}


class Bakes(Workshop):
    def baked(self, recipe: Any, **options: Any) -> bytes:
        grassbake.bake(recipe, self.folder / "out.grass", folder=self.folder, **options)
        return (self.folder / "out.grass").read_bytes()

    def by_command(self, recipe: dict[str, Any], flags: str = "") -> bytes:
        (self.folder / "level.json").write_text(json.dumps(recipe))
        self.shell(f"grassbake bake level.json {flags} -o command.grass")
        return (self.folder / "command.grass").read_bytes()

    def refusal(self, recipe: Any, **options: Any) -> grassbake.Error:
        with self.assertRaises(grassbake.Error) as caught:
            self.baked(recipe, **options)
        self.assertFalse((self.folder / "out.grass").exists())
        return caught.exception

    def test_a_recipe_file_gives_the_commands_bytes_and_report(self) -> None:
        report = grassbake.bake(self.folder / "meadow.json", self.folder / "out.grass", region=(0, 0, 9, 9), threads=1)
        printed = self.report("bake meadow.json --region 0 0 9 9 -o command.grass")
        self.shell("cmp out.grass command.grass")
        own = {"output": None, "seconds": None}
        self.assertEqual(report | own, printed | own)

    def test_images_give_the_bytes_of_their_files_in_any_layout(self) -> None:
        HEIGHTS.tofile(self.folder / "heights.r32")
        MASK.tofile(self.folder / "mask.r8")
        expected = self.by_command(hills("heights.r32", visibility="mask.r8"), "--density-scale 0.5")
        for heights in (HEIGHTS, np.asfortranarray(HEIGHTS), HEIGHTS.astype(">f8"), HEIGHTS[::-1].copy()[::-1]):
            self.assertEqual(self.baked(hills(heights, visibility=MASK), density_scale=0.5), expected)
        colored = np.dstack([MASK * 0, MASK, MASK[::-1].T])
        self.baked(hills(HEIGHTS, visibility={"file": colored, "channel": "g"}), density_scale=0.5)
        self.shell("grassbake diff out.grass command.grass")
        self.assertEqual(
            self.baked(hills(HEIGHTS, visibility=MASK > 100)),
            self.baked(hills(HEIGHTS, visibility=(MASK > 100) * np.uint8(255))),
        )

    def test_meshes_give_the_bytes_of_their_files(self) -> None:
        for name, corners in (("ground", SQUARE), ("rock", SQUARE / 4 + (2, 0.3, 2))):
            lines = [f"v {x} {y} {z}\n" for x, y, z in corners]
            (self.folder / f"{name}.obj").write_text("".join(lines) + "f 1 2 3\nf 1 3 4\n")
        expected = self.by_command({"ground": "ground.obj", "blockers": "rock.obj"})
        rock = grassbake.Mesh(SQUARE / 4 + (2, 0.3, 2), HALVES.tolist())
        self.assertEqual(self.baked({"ground": grassbake.Mesh(SQUARE, HALVES), "blockers": rock}), expected)
        self.assertEqual(self.baked({"ground": self.folder / "ground.obj", "blockers": rock}), expected)

    def test_uvs_colors_plants_and_curves_may_be_arrays(self) -> None:
        ground = grassbake.Mesh(SQUARE, HALVES, uvs=SQUARE[:, ::2] / 8, colors=np.repeat(SQUARE[:, 2:] / 8, 3, axis=1))
        card = grassbake.Mesh([[-0.1, 0, 0], [0.1, 0, 0], [0, 0.5, 0]], [[0, 1, 2]])
        layers = [
            {"name": "right", "visibility": COLUMNS > 16, "density": np.float32(30)},
            {"name": "near", "vertex_color": {"channel": "r", "low": 0.5}, "mesh": card},
            {"name": "verge", "near": {"curve": np.array([[1, 0], [1, 8]]), "max": 0.5, "soft": 0}},
        ]
        self.baked({"ground": ground, "layers": layers})
        grass = grassbake.open(self.folder / "out.grass")
        self.assertAlmostEqual(grass.blades("right")["x"].min(), 4, delta=0.3)
        self.assertAlmostEqual(grass.blades("near")["z"].min(), 4.2, delta=0.3)
        self.assertEqual(set(grass.blades("near")["plant"]), {0})
        self.assertAlmostEqual(grass.blades("verge")["x"].max(), 1.5, delta=0.05)

    def test_a_tile_set_follows_the_contents_of_its_arrays(self) -> None:
        def tiles_baked() -> int:
            return int(grassbake.bake(hills(heights), self.folder / "set", tile_size=8)["tiles"]["baked"])

        heights = HEIGHTS.copy()
        self.assertGreaterEqual(tiles_baked(), 16)
        self.assertEqual(tiles_baked(), 0)
        heights[4, 4] += 0.5
        self.assertEqual(tiles_baked(), 1)
        self.baked(hills(heights))
        self.assertTrue(grassbake.diff(self.folder / "set", self.folder / "out.grass")["passed"])

    def test_the_callers_arrays_are_not_changed(self) -> None:
        heights = HEIGHTS.copy()
        heights[10:20, 10:20] = -9999
        before = heights.copy()
        self.assertLess(len(self.baked(hills(heights))), len(self.baked(hills(HEIGHTS))))
        np.testing.assert_array_equal(heights, before)

    def test_bad_arrays_are_refused_by_their_place(self) -> None:
        square = grassbake.Mesh(SQUARE, HALVES)
        for recipe, id, words in [
            ({"ground": grassbake.Mesh(SQUARE * [1, np.nan, 1], HALVES)}, "mesh-not-finite", "the array at ground"),
            ({"ground": grassbake.Mesh(SQUARE, HALVES + 1, name="Lawn")}, "input-malformed", "Lawn at ground"),
            ({"ground": grassbake.Mesh(SQUARE, HALVES - 1)}, "input-unsupported", "not indices"),
            ({"ground": grassbake.Mesh(SQUARE, HALVES[:0])}, "mesh-empty", "no triangles"),
            ({"ground": grassbake.Mesh(SQUARE.ravel(), HALVES)}, "input-unsupported", "(12,)"),
            ({"ground": grassbake.Mesh(SQUARE, HALVES, uvs=np.zeros((3, 2)))}, "input-unsupported", "(3, 2)"),
            (hills(HEIGHTS[:1]), "heights-too-small", "the array at ground.file"),
            (hills(ROWS), "input-unsupported", "int64"),
            (hills(HEIGHTS.view(np.ma.MaskedArray)), "input-unsupported", "masked"),
            (hills(HEIGHTS, visibility=np.zeros((4, 4, 5))), "input-unsupported", "5 channels"),
            (hills(HEIGHTS, visibility=square), "input-unsupported", "at layers.visibility: the recipe needs an image"),
            ({"ground": square, "blockers": MASK}, "input-unsupported", "needs a mesh"),
            ({"ground": "absent.glb"}, "file-not-found", "absent.glb"),
            ({"ground": square, "max_blades": 5}, "over-budget", "blades"),
        ]:
            with self.subTest(id=id, words=words):
                error = self.refusal(recipe)
                self.assertEqual(error.id, id)
                self.assertIn(words, error.cause)
                self.assertTrue(error.remedy)

    def test_an_error_is_the_commands_and_crosses_processes(self) -> None:
        (self.folder / "typo.json").write_text('{"ground": "meadow.glb", "layers": {"densty": 5}}')
        printed = json.loads(self.shell(f"grassbake bake '{self.folder}/typo.json' -o out.grass --json", status=2))
        self.assertEqual(vars(pickle.loads(pickle.dumps(self.refusal("typo.json")))), printed["error"])

    def test_an_input_or_a_strangers_file_is_not_replaced(self) -> None:
        (self.folder / "notes.txt").write_text("mine")
        for output, id in (("meadow.json", "output-is-input"), ("notes.txt", "output-exists")):
            with self.assertRaisesRegex(grassbake.Error, id):
                grassbake.bake(self.folder / "meadow.json", self.folder / output)

    def test_progress_comes_on_the_callers_thread_and_may_cancel(self) -> None:
        calls = []

        def give_up(done: float) -> None:
            calls.append((threading.current_thread(), done))
            if done > 0:
                raise TimeoutError

        old, files = self.baked(hills(HEIGHTS)), os.listdir(self.folder)
        with self.assertRaises(TimeoutError):
            self.baked(ENDLESS, progress=give_up)
        self.assertEqual({thread for thread, _ in calls}, {threading.main_thread()})
        self.assertLess(calls[-1][1], 0.5)
        self.assertEqual(((self.folder / "out.grass").read_bytes(), os.listdir(self.folder)), (old, files))

    def test_ctrl_c_cancels(self) -> None:
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        files = set(os.listdir(self.folder))
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        with self.assertRaises(KeyboardInterrupt):
            self.baked(ENDLESS)
        self.assertEqual(set(os.listdir(self.folder)), files)

    def test_species_are_the_commands(self) -> None:
        self.assertEqual(list(grassbake.species()), [each["name"] for each in self.report("species")["species"]])
