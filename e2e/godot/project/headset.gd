extends SceneTree
## Plays the sample with next to nothing drawn, since a processor does the drawing.


func _initialize() -> void:
	var sample: Node = load("res://main.tscn").instantiate()
	for node in sample.find_children("*", "VisualInstance3D") + sample.find_children("*", "WorldEnvironment"):
		node.set(&"visible", false)
		node.set(&"environment", null)
	XRServer.find_interface("OpenXR").render_target_size_multiplier = 0.05
	root.add_child(sample)
