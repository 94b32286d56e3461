extends Stage
## Saves a picture for each of the order's "shots": its "grass", "eye", "target", "is_mask", "shadows" and "output".


func run() -> Array[String]:
	get_viewport().msaa_3d = Viewport.MSAA_4X
	add_ground("res://meadow.glb")
	var grass: Grass3D = null
	var errors: Array[String] = []
	for shot: Dictionary in order.shots:
		var path: String = shot.grass
		var output: String = shot.output
		var is_mask: bool = shot.is_mask
		if not grass:
			grass = add_grass(path)
		elif grass.grass.resource_path != path:
			grass.grass = load(path)
		sun.shadow_enabled = shot.shadows
		aim(shot)
		show_mask(is_mask)
		var picture: Image = await take_picture()
		picture.save_png(output)
		errors.append(grass.get_error())
	return errors
