extends RefCounted
## A shared joint in Godot's physics. Every kind is a joint of six axes, with some of them freed.

const Rigid := preload("rigid.gd")

const X := Vector3.AXIS_X
const Y := Vector3.AXIS_Y
const Z := Vector3.AXIS_Z

## What one way of moving is called, in Godot's terms. Its angles count the other way round.
const SLIDE := {
	sign = 1,
	limit = PhysicsServer3D.G6DOF_JOINT_FLAG_ENABLE_LINEAR_LIMIT,
	low = PhysicsServer3D.G6DOF_JOINT_LINEAR_LOWER_LIMIT,
	high = PhysicsServer3D.G6DOF_JOINT_LINEAR_UPPER_LIMIT,
	motor = PhysicsServer3D.G6DOF_JOINT_FLAG_ENABLE_LINEAR_MOTOR,
	speed = PhysicsServer3D.G6DOF_JOINT_LINEAR_MOTOR_TARGET_VELOCITY,
	force = PhysicsServer3D.G6DOF_JOINT_LINEAR_MOTOR_FORCE_LIMIT,
	spring = PhysicsServer3D.G6DOF_JOINT_FLAG_ENABLE_LINEAR_SPRING,
	stiffness = PhysicsServer3D.G6DOF_JOINT_LINEAR_SPRING_STIFFNESS,
	damping = PhysicsServer3D.G6DOF_JOINT_LINEAR_SPRING_DAMPING,
	target = PhysicsServer3D.G6DOF_JOINT_LINEAR_SPRING_EQUILIBRIUM_POINT,
}
const TURN := {
	sign = -1,
	limit = PhysicsServer3D.G6DOF_JOINT_FLAG_ENABLE_ANGULAR_LIMIT,
	low = PhysicsServer3D.G6DOF_JOINT_ANGULAR_LOWER_LIMIT,
	high = PhysicsServer3D.G6DOF_JOINT_ANGULAR_UPPER_LIMIT,
	motor = PhysicsServer3D.G6DOF_JOINT_FLAG_ENABLE_MOTOR,
	speed = PhysicsServer3D.G6DOF_JOINT_ANGULAR_MOTOR_TARGET_VELOCITY,
	force = PhysicsServer3D.G6DOF_JOINT_ANGULAR_MOTOR_FORCE_LIMIT,
	spring = PhysicsServer3D.G6DOF_JOINT_FLAG_ENABLE_ANGULAR_SPRING,
	stiffness = PhysicsServer3D.G6DOF_JOINT_ANGULAR_SPRING_STIFFNESS,
	damping = PhysicsServer3D.G6DOF_JOINT_ANGULAR_SPRING_DAMPING,
	target = PhysicsServer3D.G6DOF_JOINT_ANGULAR_SPRING_EQUILIBRIUM_POINT,
}

var def: Dictionary
var control: Dictionary
## Null until both have arrived. With no b, a is joined to the world.
var a: Rigid
var b: Rigid

var _joint: RID
## Godot would take a joint's one body for its second, so the world is a body too.
var _world: RID


func _init(definition: Dictionary) -> void:
	def = definition


func join(first: Rigid, second: Rigid) -> void:
	a = first
	b = second
	_joint = PhysicsServer3D.joint_create()
	if not b:
		_world = PhysicsServer3D.body_create()
		PhysicsServer3D.body_set_mode(_world, PhysicsServer3D.BODY_MODE_STATIC)
		PhysicsServer3D.body_set_space(_world, PhysicsServer3D.body_get_space(a.rid))
	# Joining wakes the bodies, which would be sent for nothing.
	var sleepers := ends().filter(func(end: Rigid) -> bool: return end.simulated and not end.is_awake())
	build()
	if control.motor_speed == 0 and control.motor_spin == Vector3.ZERO:
		for end: Rigid in sleepers:
			end.node.sleeping = true


func part() -> void:
	if a:
		PhysicsServer3D.free_rid(_joint)
	if a and not b:
		PhysicsServer3D.free_rid(_world)
	for end: Rigid in ends():
		end.wake()
	a = null
	b = null


func ends() -> Array:
	return [a, b] if b else [a] if a else []


## Godot has no rod or rope. One is a slider that is aimed again for each step.
func needs_aiming() -> bool:
	return def.joint.kind == Baton.JOINT_DISTANCE and ends().any(func(end: Rigid) -> bool: return end.is_awake())


