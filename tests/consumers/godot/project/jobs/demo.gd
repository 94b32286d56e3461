extends Stage
## Plays the demo with Space and Up held, and gives what came of it.


func run() -> Dictionary:
	sun.free()
	camera.free()
	var scene: PackedScene = load("res://demo.tscn")
	var demo: Node = scene.instantiate()
	add_child(demo)
	var grass: Grass3D = demo.get_node("Grass")
	var mower: CharacterBody3D = demo.get_node("Mower")
	var uncut: int = grass.save_cuts().size()
	var start: Vector3 = mower.position
	RenderingServer.render_loop_enabled = false # a software driver would take minutes over these frames
	Input.action_press("ui_select")
	Input.action_press("ui_up")
	for tick: int in 60:
		await get_tree().physics_frame
	Input.action_release("ui_up")
	RenderingServer.render_loop_enabled = true
	grass.finish_streaming()
	var output: String = order.output
	(await take_picture()).save_png(output)
	return {
		metres = mower.position.distance_to(start),
		is_on_floor = mower.is_on_floor(),
		has_cut = grass.save_cuts().size() > uncut,
		blades = grass.get_statistics().listed_blades,
	}
