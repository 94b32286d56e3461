class_name Stage
extends Node3D
## A camera, and the default light of `grassbake render`. A job extends it, and has a run() that returns its findings.

const TO_SUN: Vector3 = Vector3(-0.76, 0.56, -0.33)
const SUN: Color = Color(2.3, 2.0, 1.5)
const SKY: Color = Color(0.52, 0.66, 0.85)

var order: Dictionary
var camera: Camera3D = Camera3D.new()
var sun: DirectionalLight3D = DirectionalLight3D.new()
var environment: Environment = Environment.new()
var _ground: Array[Node] = []


func _ready() -> void:
	sun.basis = Basis.looking_at(-TO_SUN)
	sun.light_energy = SUN.r
	sun.light_color = Color(SUN / SUN.r, 1.0).linear_to_srgb()
	environment.background_mode = Environment.BG_COLOR
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = SKY.linear_to_srgb()
	environment.fog_light_color = Color.WHITE
	environment.fog_density = 100.0
	environment.fog_sky_affect = 0.0
	camera.environment = environment
	camera.fov = 50.0
	add_child(sun)
	add_child(camera)
	show_mask(false)


## Its clock stands still.
func add_grass(path: String, seconds: float = 5.0) -> Grass3D:
	var grass: Grass3D = Grass3D.new()
	grass.grass = load(path)
	grass.seconds = seconds
	add_child(grass)
	grass.set_process(false)
	return grass


func add_ground(path: String) -> void:
	var scene: PackedScene = load(path)
	var ground: Node = scene.instantiate()
	ground.set_script(preload("res://ground.gd"))
	add_child(ground)
	_ground = ground.find_children("*", "MeshInstance3D")


func aim(view: Dictionary) -> void:
	camera.look_at_from_position(_vector(view, "eye"), _vector(view, "target"))


## White grass on black: a thick fog whitens all but the ground and the sky.
func show_mask(is_mask: bool) -> void:
	environment.fog_enabled = is_mask
	environment.background_color = Color.BLACK if is_mask else Color(0.62, 0.8, 1.0).linear_to_srgb()
	var black: StandardMaterial3D = StandardMaterial3D.new()
	black.albedo_color = Color.BLACK
	black.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	black.disable_fog = true
	for mesh: MeshInstance3D in _ground:
		mesh.material_override = black if is_mask else null


## The next frame, with all of the grass.
func take_picture() -> Image:
	for grass: Node in get_children():
		if grass is Grass3D:
			grass.call(&"finish_streaming")
	await get_tree().process_frame
	await RenderingServer.frame_post_draw
	return get_viewport().get_texture().get_image()


## Has the test run a script in the project's folder.
static func shell(script: String) -> void:
	print("shell: ", script)
	OS.read_string_from_stdin()


static func mean_color(picture: Image) -> Color:
	var small: Image = picture.duplicate()
	small.convert(Image.FORMAT_RGBF)
	small.generate_mipmaps()
	var values: PackedFloat32Array = small.get_data().slice(-12).to_float32_array()
	return Color(values[0], values[1], values[2])


static func _vector(view: Dictionary, key: String) -> Vector3:
	var numbers: PackedFloat64Array = view[key]
	return Vector3(numbers[0], numbers[1], numbers[2])
