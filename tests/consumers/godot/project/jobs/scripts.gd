extends Stage
## Compiles every script, under project.godot's warnings. Gives those that are whole.


func run() -> Array[String]:
	var compiled: Array[String] = []
	for path: String in order.paths:
		var script: GDScript = load(path)
		if script and script.can_instantiate():
			compiled.append(path)
	return compiled
