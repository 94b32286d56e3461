@tool
class_name GrassLoader
extends ResourceFormatLoader
## Makes .grass files resources. They are used where they lie, so a bake needs no import and no second copy.

const SET_PLANTS_FILE: String = "set-plants.grass"
const TILE_FILE: String = "^x-?[0-9]+_z-?[0-9]+\\.grass$"


static func is_of_set(file: String) -> bool:
	return file == SET_PLANTS_FILE or RegEx.create_from_string(TILE_FILE).search(file) != null


func _get_recognized_extensions() -> PackedStringArray:
	return ["grass"]


func _handles_type(type: StringName) -> bool:
	return type == &"Resource"


func _get_resource_type(path: String) -> String:
	return "Resource" if path.get_extension().to_lower() == "grass" else ""


func _get_resource_script_class(path: String) -> String:
	return "GrassData" if _get_resource_type(path) else ""


func _load(path: String, _original_path: String, _use_sub_threads: bool, _cache_mode: int) -> Variant:
	if not FileAccess.file_exists(path):
		return ERR_FILE_NOT_FOUND
	var data: GrassData = GrassData.new()
	data.path = path.get_base_dir() if is_of_set(path.get_file()) else path
	return data
