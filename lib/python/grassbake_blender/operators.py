"""Import, Reload and Bake."""

import os
from pathlib import Path
from typing import Any

import bpy
from bpy.props import StringProperty
from bpy_extras.io_utils import ImportHelper

from . import field
from .ground import recipe_of
from .package import grassbake
from .settings import extent_properties


class GrassOperator(bpy.types.Operator):  # type: ignore[misc]
    bl_options = {"REGISTER", "UNDO"}

    def work(self, context: Any) -> None:
        raise NotImplementedError

    def execute(self, context: Any) -> set[str]:
        try:
            self.work(context)
        except grassbake.Error as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}

    def read(self, path: str, extent: Any) -> list[grassbake.Instances]:
        groups, share = field.read_groups(path, extent)
        count = sum(len(group.positions) for group in groups)
        if share < 1:
            self.report(
                {"WARNING"}, f"Thinned to {count:,} blades, {share:.1%} of all. Raise Most Blades, or set a Reach"
            )
        else:
            self.report({"INFO"}, f"{count:,} blades")
        return groups


class ImportGrass(GrassOperator, ImportHelper):  # type: ignore[misc]
    """Show a .grass file as instances. For a tile set, enter its folder and choose no file"""

    bl_idname = "grassbake.import_grass"
    bl_label = "Import Grass"
    bl_options = {"UNDO"}
    __annotations__ = {"filter_glob": StringProperty(default="*.grass", options={"HIDDEN"}), **extent_properties()}

    def check(self, _context: Any) -> bool:
        return False  # the helper's would add an extension to a folder

    def work(self, context: Any) -> None:
        groups = self.read(self.filepath, self)
        made = field.new_field(context, Path(bpy.path.abspath(self.filepath)).stem, self.filepath)
        for name in extent_properties():
            setattr(made.grassbake, name, getattr(self, name))
        field.show(made, groups)
        context.view_layer.objects.active = made


class ReloadGrass(GrassOperator):
    """Read the file again"""

    bl_idname = "grassbake.reload"
    bl_label = "Reload"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.mode == "OBJECT" and field.field_of(context.object) is not None

    def work(self, context: Any) -> None:
        shown = field.field_of(context.object)
        field.show(shown, self.read(shown.grassbake.path, shown.grassbake))
        context.view_layer.objects.active = shown


def selected_grounds(context: Any) -> list[Any]:
    grounds = [each for each in context.selected_objects if each.type == "MESH" and field.STIFFNESS not in each]
    return sorted(grounds, key=lambda each: str(each.name))


def output_path(folder: str, name: str) -> str:
    """Until the blend file is saved, it has no folder of its own."""
    if folder.startswith("//") and not bpy.data.is_saved:
        folder = bpy.app.tempdir
    Path(bpy.path.abspath(folder)).mkdir(parents=True, exist_ok=True)
    whole = f"{bpy.path.display_name_from_filepath(bpy.data.filepath)} {name}".strip()
    safe = "".join("_" if letter in '\\/:*?"<>|' else letter for letter in whole)
    return os.path.join(folder, f"{safe}.grass")


class BakeGrass(GrassOperator):
    """Bake grass on the selected meshes, and show it in place of their last bake of this species"""

    bl_idname = "grassbake.bake"
    bl_label = "Bake Selected"

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select the meshes to grow on")
        return context.mode in ("OBJECT", "PAINT_WEIGHT", "PAINT_TEXTURE") and bool(selected_grounds(context))

    def work(self, context: Any) -> None:
        settings, grounds = context.scene.grassbake, selected_grounds(context)
        name = f"{grounds[0].name} {settings.species}"
        path = output_path(settings.folder, name)
        report = grassbake.bake(recipe_of(context, grounds, settings), bpy.path.abspath(path))
        for warning in report["warnings"]:
            self.report({"WARNING"}, f"{warning['cause']}. {warning['remedy']}")
        shown = next((each for each in context.scene.objects if each.get("grassbake_bake") == name), None)
        shown = shown or field.new_field(context, name, path)
        shown["grassbake_bake"], shown.grassbake.path = name, path
        field.show(shown, self.read(path, shown.grassbake))
