"""An open file, and its blades as arrays."""

from __future__ import annotations

import ctypes
import json
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._native import PathLike, Region, library

Floats = NDArray[np.float32]
Triple = tuple[float, float, float]

BLADE = np.dtype(
    [
        *((name, "f8") for name in ("x", "y", "z")),
        *(
            (name, "f4")
            for name in ("nx", "ny", "nz", "facing_x", "facing_y", "facing_z", "height", "width", "forward")
        ),
        *((name, "u1") for name in ("red", "green", "blue", "layer")),
        ("plant", "i2"),
        ("id", "u8"),
    ],
    align=True,
)


@dataclass(frozen=True)
class Layer:
    name: str
    blade_count: int
    bounds: tuple[Triple, Triple]  # the least and the greatest corner, around every blade at rest


@dataclass(frozen=True, eq=False)
class Part:
    """Two-sided triangles of one material. Its colour is the product of `colors`, `color`, the texture and a tint."""

    material: str
    positions: Floats
    normals: Floats
    uvs: Floats  # v is 0 at the texture's top row
    colors: Floats
    triangles: NDArray[np.uint32]
    color: Triple
    texture: bytes | None  # a PNG file
    wrap: tuple[str, ...]  # "clamp", "repeat" or "mirror", for u and for v
    alpha_cutoff: float  # there is no surface where the texture's alpha is below this


@dataclass(frozen=True, eq=False)
class Instances:
    """A layer's blade or one of its plants, and a row for each place where it grows: scale, rotate, and then move."""

    layer: str
    plant: int | None  # among the layer's
    look: dict[str, Any]
    parts: list[Part]
    origin: Triple
    positions: Floats  # from `origin`
    rotations: Floats
    scales: Floats
    tints: Floats  # linear RGBA
    ranks: Floats  # from 0 to 1; those below any number are an even thinning


def _triple(numbers: Sequence[float]) -> Triple:
    return numbers[0], numbers[1], numbers[2]


def _part(part: _native.Part) -> Part:
    def rows(pointer: Any, width: int, count: int = part.vertexCount) -> NDArray[Any]:
        return np.array(np.ctypeslib.as_array(pointer, (count, width)))

    return Part(
        material=_native.text(part.material),
        positions=rows(part.positions, 3),
        normals=rows(part.normals, 3),
        uvs=rows(part.uvs, 2),
        colors=rows(part.colors, 3),
        triangles=rows(part.triangles, 3, part.triangleCount),
        color=_triple(part.color),
        texture=ctypes.string_at(part.texture, part.textureBytes) if part.texture else None,
        wrap=tuple(("clamp", "repeat", "mirror")[mode] for mode in part.wrap),
        alpha_cutoff=part.alphaCutoff,
    )


def _unfilled_instances(prototype: _native.Prototype, rotation_width: int) -> Instances:
    count = prototype.instanceCount
    return Instances(
        layer=_native.text(prototype.layer),
        plant=None if prototype.plant < 0 else prototype.plant,
        look=json.loads(prototype.look),
        parts=[_part(part) for part in prototype.parts[: prototype.partCount]],
        origin=_triple(prototype.origin),
        positions=np.empty((count, 3), np.float32),
        rotations=np.empty((count, rotation_width), np.float32),
        scales=np.empty((count, 3), np.float32),
        tints=np.empty((count, 4), np.float32),
        ranks=np.empty(count, np.float32),
    )


class _File:
    """Is closed when the last reference to it goes, so that close() cannot take it from a thread that is reading."""

    def __init__(self, path: PathLike) -> None:
        self._as_parameter_ = ctypes.c_void_p()
        _native.check(library.grassbakeOpen(_native.string(path), ctypes.byref(self._as_parameter_)))
        weakref.finalize(self, library.grassbakeClose, self._as_parameter_)


class Grass:
    """A .grass file or a tile set. `layer`, `region`, `fraction`, `widen` and `preset` are as in `export`."""

    def __init__(self, path: PathLike) -> None:
        self._file: _File | None = _File(path)
        self.layers: list[Layer] = []
        for index in range(library.grassbakeLayerCount(self._file)):
            layer = _native.Layer()
            _native.check(library.grassbakeGetLayer(self._file, index, ctypes.byref(layer)))
            self.layers.append(
                Layer(_native.text(layer.name), layer.bladeCount, (_triple(layer.min), _triple(layer.max)))
            )

    def __enter__(self) -> Grass:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._file = None

    def blades(
        self,
        layer: str | Sequence[str] | None = None,
        region: Region | None = None,
        fraction: float = 1,
        *,
        widen: bool = False,
        preset: str = "gltf",
    ) -> NDArray[np.void]:
        """The rows of a PLY export, with an `id` that stays with a blade for as long as its root stays put."""
        made: list[NDArray[np.void]] = []

        def make_room(count: int) -> int:
            made.append(np.empty(count, BLADE))
            return int(made[0].ctypes.data)

        selection = _native.selection(layer, region, fraction, widen, preset)
        self._read(library.grassbakeReadPoints, selection, _native.RoomForPoints, make_room, refusal=0)
        return made[0]

    def instances(
        self,
        layer: str | Sequence[str] | None = None,
        region: Region | None = None,
        fraction: float = 1,
        *,
        widen: bool = False,
        preset: str = "gltf",
        rotations: Literal["quaternion", "euler"] = "quaternion",
    ) -> list[Instances]:
        """Meshes and transforms for an instancer. A rotation is (x, y, z, w), or radians about X, then Y, then Z."""
        member, width = {"quaternion": ("quaternions", 4), "euler": ("eulers", 3)}[rotations]
        groups: list[Instances] = []

        def make_room(prototype: Any, arrays: Any) -> int:
            groups.append(group := _unfilled_instances(prototype.contents, width))
            setattr(arrays.contents, member, group.rotations.ctypes.data)
            for name in ("positions", "scales", "tints", "ranks"):
                setattr(arrays.contents, name, getattr(group, name).ctypes.data)
            return 0

        selection = _native.selection(layer, region, fraction, widen, preset)
        self._read(library.grassbakeReadInstances, selection, _native.RoomForInstances, make_room, refusal=1)
        return groups

    def _read(
        self, call: Any, selection: _native.Selection, callback: Any, make_room: Callable[..., int], refusal: int
    ) -> None:
        if self._file is None:
            raise ValueError("the file is closed")
        failures: list[BaseException] = []

        def guarded(_user: None, *arguments: object) -> int:  # ctypes would print an exception, and go on
            try:
                return make_room(*arguments)
            except BaseException as failure:
                failures.append(failure)
                return refusal

        status = call(self._file, ctypes.byref(selection), callback(guarded), None)
        if failures:
            raise failures[0]
        _native.check(status)


def open(path: PathLike) -> Grass:
    """Opens a .grass file, or a tile set's folder. It reads no blades yet."""
    return Grass(path)
