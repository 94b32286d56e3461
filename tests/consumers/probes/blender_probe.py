"""Imports a PLY export and the meadow's ground, and writes each point's gap to that ground."""

import json
from pathlib import Path

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

setattr(np, "bool", bool)  # Blender 3.4's glTF importer predates NumPy 1.24
bpy.ops.import_scene.gltf(filepath="meadow.glb")
grounds = [
    BVHTree.FromPolygons(
        [each.matrix_world @ vertex.co for vertex in each.data.vertices], [face.vertices for face in each.data.polygons]
    )
    for each in bpy.context.selected_objects
    if each.type == "MESH"
]
bpy.ops.import_mesh.ply(filepath="points.ply")
points = [bpy.context.object.matrix_world @ vertex.co for vertex in bpy.context.object.data.vertices]
gaps = [min(ground.find_nearest(point)[3] for ground in grounds) for point in points]
Path("probe.json").write_text(json.dumps(gaps))
