@tool
extends Node3D
## Gives the meadow's meshes the normals that its file leaves out.


func _ready() -> void:
	for instance: MeshInstance3D in find_children("*", "MeshInstance3D", true, false):
		var surface: SurfaceTool = SurfaceTool.new()
		surface.create_from(instance.mesh, 0)
		surface.generate_normals()
		surface.set_material(instance.mesh.surface_get_material(0))
		instance.mesh = surface.commit()
