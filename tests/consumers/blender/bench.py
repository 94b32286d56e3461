"""Runs inside Blender. Times a million instances on a selected mesh: the add-on's, and Distribute Points on Faces'."""

import math
import statistics
import time
from collections.abc import Callable
from typing import Any

import bpy
from grassbake_blender.nodes import Tree

SIDE, DENSITY, RUNS = 100, 100, 5


def fresh_ground() -> Any:
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes])
    bpy.ops.mesh.primitive_grid_add(size=SIDE, x_subdivisions=100, y_subdivisions=100)
    for vertex in bpy.context.object.data.vertices:
        vertex.co.z = 2 * math.sin(vertex.co.x / 9) * math.cos(vertex.co.y / 7)
    bpy.context.view_layer.update()
    return bpy.context.object


def with_addon(viewport_blades: int) -> Callable[[Any], None]:
    def grow(_ground: Any) -> None:
        settings = bpy.context.scene.grassbake
        settings.has_own_density, settings.density = False, DENSITY
        bpy.ops.grassbake.bake()
        for each in bpy.data.objects:
            if each.grassbake.path and each.grassbake.viewport_blades != viewport_blades:
                each.grassbake.viewport_blades = viewport_blades

    return grow


def with_poisson(ground: Any) -> None:
    """Each blade gets a turn and a size, but no colour or wind."""
    group = bpy.data.node_groups.new("scatter", "GeometryNodeTree")
    tree = Tree(group)
    tree.add_socket("Ground", "NodeSocketGeometry")
    tree.add_socket("Grass", "NodeSocketGeometry", "OUTPUT")
    scattering = {
        "Mesh": tree.result("NodeGroupInput"),
        "Density Max": 3 * DENSITY,  # of candidates; with this distance, about a third survive
        "Distance Min": 0.61 * math.sqrt(2 / (math.sqrt(3) * DENSITY)),
    }
    points = tree.node("GeometryNodeDistributePointsOnFaces", scattering, distribute_method="POISSON").outputs
    placing = {
        "Points": points["Points"],
        "Instance": tree.result("GeometryNodeMeshGrid", {"Vertices X": 2, "Vertices Y": 5}),
        "Rotation": points["Rotation"],
        "Scale": tree.result("FunctionNodeRandomValue"),
    }
    tree.node("NodeGroupOutput", {"Grass": tree.result("GeometryNodeInstanceOnPoints", placing)})
    ground.modifiers.new("scatter", "NODES").node_group = group


def timed(grow: Callable[[Any], None]) -> float:
    ground = fresh_ground()
    start = time.perf_counter()
    grow(ground)
    bpy.context.view_layer.update()
    return time.perf_counter() - start


WAYS = {
    "Poisson, all shown": with_poisson,
    "The add-on, all shown": with_addon(2_000_000),
    "The add-on, as it starts": with_addon(100_000),
}
rounds = [[timed(grow) for grow in WAYS.values()] for _ in range(RUNS)]
for (name, grow), seconds in zip(WAYS.items(), zip(*rounds)):
    timed(grow)
    count = sum(each.is_instance for each in bpy.context.evaluated_depsgraph_get().object_instances)
    print(f"| Blender {bpy.app.version_string} | {name} | {count:,} | {statistics.median(seconds):.3f} s |")
