# Writes each blade's base, tip and sRGB tip colour as a MultiMesh has them. The test appends the manual's chunk_node().
extends SceneTree


func _init() -> void:
	var manifest: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://out.json"))
	var buffer := FileAccess.open("res://" + manifest.buffer, FileAccess.READ)
	var blades := []
	var colors := []
	for chunk: Dictionary in manifest.chunks:
		var mesh: Dictionary = manifest.layers[chunk.layer].mesh
		var top := Vector3(mesh.positions[-3], mesh.positions[-2], mesh.positions[-1])
		var top_color := Color(mesh.colors[-3], mesh.colors[-2], mesh.colors[-1])
		var node: MultiMeshInstance3D = chunk_node(buffer, chunk, QuadMesh.new())
		for index: int in node.multimesh.instance_count:
			var place := node.transform * node.multimesh.get_instance_transform(index)
			var tip := place * top
			var color := (top_color * node.multimesh.get_instance_color(index)).linear_to_srgb()
			blades.append([[place.origin.x, place.origin.y, place.origin.z], [tip.x, tip.y, tip.z]])
			colors.append([color.r, color.g, color.b])
		node.free()
	FileAccess.open("res://probe.json", FileAccess.WRITE).store_string(JSON.stringify({blades = blades, colors = colors}))
	quit()
