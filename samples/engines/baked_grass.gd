# A Godot 3 node that shows a matrices export, with one MultiMesh for each chunk and plant.
extends Spatial

const BLADE_COLOR = Color(0.4, 0.6, 0.2)
const WRAP_FLAGS = {
	"clamp": 0,
	"repeat": Texture.FLAG_REPEAT,
	"mirror": Texture.FLAG_REPEAT | Texture.FLAG_MIRRORED_REPEAT,
}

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
		meshes.append(_plant_mesh(layer.mesh) if layer.has("plant") else _blade_mesh(layer.mesh))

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
	material.albedo_color = BLADE_COLOR
	return _surface(blade, 0, blade.indices.size(), material).commit()


func _plant_mesh(plant):
	var mesh = ArrayMesh.new()
	for entry in plant.materials:
		var color = Color(entry.color[0], entry.color[1], entry.color[2])
		_surface(plant, entry.first_index, entry.index_count, _plant_material(entry), color).commit(mesh, 0)
	return mesh


func _plant_material(entry):
	var material = SpatialMaterial.new()
	material.resource_name = entry.name
	material.vertex_color_use_as_albedo = true
	material.params_use_alpha_scissor = entry.alpha_cutoff > 0
	material.params_alpha_scissor_threshold = entry.alpha_cutoff
	if entry.texture != null:
		var image = Image.new()
		image.load(manifest_path.get_base_dir().plus_file(entry.texture))
		material.albedo_texture = ImageTexture.new()
		var flags = Texture.FLAG_MIPMAPS | Texture.FLAG_FILTER | WRAP_FLAGS[entry.wrap[0]] | WRAP_FLAGS[entry.wrap[1]]
		material.albedo_texture.create_from_image(image, flags)
	return material


# A run of the mesh's indices. `color` is linear, and multiplies its vertices' colours if it has any.
func _surface(mesh, first_index, index_count, material, color = Color.white):
	material.params_cull_mode = SpatialMaterial.CULL_DISABLED
	var surface = SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	surface.set_material(material)
	for at in range(first_index + index_count - 1, first_index - 1, -1):  # Godot's front faces run clockwise
		var vertex = int(mesh.indices[at])
		if mesh.has("colors"):
			var own = _vector(mesh.colors, vertex)
			surface.add_color(color * Color(own.x, own.y, own.z))
		surface.add_uv(Vector2(mesh.uvs[2 * vertex], mesh.uvs[2 * vertex + 1]))
		surface.add_normal(_vector(mesh.normals, vertex))
		surface.add_vertex(_vector(mesh.positions, vertex))
	surface.index()
	return surface


func _vector(numbers, index):
	return Vector3(numbers[3 * index], numbers[3 * index + 1], numbers[3 * index + 2])
