# A Godot 3 node that shows a matrices export, with one MultiMesh a chunk.
extends Spatial

export(String, FILE, "*.json") var manifest_path


func _ready():
	var file = File.new()
	if file.open(manifest_path, File.READ) != OK:
		push_error("cannot read " + manifest_path)
		return
	var manifest = parse_json(file.get_as_text())
	if file.open(manifest_path.get_base_dir().plus_file(manifest.buffer), File.READ) != OK:
		push_error("cannot read " + manifest.buffer)
		return
	var meshes = []
	for layer in manifest.layers:
		meshes.append(_blade_mesh(layer.mesh))

	for chunk in manifest.chunks:
		var multimesh = MultiMesh.new()
		multimesh.transform_format = MultiMesh.TRANSFORM_3D
		multimesh.mesh = meshes[chunk.layer]
		multimesh.instance_count = chunk.count
		file.seek(chunk.offset)
		multimesh.set_as_bulk_array(_read_floats(file, 12 * chunk.count))

		var node = MultiMeshInstance.new()
		node.multimesh = multimesh
		node.translation = Vector3(chunk.origin[0], chunk.origin[1], chunk.origin[2])
		add_child(node)


# Godot 3 has no cast from bytes to floats, but it can read them as a serialised array.
func _read_floats(file, count):
	var serialised = StreamPeerBuffer.new()
	serialised.put_u32(TYPE_REAL_ARRAY)
	serialised.put_u32(count)
	serialised.put_data(file.get_buffer(4 * count))
	return bytes2var(serialised.data_array)


func _blade_mesh(blade):
	var material = SpatialMaterial.new()
	material.albedo_color = Color(0.4, 0.6, 0.2)
	material.params_cull_mode = SpatialMaterial.CULL_DISABLED
	var surface = SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	surface.set_material(material)
	for at in range(0, blade.positions.size(), 3):
		surface.add_normal(Vector3(blade.normals[at], blade.normals[at + 1], blade.normals[at + 2]))
		surface.add_vertex(Vector3(blade.positions[at], blade.positions[at + 1], blade.positions[at + 2]))
	for at in range(blade.indices.size() - 1, -1, -1):  # Godot's front faces run clockwise
		surface.add_index(blade.indices[at])
	return surface.commit()
