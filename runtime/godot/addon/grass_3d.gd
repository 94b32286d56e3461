@tool
@icon("icon.svg")
class_name Grass3D
extends Node3D
## Streams and draws a .grass file or a tile set.
##
## Give it the transform of the ground that the grass was baked on, with the same scale on every axis. Lengths and
## the wind's direction are in its own space.

## New grass is open, because [member grass] was set or a bake replaced its file.
signal loaded
## The grass could not be opened, or streaming met a damaged part. What was drawn before stays.
signal failed(message: String)

const GrassDraws: GDScript = preload("grass_draws.gd")
const GrassLooks: GDScript = preload("grass_looks.gd")
const WATCH_INTERVAL_MSEC: int = 250

## A .grass file, or any tile of a set.
@export var grass: GrassData:
	set(value):
		if grass:
			grass.changed.disconnect(_open)
		grass = value
		if grass:
			grass.changed.connect(_open)
		_streamer.close()
		_open()
## Reloads the grass when a bake replaces it, except from an exported game's pack.
@export var watch_file: bool = true
## The camera for which grass is chosen. If empty, it is the viewport's current one.
@export var camera: Camera3D
## The light that gives the baked look. If empty, it is the first visible one in the world.
@export var sun: DirectionalLight3D
## As in [member VisualInstance3D.layers].
@export_flags_3d_render var layers: int = 1

@export_group("Wind", "wind_")
## Toward which it blows, in X and Z.
@export var wind_direction: Vector2 = Vector2(0.8, 0.6)
## 1 is a stiff breeze.
@export_range(0.0, 2.0, 0.01, "or_greater") var wind_strength: float = 0.45
## At which gusts travel.
@export_range(0.0, 20.0, 0.1, "or_greater", "suffix:m/s") var wind_speed: float = 3.0
## The size of a gust.
@export_range(0.1, 50.0, 0.1, "or_greater", "suffix:m") var wind_scale: float = 7.0
## Turn it off to let the editor rest while the camera does.
@export var wind_in_editor: bool = true

@export_group("Trampling")
## How long trampled grass takes to stand up again. With 0 there are no trails.
@export_range(0.0, 30.0, 0.1, "or_greater", "suffix:s") var recovery_seconds: float = 4.0

@export_group("Detail")
## Blades shrink away between this distance and [member fade_end].
@export_range(0.0, 1000.0, 1.0, "or_greater", "suffix:m") var fade_start: float = 150.0
@export_range(0.0, 1000.0, 1.0, "or_greater", "suffix:m") var fade_end: float = 250.0
## Where blades would be narrower on screen, fewer and wider ones are drawn. More is faster, and 0 draws them all.
@export_range(0.0, 10.0, 0.1, "suffix:px") var blade_pixels: float = 2.5
## About how long on screen a blade's straight segments are. More is faster.
@export_range(1.0, 100.0, 1.0, "suffix:px") var segment_pixels: float = 20.0
## Far blades behind about this many others are left out. 0 keeps them.
@export_range(0.0, 16.0, 0.1) var overlap: float = 4.0
## Grass thins evenly to keep its roots within this. 0 is the limit of 48 MiB.
@export_range(0.0, 48.0, 0.1, "suffix:MiB") var memory_budget: float = 0.0
## Grass is also drawn this far outside the camera's view, as for the other eye of a headset.
@export_range(0.0, 10.0, 0.1, "or_greater", "suffix:m") var cull_margin: float = 0.0

@export_group("Shadows", "shadow_")
## Grass within this distance of the camera casts shadows, while the sun has them enabled. With 0 it casts none.
@export_range(0.0, 100.0, 1.0, "or_greater", "suffix:m") var shadow_distance: float = 20.0
## Shadows are cast by blades as few and wide as those this many times as far away.
@export_range(1.0, 10.0, 0.1) var shadow_coarseness: float = 3.0

## The look's values that differ from the bake, by property.
@export_storage var look_overrides: Dictionary[StringName, Variant]:
	get:
		return _looks.get_overrides()
	set(value):
		_looks.set_overrides(value)

## The clock of the wind, trails and clippings. It runs while this node processes.
var seconds: float = 0.0

var _streamer: GrassStreamer = GrassStreamer.new()
var _looks: GrassLooks = GrassLooks.new(_streamer)
var _draws: GrassDraws = GrassDraws.new()
var _suns: Array[DirectionalLight3D] = []
var _is_filling: bool = true
var _error: String = ""
var _frame_error: String = ""
var _stamp: int = 0
var _next_watch_msec: int = 0


func _init() -> void:
	add_child(_draws, false, Node.INTERNAL_MODE_BACK)


