"""The sidebar's Grass tab."""

from typing import Any

import bpy

from . import operators
from .field import field_of


class Sidebar(bpy.types.Panel):  # type: ignore[misc]
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Grass"


class BakePanel(Sidebar):
    bl_idname = "GRASSBAKE_PT_bake"
    bl_label = "Bake"

    def draw(self, context: Any) -> None:
        layout, settings = self.layout, context.scene.grassbake
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(settings, "species")
        layout.prop(settings, "has_own_density")
        if not settings.has_own_density:
            layout.prop(settings, "density")
        layout.prop(settings, "where")
        if settings.where == "GROUP" and context.object and context.object.type == "MESH":
            layout.prop_search(settings, "vertex_group", context.object, "vertex_groups")
        if settings.where == "IMAGE":
            layout.template_ID(settings, "image", open="image.open")
        for name in ("blockers", "seed", "folder"):
            layout.prop(settings, name)
        layout.operator(operators.BakeGrass.bl_idname)


class FieldPanel(Sidebar):
    bl_idname = "GRASSBAKE_PT_field"
    bl_label = "Field"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return field_of(context.object) is not None

    def draw(self, context: Any) -> None:
        layout, settings = self.layout, field_of(context.object).grassbake
        layout.use_property_split, layout.use_property_decorate = True, False
        for name in ("wind", "wind_direction", "viewport_blades"):
            layout.prop(settings, name)
        layout.separator()
        for name in ("path", "most_blades", "reach", "middle"):
            layout.prop(settings, name)
        layout.operator(operators.ReloadGrass.bl_idname)


def draw_import_entry(menu: Any, _context: Any) -> None:
    menu.layout.operator(operators.ImportGrass.bl_idname, text="Grassbake (.grass)")
