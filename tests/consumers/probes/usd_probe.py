"""Prints what OpenUSD makes of an export: its axis, unit and layers, and each blade's base, tip and materials."""

import json
import sys
from pathlib import Path
from typing import Any

from pxr import Gf, Usd, UsdGeom, UsdShade


def describe(mesh: Any) -> list[Any]:
    material = UsdShade.MaterialBindingAPI(mesh).ComputeBoundMaterial()[0]
    if not material:
        return []
    surface = material.ComputeSurfaceSource()[0]
    color = UsdShade.Shader(surface.GetInput("diffuseColor").GetConnectedSource()[0])
    if color.GetShaderId() == "UsdUVTexture":
        green = color.GetInput("scale").Get()[1]
        width = int.from_bytes(Path(color.GetInput("file").Get().resolvedPath).read_bytes()[16:20], "big")
    else:
        green, width = UsdGeom.PrimvarsAPI(mesh).GetPrimvar(color.GetInput("varname").Get()).Get()[0][1], 0
    opacity = surface.GetInput("opacity")
    cutoff = surface.GetInput("opacityThreshold").Get() if opacity and opacity.HasConnectedSource() else 0
    return [material.GetPrim().GetCustomDataByKey("material"), green, width, cutoff]


exported = Usd.Stage.Open(sys.argv[1])
# Through a reference, as a shot would use it.
stage = Usd.Stage.CreateInMemory()
stage.DefinePrim("/Shot/Meadow").GetReferences().AddReference(sys.argv[1])
now = Usd.TimeCode.Default()
up = "XYZ".index(UsdGeom.GetStageUpAxis(exported))
blades, surfaces = [], []
for prim in stage.Traverse():
    assert not prim.IsA(UsdGeom.Mesh), "a prototype is drawn on its own"
    if instancer := UsdGeom.PointInstancer(prim):
        prototypes = [
            [UsdGeom.Mesh(child) for child in stage.GetPrimAtPath(path).GetAllChildren() if child.IsA(UsdGeom.Mesh)]
            for path in instancer.GetPrototypesRel().GetTargets()
        ]
        to_world = instancer.ComputeLocalToWorldTransform(now)
        matrices = instancer.ComputeInstanceTransformsAtTime(now, now)
        for matrix, index in zip(matrices, instancer.GetProtoIndicesAttr().Get()):
            tip = max(prototypes[index][0].GetPointsAttr().Get(), key=lambda point: float(point[up]))
            blades.append([list((matrix * to_world).Transform(point)) for point in (Gf.Vec3d(0), Gf.Vec3d(tip))])
            surfaces.append([describe(mesh) for mesh in prototypes[index]])
bounds = UsdGeom.BBoxCache(now, ["default"]).ComputeWorldBound(stage.GetPrimAtPath("/Shot")).ComputeAlignedRange()
assert all(bounds.Contains(Gf.Vec3d(point)) for blade in blades for point in blade), "a blade is out of bounds"
layers = [prim.GetCustomDataByKey("layer") for prim in exported.GetDefaultPrim().GetChildren()]
unit, axis = UsdGeom.GetStageMetersPerUnit(exported), UsdGeom.GetStageUpAxis(exported)
print(json.dumps({"axis": axis, "unit": unit, "layers": layers, "blades": blades, "surfaces": surfaces}))
