"""Runs after blender_import.py. Writes each blade's base, tip and materials, and each PLY point's gap to the ground."""

import json
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree


def describe(mesh: Any, face: Any) -> list[Any]:
    material = mesh.materials[face.material_index].original
    nodes = {node.type: node for node in material.node_tree.nodes}
    return [
        material.name.split(".")[0],
        mesh.attributes[nodes["ATTRIBUTE"].attribute_name].data[face.loop_start].color[1],
        nodes["TEX_IMAGE"].image.size[0] if "TEX_IMAGE" in nodes else 0,
        nodes["MATH"].inputs[1].default_value if "MATH" in nodes else 0,
    ]


blades, surfaces = [], []
for each in bpy.context.evaluated_depsgraph_get().object_instances:
    if each.is_instance:
        mesh = each.object.data
        top = max((vertex.co for vertex in mesh.vertices), key=lambda corner: float(corner.z))
        blades.append([list(each.matrix_world.translation), list(each.matrix_world @ top)])
        surfaces.append([describe(mesh, face) for face in mesh.polygons if mesh.materials])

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
Path("probe.json").write_text(json.dumps({"blades": blades, "surfaces": surfaces, "gaps": gaps}))
