extends RefCounted
## A hand in Godot's physics, ours or another player's. It is an unseen body that is sent on its
## way anew in each step, and drags the held one along by motors of limited force.

const Rigid := preload("rigid.gd")

# The defaults of Baton's own engine, so that a hand is as strong on every peer. Its force is in
# weights of what it holds. With give, its wrist has a short lever, and gives by half a radian.
const STRENGTH := 5 * 9.81
const WEAK_WRIST := 0.15
const WRIST_GIVE := 0.5
## No one force both keeps up with a flick and leans gently on a wall. With nothing in the
## way, a hand of default strength is this much stronger.
const UNHINDERED := 100.0
## How much faster than the hand a body makes up its lag, in m/s, and in rad/s.
const CATCH_UP := Vector2(10, 40)

var rigid: Rigid
var anchor: Transform3D

var _hand := PhysicsServer3D.body_create()
var _motors := PhysicsServer3D.joint_create()
var _last: Transform3D


func _init(held: Rigid, grip: Dictionary) -> void:
	rigid = held
	anchor = grip.anchor
	_last = grip.target
	PhysicsServer3D.body_set_collision_layer(_hand, 0)
	PhysicsServer3D.body_set_collision_mask(_hand, 0)
	PhysicsServer3D.body_set_omit_force_integration(_hand, true)
	PhysicsServer3D.body_set_param(_hand, PhysicsServer3D.BODY_PARAM_INERTIA, Vector3.ONE)
	PhysicsServer3D.body_set_space(_hand, PhysicsServer3D.body_get_space(held.rid))
	PhysicsServer3D.joint_make_generic_6dof(_motors, _hand, Transform3D.IDENTITY, held.rid, anchor)
	for axis in 3:
		PhysicsServer3D.generic_6dof_joint_set_flag(_motors, axis, PhysicsServer3D.G6DOF_JOINT_FLAG_ENABLE_LINEAR_LIMIT, false)
		PhysicsServer3D.generic_6dof_joint_set_flag(_motors, axis, PhysicsServer3D.G6DOF_JOINT_FLAG_ENABLE_ANGULAR_LIMIT, false)
		PhysicsServer3D.generic_6dof_joint_set_flag(_motors, axis, PhysicsServer3D.G6DOF_JOINT_FLAG_ENABLE_LINEAR_MOTOR, true)
		PhysicsServer3D.generic_6dof_joint_set_flag(_motors, axis, PhysicsServer3D.G6DOF_JOINT_FLAG_ENABLE_MOTOR, true)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		PhysicsServer3D.free_rid(_motors)
		PhysicsServer3D.free_rid(_hand)


## Readies the coming step. The mass is that of all that hangs on the body.
func pull(grip: Dictionary, mass: float, hindered: bool, step: float) -> void:
	var at := rigid.pose() * anchor
	var lag := _last.origin - at.origin
	var twist := Rigid.turn(at.basis, _last.basis)
	var velocity: Vector3 = (grip.target.origin - _last.origin) / step
	var spin := Rigid.turn(_last.basis, grip.target.basis) / step
	_last = grip.target

	var lever := rigid.reach + anchor.origin.length()
	var force: float = grip.force if grip.force else STRENGTH * mass * (1.0 if hindered or grip.give else UNHINDERED)
	var torque: float = grip.torque if grip.torque else force * (WEAK_WRIST if grip.give else lever / 2)
	var move := _spring(force, grip.give, mass / 2, step) if grip.give else _firm(lag, force, mass, CATCH_UP.x, step)
	var turn := _spring(torque, WRIST_GIVE, mass * rigid.reach ** 2 / 20, step) if grip.give \
			else _firm(twist, torque, mass * lever * lever / 2, CATCH_UP.y, step)

	# Each motor has a limit of its own, so one lies along the pull.
	var along := Basis.IDENTITY if lag.is_zero_approx() else Basis(Quaternion(Vector3.RIGHT, lag.normalized()))
	PhysicsServer3D.body_set_param(_hand, PhysicsServer3D.BODY_PARAM_MASS, move.y)
	PhysicsServer3D.body_set_param(_hand, PhysicsServer3D.BODY_PARAM_INERTIA, Vector3.ONE * turn.y)
	PhysicsServer3D.body_set_state(_hand, PhysicsServer3D.BODY_STATE_TRANSFORM, Transform3D(along, at.origin))
	PhysicsServer3D.body_set_state(_hand, PhysicsServer3D.BODY_STATE_LINEAR_VELOCITY, velocity + lag * move.x)
	PhysicsServer3D.body_set_state(_hand, PhysicsServer3D.BODY_STATE_ANGULAR_VELOCITY, spin + twist * turn.x)
	for axis in 3:
		PhysicsServer3D.generic_6dof_joint_set_param(_motors, axis, PhysicsServer3D.G6DOF_JOINT_LINEAR_MOTOR_FORCE_LIMIT, force)
		PhysicsServer3D.generic_6dof_joint_set_param(_motors, axis, PhysicsServer3D.G6DOF_JOINT_ANGULAR_MOTOR_FORCE_LIMIT, torque)
	rigid.wake()


# These two return the share of its lag that the hand makes up in a second, and the hand's mass.

## A body that is sent on its way anew in each step acts as a damped spring, and is stable however stiff.
static func _spring(force: float, give: float, weight: float, step: float) -> Vector2:
	var stiffness := force / give
	var drag := 2 * sqrt(stiffness * weight) + stiffness * step
	return Vector2(stiffness / drag, drag * step)


## A firm hand goes no faster than it can stop.
static func _firm(lag: Vector3, force: float, weight: float, fastest: float, step: float) -> Vector2:
	var length := maxf(lag.length(), 1e-6)
	return Vector2(minf(1 / step, minf(sqrt(force / weight / length), fastest / length)), 1000 * weight)
