@tool
extends RefCounted
## Shows each layer's look as properties named "look/<layer>/<field>", and keeps those that differ from the bake.

const PREFIX: String = "look/"

## By property. Those of a layer that is not open are kept too, so that a failed load loses nothing.
var _overrides: Dictionary[StringName, Variant] = {}
var _fields: Dictionary[StringName, Field] = {}
var _streamer: GrassStreamer


class Field:
	var layer: int
	var name: String
	var range_hint: String
	## A float, or a Color in sRGB, as Godot's colours are.
	var baked: Variant


func _init(streamer: GrassStreamer) -> void:
	_streamer = streamer


## Call it whenever the streamer has opened or closed grass.
func refresh() -> void:
	_fields.clear()
	var layer_names: Array = _streamer.get_layer_names()
	var descriptions: Array = _streamer.get_look_fields()
	for layer: int in layer_names.size():
		var layer_name: String = layer_names[layer]
		for description: Dictionary in descriptions:
			var field: Field = Field.new()
			field.layer = layer
			field.name = description.name
			field.range_hint = "%f,%f,0.0001" % [description.min, description.max]
			field.baked = _to_godot(_streamer.get_baked_look(layer, field.name))
			_fields["%s%s/%s" % [PREFIX, _escaped(layer_name), field.name]] = field
	for property: StringName in _overrides:
		_apply(property)


func list_properties() -> Array[Dictionary]:
	var properties: Array[Dictionary] = []
	for property: StringName in _fields:
		var field: Field = _fields[property]
		var is_color: bool = field.baked is Color
		properties.append({
			name = property,
			type = typeof(field.baked),
			hint = PROPERTY_HINT_COLOR_NO_ALPHA if is_color else PROPERTY_HINT_RANGE,
			hint_string = "" if is_color else field.range_hint,
			usage = PROPERTY_USAGE_EDITOR,
		})
	return properties


func get_overrides() -> Dictionary[StringName, Variant]:
	return _overrides


func set_overrides(overrides: Dictionary[StringName, Variant]) -> void:
	_overrides = overrides.duplicate()
	for property: StringName in _fields:
		_apply(property)


## Null if there is no such property.
func get_baked(property: StringName) -> Variant:
	return _fields[property].baked if property in _fields else null


func get_value(property: StringName) -> Variant:
	return _overrides.get(property, get_baked(property))


## Null, or the baked value, follows the bake again.
func set_value(property: StringName, value: Variant) -> void:
	if value == null or is_same(value, get_baked(property)):
		_overrides.erase(property)
	else:
		_overrides[property] = value
	_apply(property)


func _apply(property: StringName) -> void:
	if property not in _fields:
		return
	var field: Field = _fields[property]
	var value: Variant = _overrides.get(property)
	if value is Color and field.baked is Color:
		var color: Color = value
		color = color.srgb_to_linear()
		value = Vector3(color.r, color.g, color.b)
	elif not ((value is float or value is int) and field.baked is float):
		if value != null:
			push_error("%s must be a %s." % [property, type_string(typeof(field.baked))])
		value = _streamer.get_baked_look(field.layer, field.name)
	_streamer.set_look(field.layer, field.name, value)


static func _to_godot(value: Variant) -> Variant:
	if value is Vector3:
		var linear: Vector3 = value
		return Color(linear.x, linear.y, linear.z).linear_to_srgb()
	return value


## A slash would start a group in the inspector, and a colon a member in a NodePath.
static func _escaped(layer_name: String) -> String:
	return layer_name.replace("%", "%25").replace("/", "%2F").replace(":", "%3A")
