"""Blender's objects and images as the keys of a recipe."""

from typing import Any

import bmesh
import numpy as np
from numpy.typing import NDArray

from .field import metres_in_unit
from .package import grassbake


def _values(items: Any, member: str, width: int, dtype: type = np.float32) -> NDArray[Any]:
    values: NDArray[Any] = np.empty(len(items) * width, dtype)
    items.foreach_get(member, values)
    return values.reshape(-1, width)


def _weights(source: Any, mesh: Any, group: str) -> NDArray[Any]:
    if group not in source.vertex_groups:
        raise grassbake.Error(
            "group-missing",
            f'{source.name}: it has no vertex group "{group}"',
            "Add the group, or deselect the object.",
        )
    index, edited = source.vertex_groups[group].index, bmesh.new()
    edited.from_mesh(mesh)
    layer = edited.verts.layers.deform.verify()
    weights = np.array([vertex[layer].get(index, 0) for vertex in edited.verts], np.float32)
    edited.free()
    return weights


def entry_of(context: Any, original: Any, group: str = "", needs_uvs: bool = False) -> dict[str, Any]:
    """An object after its modifiers, as a ground or a blocker. A vertex group's weights become its colours."""
    source = original.evaluated_get(context.evaluated_depsgraph_get())
    mesh = source.to_mesh()
    try:
        mesh.calc_loop_triangles()
        to_metres = np.array(source.matrix_world)[:3] * metres_in_unit(context.scene)
        positions = _values(mesh.vertices, "co", 3) @ to_metres[:, :3].T + to_metres[:, 3]
        colors = np.repeat(_weights(original, mesh, group)[:, None], 4, axis=1) if group else None
        triangles = _values(mesh.loop_triangles, "loops" if needs_uvs else "vertices", 3, np.int32)
        uvs = None
        if needs_uvs:
            if not mesh.uv_layers:
                raise grassbake.Error(
                    "uvs-missing", f"{source.name}: it has no UV map to lay the image by", "Unwrap it."
                )
            positions = positions[_values(mesh.loops, "vertex_index", 1, np.int32).ravel()]
            uvs = _values(mesh.uv_layers.active.data, "uv", 2) * (1, -1) + (0, 1)
    finally:
        source.to_mesh_clear()
    if source.matrix_world.is_negative:
        triangles = triangles[:, ::-1]
    return {"file": grassbake.Mesh(positions, triangles, uvs=uvs, colors=colors, name=source.name), "up": "z"}


def map_of(image: Any) -> dict[str, Any]:
    """Brightness times alpha, as the image stores them."""
    width, height = image.size
    if width == 0:
        raise grassbake.Error("file-not-found", f"{image.name}: the image has no pixels", "Check its file's path.")
    pixels = np.empty((height, width, image.channels), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    brightness = pixels[..., :3].mean(axis=2) * (pixels[..., 3] if image.channels == 4 else 1)
    return {"file": brightness[::-1], "repeat": True}


def recipe_of(context: Any, grounds: list[Any], settings: Any) -> dict[str, Any]:
    layer: dict[str, Any] = {"species": settings.species, "seed": settings.seed}
    if not settings.has_own_density:
        layer["density"] = settings.density
    group, has_image = settings.vertex_group if settings.where == "GROUP" else "", settings.where == "IMAGE"
    if (settings.where == "GROUP" and not group) or (has_image and not settings.image):
        raise grassbake.Error("usage", "nothing says where the grass grows", "Choose a vertex group or an image.")
    if group:
        layer["vertex_color"] = "r"
    if has_image:
        layer["visibility"] = map_of(settings.image)
    blockers = settings.blockers.all_objects if settings.blockers else []
    return {
        "ground": [entry_of(context, each, group, has_image) for each in grounds],
        "blockers": [entry_of(context, each) for each in blockers if each.type == "MESH" and each not in grounds],
        "layers": [layer],
    }
