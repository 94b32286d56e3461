"""Adds a matrices export, made with --preset blender, to a Blender scene as instances.

Usage: blender -P blender_import.py -- MANIFEST.json
"""

import json
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray


def add_instancing_nodes(blade: Any) -> None:
    """Puts `blade` on each point of the active object, by the point's "rotation" and "scale"."""
    bpy.ops.node.new_geometry_nodes_modifier()
    tree = bpy.context.object.modifiers[-1].node_group
    source = tree.nodes.new("GeometryNodeObjectInfo")
    source.inputs["Object"].default_value = blade
    instancer = tree.nodes.new("GeometryNodeInstanceOnPoints")
    tree.links.new(tree.nodes["Group Input"].outputs[0], instancer.inputs["Points"])
    tree.links.new(source.outputs["Geometry"], instancer.inputs["Instance"])
    tree.links.new(instancer.outputs[0], tree.nodes["Group Output"].inputs[0])
    for name in ("Rotation", "Scale"):
        attribute = tree.nodes.new("GeometryNodeInputNamedAttribute")
        attribute.data_type = "FLOAT_VECTOR"
        attribute.inputs["Name"].default_value = name.lower()
        tree.links.new(next(output for output in attribute.outputs if output.enabled), instancer.inputs[name])


def euler_angles(rotations: NDArray[Any]) -> NDArray[Any]:
    x = np.arctan2(rotations[:, 2, 1], rotations[:, 2, 2])
    y = np.arctan2(-rotations[:, 2, 0], np.hypot(rotations[:, 0, 0], rotations[:, 1, 0]))
    z = np.arctan2(rotations[:, 1, 0], rotations[:, 0, 0])
    return np.stack([x, y, z], axis=1)


def add_layer(layer: dict[str, Any], chunks: list[dict[str, Any]], buffer: Path) -> None:
    matrices = [np.fromfile(buffer, "<f4", 12 * c["count"], offset=c["offset"]).reshape(-1, 3, 4) for c in chunks]
    origin = np.array(chunks[0]["origin"])
    places = np.concatenate([rows[:, :, 3] + (chunk["origin"] - origin) for rows, chunk in zip(matrices, chunks)])
    bases = np.concatenate(matrices)[:, :, :3]
    scales = np.maximum(np.linalg.norm(bases, axis=1), 1e-12)

    points = bpy.data.meshes.new(layer["name"])
    points.vertices.add(len(places))
    points.vertices.foreach_set("co", places.astype(np.float32).ravel())
    for name, values in (("rotation", euler_angles(bases / scales[:, None, :])), ("scale", scales)):
        points.attributes.new(name, "FLOAT_VECTOR", "POINT").data.foreach_set("vector", values.ravel())
    grass = bpy.data.objects.new(layer["name"], points)
    grass.location = origin
    bpy.context.collection.objects.link(grass)
    bpy.context.view_layer.objects.active = grass

    blade = bpy.data.meshes.new(layer["name"] + " blade")
    corners, triangles = (np.reshape(layer["mesh"][key], (-1, 3)).tolist() for key in ("positions", "indices"))
    blade.from_pydata(corners, [], triangles)
    add_instancing_nodes(bpy.data.objects.new(blade.name, blade))


def import_grass(path: Path) -> None:
    manifest = json.loads(path.read_text())
    if manifest["preset"] != "blender" or any(layer["mesh"] is None for layer in manifest["layers"]):
        raise ValueError(f"{path}: export it again, with --preset blender and without --mesh")
    for index, layer in enumerate(manifest["layers"]):
        if chunks := [chunk for chunk in manifest["chunks"] if chunk["layer"] == index]:
            add_layer(layer, chunks, path.with_name(manifest["buffer"]))


if __name__ == "__main__":
    import_grass(Path(sys.argv[-1]))
