class_name Matrices
extends Node3D
## The benchmark's peer: an export with the preset godot, as a MultiMesh for each chunk, which Godot culls.

const DRAW_DISTANCE: float = 250.0
const INSTANCE_BYTES: int = 64


func _init(manifest_path: String) -> void:
	var manifest: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(manifest_path))
	var buffer_name: String = manifest.buffer
	var buffer: FileAccess = FileAccess.open(manifest_path.get_base_dir().path_join(buffer_name), FileAccess.READ)
	var meshes: Array[ArrayMesh] = []
	for layer: Dictionary in manifest.layers:
		var blade: Dictionary = layer.mesh
		meshes.append(_mesh_of(blade))
	for chunk: Dictionary in manifest.chunks:
		var offset: int = chunk.offset
		var layer: int = chunk.layer
		var multimesh: MultiMesh = MultiMesh.new()
		multimesh.transform_format = MultiMesh.TRANSFORM_3D
		multimesh.use_colors = true
		multimesh.mesh = meshes[layer]
		multimesh.instance_count = chunk.count
		# With this box, Godot need not find one from the matrices.
		multimesh.custom_aabb = AABB(_vectors(chunk, "min")[0], Vector3.ZERO).expand(_vectors(chunk, "max")[0]).grow(0.7)
		buffer.seek(offset)
		multimesh.buffer = buffer.get_buffer(INSTANCE_BYTES * multimesh.instance_count).to_float32_array()
		var instance: MultiMeshInstance3D = MultiMeshInstance3D.new()
		instance.multimesh = multimesh
		instance.position = _vectors(chunk, "origin")[0]
		instance.visibility_range_end = DRAW_DISTANCE
		add_child(instance)


static func _mesh_of(blade: Dictionary) -> ArrayMesh:
	var indices: PackedInt32Array = blade.indices
	var colors: PackedColorArray = []
	for color: Vector3 in _vectors(blade, "colors"):
		colors.append(Color(color.x, color.y, color.z))
	var arrays: Array = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = _vectors(blade, "positions")
	arrays[Mesh.ARRAY_NORMAL] = _vectors(blade, "normals")
	arrays[Mesh.ARRAY_COLOR] = colors
	arrays[Mesh.ARRAY_INDEX] = indices
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.vertex_color_use_as_albedo = true
	material.cull_mode = BaseMaterial3D.CULL_DISABLED
	var mesh: ArrayMesh = ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	mesh.surface_set_material(0, material)
	return mesh


static func _vectors(entry: Dictionary, key: String) -> PackedVector3Array:
	var numbers: PackedFloat32Array = entry[key]
	return numbers.to_byte_array().to_vector3_array()
