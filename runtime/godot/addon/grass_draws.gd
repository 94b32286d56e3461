@tool
extends Node3D
## Turns the streamer's lists into textures, and a MultiMesh for each draw.

enum Kind { BLADES, PLANTS, CUT_OUT_PLANTS }

const SHADERS: Dictionary[Kind, Shader] = {
	Kind.BLADES: preload("shaders/blades.gdshader"),
	Kind.PLANTS: preload("shaders/plants.gdshader"),
	Kind.CUT_OUT_PLANTS: preload("shaders/cut_out_plants.gdshader"),
}

var _materials: Dictionary[Kind, ShaderMaterial] = {}
var _parameters: Dictionary[StringName, Variant] = {}
var _instances: Dictionary[int, MultiMeshInstance3D] = {}
var _table: ImageTexture = ImageTexture.new()
var _pages: Texture2DArray = Texture2DArray.new()


func _init() -> void:
	physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF


func set_parameter(parameter: StringName, value: Variant) -> void:
	_parameters[parameter] = value
	for material: ShaderMaterial in _materials.values():
		material.set_shader_parameter(parameter, value)


## [param lists] is from the streamer's last update. All its grass is within [param reach] of this node.
func apply(streamer: GrassStreamer, lists: Dictionary, reach: float, layers: int) -> void:
	_upload_table(streamer, lists)
	_upload_pages(streamer, lists)
	if lists.plants_changed:
		_upload_atlas(streamer, lists)
		for instance: MultiMeshInstance3D in _instances.values():
			instance.free()
		_instances.clear()

	var idle: Dictionary[int, MultiMeshInstance3D] = _instances.duplicate()
	var draws: Array = lists.draws
	for index: int in draws.size():
		var draw: Dictionary = draws[index]
		var id: int = draw.id
		if id not in _instances:
			_instances[id] = _add_instance(draw, streamer.get_indices(index).to_int32_array())
		idle.erase(id)
		_show(_instances[id], draw, AABB(Vector3.ONE * -reach, Vector3.ONE * 2.0 * reach), layers)
	for instance: MultiMeshInstance3D in idle.values():
		instance.hide()


func _upload_table(streamer: GrassStreamer, lists: Dictionary) -> void:
	var size: Vector2i = lists.table_size
	var image: Image = Image.create_from_data(size.x, size.y, false, Image.FORMAT_RGBAF, streamer.get_table())
	if _table.get_height() == size.y:
		_table.update(image)
	else:
		_table.set_image(image)
		set_parameter(&"grassbakeTable", _table)


func _upload_pages(streamer: GrassStreamer, lists: Dictionary) -> void:
	var side: int = lists.pages_side
	var layer_count: int = lists.page_layers
	if _pages.get_layers() == layer_count:
		for layer: int in lists.changed_layers:
			_pages.update_layer(_page_layer(streamer, layer, side), layer)
		return
	var images: Array[Image] = []
	for layer: int in layer_count:
		images.append(_page_layer(streamer, layer, side))
	_pages.create_from_images(images)
	set_parameter(&"grassbakePages", _pages)


static func _page_layer(streamer: GrassStreamer, layer: int, side: int) -> Image:
	return Image.create_from_data(side, side, false, Image.FORMAT_RGBA8, streamer.get_page_layer(layer))


func _upload_atlas(streamer: GrassStreamer, lists: Dictionary) -> void:
	var size: Vector2i = lists.atlas_size
	var image: Image = Image.create_from_data(size.x, size.y, true, Image.FORMAT_RGBA8, streamer.get_atlas())
	set_parameter(&"grassbakeAtlas", ImageTexture.create_from_image(image))


func _add_instance(draw: Dictionary, indices: PackedInt32Array) -> MultiMeshInstance3D:
	# Every vertex carries the draw's id in X, so that draws can share a material.
	var id: int = draw.id
	var vertex_count: int = draw.vertex_count
	var vertices: PackedVector3Array = []
	vertices.resize(vertex_count)
	vertices.fill(Vector3(id, 0.0, 0.0))
	var arrays: Array = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = vertices
	arrays[Mesh.ARRAY_INDEX] = indices
	var mesh: ArrayMesh = ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)

	var instance: MultiMeshInstance3D = MultiMeshInstance3D.new()
	instance.multimesh = MultiMesh.new()
	instance.multimesh.mesh = mesh
	instance.gi_mode = GeometryInstance3D.GI_MODE_DISABLED
	instance.ignore_occlusion_culling = true
	instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	if draw.is_shadow:
		instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	add_child(instance)
	return instance


func _show(instance: MultiMeshInstance3D, draw: Dictionary, bounds: AABB, layers: int) -> void:
	var count: int = draw.instance_count
	var multimesh: MultiMesh = instance.multimesh
	if multimesh.instance_count < count:
		multimesh.instance_count = nearest_po2(count) # the shader reads none of their transforms
	multimesh.visible_instance_count = count
	if instance.custom_aabb != bounds:
		instance.custom_aabb = bounds
		multimesh.custom_aabb = bounds
	var material: ShaderMaterial = _material_for(draw)
	if instance.material_override != material:
		instance.material_override = material
	instance.layers = layers
	instance.show()


## Made on first use, since Godot compiles a shader once it has a material.
func _material_for(draw: Dictionary) -> ShaderMaterial:
	var kind: Kind = Kind.CUT_OUT_PLANTS if draw.cuts_out else Kind.PLANTS if draw.is_plant else Kind.BLADES
	if kind not in _materials:
		_materials[kind] = ShaderMaterial.new()
		_materials[kind].shader = SHADERS[kind]
		for parameter: StringName in _parameters:
			_materials[kind].set_shader_parameter(parameter, _parameters[parameter])
	return _materials[kind]
