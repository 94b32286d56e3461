"""A field is an empty that stands for a baked file. Under it, each blade or plant has an object of points."""

import math
from typing import Any

import bpy

from .instancer import instancer
from .nodes import set_modifier_inputs
from .package import grassbake
from .prototypes import TINT_ATTRIBUTE, make_prototype

MODIFIER = "Grass"
STIFFNESS = "grassbake_stiffness"  # a custom property, which also marks the objects that a reload replaces
PROTOTYPE = "grassbake_prototype"


def metres_in_unit(scene: Any) -> float:
    return 1.0 if scene.unit_settings.system == "NONE" else float(scene.unit_settings.scale_length)


def field_of(member: Any) -> Any:
    """The field that an object is, or is a part of, or None."""
    return next((each for each in (member, member and member.parent) if each and each.grassbake.path), None)


def patches_of(field: Any) -> list[Any]:
    return [child for child in field.children if STIFFNESS in child and MODIFIER in child.modifiers]


def new_field(context: Any, name: str, path: str) -> Any:
    field = bpy.data.objects.new(name, None)
    field.grassbake.path = path
    field.scale = [1 / metres_in_unit(context.scene)] * 3
    context.collection.objects.link(field)
    return field


def apply_settings(field: Any) -> None:
    settings, patches = field.grassbake, patches_of(field)
    share = min(1.0, settings.viewport_blades / max(1, sum(len(patch.data.vertices) for patch in patches)))
    for patch in patches:
        strength = settings.wind * (1 - patch[STIFFNESS])
        wind = (strength * math.cos(settings.wind_direction), strength * math.sin(settings.wind_direction), 0.0)
        set_modifier_inputs(patch.modifiers[MODIFIER], {"Viewport Share": share, "Wind": wind})


def read_groups(path: str, settings: Any) -> tuple[list[grassbake.Instances], float]:
    """Returns the share of the blades too, which is below 1 where there are over `settings.most_blades`."""
    (x, y), reach = settings.middle, settings.reach
    region = (x - reach, -y - reach, x + reach, -y + reach) if reach > 0 else None
    with grassbake.open(bpy.path.abspath(path)) as grass:
        count = float(sum(layer.blade_count for layer in grass.layers))
        if region and count > settings.most_blades:
            sample = max(1e-4, min(1.0, 1e5 / count))
            count = len(grass.blades(region=region, fraction=sample)) / sample
        share = min(1.0, settings.most_blades / max(1.0, count))
        return grass.instances(None, region, share, widen=True, preset="blender", rotations="euler"), share


def _make_patch(field: Any, group: grassbake.Instances) -> Any:
    name = group.layer if not group.plant else f"{group.layer} {group.plant + 1}"
    points = bpy.data.meshes.new(name)
    points.vertices.add(len(group.positions))
    if "position" in points.attributes:  # which is many times faster, from Blender 3.5 on
        points.attributes["position"].data.foreach_set("vector", group.positions.ravel())
    else:
        points.vertices.foreach_set("co", group.positions.ravel())
    for attribute, kind, member, values in (
        ("rotation", "FLOAT_VECTOR", "vector", group.rotations),
        ("scale", "FLOAT_VECTOR", "vector", group.scales),
        (TINT_ATTRIBUTE, "FLOAT_COLOR", "color", group.tints),
        ("rank", "FLOAT", "value", group.ranks),
    ):
        points.attributes.new(attribute, kind, "POINT").data.foreach_set(member, values.ravel())

    patch = bpy.data.objects.new(name, points)
    patch.parent, patch.location = field, group.origin
    patch[STIFFNESS] = float(group.look["stiffness"])
    patch[PROTOTYPE] = make_prototype(f"{name} {'blade' if group.plant is None else 'plant'}", group)
    modifier = patch.modifiers.new(MODIFIER, "NODES")
    modifier.node_group = instancer()
    set_modifier_inputs(modifier, {"Prototype": patch[PROTOTYPE]})
    return patch


def _remove_patch(patch: Any) -> None:
    """With whatever else only it was using."""
    prototype = patch.get(PROTOTYPE)
    left = [patch.data, *([prototype, prototype.data, *prototype.data.materials] if prototype else [])]
    bpy.data.objects.remove(patch)
    for block in dict.fromkeys(each for each in left if each):
        if block.users == 0:
            bpy.data.batch_remove([block])


def show(field: Any, groups: list[grassbake.Instances]) -> None:
    """Replaces the field's grass."""
    for patch in patches_of(field):
        _remove_patch(patch)
    for group in groups:
        patch = _make_patch(field, group)
        for collection in field.users_collection:
            collection.objects.link(patch)
    apply_settings(field)
