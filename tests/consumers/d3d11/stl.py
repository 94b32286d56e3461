"""Turns the sample meadow's ground into the binary STL that samples/d3d11 reads."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


def glb_triangles(path: Path) -> NDArray[np.float64]:
    """For a file as plain as the meadow's, where no parent has a transform and no buffer view has a stride."""
    data = path.read_bytes()
    (text_bytes,) = struct.unpack_from("<I", data, 12)
    gltf, binary = json.loads(data[20 : 20 + text_bytes]), data[28 + text_bytes :]

    def values(accessor: int, kind: str) -> NDArray[Any]:
        view = gltf["bufferViews"][gltf["accessors"][accessor]["bufferView"]]
        return np.frombuffer(binary[view["byteOffset"] :][: view["byteLength"]], kind)

    corners = []
    for node in (node for node in gltf["nodes"] if "mesh" in node):
        (primitive,) = gltf["meshes"][node["mesh"]]["primitives"]
        points = values(primitive["attributes"]["POSITION"], "<f4").reshape(-1, 3) * node.get("scale", 1)
        *axis, w = node.get("rotation", (0, 0, 0, 1))
        points += 2 * np.cross(axis, np.cross(axis, points) + w * points) + node.get("translation", 0)
        corners.append(points[values(primitive["indices"], "<u2")])
    return np.reshape(np.concatenate(corners), (-1, 3, 3))


def write_stl(triangles: NDArray[np.float64], path: Path) -> None:
    records = np.zeros(len(triangles), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    records["corners"] = triangles
    path.write_bytes(struct.pack("<80xI", len(records)) + records.tobytes())
