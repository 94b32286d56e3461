"""What the scene keeps for the Bake button, and what each field keeps about itself.

Blender reads properties from annotations, which are not types. Classes made with type() hide them from the checker.
"""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from .field import apply_settings
from .package import grassbake


def _update(settings: Any, _context: Any) -> None:
    apply_settings(settings.id_data)


def extent_properties() -> dict[str, Any]:
    """How much of a file is brought in."""
    return {
        "most_blades": IntProperty(
            name="Most Blades",
            description="More than this are thinned evenly, and widened to cover as much ground",
            default=5_000_000,
            min=1,
        ),
        "reach": FloatProperty(
            name="Reach", description="Only grass within this many metres of the middle, or with 0 all of it", min=0
        ),
        "middle": FloatVectorProperty(name="Middle", description="X and Y in metres", size=2, subtype="XYZ"),
    }


def _group(name: str, properties: dict[str, Any]) -> type:
    return type(name, (bpy.types.PropertyGroup,), {"__annotations__": properties})


FieldSettings = _group(
    "GrassbakeField",
    {
        "path": StringProperty(name="File", description="A .grass file, or a tile set's folder", subtype="FILE_PATH"),
        "viewport_blades": IntProperty(
            name="Viewport Blades",
            description="The most that the viewport shows. A render shows all",
            default=100_000,
            min=0,
            update=_update,
        ),
        "wind": FloatProperty(name="Wind", default=0.45, min=0, max=1, subtype="FACTOR", update=_update),
        "wind_direction": FloatProperty(name="Toward", description="From +X", subtype="ANGLE", update=_update),
        **extent_properties(),
    },
)

BakeSettings = _group(
    "GrassbakeBake",
    {
        "species": EnumProperty(
            name="Species",
            items=[(name, name.capitalize(), summary) for name, summary in grassbake.species().items()],
            default="meadow",
        ),
        "has_own_density": BoolProperty(name="Usual Density", description="The species' own", default=True),
        "density": FloatProperty(name="Density", description="Blades a square metre", default=100, min=1e-6, max=1e6),
        "seed": IntProperty(name="Seed", min=0),
        "where": EnumProperty(
            name="Grows",
            items=[
                ("ALL", "Everywhere", "On all faces up to 60° steep"),
                ("GROUP", "By Vertex Group", "As densely as a vertex group's weight"),
                ("IMAGE", "By Image", "As densely as an image is bright, laid by the active UV map"),
            ],
        ),
        "vertex_group": StringProperty(name="Vertex Group"),
        "image": PointerProperty(name="Image", type=bpy.types.Image),
        "blockers": PointerProperty(
            name="Keep Off", description="Nothing grows under these meshes", type=bpy.types.Collection
        ),
        "folder": StringProperty(name="Folder", description="For the .grass files", default="//", subtype="DIR_PATH"),
    },
)
