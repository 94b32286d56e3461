"""The add-on's zip in Godot 4: in each renderer, in the editor, and in an exported game."""

import json
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np
from likeness import CAMERAS, MEADOW, Camera, agreement, render, side_by_side
from PIL import Image
from project import RENDERERS, ROOT, Project, check_log, result_in, run
from workshop import examples

PICTURES = ROOT / "build/godot/pictures"
COLOUR_STEPS = 12  # of 255
SQUARE = "v -8 0 -8\nv -8 0 8\nv 8 0 8\nv 8 0 -8\nf 1 2 3\nf 1 3 4\n"
CARD = "mtllib card.mtl\nusemtl leaf\nv -.3 0 0\nv .3 0 0\nv .3 .6 0\nv -.3 .6 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
PRESET = """[preset.0]
name="game"
platform="Linux"
runnable=true
export_filter="{filter}"
export_files=PackedStringArray({files})
include_filter=""
exclude_filter=""

[preset.0.options]
custom_template/release="{template}"
binary_format/embed_pck={embeds}
"""


def shot(grass: str, camera: Camera, output: Path, is_mask: bool = False, shadows: bool = False) -> dict[str, object]:
    view = {"eye": camera.eye, "target": camera.target}
    return {"grass": f"res://{grass}", "output": str(output), "is_mask": is_mask, "shadows": shadows, **view}


def steps_between(colours: list[Any], others: list[Any]) -> Any:
    """For each pair, the greatest difference of a channel."""
    return np.abs(np.array(colours)[:, None] - np.array(others)).max(axis=2)


class InProject(unittest.TestCase):
    """Each class has a project that Godot has never opened, with the meadow and a small lawn."""

    project: Project
    scratch: Path

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="grassbake gödot ")
        cls.addClassCleanup(scratch.cleanup)
        cls.scratch = Path(scratch.name)
        cls.project = Project(cls.scratch)
        folder = cls.project.folder
        PICTURES.mkdir(exist_ok=True)
        shutil.copy(MEADOW.with_suffix(".glb"), folder)
        run("grassbake", "bake", MEADOW, "-o", folder / "meadow.grass")
        (cls.scratch / "square.obj").write_text(SQUARE)
        for name, look in {"lawn": {}, "red_lawn": {"tip_color": "#ff0000"}}.items():
            layers = [{"name": "lawn/1", "density": 60, "look": look}, {"species": "daisy", "density": 1}]
            (folder / f"{name}.json").write_text(json.dumps({"ground": "../square.obj", "layers": layers}))
        cls.project.shell("grassbake bake lawn.json -o lawn.grass")

    def reference(self, grass: str, camera: Camera, *options: str) -> Image.Image:
        return render(self.project.folder / grass, camera, self.scratch / "reference.png", *options)


