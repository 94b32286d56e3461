extends Stage
## Uses the node as a game does, on lawn.grass. Gives the mean colour of each step's picture, or what else it found.

const VIEW: Dictionary = {eye = [0, 2.5, 3], target = [0, 0, 0]}

var _found: Dictionary[String, Variant] = {}
var _grass: Grass3D


func run() -> Dictionary[String, Variant]:
	_grass = add_grass("res://lawn.grass")
	aim(VIEW)
	await _check_coverage()
	show_mask(false)
	environment.background_color = Color.BLACK
	await _check_looks()
	await _check_lights()
	return _found


func _check_coverage() -> void:
	show_mask(true)
	var still: Image = await _note("standing")
	_grass.seconds += 0.5
	_found.wind = _difference(still, await take_picture())
	_grass.wind_strength = 0.0
	still = await take_picture()
	_grass.seconds += 0.5
	_found.calm = _difference(still, await take_picture())

	var walker: Node3D = Node3D.new()
	var trampler: GrassTrampler3D = GrassTrampler3D.new()
	trampler.radius = 1.5
	walker.add_child(trampler)
	walker.position.x = 50.0
	add_child(walker)
	_found.walker_away = _difference(still, await take_picture())
	walker.position.x = 0.0
	_grass.seconds += 1.0
	_found.walker_here = _difference(still, await take_picture())
	walker.hide()
	_grass.seconds += 0.1
	_found.trail = _difference(still, await take_picture())
	_grass.seconds += 10.0
	_found.recovered = _difference(still, await take_picture())

	_grass.cut(Vector3.ZERO, 8.0, 0.02)
	_grass.seconds += 10.0
	await _note("mown")
	var saved: PackedByteArray = _grass.save_cuts()
	_grass.regrow(Vector3.ZERO, 9.0)
	await _note("regrown")
	_found.damaged_cuts = error_string(_grass.load_cuts(saved.slice(0, -3)))
	_grass.load_cuts(saved)
	await _note("cuts_loaded")
	_grass.load_cuts([])

	var moved: Transform3D = Transform3D(Basis.from_euler(Vector3(0.2, 1.0, 0.0)) * 2.0, Vector3(3000.0, 40.0, -2000.0))
	_grass.transform = moved
	camera.transform = (moved * camera.transform).orthonormalized()
	_found.moved = _difference(still, await take_picture())
	_grass.transform = Transform3D.IDENTITY
	aim(VIEW)

	camera.set_orthogonal(3.6, 0.05, 100.0)
	await _note("orthogonal")
	var blade_pixels: float = _grass.blade_pixels
	_grass.blade_pixels = 0.0
	await _note("orthogonal_unthinned")
	_grass.blade_pixels = blade_pixels
	camera.set_perspective(50.0, 0.05, 4000.0)
	_grass.layers = 2
	camera.cull_mask = 1
	await _note("other_layer")
	_grass.layers = 1
	_grass.hide()
	await _note("hidden")
	_grass.show()
	remove_child(_grass)
	add_child(_grass)
	_grass.set_process(false)
	_found.added_again = _difference(still, await take_picture())


func _check_looks() -> void:
	await _note("baked")
	_grass.set("look/lawn%2F1/tip_color", Color.RED)
	_grass.set("look/lawn%2F1/root_color", Color.RED)
	await _note("red")
	var scene: PackedScene = PackedScene.new()
	scene.pack(_grass)
	ResourceSaver.save(scene, "user://red.tscn")
	_grass.free()
	scene = load("user://red.tscn")
	_grass = scene.instantiate()
	add_child(_grass)
	await _note("red_from_scene")
	for property: StringName in _grass.look_overrides.keys():
		_grass.set(property, _grass.property_get_revert(property))
	_found.overrides_left = _grass.look_overrides.size()
	await _note("reverted")


func _check_lights() -> void:
	environment.ambient_light_energy = 0.0
	await _note("sunlit")
	sun.shadow_enabled = true
	var roof: MeshInstance3D = MeshInstance3D.new()
	roof.mesh = BoxMesh.new()
	roof.scale = Vector3(60.0, 0.1, 60.0)
	roof.position.y = 4.0
	add_child(roof)
	await _note("under_roof")
	roof.free()

	# Only the grass's shadows show, on a white floor.
	var white: MeshInstance3D = MeshInstance3D.new()
	white.mesh = PlaneMesh.new()
	white.scale = Vector3.ONE * 20.0
	add_child(white)
	sun.light_energy = 1.0
	_grass.shadow_distance = 0.0
	await _note("casting_none")
	_grass.shadow_distance = 20.0
	await _note("casting")
	white.free()

	sun.hide()
	await _note("dark")
	var lamp: OmniLight3D = OmniLight3D.new()
	lamp.position.y = 1.0
	add_child(lamp)
	await _note("lamplit")


func _note(step: String) -> Image:
	var picture: Image = await take_picture()
	var mean: Color = mean_color(picture)
	_found[step] = [mean.r, mean.g, mean.b]
	return picture


## The mean difference of their pixels, from 0 to 1.
static func _difference(one: Image, other: Image) -> float:
	var mean: float = one.compute_image_metrics(other, true).mean
	return mean / 255.0
