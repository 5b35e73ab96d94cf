@tool
class_name BatonHand
extends Node3D
## Holds one shared body at a time, with limited force: what it holds stops at walls.
##
## Under an [XRController3D], it grabs and lets go by itself. Anywhere else, move it, and call
## [method grab] and [method release]. Several players may hold a body that is Cooperative.

const Rigid := preload("internal/rigid.gd")
const Setup := preload("internal/setup.gd")
const Trail := preload("internal/trail.gd")

## It has taken a body.
signal grabbed(body: BatonBody)
## It has let go, by [method release] or [method throw].
signal released(body: BatonBody)
## Another player was earlier or has stolen it, or it has gone, when [param body] may be null.
signal dropped(body: BatonBody)

## A hand of the avatar, or neither.
enum Which { NONE, LEFT, RIGHT }

## The hand of the [BatonAvatar] that this is. The others draw what it holds locked to that.
## Under an [XRController3D] it is set from the tracker.
@export var side := Which.NONE
## How far [method grab] looks for a body.
@export_range(0.01, 1, 0.01, "or_greater", "suffix:m") var radius := 0.1
## The most that it can pull with, or zero for five times the weight of what it holds.
## For two players to be needed to lift a thing, make it less than that weight.
@export_range(0, 2000, 1, "or_greater", "suffix:N") var force := 0.0
## The most that it can twist with, or zero for what goes with its force.
@export_range(0, 500, 0.1, "or_greater", "suffix:N m") var torque := 0.0
## The actions of the parent controller that close it.
@export var actions := PackedStringArray(["grip_click", "select_button"])

## What it holds, or null.
var holding: BatonBody:
	get:
		return room.get_body(_object) if room and _object != Vector4i.ZERO and Baton.baton_holds(room.handle, _object) else null
## The room of this node's 3D world, or null.
var room: BatonRoom:
	get:
		if not is_instance_valid(room):
			room = Setup.room_of(self)
		return room

var _object := Vector4i.ZERO
var _anchor: Transform3D
var _trail := Trail.new()


func _ready() -> void:
	if Engine.is_editor_hint():
		return
	Setup.warn(self)
	add_to_group(Setup.TRACKED)
	var controller := get_parent() as XRController3D
	if controller:
		side = {&"left_hand": Which.LEFT, &"right_hand": Which.RIGHT}.get(controller.tracker, side)
		controller.button_pressed.connect(func(action: String) -> void: if action in actions: grab())
		controller.button_released.connect(func(action: String) -> void: if action in actions: release())


func _exit_tree() -> void:
	if not Engine.is_editor_hint():
		throw(Vector3.ZERO)


func _get_configuration_warnings() -> PackedStringArray:
	return Setup.warnings({
		"A hand on a body that can topple swings about with it. Turn on the parent's Lock Rotation, or move the hand from a script.":
			get_parent() is RigidBody3D and BatonBody.of(get_parent()) != null and not get_parent().lock_rotation,
		"The parent controller has no Tracker, so this hand will never move.": get_parent() is XRController3D and get_parent().tracker in [&"", &"head"],
	})


## Takes a body in hand at once, as they now lie: the one given, or else the nearest within [member radius].
## It returns [code]Baton.OK[/code], [code]Baton.ERR_NOT_FOUND[/code], or [code]Baton.ERR_HELD[/code] if another player has it.
func grab(body: BatonBody = null) -> int:
	if not room or not room.is_ready():
		return Baton.ERR_NOT_READY
	body = body if body else _nearest()
	var rigid: Rigid = room._objects.rigids.get(body.id) if body else null
	if not rigid or not rigid.dynamic:
		return Baton.ERR_NOT_FOUND
	if holding == body:
		return Baton.OK
	release()
	var seen: Transform3D = body.view().state.pose
	var result := room._act(Baton.baton_grab(room.handle, body.id, side))
	if result == Baton.OK:
		_object = body.id
		_anchor = seen.inverse() * global_transform.orthonormalized()
		grabbed.emit(body)
	return result


## Lets go. The body is thrown with the hand's velocity over the last 40 ms.
func release() -> int:
	if not holding:
		return Baton.ERR_NOT_HELD
	var arm := holding.node.global_position - global_position
	return throw((_trail.velocity + _trail.spin.cross(arm)).limit_length(500), _trail.spin.limit_length(500))


## Lets go, and gives the body this velocity and spin. If another hand holds it too, it stays there.
func throw(velocity: Vector3, spin := Vector3.ZERO) -> int:
	var body := holding
	if not body:
		return Baton.ERR_NOT_HELD
	var others := room._tracked().filter(func(node: Node) -> bool: return node is BatonHand and node != self and node._object == _object)
	var result := room._act(Baton.baton_grab(room.handle, _object, others[0].side) if others else Baton.baton_release(room.handle, _object, velocity, spin))
	if result == Baton.OK:
		_object = Vector4i.ZERO
		released.emit(body)
	return result


func _nearest() -> BatonBody:
	var query := PhysicsShapeQueryParameters3D.new()
	query.transform.origin = global_position
	query.shape = SphereShape3D.new()
	for share: float in [0.05, 0.25, 0.5, 0.75, 1]:
		query.shape.radius = radius * share
		for found in get_world_3d().direct_space_state.intersect_shape(query):
			var rigid: Rigid = room._objects.queries.by_rid.get(found.rid)
			if rigid and rigid.dynamic and not rigid.character:
				return rigid.body
	return null


func _begin_tick() -> void:
	_trail.begin_tick(global_transform)


func _tick(now: float, grips: Array[Dictionary]) -> void:
	if _object == Vector4i.ZERO:
		_trail.at_tick(global_transform, now)
	elif holding:
		grips.append({object = _object, hand = get_instance_id() & 0xffffff, anchor = _anchor, target = _trail.at_tick(global_transform, now), force = force, torque = torque})
	else:
		var body := room.get_body(_object)
		_object = Vector4i.ZERO
		dropped.emit(body)


func _end_frame(now: float) -> void:
	_trail.end_frame(global_transform, now)
