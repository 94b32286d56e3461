# Loads out.json through the sample node, and writes each blade's base and tip as the MultiMesh has them.
extends SceneTree


func _init():
	var grass = load("res://samples/engines/baked_grass.gd").new()
	grass.manifest_path = "res://out.json"
	grass._ready()
	var blades = []
	for node in grass.get_children():
		var corners = node.multimesh.mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]
		for index in node.multimesh.instance_count:
			var transform = node.transform * node.multimesh.get_instance_transform(index)
			var base = transform.origin
			var tip = transform.xform(corners[corners.size() - 1])
			blades.append([[base.x, base.y, base.z], [tip.x, tip.y, tip.z]])
	var file = File.new()
	file.open("res://probe.json", File.WRITE)
	file.store_string(to_json(blades))
	file.close()
	grass.free()
	quit()