class Likeness(InProject):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.project.scan()

    def test_the_meadow_covers_the_pixels_that_it_does_in_render(self) -> None:
        masks = [self.reference("meadow.grass", camera, "--debug=mask") for camera in CAMERAS]
        rows = [[self.reference("meadow.grass", camera) for camera in CAMERAS]]
        for renderer in RENDERERS:
            mask_files = [self.scratch / f"{camera.name}.png" for camera in CAMERAS]
            picture_files = [PICTURES / f"{renderer} {camera.name}.png" for camera in CAMERAS]
            shots = [shot("meadow.grass", *view, is_mask=True) for view in zip(CAMERAS, mask_files)]
            shots += [shot("meadow.grass", *view, shadows=True) for view in zip(CAMERAS, picture_files)]
            self.project.job("pictures", renderer, shots=shots)
            rows.append([Image.open(file) for file in picture_files])
            shares = [agreement(Image.open(file), mask) for file, mask in zip(mask_files, masks)]
            print(f"{renderer}: the masks agree on", ", ".join(f"{share:.2%}" for share in shares))
            with self.subTest(renderer):
                self.assertGreaterEqual(min(shares), 0.97)
        side_by_side(rows).resize((1440, 1080), Image.Resampling.LANCZOS).save(PICTURES / "godot.jpg", quality=55)

    def bake_each_layer(self) -> list[Camera]:
        """Of the meadow's layers and a textured plant. Gives a close view of each, which has its file's name."""
        folder = Path(shutil.copytree(MEADOW.parent, self.scratch / "meadow"))
        leaf = Image.new("RGBA", (64, 64), (55, 40, 120, 255))  # dark, since only render tone-maps highlights
        leaf.paste((255, 255, 0, 0), (16, 16, 48, 48))
        leaf.save(folder / "leaf.png")
        (folder / "card.mtl").write_text("newmtl leaf\nKd 1 1 1\nmap_Kd leaf.png\n")
        (folder / "card.obj").write_text(CARD + "f 1/1 2/2 3/3 4/4\n")
        recipe = json.loads(re.sub(r"//.*", "", MEADOW.read_text()))
        cameras = []
        for layer in [*recipe["layers"], {"name": "cards", "density": 2, "mesh": "card.obj"}]:
            name = layer.get("name") or layer["species"]
            grass = self.project.folder / f"{name}.grass"
            layer.pop("avoid", None)
            (folder / "alone.json").write_text(json.dumps({**recipe, "layers": [layer]}))
            run("grassbake", "bake", folder / "alone.json", "-o", grass)
            run("grassbake", "export", grass, "--fraction", 0.02, "-o", folder / "some.csv")
            blades = np.loadtxt(folder / "some.csv", delimiter=",", skiprows=1, usecols=(0, 1, 2, 9), ndmin=2)
            x, y, z, height = blades[len(blades) // 2].tolist()
            cameras.append(Camera(name, (x, y + 2 * height, z + 2 * height), (x, y + height / 2, z)))
        return cameras

    def test_each_layer_has_its_own_colour(self) -> None:
        cameras = self.bake_each_layer()
        names = [camera.name for camera in cameras]
        covered, wanted = [], []
        for camera in cameras:
            covered.append(np.asarray(self.reference(f"{camera.name}.grass", camera, "--debug=mask"))[..., 0] == 255)
            self.assertGreater(covered[-1].sum(), 500, camera.name)
            picture = self.reference(f"{camera.name}.grass", camera, "--no-shadows")
            wanted.append(np.asarray(picture)[covered[-1]].mean(axis=0))
        are_distinct = steps_between(wanted, wanted) >= COLOUR_STEPS  # the reeds are as green as the grass
        for renderer in RENDERERS:
            files = [PICTURES / f"{renderer} {name}.png" for name in names]
            shots = [shot(f"{camera.name}.grass", camera, file) for camera, file in zip(cameras, files)]
            self.project.job("pictures", renderer, shots=shots)
            drawn = [np.asarray(Image.open(file).convert("RGB"))[own].mean(axis=0) for file, own in zip(files, covered)]
            distances = steps_between(drawn, wanted)
            print(f"{renderer}: sRGB steps from render's colour:", dict(zip(names, distances.diagonal().round())))
            with self.subTest(renderer):
                self.assertLess(distances.diagonal().max(), COLOUR_STEPS)
                mistaken = are_distinct & (distances <= distances.diagonal()[:, None])
                self.assertEqual([(names[own], names[other]) for own, other in np.argwhere(mistaken)], [])


class Game(InProject):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.project.scan()

    def test_every_script_compiles_with_static_types_and_no_warning(self) -> None:
        (self.project.folder / "manual.gd").write_text(examples("godot.md", "From a script", "gdscript")[0])
        paths = [f"res://{path.relative_to(self.project.folder)}" for path in self.project.folder.rglob("*.gd")]
        self.assertEqual(self.project.job("scripts", "Compatibility", "--headless", paths=paths), paths)

        untyped = self.project.folder / "addons/grassbake/untyped.gd"
        self.addCleanup(untyped.unlink)
        untyped.write_text("var height = 1\n")
        with self.assertRaisesRegex(AssertionError, "has no static type"):
            self.project.job("scripts", "Compatibility", "--headless", paths=["res://addons/grassbake/untyped.gd"])

    def test_the_demo_drives_and_mows(self) -> None:
        found = self.project.job("demo", "Forward+", output=str(PICTURES / "demo.png"))
        self.assertGreater(found["metres"], 2)
        self.assertTrue(found["is_on_floor"] and found["has_cut"], found)
        self.assertGreater(found["blades"], 10_000)

    def check_motion(self, found: Any) -> None:
        for changed in ("wind", "walker_here", "trail"):
            self.assertGreater(found[changed], 0.01, changed)
        for same in ("calm", "walker_away", "recovered", "added_again"):
            self.assertLess(found[same], 0.001, same)
        self.assertLess(found["moved"], 0.005)

    def check_coverage(self, found: Any) -> None:
        standing = found["standing"][0]
        self.assertGreater(standing, 0.2)
        self.assertLess(found["mown"][0], standing / 3)
        self.assertEqual(found["cuts_loaded"], found["mown"])
        self.assertEqual(found["damaged_cuts"], "Invalid data")
        self.assertAlmostEqual(found["regrown"][0], standing, delta=0.05)
        self.assertAlmostEqual(found["orthogonal"][0], found["orthogonal_unthinned"][0], delta=0.03)
        self.assertGreater(found["orthogonal"][0], 0.2)
        self.assertEqual([found["hidden"], found["other_layer"]], [[0, 0, 0]] * 2)

    def check_colours(self, found: Any) -> None:
        self.assertGreater(found["baked"][1], found["baked"][0])
        self.assertGreater(found["red"][0], 2 * found["red"][1])
        np.testing.assert_allclose(found["red_from_scene"], found["red"], atol=0.02)
        np.testing.assert_allclose(found["reverted"], found["baked"], atol=0.02)
        self.assertEqual(found["overrides_left"], 0)
        self.assertGreater(found["sunlit"][1], 0.1)
        self.assertLess(max(found["under_roof"][1], found["dark"][1]), 0.01)
        self.assertLess(found["casting"][2], 0.95 * found["casting_none"][2])
        self.assertGreater(found["lamplit"][1], 0.03)

    def test_wind_tramplers_cuts_looks_and_lights_show_in_each_renderer(self) -> None:
        for renderer in RENDERERS:
            with self.subTest(renderer):
                found = self.project.job("play", renderer, "--resolution", "320x180", expected_errors="saved cuts")
                self.check_motion(found)
                self.check_coverage(found)
                self.check_colours(found)

    def after(self, *steps: dict[str, str]) -> Any:
        """What the node shows and says after each step. Every error that it prints must be grassbake's own."""
        return self.project.job("files", "Mobile", "--resolution", "320x180", steps=steps, expected_errors=r"error\[")

    def test_a_file_is_reloaded_after_a_bake_and_damage_is_reported(self) -> None:
        bake = "grassbake bake lawn.json -o live.grass"
        spoil = "dd if=/dev/urandom of=spoilt.grass bs=1 seek=2000 count=200 conv=notrunc status=none"
        first, thinned, cut_short, removed, mended, foreign, spoilt = self.after(
            {"shell": bake, "open": "res://live.grass"},
            {"shell": f"{bake} --density-scale 0.3"},
            {"shell": "head -c 3000 lawn.grass >new && mv new live.grass"},
            {"shell": "rm live.grass"},
            {"shell": bake},
            {"shell": "echo hello >foreign.grass", "open": "res://foreign.grass"},
            {"shell": f"cp lawn.grass spoilt.grass && {spoil}", "open": "res://spoilt.grass"},
        )
        self.assertLess(thinned["coverage"], 0.6 * first["coverage"])
        self.assertEqual([cut_short["coverage"], removed["coverage"]], [thinned["coverage"]] * 2)
        self.assertEqual(mended, {"coverage": first["coverage"], "failures": [], "error": ""})
        self.assertEqual(foreign["coverage"], 0)
        for step, file in ((cut_short, "live"), (removed, "live"), (foreign, "foreign"), (spoilt, "spoilt")):
            self.assertEqual(step["failures"], [step["error"]])
            self.assertIn(f"/{file}.grass: ", step["error"])

    def test_any_tile_stands_for_its_set_which_is_reloaded_once_it_is_finished(self) -> None:
        bake = "grassbake bake lawn.json --tile-size 4 -o world"
        whole, tiled, unfinished, thinned = self.after(
            {"shell": "true", "open": "res://lawn.grass"},
            {"shell": bake, "open": "res://world/x1_z1.grass"},
            {"shell": f"{bake} --density-scale 0.3 --shard 1/2"},
            {"shell": f"{bake} --density-scale 0.3"},
        )
        self.assertAlmostEqual(tiled["coverage"], whole["coverage"], delta=0.01)
        self.assertIn("set-unfinished", unfinished["error"])
        self.assertEqual(unfinished["coverage"], tiled["coverage"])
        self.assertLess(thinned["coverage"], 0.6 * tiled["coverage"])
        self.assertEqual(thinned["error"], "")


class Editor(InProject):
    def test_it_draws_inspects_reloads_and_saves_from_the_first_time_that_it_opens_the_project(self) -> None:
        log = self.project.godot("--editor", "--rendering-method", "mobile", "editor.tscn", "--", "--work")
        found = result_in(log)
        shutil.copy(next(self.scratch.rglob("editor.png")), PICTURES)
        self.assertEqual([np.argmax(found[step]) for step in ("baked", "baked_again", "tinted")], [1, 0, 2])
        self.assertLessEqual({"wind_strength", "look/lawn%2F1/height", "look/daisy/tip_color"}, set(found["inspected"]))
        self.assertLess(found["frames_at_rest"], 3)
        saved = (self.project.folder / "saved.tscn").read_text()
        self.assertIn('path="res://lawn.grass"', saved)
        self.assertEqual(re.findall(r"look/[^:]*: .*", saved), ['look/lawn%2F1/tip_color": Color(0, 0, 1, 1)'])


class Export(InProject):
    def export(self, **preset: str) -> tuple[Path, str]:
        """Gives the game and the log."""
        template = os.environ.get("GODOT_TEMPLATE", "/usr/bin/godot-template-release")
        (self.project.folder / "export_presets.cfg").write_text(PRESET.format(template=template, **preset))
        game = Path(tempfile.mkdtemp(dir=self.scratch)) / "game.x86_64"
        return game, self.project.on_build_server("--export-release", "game", game)

    def check_masks(self, game: Path, files: list[str]) -> None:
        camera = CAMERAS[1]
        outputs = [game.with_name(f"{number}.png") for number in range(len(files))]
        shots = [shot(file, camera, output, is_mask=True) for file, output in zip(files, outputs)]
        order = json.dumps({"job": "pictures", "shots": shots})
        log = self.project.play(game, "--rendering-method", "mobile", "--", order)
        self.assertEqual(result_in(log), [""] * len(files))
        mask = self.reference("meadow.grass", camera, "--debug=mask")
        for output in outputs:
            self.assertGreaterEqual(agreement(Image.open(output), mask), 0.97)

    def setUp(self) -> None:
        run("grassbake", "bake", MEADOW, "--tile-size", 32, "-o", self.project.folder / "prés")

    def test_a_game_streams_a_file_and_a_set_from_its_pack(self) -> None:
        game, log = self.export(filter="all_resources", files="", embeds="true")
        check_log(log)
        self.check_masks(game, ["meadow.grass", "prés/x0_z0.grass"])

    def test_one_selected_tile_brings_its_set_and_a_damaged_file_is_reported(self) -> None:
        damaged = self.project.folder / "damaged.grass"
        self.addCleanup(damaged.unlink)
        damaged.write_bytes((self.project.folder / "lawn.grass").read_bytes()[:3000])
        code = [path for kind in ("gd", "gdshader*", "gdextension") for path in self.project.folder.rglob(f"*.{kind}")]
        selected = [path.relative_to(self.project.folder) for path in code if path.suffix != ".uid"]
        files = [*selected, "main.tscn", "meadow.glb", "damaged.grass", "prés/x0_z0.grass"]
        game, log = self.export(
            filter="resources", files=", ".join(f'"res://{file}"' for file in files), embeds="false"
        )
        self.assertRegex(log, r"ERROR: .*damaged\.grass: ")
        self.check_masks(game, ["prés/x0_z0.grass"])
