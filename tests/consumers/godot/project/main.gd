extends Node
## Runs the Job that the user argument describes in JSON, and prints what it returns.


func _ready() -> void:
	var order: Dictionary = JSON.parse_string(OS.get_cmdline_user_args()[0])
	var script: GDScript = load("res://jobs/%s.gd" % order.job)
	var job: Stage = script.new()
	job.order = order
	add_child(job)
	print("result: ", JSON.stringify(await job.call(&"run")))
	# Godot can hang if it quits while pipelines wait to be compiled. This task queues behind them.
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(func() -> void: pass))
	get_tree().quit()
