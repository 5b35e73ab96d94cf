extends RefCounted
## Asks Godot's physics what is near a shared body.

const Rigid := preload("rigid.gd")

## The most things that a body is found to be near, and that it is asked whether it stands on.
const MOST_NEAR := 64
const MOST_TOUCHED := 12
## Two bodies' ways are tried in strides of this length, or in so many if that is fewer.
const STRIDE := 0.015
const MOST_STRIDES := 32

var by_rid: Dictionary[RID, Rigid]

var _world: World3D
var _step: float
var _query := PhysicsShapeQueryParameters3D.new()


func _init(world: World3D, step: float) -> void:
	_world = world
	_step = step


## Lists the bodies that are within a distance, shared or not.
func around(rigid: Rigid, distance: float) -> Array[RID]:
	var found: Array[RID] = []
	for shape in rigid.shapes:
		_aim(rigid, shape, distance, [rigid.rid])
		for hit in _world.direct_space_state.intersect_shape(_query, MOST_NEAR):
			if hit.rid not in found:
				found.append(hit.rid)
	return found


func shared_around(rigid: Rigid, distance: float) -> Array[Rigid]:
	var found: Array[Rigid] = []
	for rid in around(rigid, distance):
		if rid in by_rid:
			found.append(by_rid[rid])
	return found


## Finds a surface that is within a distance and faces up, to within a cosine. There may be none.
func footing(rigid: Rigid, up: Vector3, distance: float, slope: float) -> RID:
	for shape in rigid.shapes:
		var passed: Array[RID] = [rigid.rid]
		while passed.size() <= MOST_TOUCHED:
			_aim(rigid, shape, distance, passed)
			var touch := _world.direct_space_state.get_rest_info(_query)
			if touch.is_empty():
				break
			if touch.normal.dot(up) > slope:
				return touch.rid
			passed.append(touch.rid)
	return RID()


## Returns the seconds until two fast bodies touch, if that is within the coming step, or else INF.
func meeting(a: Rigid, b: Rigid) -> float:
	var first := a.state()
	var second := b.state()
	var way: float = (first.velocity.distance_to(second.velocity) + first.spin.length() * a.reach + second.spin.length() * b.reach) * _step
	var from_a := a.start(_step)
	var from_b := b.start(_step)
	if way < STRIDE or from_a.origin.distance_to(from_b.origin) > a.reach + b.reach + way:
		return INF
	var strides := mini(ceili(way / STRIDE), MOST_STRIDES)
	for stride in strides + 1:
		var seconds := _step * stride / strides
		# The second stays where it is in Godot, so the first makes both their moves.
		var at := from_b * Rigid.coast(from_b, second.velocity, second.spin, seconds).inverse() * Rigid.coast(from_a, first.velocity, first.spin, seconds)
		for shape in a.shapes:
			_aim(a, shape, STRIDE, [a.rid])
			_query.transform = at * shape[1]
			if _world.direct_space_state.intersect_shape(_query, MOST_NEAR).any(func(hit: Dictionary) -> bool: return hit.rid == b.rid):
				return seconds
	return INF


## Slides a guess at a late object along the scenery that it meets. Three surfaces make a corner.
func deflect(rigid: Rigid, sweep: Dictionary) -> void:
	var test := PhysicsTestMotionParameters3D.new()
	var met := PhysicsTestMotionResult3D.new()
	test.from = sweep.from
	test.motion = sweep.to.pose.origin - test.from.origin
	var distance := test.motion.length() + test.from.origin.distance_to(rigid.pose().origin) + rigid.reach
	test.exclude_bodies = around(rigid, distance).filter(func(rid: RID) -> bool: return rid in by_rid)
	for corner in 3:
		if not PhysicsServer3D.body_test_motion(rigid.rid, test, met):
			test.from.origin += test.motion
			break
		var normal := met.get_collision_normal()
		test.from.origin += met.get_travel()
		test.motion = met.get_remainder().slide(normal)
		sweep.to.velocity -= normal * minf(sweep.to.velocity.dot(normal), 0)
	sweep.to.pose.origin = test.from.origin


func _aim(rigid: Rigid, shape: Array, distance: float, passed: Array[RID]) -> void:
	_query.shape = shape[0]
	_query.transform = rigid.start(_step) * shape[1]
	_query.margin = distance
	_query.collision_mask = rigid.node.collision_mask
	_query.exclude = passed
