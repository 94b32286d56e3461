"""The geometry nodes that put a prototype on each point, thin the viewport, and blow the wind."""

from typing import Any

import bpy

from .nodes import Tree

NAME = "Grassbake Instancer"
GUST_METRES = 7.0
GUST_METRES_A_SECOND = 3.0
FULL_BEND_RADIANS = 1.0


def _attribute(tree: Tree, name: str, kind: str = "FLOAT_VECTOR") -> Any:
    return tree.result("GeometryNodeInputNamedAttribute", {"Name": name}, data_type=kind)


def _bend(tree: Tree, wind: Any, place: Any) -> Any:
    """A rotation toward the `wind`, by its length and by gusts that travel with it."""
    travelled = tree.math("MULTIPLY", tree.result("GeometryNodeInputSceneTime"), -GUST_METRES_A_SECOND)
    upwind = tree.vector_math("MULTIPLY_ADD", tree.vector_math("NORMALIZE", wind), travelled, place)
    noise = {"Vector": upwind, "Scale": 1 / GUST_METRES, "Detail": 1.0}
    gust = tree.result("ShaderNodeTexNoise", noise, noise_dimensions="2D")
    axis = tree.vector_math("CROSS_PRODUCT", (0, 0, FULL_BEND_RADIANS), wind)
    return tree.vector_math("MULTIPLY", axis, tree.math("MULTIPLY_ADD", gust, 2.0, -0.5))


def instancer() -> Any:
    """Its inputs are "Prototype", "Viewport Share" and "Wind", a level vector of a length up to 1."""
    if NAME in bpy.data.node_groups:
        return bpy.data.node_groups[NAME]
    group = bpy.data.node_groups.new(NAME, "GeometryNodeTree")
    tree = Tree(group)
    tree.add_socket("Points", "NodeSocketGeometry")
    tree.add_socket("Prototype", "NodeSocketObject")
    tree.add_socket("Viewport Share", "NodeSocketFloat")
    tree.add_socket("Wind", "NodeSocketVector")
    tree.add_socket("Instances", "NodeSocketGeometry", "OUTPUT")
    given = tree.node("NodeGroupInput").outputs

    rank = tree.math("MULTIPLY", _attribute(tree, "rank", "FLOAT"), tree.result("GeometryNodeIsViewport"))
    placing = {
        "Points": given["Points"],
        "Selection": tree.result("FunctionNodeCompare", {0: rank, 1: given["Viewport Share"]}, operation="LESS_EQUAL"),
        "Instance": tree.node("GeometryNodeObjectInfo", {"Object": given["Prototype"]}).outputs["Geometry"],
        "Rotation": _attribute(tree, "rotation"),
        "Scale": _attribute(tree, "scale"),
    }
    place = tree.result("GeometryNodeInputPosition")
    bending = {
        "Instances": tree.result("GeometryNodeInstanceOnPoints", placing),
        "Rotation": _bend(tree, given["Wind"], place),
        "Pivot Point": place,
        "Local Space": False,
    }
    tree.node("NodeGroupOutput", {"Instances": tree.result("GeometryNodeRotateInstances", bending)})
    return group
