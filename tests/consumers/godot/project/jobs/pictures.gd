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
		aim(shot)
		show_mask(is_mask)
		if shot.shadows and not sun.shadow_enabled:
			await _turn_on_shadows()
		var picture: Image = await take_picture()
		picture.save_png(output)
		errors.append(grass.get_error())
	return errors


func _turn_on_shadows() -> void:
	sun.shadow_enabled = true
	if RenderingServer.get_current_rendering_method() == "gl_compatibility":
		sun.light_energy *= 0.2 # it adds a light with shadows to the picture in sRGB
	await take_picture() # in Mobile, all of the first frame is in shadow
