extends Stage
## Opens the order's "level", a .grass file or a matrices export, and draws a frame from each of its "views".
## Then it measures the coverage of the first "masked" views.


func run() -> Dictionary:
	var level: String = order.level
	var views: Array[Dictionary] = []
	var given: Array = order.views
	views.assign(given)
	if "ground" in order:
		var ground: String = order.ground
		add_ground(ground)
	aim(views[0])
	for frame: int in 5: # until the engine has settled without grass
		await take_picture()

	var before: float = _resident_megabytes()
	var start: int = Time.get_ticks_usec()
	if level.get_extension() == "grass":
		add_grass(level).set_process(true)
	else:
		add_child(Matrices.new(level))
	await take_picture()
	var first_picture: float = _seconds_since(start)

	var frames: Array[float] = []
	var megabytes: Array[float] = []
	for view: Dictionary in views:
		start = Time.get_ticks_usec()
		aim(view)
		await take_picture()
		frames.append(_seconds_since(start))
		megabytes.append(_resident_megabytes() - before)

	show_mask(true)
	var coverage: Array[float] = []
	var masked: int = order.masked
	for view: Dictionary in views.slice(0, masked):
		aim(view)
		coverage.append(mean_color(await take_picture()).r)
	return {first_picture = first_picture, frames = frames, megabytes = megabytes, coverage = coverage}


static func _seconds_since(start: int) -> float:
	return (Time.get_ticks_usec() - start) * 1e-6


## Of the whole process. With a software driver, that includes all that a GPU would hold.
static func _resident_megabytes() -> float:
	var pages: String = FileAccess.open("/proc/self/statm", FileAccess.READ).get_line().get_slice(" ", 1)
	return pages.to_int() * 4096 * 1e-6
