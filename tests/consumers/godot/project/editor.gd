@tool
extends Node3D
## Works in the editor that opens this scene as an artist would, prints what it saw, and quits.


func _ready() -> void:
	if "--work" not in OS.get_cmdline_user_args():
		return
	var grass: Grass3D = $Grass
	var found: Dictionary[String, Variant] = {}
	await _settle(grass)
	EditorInterface.set_main_screen_editor("3D")
	EditorInterface.edit_node(grass)
	found.baked = await _settle(grass)
	found.inspected = []
	for editor: EditorProperty in EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false):
		found.inspected += [editor.get_edited_property()]

	var frames: int = Engine.get_frames_drawn()
	await get_tree().create_timer(2.0).timeout
	found.frames_at_rest = Engine.get_frames_drawn() - frames

	Stage.shell("grassbake bake red_lawn.json -o lawn.grass")
	await grass.loaded
	EditorInterface.get_resource_filesystem().scan_sources()
	found.baked_again = await _settle(grass)
	grass.set("look/lawn%2F1/tip_color", Color.BLUE)
	found.tinted = await _settle(grass)
	get_tree().root.get_texture().get_image().save_png("user://editor.png")
	EditorInterface.save_scene_as("res://saved.tscn", false)
	print("result: ", JSON.stringify(found))
	get_tree().quit()


## The mean colour of the 3D view, once all of the grass is in it.
func _settle(grass: Grass3D) -> Array[float]:
	await get_tree().create_timer(1.0).timeout
	while grass.is_filling() or EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	await get_tree().create_timer(1.0).timeout
	var mean: Color = Stage.mean_color(EditorInterface.get_editor_viewport_3d(0).get_texture().get_image())
	return [mean.r, mean.g, mean.b]
