"""Runs inside Blender. Renders the sample meadow in Cycles, for the manual."""

import math
import os
from pathlib import Path

import bpy
from grassbake_blender.package import grassbake
from mathutils import Vector

PROJECT = Path(__file__).resolve().parents[3]
MEADOW = PROJECT / "samples/meadow/meadow.json"
EYE, TARGET = Vector((-3, -20, 3.3)), Vector((0.5, -8, 1.6))

bpy.data.batch_remove(list(bpy.data.objects))
baked = os.path.join(bpy.app.tempdir, "meadow.grass")
grassbake.bake(MEADOW, baked, region=(-20, -30, 40, 21))
bpy.ops.grassbake.import_grass(filepath=baked)
bpy.ops.import_scene.gltf(filepath=str(MEADOW.with_suffix(".glb")))

scene = bpy.context.scene
bpy.ops.object.camera_add(location=EYE, rotation=(TARGET - EYE).to_track_quat("-Z", "Y").to_euler())
scene.camera, bpy.context.object.data.lens = bpy.context.object, 32
bpy.ops.object.light_add(type="SUN", rotation=(math.radians(58), 0, math.radians(-105)))
bpy.context.object.data.energy, bpy.context.object.data.color = 4, (1, 0.93, 0.8)
scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.45, 0.62, 0.9, 1)

scene.render.engine, scene.view_settings.view_transform = "CYCLES", "Standard"
scene.render.resolution_x, scene.render.resolution_y = 960, 480
scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.max_bounces = 32, False, 4
scene.render.filepath = str(PROJECT / "build/blender.png")
bpy.ops.render.render(write_still=True)
