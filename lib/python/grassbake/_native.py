"""The C API of bake_api.h, as ctypes sees it."""

from __future__ import annotations

import ctypes
import json
import os
import sys
from collections.abc import Sequence
from ctypes import POINTER, Structure, c_char_p, c_double, c_float, c_int, c_int32, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any, Union

PathLike = Union[str, "os.PathLike[str]"]
Region = Sequence[float]
Report = dict[str, Any]

_SUFFIX = {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
library = ctypes.CDLL(str(Path(__file__).parent / "bin" / f"grassbake_bake_c{_SUFFIX}"))


class Error(Exception):
    """`id` is a stable name, `cause` starts with the input at fault, and `remedy` says what to do."""

    def __init__(self, id: str, cause: str, remedy: str) -> None:
        super().__init__(id, cause, remedy)
        self.id, self.cause, self.remedy = id, cause, remedy

    def __str__(self) -> str:
        return f"{self.cause}. {self.remedy} [{self.id}]"


def _members(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class ErrorParts(Structure):
    _fields_ = _members(c_char_p, "id cause remedy")


class Layer(Structure):
    _fields_ = [
        ("name", c_char_p),
        ("bladeCount", c_uint64),
        *_members(c_double * 3, "min max"),
        *_members(c_uint32, "chunkCount maxChunkBlades tuftBlades"),
        ("curve", c_float),
        ("rootColor", c_float * 3),
    ]


class Mesh(Structure):
    _fields_ = [
        ("name", c_char_p),
        *_members(c_void_p, "positions triangles normals uvs colors"),
        *_members(c_uint64, "vertexCount triangleCount"),
    ]


class Image(Structure):
    _fields_ = [("name", c_char_p), ("pixels", c_void_p), *_members(c_uint32, "width height channels sampleType")]


Progress = ctypes.CFUNCTYPE(c_int, c_void_p, c_double)


class BakeJob(Structure):
    _fields_ = [
        *_members(c_char_p, "recipePath recipeText output"),
        ("meshes", POINTER(Mesh)),
        ("images", POINTER(Image)),
        *_members(c_uint32, "meshCount imageCount"),
        *_members(POINTER(c_double), "region tileSize densityScale"),
        *_members(c_uint32, "threads dryRun force"),
        ("progress", Progress),
        ("user", c_void_p),
    ]


class DiffJob(Structure):
    _fields_ = [
        *_members(c_char_p, "oldPath newPath image"),
        ("maxChangedPercent", POINTER(c_double)),
        ("tolerance", c_double),
        *_members(c_uint32, "ignoreLook force"),
    ]


class Selection(Structure):
    _fields_ = [
        ("layers", POINTER(c_char_p)),
        *_members(c_uint32, "layerCount widen"),
        *_members(POINTER(c_double), "region fraction"),
        ("preset", c_char_p),
    ]


class ExportJob(Structure):
    _fields_ = [*_members(c_char_p, "path output mesh"), ("selection", Selection), ("force", c_uint32)]


class Part(Structure):
    _fields_ = [
        ("material", c_char_p),
        *_members(POINTER(c_float), "positions normals uvs colors"),
        ("triangles", POINTER(c_uint32)),
        ("texture", c_void_p),
        ("textureBytes", c_uint64),
        *_members(c_uint32, "vertexCount triangleCount"),
        ("color", c_float * 3),
        ("alphaCutoff", c_float),
        ("wrap", c_uint32 * 2),
    ]


class Prototype(Structure):
    _fields_ = [
        *_members(c_char_p, "layer look"),
        ("parts", POINTER(Part)),
        ("partCount", c_uint32),
        ("plant", c_int32),
        ("instanceCount", c_uint64),
        ("origin", c_double * 3),
    ]


class Instances(Structure):
    _fields_ = _members(c_void_p, "positions quaternions eulers scales tints ranks")


RoomForPoints = ctypes.CFUNCTYPE(c_void_p, c_void_p, c_uint64)
RoomForInstances = ctypes.CFUNCTYPE(c_int, c_void_p, POINTER(Prototype), POINTER(Instances))

library.grassbakeLastErrorParts.restype = POINTER(ErrorParts)
library.grassbakeClose.restype = None


def text(utf8: bytes) -> str:
    return utf8.decode(errors="replace")


def check(status: int) -> None:
    """Call it on the thread that got the status."""
    if status != 0:
        error = library.grassbakeLastErrorParts().contents
        raise Error(text(error.id), text(error.cause), text(error.remedy))


def run(call: Any, *jobs: Structure) -> Report:
    report = c_char_p()
    check(call(*map(ctypes.byref, jobs), ctypes.byref(report)))
    return dict(json.loads(report.value or b""))


def string(value: PathLike | None) -> bytes | None:
    if value is None:
        return None
    utf8 = os.fspath(value).encode(errors="surrogateescape")
    if b"\0" in utf8:
        raise ValueError(f"{value!r} holds a null character")
    return utf8


def number(value: float | None) -> Any:
    return None if value is None else (c_double * 1)(value)


def corners(region: Region | None) -> Any:
    if region is not None and len(region) != 4:
        raise ValueError(f"a region is (x0, z0, x1, z1), and not {region!r}")
    return None if region is None else (c_double * 4)(*region)


def selection(
    layer: str | Sequence[str] | None, region: Region | None, fraction: float, widen: bool, preset: str
) -> Selection:
    names = [] if layer is None else [layer] if isinstance(layer, str) else list(layer)
    if layer is not None and not names:
        raise ValueError("the list of layers is empty; pass None for all of them")
    layers = (c_char_p * len(names))(*map(string, names))
    return Selection(layers, len(names), widen, corners(region), number(fraction), string(preset))
