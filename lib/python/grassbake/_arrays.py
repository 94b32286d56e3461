"""Takes the arrays out of a recipe, and leaves names in their place."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._native import Error


@dataclass(frozen=True, eq=False)
class Mesh:
    """Stands in a recipe wherever a mesh file could."""

    positions: ArrayLike  # (vertices, 3), in metres
    triangles: ArrayLike  # (triangles, 3), counter-clockwise from the front
    normals: ArrayLike | None = None  # (vertices, 3); by default smoothed from the triangles
    uvs: ArrayLike | None = None  # (vertices, 2), with v = 0 at an image's top row
    colors: ArrayLike | None = None  # (vertices, 3 or 4), linear floats
    name: str = ""  # for messages; by default its place in the recipe


def _refusal(name: str, cause: str, remedy: str) -> Error:
    return Error("input-unsupported", f"{name}: {cause}", remedy)


def _rows(name: str, what: str, values: ArrayLike, *widths: int, count: int | None = None) -> NDArray[Any]:
    rows = np.asarray(values)
    if rows.ndim != 2 or rows.shape[1] not in widths or count not in (None, len(rows)):
        wanted = f"({'N' if count is None else count}, {widths[0]})"
        raise _refusal(name, f"its {what} have the shape {rows.shape}", f"Give them the shape {wanted}.")
    return rows


def _samples(name: str, image: NDArray[Any]) -> NDArray[Any]:
    """In one of the three types that an image file may have."""
    if isinstance(image, np.ma.MaskedArray):
        raise _refusal(name, "it is a masked array", "Fill it first. In float heights, NaN marks a void.")
    if image.dtype.kind == "b":
        return image * np.uint8(255)
    if image.dtype.kind == "f":
        return image.astype(np.float32, copy=False)
    if image.dtype.kind == "u" and image.itemsize <= 2:
        return image.astype(image.dtype.newbyteorder("="), copy=False)
    raise _refusal(
        name,
        f"no value of its type, {image.dtype}, stands for white",
        "Convert it to uint8, to uint16, or to float32, in which white is 1 and heights are metres.",
    )


class RecipeArrays:
    """Holds the arrays for as long as the library may read them."""

    def __init__(self) -> None:
        self.meshes: list[_native.Mesh] = []
        self.images: list[_native.Image] = []
        self._names: dict[int, str] = {}  # by id(), so that an array that is used twice is loaded once
        self._held: list[object] = []

    def without_arrays(self, value: Any, place: str = "") -> Any:
        """`value` in the types that JSON has."""
        if isinstance(value, Mapping):
            return {key: self.without_arrays(item, f"{place}.{key}") for key, item in value.items()}
        if isinstance(value, (list, tuple)):
            return [self.without_arrays(item, f"{place}[{index}]") for index, item in enumerate(value)]
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        is_points = place.endswith((".curve", ".outline"))
        if isinstance(value, Mesh) or (isinstance(value, np.ndarray) and value.ndim > 1 and not is_points):
            return self._name_of(value, place)
        return value.tolist() if isinstance(value, (np.ndarray, np.generic)) else value

    def _name_of(self, value: Mesh | NDArray[Any], place: str) -> str:
        if id(value) not in self._names:
            label = f"{value.name} at" if isinstance(value, Mesh) and value.name else "the array at"
            name = "".join(
                "_" if letter in "*{}/\\:" else letter for letter in f"{label} {place[1:]}"
            )  # no pattern, and no folder
            self._names[id(value)] = name
            self._held.append(value)
            if isinstance(value, Mesh):
                self._add_mesh(name, value)
            else:
                self._add_image(name, value)
        return self._names[id(value)]

    def _address(self, values: NDArray[Any] | None, dtype: DTypeLike) -> int | None:
        if values is None:
            return None
        packed = np.require(values, dtype, ["C_CONTIGUOUS", "ALIGNED"])
        self._held.append(packed)
        return int(packed.ctypes.data)

    def _add_mesh(self, name: str, mesh: Mesh) -> None:
        positions = _rows(name, "positions", mesh.positions, 3)
        triangles = _rows(name, "triangles", mesh.triangles, 3)
        if triangles.dtype.kind not in "iu" or triangles.min(initial=0) < 0 or triangles.max(initial=0) >= 2**32:
            raise _refusal(name, "its triangles are not indices of vertices", "Give integers that count from 0.")
        count = len(positions)
        normals = None if mesh.normals is None else _rows(name, "normals", mesh.normals, 3, count=count)
        uvs = None if mesh.uvs is None else _rows(name, "UVs", mesh.uvs, 2, count=count)
        colors = None if mesh.colors is None else _rows(name, "colours", mesh.colors, 4, 3, count=count)
        if colors is not None and colors.dtype.kind != "f":
            raise _refusal(name, f"its colours are of the type {colors.dtype}", "Give linear floats from 0 to 1.")
        if colors is not None and colors.shape[1] == 3:
            colors = np.pad(colors, ((0, 0), (0, 1)), constant_values=1)
        self.meshes.append(
            _native.Mesh(
                _native.string(name),
                self._address(positions, np.float64),
                self._address(triangles, np.uint32),
                *(self._address(values, np.float32) for values in (normals, uvs, colors)),
                count,
                len(triangles),
            )
        )

    def _add_image(self, name: str, image: NDArray[Any]) -> None:
        if image.ndim > 3 or max(image.shape) >= 2**32:
            raise _refusal(
                name, f"it has the shape {image.shape}", "Give (rows, columns) or (rows, columns, channels)."
            )
        samples = np.atleast_3d(_samples(name, image))
        height, width, channels = samples.shape
        address = self._address(samples, samples.dtype)
        self.images.append(_native.Image(_native.string(name), address, width, height, channels, samples.itemsize // 2))
