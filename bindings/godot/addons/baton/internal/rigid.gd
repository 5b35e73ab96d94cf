extends RefCounted
## One shared object in Godot's physics. Its node shows where it is simulated during a tick,
## and where it is drawn for the rest of a frame.

const Defs := preload("defs.gd")

## Under this speed, a body may be at rest but for rounding.
const CREEP := 0.05
## How many of a body's contacts Godot is asked to report, at least.
const CONTACTS := 8

var id: Vector4i
var body: BatonBody
var node: Node3D
## Not valid for an object that has a pose but no body.
var rid: RID
var dynamic: bool
## It could be a player's body.
var character: bool
var mass: float
## The furthest that it reaches from its origin.
var reach := 0.0
## Each is a [Shape3D] and its place in the body.
var shapes: Array[Array]

# As the last change had it.
var ours := false
var held := false
var carried := false

var simulated := false
## Whether it follows to somewhere in the coming step, and the part of that way which is no motion.
var following := false
var correction := Transform3D.IDENTITY
## The room time at which another player last swung it.
var swung := -INF

var _mode := -1
var _at: Transform3D
var _velocity := Vector3.ZERO
var _spin := Vector3.ZERO
var _shown: Transform3D
var _moved_to: Variant


func _init(object: Vector4i, marked: BatonBody, def: Dictionary) -> void:
	id = object
	body = marked
	node = marked.node
	dynamic = def.body.kind == Baton.BODY_DYNAMIC and node is RigidBody3D
	var capsule: bool = def.body.kind == Baton.BODY_KINEMATIC and def.body.shape.kind == Baton.SHAPE_CAPSULE
	character = (def.policy & Baton.POLICY_PERSONAL) != 0 if dynamic else capsule
	node.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	node.force_update_transform()
	_at = node.global_transform
	_shown = _at
	if node is PhysicsBody3D:
		rid = node.get_rid()
		shapes = Defs.shapes_of(node)
		for shape in shapes:
			var bounds: AABB = shape[1] * Defs.bounds_of(shape[0])
			reach = maxf(reach, bounds.position.abs().max(bounds.end.abs()).length())
	if node is AnimatableBody3D:
		node.sync_to_physics = false
	if dynamic:
		mass = node.mass
		node.max_contacts_reported = maxi(node.max_contacts_reported, CONTACTS)


func pose() -> Transform3D:
	return PhysicsServer3D.body_get_state(rid, PhysicsServer3D.BODY_STATE_TRANSFORM) if simulated else _at


## Godot's velocity is that of the centre of mass, and Baton's that of the origin.
func state() -> Dictionary:
	if not simulated:
		return {pose = _at, velocity = _velocity, spin = _spin}
	var now := PhysicsServer3D.body_get_direct_state(rid)
	return {pose = now.transform, velocity = now.linear_velocity - now.angular_velocity.cross(now.center_of_mass), spin = now.angular_velocity}


## How fast any part of it goes, at most.
func speed() -> float:
	var now := state()
	return now.velocity.length() + now.spin.length() * reach


func is_awake() -> bool:
	return simulated and not PhysicsServer3D.body_get_state(rid, PhysicsServer3D.BODY_STATE_SLEEPING)


func wake() -> void:
	if simulated:
		PhysicsServer3D.body_set_state(rid, PhysicsServer3D.BODY_STATE_SLEEPING, false)


func simulate(to: Dictionary, asleep: bool) -> void:
	_set_mode(PhysicsServer3D.BODY_MODE_RIGID_LINEAR if node.lock_rotation else PhysicsServer3D.BODY_MODE_RIGID)
	put(to.pose)
	var centre := PhysicsServer3D.body_get_direct_state(rid).center_of_mass
	node.linear_velocity = to.velocity + to.spin.cross(centre)
	node.angular_velocity = to.spin
	node.sleeping = asleep
	# A hand is far faster than what it holds is thick.
	PhysicsServer3D.body_set_enable_continuous_collision_detection(rid, held or node.continuous_cd)


## Holds it still. It is static, since a kinematic body keeps all that it touches awake.
func place(at: Transform3D) -> void:
	_set_mode(PhysicsServer3D.BODY_MODE_STATIC)
	_velocity = Vector3.ZERO
	_spin = Vector3.ZERO
	put(at)


## Has it end the coming step in a state. It jumps to where its own velocity leads there
## from, so a correction does not hit as hard as it is long.
func follow(to: Dictionary, step: float) -> void:
	if to.velocity.length() < CREEP and to.spin.length() < 10 * CREEP:
		place(to.pose)
		return
	var from := coast(to.pose, to.velocity, to.spin, -step)
	correction = from * pose().inverse()
	_set_mode(PhysicsServer3D.BODY_MODE_RIGID) # A kinematic body cannot jump.
	put(from)
	_set_mode(PhysicsServer3D.BODY_MODE_KINEMATIC)
	_at = to.pose
	_velocity = to.velocity
	_spin = to.spin
	following = true
	if rid.is_valid():
		PhysicsServer3D.body_set_state(rid, PhysicsServer3D.BODY_STATE_TRANSFORM, _at)


## Where it is before the coming step.
func start(step: float) -> Transform3D:
	return coast(_at, _velocity, _spin, -step) if following else pose()


func put(at: Transform3D) -> void:
	_at = at
	if rid.is_valid():
		PhysicsServer3D.body_set_state(rid, PhysicsServer3D.BODY_STATE_TRANSFORM, at)
	show(at)


## Moves the node, and not the body.
func show(at: Transform3D) -> void:
	_notice_move()
	if _moved_to != null:
		return
	node.set_ignore_transform_notification(true)
	node.global_transform = at
	node.set_ignore_transform_notification(false)
	_shown = node.global_transform


## Returns where the game has put the node of a kinematic object of ours since the last call, or null.
func take_move() -> Variant:
	_notice_move()
	var to: Variant = _moved_to
	if to != null:
		node.force_update_transform()
		_shown = to
	_moved_to = null
	return to


## Gives the body back to the game.
func let_go() -> void:
	if dynamic:
		simulate(state(), false)
	elif rid.is_valid():
		_set_mode(PhysicsServer3D.BODY_MODE_KINEMATIC)


static func coast(from: Transform3D, velocity: Vector3, spin: Vector3, seconds: float) -> Transform3D:
	var turned := from.basis if spin.is_zero_approx() else Basis(spin.normalized(), spin.length() * seconds) * from.basis
	return Transform3D(turned, from.origin + velocity * seconds)


## The shortest turn between two rotations, as an axis times an angle.
static func turn(from: Basis, to: Basis) -> Vector3:
	var q := to.get_rotation_quaternion() * from.get_rotation_quaternion().inverse()
	var axis := Vector3(q.x, q.y, q.z) * (-1 if q.w < 0 else 1)
	return axis.normalized() * 2 * atan2(axis.length(), absf(q.w))


func _notice_move() -> void:
	if ours and not dynamic and not node.global_transform.is_equal_approx(_shown):
		_moved_to = node.global_transform


func _set_mode(mode: int) -> void:
	simulated = dynamic and mode >= PhysicsServer3D.BODY_MODE_RIGID
	following = false
	if rid.is_valid() and mode != _mode:
		_mode = mode
		PhysicsServer3D.body_set_mode(rid, mode)