func _enter_tree() -> void:
	_suns.assign(get_tree().root.find_children("*", "DirectionalLight3D", true, false))
	get_tree().node_added.connect(_on_node_added)
	get_tree().node_removed.connect(_on_node_removed)
	# By then every script and animation has moved the camera.
	RenderingServer.frame_pre_draw.connect(_update)


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_on_node_added)
	get_tree().node_removed.disconnect(_on_node_removed)
	RenderingServer.frame_pre_draw.disconnect(_update)


func _process(delta: float) -> void:
	var is_moving: bool = wind_in_editor or not Engine.is_editor_hint()
	if is_moving:
		seconds += delta
	if watch_file and grass and Time.get_ticks_msec() >= _next_watch_msec:
		_next_watch_msec = Time.get_ticks_msec() + WATCH_INTERVAL_MSEC
		if _read_stamp() != _stamp:
			_open()
	if grass and is_visible_in_tree() and (is_moving or _is_filling):
		_request_frame()


## Shortens the blades that leave the ground within [param radius] of [param global_centre] to [param height].
func cut(global_centre: Vector3, radius: float, height: float = 0.08) -> void:
	_streamer.cut(to_local(global_centre), radius, height, seconds)
	_request_frame()


## Undoes the cuts within [param radius] of [param global_centre].
func regrow(global_centre: Vector3, radius: float) -> void:
	_streamer.regrow(to_local(global_centre), radius)
	_request_frame()


## All the cuts, for a saved game. They belong to places, so they hold for a new bake too.
func save_cuts() -> PackedByteArray:
	return _streamer.save_cuts()


## Replaces all the cuts, and removes them if [param saved] is empty. Damaged bytes change nothing.
func load_cuts(saved: PackedByteArray) -> Error:
	var message: String = _streamer.load_cuts(saved)
	if message:
		push_error(message)
		return ERR_INVALID_DATA
	_request_frame()
	return OK


## Blocks until the grass around the camera is complete, as after a teleport or behind a loading screen.
func finish_streaming() -> void:
	_update(true)


## Whether the last frame lacked grass that is on its way.
func is_filling() -> bool:
	return _is_filling


func get_layer_names() -> PackedStringArray:
	return PackedStringArray(_streamer.get_layer_names())


## The message of the last [signal failed], or "" if the grass has been opened since.
func get_error() -> String:
	return _error


## The last frame's stored_blades, resident_blades, listed_blades, dropped_blades, triangles, texture_bytes,
## density_scale and draw_distance.
func get_statistics() -> Dictionary:
	return _streamer.get_statistics()


func _get_configuration_warnings() -> PackedStringArray:
	if not grass:
		return ["Drop a .grass file, or any tile of a set, on the property Grass."]
	return [_error] if _error else []


func _get_property_list() -> Array[Dictionary]:
	var end_of_group: Array[Dictionary] = [{name = "", type = TYPE_NIL, usage = PROPERTY_USAGE_GROUP}]
	return end_of_group + _looks.list_properties()


func _get(property: StringName) -> Variant:
	return _looks.get_value(property) if property.begins_with(GrassLooks.PREFIX) else null


func _set(property: StringName, value: Variant) -> bool:
	if not property.begins_with(GrassLooks.PREFIX):
		return false
	_looks.set_value(property, value)
	_request_frame()
	return true


func _property_can_revert(property: StringName) -> bool:
	return _looks.get_baked(property) != null


func _property_get_revert(property: StringName) -> Variant:
	return _looks.get_baked(property)


func _open() -> void:
	var has_path: bool = grass != null and grass.path != ""
	_stamp = _read_stamp()
	_error = ""
	var message: String = ""
	if has_path:
		message = grass.open_in(_streamer)
	else:
		_streamer.close()
	_looks.refresh()
	_is_filling = true
	notify_property_list_changed()
	update_configuration_warnings()
	_request_frame()
	if message:
		_fail(message)
	elif has_path:
		loaded.emit()


func _read_stamp() -> int:
	var path: String = grass.get_system_path() if grass else ""
	return _streamer.get_stamp(path) if path else 0


func _fail(message: String) -> void:
	_error = message
	push_error(message)
	update_configuration_warnings()
	failed.emit(message)


## The editor, and a game in low processor mode, draw only after a change to something that they show.
func _request_frame() -> void:
	if OS.low_processor_usage_mode:
		_draws.set_parameter(&"grass_to_world", Transform3D.IDENTITY)


