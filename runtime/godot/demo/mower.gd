extends CharacterBody3D
## A ball that the arrow keys drive. Its child tramples the grass, and Space mows it.

const METRES_A_SECOND: float = 3.0
const RADIANS_A_SECOND: float = 1.5

@export var grass: Grass3D
@export var ground: Node3D


func _ready() -> void:
	for mesh: MeshInstance3D in ground.find_children("*", "MeshInstance3D"):
		mesh.create_trimesh_collision()


func _physics_process(delta: float) -> void:
	rotate_y(Input.get_axis("ui_right", "ui_left") * RADIANS_A_SECOND * delta)
	var fall: Vector3 = Vector3.UP * velocity.y + get_gravity() * delta
	velocity = basis.z * Input.get_axis("ui_up", "ui_down") * METRES_A_SECOND + fall
	move_and_slide()

	if Input.is_action_pressed("ui_select"):
		grass.cut(global_position, 1.0)
	if Input.is_action_just_pressed("ui_cancel"):
		grass.load_cuts([])
