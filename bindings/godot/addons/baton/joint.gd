@tool
class_name BatonJoint
extends Node3D
## Joins two shared bodies, or one and the world, for every player. What is joined has one owner at a time.
##
## The joint is where this node is. A hinge and a wheel turn about its x axis, a slider moves along
## that, and a ball leans from it. A wheel travels along its y axis, and is steered about that.
## A distance joint leads from here on the first body to the origin of the second.

const Setup := preload("internal/setup.gd")

## The joint has broken, and is gone for every player. See [method break_joint].
signal broke

## The class's description says how each moves.
enum Kind { FIXED = 1, BALL, HINGE, SLIDER, DISTANCE, WHEEL }

## How the two bodies may move against each other.
@export var kind := Kind.HINGE
## Leave this empty to join the second body to the world. For a wheel, it is the chassis.
@export var body_a: PhysicsBody3D:
	set(value):
		body_a = value
		update_configuration_warnings()
## Angles, travel and speeds are this body's, against the first.
@export var body_b: PhysicsBody3D:
	set(value):
		body_b = value
		update_configuration_warnings()
## Lets the two bodies collide too.
@export var collide := false
## Names a joint that is part of the scene, alike for every player. The default is its path.
@export var object_name := ""

@export_group("Limits")
## Keeps the angle, the travel or a ball's twist from [member lower] to [member upper], in radians or metres.
## A distance joint with none is a rod, and with a lower limit of zero a rope.
@export var limited := false
## The least angle, travel or distance, if it is [member limited].
@export var lower := 0.0:
	set(value):
		lower = value
		update_configuration_warnings()
## The greatest.
@export var upper := 0.0:
	set(value):
		upper = value
		update_configuration_warnings()
## How far a ball with limits may lean, in radians.
@export var cone := 0.5

@export_group("Motor and spring")
## In rad/s or m/s. These three are how it starts. In play, use [method set_control].
@export var motor_speed := 0.0
## The most that the motor gives, in N m or N. At a speed of zero, this is friction.
@export var motor_force := 0.0
## What the spring pulls to, or a wheel's steering.
@export var target := 0.0
## In N/m, or the same for a turn. A wheel's spring is its suspension.
@export var stiffness := 0.0
## The spring's, in N s/m or the same for a turn.
@export var damping := 0.0

## Names the joint on every peer. It is zero outside a room.
var id := Vector4i.ZERO
## The room of this node's 3D world, or null.
var room: BatonRoom:
	get:
		if not is_instance_valid(room):
			room = Setup.room_of(self)
		return room

var _spawned := false
var _start: Variant


func _enter_tree() -> void:
	if not Engine.is_editor_hint() and not _spawned:
		add_to_group(Setup.DECLARED)
		_declare.call_deferred()


func _ready() -> void:
	if not Engine.is_editor_hint():
		Setup.warn(self)


func _exit_tree() -> void:
	if not Engine.is_editor_hint() and room and room._objects:
		room._objects.drop(id, self)
	id = Vector4i.ZERO


func _get_configuration_warnings() -> PackedStringArray:
	return Setup.warnings({
		"Body B must be a body that has a BatonBody.": not BatonBody.of(body_b),
		"Body A needs a BatonBody. To join Body B to the world, leave Body A empty.": body_a and not BatonBody.of(body_a),
		"Body A and Body B must differ.": body_a and body_a == body_b,
		"Lower is above Upper.": lower > upper,
	})


## Changes the motor and the target for every player, and takes what is joined. It may be called in every frame.
## The arguments are as [member motor_speed], [member motor_force] and [member target].
func set_control(speed: float, force: float, to := 0.0) -> int:
	return room._act(Baton.baton_set_control(room.handle, id, {motor_speed = speed * _sign(), motor_force = force, target = to * _sign()})) \
			if room else Baton.ERR_NOT_READY


## Breaks it for every player, if we own what it joins. Godot does not tell a joint's load, so the
## game says when, such as on a hard [signal BatonBody.hit].
func break_joint() -> int:
	return room._act(Baton.baton_break(room.handle, id)) if room else Baton.ERR_NOT_READY


## Baton has the world as a joint's second end, so then everything counts the other way.
func _sign() -> float:
	return 1.0 if body_a or kind == Kind.DISTANCE else -1.0


func _describe(pose_of: Callable, name_of: Callable) -> Dictionary:
	var at: Transform3D = _start if _start != null else pose_of.call(self)
	var a: Transform3D = pose_of.call(body_a) if body_a else Transform3D.IDENTITY
	var b: Transform3D = pose_of.call(body_b)
	var frames := [a.inverse() * at, Transform3D.IDENTITY if kind == Kind.DISTANCE else b.inverse() * at]
	var joint := {
		kind = kind, collide = collide, frame_a = frames[0 if body_a else 1], frame_b = frames[1 if body_a else 0],
		motor_speed = motor_speed * _sign(), motor_force = motor_force,
		more = {stiffness = stiffness, damping = damping, target = target * _sign()},
	}
	if limited:
		joint.merge({min = lower if _sign() > 0 else -upper, max = upper if _sign() > 0 else -lower, limit = kind != Kind.DISTANCE})
		joint.cone = cone if kind == Kind.BALL else 0.0
	elif kind == Kind.DISTANCE:
		joint.min = at.origin.distance_to(b.origin)
		joint.max = joint.min
	var ends := [body_a, body_b] if body_a else [body_b]
	var names := ends.map(func(end: Node) -> Variant: return name_of.call(BatonBody.of(end)))
	return {joint = joint, joint_a = names[0], joint_b = names[1] if body_a else null}


func _declare() -> void:
	if not is_inside_tree() or not _get_configuration_warnings().is_empty():
		return
	if _start == null:
		_start = global_transform
	if id != Vector4i.ZERO or not room or not room._objects:
		return
	var declared_body := func(body: BatonBody) -> Vector4i:
		body._declare()
		return body.id
	var declared: Variant = Baton.baton_declare(room.handle, Setup.name_of(self, self), _describe(BatonBody._pose_of, declared_body))
	if Setup.outcome(self) == Baton.OK:
		room._objects.declare(declared, self)


## Unlike a body, it has nothing to hide.
func _set_in_play(_in_play: bool) -> void:
	pass
