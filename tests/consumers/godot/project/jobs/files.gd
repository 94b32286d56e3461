extends Stage
## Bakes, damages and mends files under a running node. Gives the coverage and the errors after each of the order's
## "steps", which runs a "shell" script, and then may "open" a file.

var _failures: Array[String] = []


func run() -> Array[Dictionary]:
	var grass: Grass3D = Grass3D.new()
	grass.failed.connect(_failures.append)
	grass.wind_strength = 0.0
	add_child(grass)
	aim({eye = [0, 2.5, 3], target = [0, 0, 0]})
	show_mask(true)
	var found: Array[Dictionary] = []
	for step: Dictionary in order.steps:
		var script: String = step.shell
		var path: String = step.get("open", "")
		shell(script)
		if path:
			grass.grass = load(path)
		# The second pause begins after any slow frame, and so has the node look at its file.
		for pause: int in 2:
			await get_tree().create_timer(2.0 * Grass3D.WATCH_INTERVAL_MSEC / 1000.0).timeout
		var coverage: float = mean_color(await take_picture()).r
		found.append({coverage = coverage, failures = _failures.duplicate(), error = grass.get_error()})
		_failures.clear()
	return found
