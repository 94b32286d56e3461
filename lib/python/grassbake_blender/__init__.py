"""Bakes grass on Blender's objects, and shows baked grass as instances."""

import bpy

from . import operators, panels, settings

bl_info = {
    "name": "Grassbake",
    "description": "Bakes grass and plants on objects, and imports .grass files as instances",
    "version": (0, 2, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > Grass, and File > Import",
    "category": "Object",
}

_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (
        settings.BakeSettings,
        settings.FieldSettings,
        operators.ImportGrass,
        operators.ReloadGrass,
        operators.BakeGrass,
        panels.BakePanel,
        panels.FieldPanel,
    )
)


def register() -> None:
    _register_classes()
    bpy.types.Scene.grassbake = bpy.props.PointerProperty(type=settings.BakeSettings)
    bpy.types.Object.grassbake = bpy.props.PointerProperty(type=settings.FieldSettings)
    bpy.types.TOPBAR_MT_file_import.append(panels.draw_import_entry)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_import.remove(panels.draw_import_entry)
    del bpy.types.Object.grassbake
    del bpy.types.Scene.grassbake
    _unregister_classes()
