@tool
extends EditorPlugin

const GrassExport: GDScript = preload("grass_export.gd")

var _export: GrassExport = GrassExport.new()


func _enter_tree() -> void:
	# Godot finds the loader by itself, and removes it, but finds it too late for a project's first scan.
	if "grass" not in ResourceLoader.get_recognized_extensions_for_type("Resource"):
		ResourceLoader.add_resource_format_loader(GrassLoader.new())
	add_export_plugin(_export)


func _exit_tree() -> void:
	remove_export_plugin(_export)


func _enable_plugin() -> void:
	EditorInterface.get_resource_filesystem().scan()
