@tool
@icon("icon.svg")
class_name GrassTrampler3D
extends Node3D
## Presses down the grass of every [Grass3D] in its world, while it is visible. Make it a child of whatever walks.

const GROUP: StringName = &"_grassbake_tramplers"

## It presses the blades whose roots are within this distance.
@export_range(0.01, 10.0, 0.01, "or_greater", "suffix:m") var radius: float = 1.0
## A blade is pressed by strength × (1 − distance / radius)², where 1 lays it flat.
@export_range(0.0, 16.0, 0.1, "or_greater") var strength: float = 4.0


func _init() -> void:
	add_to_group(GROUP)
