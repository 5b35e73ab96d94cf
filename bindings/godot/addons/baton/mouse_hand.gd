@tool
class_name BatonMouseHand
extends BatonHand
## A [BatonHand] that the mouse moves: drag a shared body to carry it, and let go to throw it.
## The wheel brings it nearer or takes it further.

## How far from the camera it can grab.
@export_range(1, 100, 0.5, "suffix:m") var reach := 30.0

var _depth := 1.0
var _pointer := Vector2.ZERO


func _process(_delta: float) -> void:
	if not Engine.is_editor_hint() and holding and get_viewport().get_camera_3d():
		global_position = get_viewport().get_camera_3d().project_position(_pointer, _depth)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouse:
		_pointer = event.position
	if event is not InputEventMouseButton:
		return
	match event.button_index:
		MOUSE_BUTTON_LEFT when event.pressed:
			_pick()
		MOUSE_BUTTON_LEFT:
			release()
		MOUSE_BUTTON_WHEEL_UP when event.pressed:
			_depth = minf(_depth * 1.04, reach)
		MOUSE_BUTTON_WHEEL_DOWN when event.pressed:
			_depth = maxf(_depth / 1.04, 0.3)


func _pick() -> void:
	var camera := get_viewport().get_camera_3d()
	if not camera:
		return
	var from := camera.project_ray_origin(_pointer)
	var ray := PhysicsRayQueryParameters3D.create(from, from + camera.project_ray_normal(_pointer) * reach)
	var found := get_world_3d().direct_space_state.intersect_ray(ray)
	var body := BatonBody.of(found.get("collider"))
	if body:
		global_position = found.position
		_depth = -camera.to_local(found.position).z
		_trail.clear()
		grab(body)
