"""Prints what OpenUSD makes of an export: its axis, unit and layers, and each blade's base and tip."""

import json
import sys

from pxr import Gf, Usd, UsdGeom

exported = Usd.Stage.Open(sys.argv[1])
# Through a reference, as a shot would use it.
stage = Usd.Stage.CreateInMemory()
stage.DefinePrim("/Shot/Meadow").GetReferences().AddReference(sys.argv[1])
now = Usd.TimeCode.Default()
blades = []
for prim in stage.Traverse():
    assert not prim.IsA(UsdGeom.Mesh), "a prototype is drawn on its own"
    if instancer := UsdGeom.PointInstancer(prim):
        (prototype,) = instancer.GetPrototypesRel().GetTargets()
        tip = UsdGeom.Mesh.Get(stage, prototype.AppendChild("Part0")).GetPointsAttr().Get()[-1]
        to_world = instancer.ComputeLocalToWorldTransform(now)
        for matrix in instancer.ComputeInstanceTransformsAtTime(now, now):
            blades.append([list((matrix * to_world).Transform(point)) for point in (Gf.Vec3d(0), Gf.Vec3d(tip))])
layers = [prim.GetCustomDataByKey("layer") for prim in exported.GetDefaultPrim().GetChildren()]
unit, axis = UsdGeom.GetStageMetersPerUnit(exported), UsdGeom.GetStageUpAxis(exported)
print(json.dumps({"axis": axis, "unit": unit, "layers": layers, "blades": blades}))
