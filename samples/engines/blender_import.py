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

COLOR_ATTRIBUTE = "plant_color"  # Cycles draws one that is called "color" as black


def add_instancing_nodes(prototype: Any) -> None:
    """Puts `prototype` on each point of the active object, by the point's "rotation" and "scale"."""
    bpy.ops.node.new_geometry_nodes_modifier()
    tree = bpy.context.object.modifiers[-1].node_group
    source = tree.nodes.new("GeometryNodeObjectInfo")
    source.inputs["Object"].default_value = prototype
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


def plant_material(entry: dict[str, Any], folder: Path) -> Any:
    """Multiplies the mesh's colours by the texture, and cuts out where its alpha is low."""
    material = bpy.data.materials.new(entry["name"])
    material.use_nodes = True
    nodes, link = material.node_tree.nodes, material.node_tree.links.new
    surface = nodes["Principled BSDF"].inputs
    surface["Roughness"].default_value = 0.7
    color = nodes.new("ShaderNodeAttribute")
    color.attribute_name = COLOR_ATTRIBUTE
    link(color.outputs["Color"], surface["Base Color"])
    if entry["texture"] is None:
        return material

    texture = nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.load(str((folder / entry["texture"]).resolve()), check_existing=True)
    texture.extension = "EXTEND" if entry["wrap"] == ["clamp", "clamp"] else "REPEAT"
    product = nodes.new("ShaderNodeVectorMath")
    product.operation = "MULTIPLY"
    link(color.outputs["Color"], product.inputs[0])
    link(texture.outputs["Color"], product.inputs[1])
    link(product.outputs["Vector"], surface["Base Color"])
    if entry["alpha_cutoff"] > 0:
        kept = nodes.new("ShaderNodeMath")
        kept.operation = "GREATER_THAN"
        kept.inputs[1].default_value = entry["alpha_cutoff"]
        link(texture.outputs["Alpha"], kept.inputs[0])
        link(kept.outputs[0], surface["Alpha"])
        if bpy.app.version < (4, 2):
            material.blend_method = material.shadow_method = "CLIP"
    return material


def prototype_mesh(layer: dict[str, Any], folder: Path) -> Any:
    """The layer's blade, or its plant with colours and materials."""
    source = layer["mesh"]
    mesh = bpy.data.meshes.new(layer["name"] + (f" plant {layer['plant']}" if "plant" in layer else " blade"))
    corners, triangles = (np.reshape(source[key], (-1, 3)).tolist() for key in ("positions", "indices"))
    mesh.from_pydata(corners, [], triangles)
    if "plant" not in layer:
        return mesh

    indices, materials = source["indices"], source["materials"]
    for entry in materials:
        mesh.materials.append(plant_material(entry, folder))
    material_of_corners = np.repeat(range(len(materials)), [entry["index_count"] for entry in materials])
    mesh.polygons.foreach_set("material_index", material_of_corners[::3].tolist())
    uvs = np.reshape(source["uvs"], (-1, 2))[indices] * (1, -1) + (0, 1)  # Blender's v runs upward
    mesh.uv_layers.new().data.foreach_set("uv", uvs.ravel())
    colors = np.ones((len(indices), 4))
    colors[:, :3] = np.reshape(source["colors"], (-1, 3))[indices]
    colors[:, :3] *= np.array([entry["color"] for entry in materials])[material_of_corners]
    mesh.attributes.new(COLOR_ATTRIBUTE, "FLOAT_COLOR", "CORNER").data.foreach_set("color", colors.ravel())
    mesh.polygons.foreach_set("use_smooth", [True] * len(triangles))
    if bpy.app.version < (4, 1):
        mesh.use_auto_smooth = True
    mesh.normals_split_custom_set_from_vertices(np.reshape(source["normals"], (-1, 3)).tolist())
    return mesh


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

    mesh = prototype_mesh(layer, buffer.parent)
    add_instancing_nodes(bpy.data.objects.new(mesh.name, mesh))


def import_grass(path: Path) -> None:
    manifest = json.loads(path.read_text())
    if manifest["preset"] != "blender" or any(layer["mesh"] is None for layer in manifest["layers"]):
        raise ValueError(f"{path}: export it again, with --preset blender and without --mesh")
    for index, layer in enumerate(manifest["layers"]):
        if chunks := [chunk for chunk in manifest["chunks"] if chunk["layer"] == index]:
            add_layer(layer, chunks, path.with_name(manifest["buffer"]))


if __name__ == "__main__":
    import_grass(Path(sys.argv[-1]))
