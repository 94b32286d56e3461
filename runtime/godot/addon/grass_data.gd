@tool
@icon("icon.svg")
class_name GrassData
extends Resource
## Baked grass, for a [Grass3D] to draw.
##
## Each .grass file in the project is one of these, and a tile stands for its whole set. It holds no blades: they are
## streamed from [member path].

## A .grass file, or the folder of a tile set.
@export_dir var path: String:
	set(value):
		path = value
		emit_changed()


## Opens it in [param streamer], and returns an error, or "" if there is none.
func open_in(streamer: GrassStreamer) -> String:
	var godot_path: String = ResourceUID.ensure_path(path).simplify_path()
	if not _is_packed():
		return streamer.open(get_system_path())
	if DirAccess.dir_exists_absolute(godot_path):
		return streamer.open_packed_set(godot_path, Array(DirAccess.get_files_at(godot_path)))
	return streamer.open_packed(godot_path)


## Where it is on disk, or "" if it is in a pack.
func get_system_path() -> String:
	return "" if _is_packed() else ProjectSettings.globalize_path(path)


func _is_packed() -> bool:
	if path.is_absolute_path() and not path.begins_with("res://") and not path.begins_with("uid://"):
		return false
	# An exported game has no folder for res://, and a project may load packs of its own.
	var on_disk: String = ProjectSettings.globalize_path(path)
	if not on_disk.is_absolute_path():
		return true
	var is_in_godot: bool = FileAccess.file_exists(path) or DirAccess.dir_exists_absolute(path)
	return is_in_godot and not (FileAccess.file_exists(on_disk) or DirAccess.dir_exists_absolute(on_disk))
