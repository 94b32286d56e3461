"""Runs inside Blender, with a window and with the add-on installed."""

import json
import os
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from grassbake_blender.package import grassbake
from numpy.typing import NDArray

MEADOW = Path(__file__).resolve().parents[3] / "samples/meadow/meadow.json"


def shown() -> NDArray[Any]:
    """The base and the highest vertex of each instance in the viewport."""
    ends = []
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        if each.is_instance:
            top = max((vertex.co for vertex in each.object.data.vertices), key=lambda corner: float(corner.z))
            ends.append([each.matrix_world.translation[:], (each.matrix_world @ top)[:]])
    return np.reshape(ends, (-1, 2, 3))


def fields() -> list[Any]:
    return [each for each in bpy.data.objects if each.grassbake.path]


def columns(blades: NDArray[Any], *names: str) -> NDArray[Any]:
    return np.stack([blades[name] for name in names], axis=1)


class Addon(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="prés verts ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes, *bpy.data.materials])
        bpy.context.scene.unit_settings.scale_length = 1
        bpy.context.scene.property_unset("grassbake")
        self.settings = bpy.context.scene.grassbake
        self.settings.folder, self.settings.has_own_density, self.settings.density = scratch.name, False, 50

    def ground(self, **placing: Any) -> Any:
        bpy.ops.mesh.primitive_grid_add(size=4, **placing)
        return bpy.context.object

    def bake(self) -> NDArray[Any]:
        self.assertEqual(bpy.ops.grassbake.bake(), {"FINISHED"})
        return shown()[:, 0]

    def import_meadow(self, region: tuple[float, ...], tile_size: float | None = None, **options: Any) -> Any:
        grassbake.bake(MEADOW, self.folder / "meadow.grass", region=region, tile_size=tile_size)
        bpy.ops.grassbake.import_grass(filepath=str(self.folder / "meadow.grass"), **options)
        return fields()[0]

    def render(self, eye: tuple[float, ...]) -> NDArray[Any]:
        """From above, in Cycles, under a white sky and with nothing behind."""
        scene = bpy.context.scene
        bpy.ops.object.camera_add(location=eye, rotation=(0, 0, 0))
        scene.camera, scene.render.engine, scene.render.film_transparent = bpy.context.object, "CYCLES", True
        scene.render.resolution_x = scene.render.resolution_y = 48
        scene.cycles.samples, scene.cycles.use_denoising = 8, False
        scene.world.node_tree.nodes["Background"].inputs[0].default_value = (1, 1, 1, 1)
        scene.render.filepath = str(self.folder / "shot.png")
        bpy.ops.render.render(write_still=True)
        return np.reshape(bpy.data.images.load(scene.render.filepath).pixels[:], (-1, 4))

    def test_each_blade_and_plant_of_a_set_stands_where_it_was_baked(self) -> None:
        self.import_meadow((10, -12, 13, -7), tile_size=4).grassbake.wind = 0
        blades = grassbake.open(self.folder / "meadow.grass").blades(preset="blender")
        base, up = columns(blades, "x", "y", "z"), columns(blades, "nx", "ny", "nz")
        found = shown()
        nearest = np.array([np.linalg.norm(found[:, 0] - each, axis=1).argmin() for each in base])
        self.assertEqual(len(found), len(blades))
        np.testing.assert_allclose(found[nearest, 0], base, atol=1e-3)
        reach, is_blade = found[nearest, 1] - base, blades["plant"] < 0
        self.assertGreater(min(is_blade.sum(), (~is_blade).sum()), 100)
        np.testing.assert_allclose((reach * up).sum(axis=1), blades["height"], atol=0.01)
        arch = (reach * columns(blades, "facing_x", "facing_y", "facing_z")).sum(axis=1)
        np.testing.assert_allclose(arch[is_blade], (blades["height"] * blades["forward"])[is_blade], atol=0.01)

    def test_a_render_has_every_blade_and_each_ones_color(self) -> None:
        recipe = {
            "ground": grassbake.Mesh([[-2, 0, -2], [-2, 0, 2], [2, 0, 2], [2, 0, -2]], [[0, 1, 2], [0, 2, 3]]),
            "layers": {
                "density": 900,
                "color_map": {"file": np.array([[[1.0, 0, 0]] * 4 + [[0, 0, 1]] * 4]), "rect": [-2, -2, 2, 2]},
                "look": {"dryness": 0},
            },
        }
        grassbake.bake(recipe, self.folder / "two.grass")
        bpy.ops.grassbake.import_grass(filepath=str(self.folder / "two.grass"))
        fields()[0].grassbake.viewport_blades = 500
        self.assertAlmostEqual(len(shown()), 500, delta=20)
        pixels = self.render((0, 0, 5)).reshape(48, 48, 4)
        self.assertGreater(pixels[..., 3].mean(), 0.4)
        left, right = pixels[:, :16].mean(axis=(0, 1)), pixels[:, 32:].mean(axis=(0, 1))
        self.assertGreater(left[0], 2 * left[2])
        self.assertGreater(right[2], 2 * right[0])

    def test_a_texture_cuts_a_plant_out_and_survives_saving(self) -> None:
        image = bpy.data.images.new("leaf", 8, 8, alpha=True)
        image.pixels = ([1, 0, 0, 1] * 4 + [1, 0, 0, 0] * 4) * 8
        image.filepath_raw = str(self.folder / "leaf.png")
        image.save()
        (self.folder / "leaf.mtl").write_text("newmtl leaf\nKd 1 1 1\nmap_Kd leaf.png\n")
        corners = "v -1 1 -1\nv -1 1 1\nv 1 1 1\nv 1 1 -1\nv 0 0 0\nv 0.01 0 0\nv 0 0.01 0\n"
        faces = "vt 0 0\nvt 0 1\nvt 1 1\nvt 1 0\nusemtl leaf\nf 1/1 2/2 3/3 4/4\nf 5/1 6/1 7/1\n"
        (self.folder / "leaf.obj").write_text("mtllib leaf.mtl\n" + corners + faces)
        ground = grassbake.Mesh([[0, 0, 0], [0, 0, 30], [30, 0, 0]], [[0, 1, 2]])
        look = {"height_variation": 0, "upright": 1}
        layer = {"density": 0.02, "mesh": {"file": "leaf.obj", "up": "y"}, "look": look}
        grassbake.bake({"ground": ground, "layers": layer}, self.folder / "leaf.grass", folder=self.folder)
        bpy.ops.grassbake.import_grass(filepath=str(self.folder / "leaf.grass"))
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "leaf.blend"), copy=True)
        bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes, *bpy.data.materials, *bpy.data.images])
        with bpy.data.libraries.load(str(self.folder / "leaf.blend")) as (saved, taken):
            taken.objects = [name for name in saved.objects if not name.endswith(" plant")]
        for each in taken.objects:
            bpy.context.collection.objects.link(each)
        x, y, _ = shown()[0, 0]
        pixels = self.render((x, y, 2))
        self.assertAlmostEqual(pixels[:, 3].mean(), 0.5, delta=0.3)
        red, green = pixels[pixels[:, 3] > 0.9].mean(axis=0)[:2]
        self.assertGreater(red, 2 * green)

    def test_wind_bends_blades_its_way_and_moves(self) -> None:
        self.ground()
        self.bake()
        field = fields()[0].grassbake
        field.wind = 0
        still = shown()
        field.wind, field.wind_direction = 1, np.pi / 2
        blown = shown()
        np.testing.assert_allclose(blown[:, 0], still[:, 0], atol=1e-4)
        x, y, _ = (blown - still)[:, 1].mean(axis=0)
        self.assertGreater(y, 0.03 + 5 * abs(x))
        bpy.context.scene.frame_set(bpy.context.scene.frame_current + 20)
        self.assertGreater(np.abs(shown() - blown)[:, 1, 1].mean(), 0.005)

    def test_a_large_file_is_cut_to_a_reach_and_thinned(self) -> None:
        self.import_meadow((0, 0, 30, 30), middle=(20, -10), reach=5, most_blades=2000)
        bases = shown()[:, 0]
        self.assertAlmostEqual(len(bases), 2000, delta=200)
        self.assertLess(np.abs(bases[:, :2] - (20, -10)).max(), 5.3)

    def test_a_bake_follows_transforms_modifiers_and_units(self) -> None:
        bpy.context.scene.unit_settings.scale_length = 0.5
        ground = self.ground(location=(10, 20, 3))
        ground.scale = (-2, 1, 1)
        ground.modifiers.new("twice", "ARRAY")
        bases = self.bake()
        self.assertAlmostEqual(len(bases), 50 * 8 * 2, delta=80)
        np.testing.assert_allclose([bases.min(axis=0), bases.max(axis=0)], [[-2, 18, 3], [14, 22, 3]], atol=0.4)

    def test_a_vertex_group_an_image_and_blockers_say_where(self) -> None:
        ground = self.ground()
        ground.vertex_groups.new(name="other")
        east = [vertex.index for vertex in ground.data.vertices if vertex.co.x > 0.1]
        ground.vertex_groups.new(name="east").add(east, 0.5, "REPLACE")
        self.settings.where, self.settings.vertex_group = "GROUP", "east"
        bases = self.bake()
        self.assertAlmostEqual(len(bases), 25 * 4 * 1.8, delta=20)
        self.assertGreater(bases[:, 0].min(), -0.2)

        self.settings.where, self.settings.image = "IMAGE", bpy.data.images.new("north", 16, 16)
        self.settings.image.pixels = [0, 0, 0, 1] * 128 + [1, 1, 1, 1] * 128
        bases = self.bake()
        self.assertAlmostEqual(len(bases), 50 * 8, delta=30)
        self.assertGreater(np.percentile(bases[:, 1], 5), -0.1)

        bpy.ops.mesh.primitive_cube_add(size=4, location=(2, 0, 0))
        self.settings.where, self.settings.blockers = "ALL", bpy.data.collections.new("rocks")
        self.settings.blockers.objects.link(bpy.context.object)
        bpy.context.object.select_set(False)
        ground.select_set(True)
        self.assertLess(self.bake()[:, 0].max(), 0.2)

    def test_baking_again_replaces_only_that_species_and_leaves_nothing(self) -> None:
        def counts() -> list[int]:
            return [len(blocks) for blocks in (bpy.data.objects, bpy.data.meshes, bpy.data.materials)]

        self.ground()
        self.bake()
        self.settings.species, self.settings.density = "poppy", 2
        self.bake()
        fields()[0].grassbake.wind = 0.25
        before = counts()
        self.bake()
        self.assertEqual((counts(), len(fields()), fields()[0].grassbake.wind), (before, 2, 0.25))

    def test_a_failure_says_why_and_keeps_the_grass(self) -> None:
        self.ground()
        count = len(self.bake())
        self.settings.where, self.settings.vertex_group = "GROUP", "absent"
        with self.assertRaisesRegex(RuntimeError, 'Grid: it has no vertex group "absent"'):
            bpy.ops.grassbake.bake()
        bpy.context.view_layer.objects.active = fields()[0]
        Path(fields()[0].grassbake.path).write_text(json.dumps("damaged"))
        with self.assertRaisesRegex(RuntimeError, "grass-invalid"):
            bpy.ops.grassbake.reload()
        self.assertEqual(len(shown()), count)


def run() -> None:
    with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
        result = unittest.TextTestRunner(verbosity=2).run(unittest.defaultTestLoader.loadTestsFromTestCase(Addon))
    sys.stdout.flush()
    os._exit(0 if result.wasSuccessful() else 1)


run()
