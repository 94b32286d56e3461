# Loads out.json through the sample node, and writes each blade's base, tip and materials as the MultiMesh has them.
extends SceneTree


func _init():
	var grass = load("res://samples/engines/baked_grass.gd").new()
	grass.manifest_path = "res://out.json"
	grass._ready()
	var blades = []
	var surfaces = []
	for node in grass.get_children():
		var mesh = node.multimesh.mesh
		var top = Vector3()
		for corner in mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]:
			top = corner if corner.y > top.y else top
		var materials = []
		for index in mesh.get_surface_count():
			materials.append(_describe(mesh, index))
		for index in node.multimesh.instance_count:
			var transform = node.transform * node.multimesh.get_instance_transform(index)
			var base = transform.origin
			var tip = transform.xform(top)
			blades.append([[base.x, base.y, base.z], [tip.x, tip.y, tip.z]])
			surfaces.append(materials)
	var file = File.new()
	file.open("res://probe.json", File.WRITE)
	file.store_string(to_json({"blades": blades, "surfaces": surfaces}))
	file.close()
	grass.free()
	quit()


func _describe(mesh, index):
	var material = mesh.surface_get_material(index)
	var colors = mesh.surface_get_arrays(index)[Mesh.ARRAY_COLOR]
	return [
		material.resource_name,
		colors[0].g if colors else 0,
		material.albedo_texture.get_width() if material.albedo_texture else 0,
		material.params_alpha_scissor_threshold if material.params_use_alpha_scissor else 0,
	]
