@tool
extends EditorExportPlugin
## Reports grass that a game could not open, and exports a whole tile set where a preset selects only one of its tiles.

## The paths of the files and sets that this export has met.
var _seen: Dictionary[String, bool] = {}


func _get_name() -> String:
	return "grassbake"


func _export_begin(_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
	_seen.clear()


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if path.get_extension() != "grass":
		return
	var grass: GrassData = load(path)
	var adds_set: bool = grass.path != path and _exports_selection()
	if adds_set:
		skip()
	if grass.path in _seen:
		return
	_seen[grass.path] = true
	var message: String = grass.open_in(GrassStreamer.new())
	if message:
		get_export_platform().add_message(EditorExportPlatform.EXPORT_MESSAGE_ERROR, "grassbake", message)
	if adds_set:
		_add_set(grass.path)


func _exports_selection() -> bool:
	var filter: EditorExportPreset.ExportFilter = get_export_preset().get_export_filter()
	return filter in [EditorExportPreset.EXPORT_SELECTED_SCENES, EditorExportPreset.EXPORT_SELECTED_RESOURCES]


func _add_set(folder: String) -> void:
	for file: String in DirAccess.get_files_at(folder):
		if GrassLoader.is_of_set(file):
			add_file(folder.path_join(file), FileAccess.get_file_as_bytes(folder.path_join(file)), false)