func build() -> void:
	var joint: Dictionary = def.joint
	var frame: Transform3D = joint.frame_a
	var way: Vector3 = a.pose().inverse() * ((b.pose() if b else Transform3D.IDENTITY) * joint.frame_b.origin) - frame.origin
	if joint.kind == Baton.JOINT_WHEEL:
		frame.basis *= Basis(Vector3.UP, control.target)
	elif joint.kind == Baton.JOINT_DISTANCE and not way.is_zero_approx():
		frame.basis = Basis(Quaternion(Vector3.RIGHT, way.normalized()))
	PhysicsServer3D.joint_clear(_joint)
	PhysicsServer3D.joint_make_generic_6dof(_joint, a.rid, frame, b.rid if b else _world, joint.frame_b)
	PhysicsServer3D.joint_disable_collisions_between_bodies(_joint, not joint.collide)
	for axis in 3:
		_free(SLIDE, axis, true, 0, 0)
		_free(TURN, axis, true, 0, 0)
	match joint.kind:
		Baton.JOINT_HINGE, Baton.JOINT_SLIDER:
			var motion := TURN if joint.kind == Baton.JOINT_HINGE else SLIDE
			_free(motion, X, joint.limit, joint.min, joint.max)
			_drive(motion, X, control.motor_speed)
			_spring(motion, X, control.target)
		Baton.JOINT_BALL:
			_build_ball()
		Baton.JOINT_WHEEL:
			_free(TURN, X)
			_drive(TURN, X, control.motor_speed)
			if joint.limit or _is_sprung():
				_free(SLIDE, Y, joint.limit, joint.min, joint.max)
				_spring(SLIDE, Y, 0)
		Baton.JOINT_DISTANCE:
			for axis in 3:
				_free(SLIDE, axis)
				_free(TURN, axis)
			if joint.max == 0 and not _is_sprung():
				joint.min = way.length()
				joint.max = way.length()
			# An axis whose limits are equal is fixed at zero.
			_free(SLIDE, X, joint.min != joint.max or not _is_sprung(), joint.min, maxf(joint.max, joint.min + 1e-4))
			_spring(SLIDE, X, control.target)


func _build_ball() -> void:
	var joint: Dictionary = def.joint
	var target: Quaternion = control.target_rotation
	var angles := Basis(target.normalized()).get_euler(EULER_ORDER_ZYX) if target.length() > 0 else Vector3.ZERO
	_free(TURN, X, joint.limit, joint.min, joint.max)
	for axis in 3:
		if axis != X:
			_free(TURN, axis, joint.limit, -joint.cone, joint.cone)
		_drive(TURN, axis, control.motor_spin[axis])
		_spring(TURN, axis, angles[axis])


func _is_sprung() -> bool:
	return def.joint.more != null and (def.joint.more.stiffness > 0 or def.joint.more.damping > 0)


func _free(motion: Dictionary, axis: int, limited := false, low := 0.0, high := 0.0) -> void:
	PhysicsServer3D.generic_6dof_joint_set_flag(_joint, axis, motion.limit, limited)
	PhysicsServer3D.generic_6dof_joint_set_param(_joint, axis, motion.low, low if motion.sign > 0 else -high)
	PhysicsServer3D.generic_6dof_joint_set_param(_joint, axis, motion.high, high if motion.sign > 0 else -low)


func _drive(motion: Dictionary, axis: int, speed: float) -> void:
	if control.motor_force > 0:
		PhysicsServer3D.generic_6dof_joint_set_flag(_joint, axis, motion.motor, true)
		PhysicsServer3D.generic_6dof_joint_set_param(_joint, axis, motion.speed, speed * motion.sign)
		PhysicsServer3D.generic_6dof_joint_set_param(_joint, axis, motion.force, control.motor_force)


func _spring(motion: Dictionary, axis: int, target: float) -> void:
	if _is_sprung():
		PhysicsServer3D.generic_6dof_joint_set_flag(_joint, axis, motion.spring, true)
		PhysicsServer3D.generic_6dof_joint_set_param(_joint, axis, motion.stiffness, def.joint.more.stiffness)
		PhysicsServer3D.generic_6dof_joint_set_param(_joint, axis, motion.damping, def.joint.more.damping)
		PhysicsServer3D.generic_6dof_joint_set_param(_joint, axis, motion.target, target * motion.sign)