## Lists and uploads a frame's grass.
func _update(waits_for_streaming: bool = false) -> void:
	var viewer: Camera3D = _find_camera() if is_inside_tree() else null
	_draws.visible = viewer != null and is_visible_in_tree()
	if not _draws.visible:
		return
	var frame: Dictionary = _describe_frame(viewer)
	var lists: Dictionary = _streamer.update(frame, waits_for_streaming)
	var message: String = lists.get("error", "")
	if message and message != _frame_error:
		_fail(message)
	_frame_error = message
	if message:
		_draws.hide()
		return

	_is_filling = lists.filling
	_draws.position = frame.eye # Godot picks a mesh's lamps by its centre
	_draws.apply(_streamer, lists, fade_end, layers)
	_draws.propagate_call(&"force_update_transform")
	var to_sun: Vector3 = frame.to_sun
	_draws.set_parameter(&"grass_to_world", _draws.global_transform)
	_draws.set_parameter(&"grass_to_sun", (global_basis * to_sun).normalized())
	_draws.set_parameter(&"grass_shadow_distance", frame.shadow_distance)
	for damage: String in _streamer.take_errors():
		_fail(damage)


func _describe_frame(viewer: Camera3D) -> Dictionary:
	var view: Transform3D = global_transform.affine_inverse() * viewer.get_camera_transform()
	var projection: Projection = viewer.get_camera_projection()
	var light: DirectionalLight3D = _find_sun()
	return {
		seconds = seconds,
		eye = view.origin,
		to_clip = projection * Projection(Transform3D(view.basis.inverse(), Vector3.ZERO)),
		focal_pixels = _focal_pixels(viewer, view, projection),
		margin = cull_margin,
		to_sun = (global_basis.inverse() * light.global_basis.z).normalized() if light else Vector3.UP,
		shadow_distance = shadow_distance if light and light.shadow_enabled else 0.0,
		shadow_coarseness = shadow_coarseness,
		fade_start = fade_start,
		fade_end = fade_end,
		blade_pixels = blade_pixels,
		segment_pixels = segment_pixels,
		overlap = overlap,
		memory_budget = int(memory_budget * (1 << 20)),
		wind_direction = wind_direction,
		wind_strength = wind_strength,
		wind_speed = wind_speed,
		wind_scale = wind_scale,
		recovery_seconds = recovery_seconds,
		tramplers = _describe_tramplers(),
	}


func _describe_tramplers() -> Array[Dictionary]:
	var tramplers: Array[Dictionary] = []
	for trampler: GrassTrampler3D in get_tree().get_nodes_in_group(GrassTrampler3D.GROUP):
		if _is_present(trampler):
			var centre: Vector3 = to_local(trampler.get_global_transform_interpolated().origin)
			tramplers.append({centre = centre, radius = trampler.radius, strength = trampler.strength})
	return tramplers


## [param view] is the camera's transform in this node's space.
static func _focal_pixels(viewer: Camera3D, view: Transform3D, projection: Projection) -> float:
	var viewport: Viewport = viewer.get_viewport()
	var height: float = viewport.get_visible_rect().size.y * viewport.get_stretch_transform().get_scale().y
	var focal: float = 0.5 * maxf(height, 1.0) * viewport.scaling_3d_scale * absf(projection.y.y)
	if projection.is_orthogonal(): # as a lens that shows the plane Y = 0 at the same size
		var distance: float = absf(view.origin.y) / maxf(absf(view.basis.z.normalized().y), 0.25)
		focal *= maxf(distance, 1.0) / view.basis.z.length()
	return focal


func _find_camera() -> Camera3D:
	if Engine.is_editor_hint() and get_viewport() == get_tree().edited_scene_root.get_viewport():
		# By name, since an exported game has no such class.
		var viewport: Viewport = Engine.get_singleton(&"EditorInterface").call(&"get_editor_viewport_3d", 0)
		return viewport.get_camera_3d()
	return camera if is_instance_valid(camera) and camera.is_inside_tree() else get_viewport().get_camera_3d()


func _find_sun() -> DirectionalLight3D:
	if is_instance_valid(sun) and _is_present(sun):
		return sun
	for light: DirectionalLight3D in _suns:
		if _is_present(light) and light.sky_mode != DirectionalLight3D.SKY_MODE_SKY_ONLY:
			return light
	return null


func _is_present(node: Node3D) -> bool:
	return node.is_inside_tree() and node.is_visible_in_tree() and node.get_world_3d() == get_world_3d()


func _on_node_added(node: Node) -> void:
	if node is DirectionalLight3D and node not in _suns:
		_suns.append(node)


func _on_node_removed(node: Node) -> void:
	if node is DirectionalLight3D:
		_suns.erase(node)
