"""A layer's blade or plant as a Blender object, with its materials."""

import hashlib
from typing import Any

import bpy
import numpy as np

from .nodes import Tree
from .package import grassbake

COLOR_ATTRIBUTE = "plant_color"  # Cycles draws one that is called "color" as black
TINT_ATTRIBUTE = "tint"


def _image(png: bytes) -> Any:
    name = f"Grassbake {hashlib.sha256(png).hexdigest()[:12]}"
    if name not in bpy.data.images:
        image = bpy.data.images.new(name, 1, 1, alpha=True)
        image.pack(data=png, data_len=len(png))
        image.source = "FILE"
    return bpy.data.images[name]


def _material(name: str, part: grassbake.Part, look: dict[str, Any]) -> Any:
    material = bpy.data.materials.new(name)
    material.diffuse_color = (*np.multiply(part.colors.mean(axis=0), part.color), 1)  # for solid shading
    material.use_nodes = True
    material.node_tree.nodes.clear()
    tree = Tree(material.node_tree)
    tint = tree.result("ShaderNodeAttribute", attribute_type="INSTANCER", attribute_name=TINT_ATTRIBUTE)
    color = tree.vector_math("MULTIPLY", tree.result("ShaderNodeAttribute", attribute_name=COLOR_ATTRIBUTE), tint)
    if part.texture:
        extension = "EXTEND" if set(part.wrap) == {"clamp"} else "REPEAT"
        texture = tree.node("ShaderNodeTexImage", image=_image(part.texture), extension=extension).outputs
        color = tree.vector_math("MULTIPLY", color, texture["Color"])

    specular = "Specular" if bpy.app.version < (4, 0) else "Specular IOR Level"
    front = tree.result(
        "ShaderNodeBsdfPrincipled", {"Base Color": color, "Roughness": 0.5, specular: 0.5 * look["sheen"]}
    )
    through = tree.result(
        "ShaderNodeBsdfTranslucent", {"Color": tree.vector_math("MULTIPLY", color, (look["translucency"],) * 3)}
    )
    surface = tree.result("ShaderNodeAddShader", {0: front, 1: through})
    if part.texture and part.alpha_cutoff > 0:
        is_cut = tree.math("LESS_THAN", texture["Alpha"], part.alpha_cutoff)
        surface = tree.result(
            "ShaderNodeMixShader", {0: is_cut, 1: surface, 2: tree.result("ShaderNodeBsdfTransparent")}
        )
        if bpy.app.version < (4, 2):
            material.blend_method = material.shadow_method = "CLIP"
    tree.node("ShaderNodeOutputMaterial", {"Surface": surface})
    return material


def make_prototype(name: str, group: grassbake.Instances) -> Any:
    """The object is in no collection: only the instancer draws it."""
    parts = group.parts
    firsts = np.cumsum([0] + [len(part.positions) for part in parts])
    triangles = np.concatenate([part.triangles + first for part, first in zip(parts, firsts)]).astype(np.int32)
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(np.concatenate([part.positions for part in parts]).tolist(), [], triangles.tolist())
    for part in parts:
        mesh.materials.append(_material(f"{name} {part.material}", part, group.look))
    materials = np.repeat(range(len(parts)), [len(part.triangles) for part in parts])
    mesh.polygons.foreach_set("material_index", materials.tolist())

    uvs = np.concatenate([part.uvs for part in parts]) * (1, -1) + (0, 1)  # Blender's v runs upward
    mesh.uv_layers.new().data.foreach_set("uv", uvs[triangles].ravel())
    colors = np.ones((firsts[-1], 4))
    colors[:, :3] = np.concatenate([part.colors * part.color for part in parts])
    mesh.attributes.new(COLOR_ATTRIBUTE, "FLOAT_COLOR", "POINT").data.foreach_set("color", colors.ravel())
    mesh.polygons.foreach_set("use_smooth", [True] * len(triangles))
    if bpy.app.version < (4, 1):
        mesh.use_auto_smooth = True
    mesh.normals_split_custom_set_from_vertices(np.concatenate([part.normals for part in parts]).tolist())
    return bpy.data.objects.new(name, mesh)
