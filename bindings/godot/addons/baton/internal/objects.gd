extends RefCounted
## Keeps Godot's bodies and joints as the room says that they are.

const Constraint := preload("constraint.gd")
const Defs := preload("defs.gd")
const Queries := preload("queries.gd")
const Rigid := preload("rigid.gd")
const Stage := preload("stage.gd")

## Baton wants to hear of bodies that are this close.
const NEAR := 0.02
## How far a body must jump before what leant on it needs waking.
const JOLT := 0.003

## A body has jumped, or is about to go.
signal displaced(rigid: Rigid)

var rigids: Dictionary[Vector4i, Rigid]
var constraints: Dictionary[Vector4i, Constraint]
## Those that are ours, or are simulated here all the same.
var local: Dictionary[Rigid, bool]
## Those that have changed since they were last drawn at rest.
var lively: Dictionary[Rigid, bool]
var queries: Queries
var stage: Stage
var up: Vector3

var _handle: int
var _step: float
var _changes: Array
var _next := 0
var _joined: Dictionary[Rigid, Array]
var _unsettled: Array[Rigid]
var _arrived: Array[BatonBody]
var _rejoin := false


func _init(room: BatonRoom, step: float) -> void:
	_handle = room.handle
	_step = step
	up = -room.gravity.normalized()
	queries = Queries.new(room.get_viewport().find_world_3d(), step)
	stage = Stage.new(room)


## Applies what has changed. The game hears of some of it, and so may call this from within.
func sync() -> void:
	_changes.append_array(Baton.baton_changes(_handle))
	while _next < _changes.size():
		_next += 1
		_take(_changes[_next - 1])
	_changes.clear()
	_next = 0
	if _rejoin:
		_join_constraints()
	while _unsettled:
		# It was declared in mid-air, or its support went while nobody owned it.
		var rigid: Rigid = _unsettled.pop_back()
		if rigid in local and rigid.node.gravity_scale != 0 and not queries.footing(rigid, up, 0.01, 0.05).is_valid():
			rigid.wake()
	while _arrived:
		stage.announce(_arrived.pop_front())


## Takes the node of a scene object. The object may have come before it, or have had another node.
func declare(id: Vector4i, marker: Node) -> void:
	sync()
	if stage.find(id) == marker:
		stage.declare(id, marker)
		return
	var come: bool = stage.has(id) or Baton.baton_status(_handle).ready
	_forget(id)
	stage.leave(id)
	stage.declare(id, marker)
	if not come or Baton.baton_describe(_handle, id) == null:
		return
	var view: Variant = Baton.baton_inspect(_handle, id)
	if view == null:
		_add(id, Transform3D.IDENTITY)
		return
	var ours: bool = view.owner == Baton.baton_status(_handle).self
	var action := Baton.ACTION_PLACE if not ours else Baton.ACTION_REST if view.resting else Baton.ACTION_SIMULATE
	for each: int in [Baton.ACTION_ADD, action]:
		_changes.append({object = id, action = each, state = view.state, ours = ours, held = view.held, carried = false, proxy = false, controlled = false})
	sync()


## The game has taken a node out of the tree. Its object stays in the room.
func drop(id: Vector4i, marker: Node) -> void:
	if stage.find(id) == marker:
		_forget(id)
	stage.drop(id, marker)


func _forget(id: Vector4i) -> void:
	if id in constraints:
		constraints[id].part()
		constraints.erase(id)
		_rejoin = true
	var rigid: Rigid = rigids.get(id)
	if not rigid:
		return
	displaced.emit(rigid)
	for constraint: Constraint in constraints.values():
		if rigid in constraint.ends():
			constraint.part()
			_rejoin = true
	rigids.erase(id)
	local.erase(rigid)
	lively.erase(rigid)
	queries.by_rid.erase(rigid.rid)


func close() -> void:
	for constraint: Constraint in constraints.values():
		constraint.part()
	for rigid: Rigid in rigids.values():
		rigid.let_go()
	stage.clear()


func joined_to(rigid: Rigid) -> Array:
	return _joined.get(rigid, [])


## Lists a body, and all that hangs on it.
func assembly(rigid: Rigid) -> Array[Rigid]:
	var parts: Array[Rigid] = [rigid]
	var i := 0
	while i < parts.size():
		for other: Rigid in joined_to(parts[i]):
			if other.dynamic and other not in parts:
				parts.append(other)
		i += 1
	return parts


func _take(change: Dictionary) -> void:
	var id: Vector4i = change.object
	if change.action == Baton.ACTION_ADD:
		_add(id, change.state.pose)
	elif change.action == Baton.ACTION_REMOVE:
		if id in rigids:
			_wake_neighbours(rigids[id])
		_forget(id)
		var redefined: bool = _next < _changes.size() and _changes[_next].object == id and _changes[_next].action == Baton.ACTION_ADD
		if not redefined:
			stage.leave(id)
	elif id in constraints:
		if change.controlled:
			_control(id)
	elif id in rigids:
		_apply(rigids[id], change)


func _add(id: Vector4i, at: Transform3D) -> void:
	var def: Variant = Baton.baton_describe(_handle, id)
	if def == null: # It has gone again.
		return
	_rejoin = true
	_forget(id)
	if def.joint.kind != Baton.JOINT_NONE:
		constraints[id] = Constraint.new(def)
		_control(id)
		stage.enter_joint(id, def)
		return
	if def.body.shape.kind == Baton.SHAPE_NONE and def.policy & Baton.POLICY_PERSONAL and def.prefab.is_empty():
		return # It is a part of an avatar.
	var fresh := not stage.has(id)
	var body := stage.enter(id, def, at)
	Defs.conform(body.node, def)
	var rigid := Rigid.new(id, body, def)
	rigid.place(at)
	rigids[id] = rigid
	if rigid.rid.is_valid():
		queries.by_rid[rigid.rid] = rigid
	if fresh:
		_arrived.append(body)


func _apply(rigid: Rigid, change: Dictionary) -> void:
	var gained: bool = change.ours and not rigid.ours
	var to: Dictionary = change.state
	var from := Rigid.coast(to.pose, to.velocity, to.spin, -_step) if change.action == Baton.ACTION_FOLLOW else to.pose as Transform3D
	var jump := from.origin.distance_to(rigid.pose().origin)
	if jump + Rigid.turn(from.basis, rigid.pose().basis).length() * rigid.reach > JOLT:
		_wake_neighbours(rigid)
	if jump > NEAR and not change.proxy:
		displaced.emit(rigid)
	rigid.held = change.held
	rigid.carried = change.carried
	if change.action == Baton.ACTION_FOLLOW:
		rigid.follow(to, _step)
	elif change.action == Baton.ACTION_PLACE or not rigid.dynamic:
		rigid.place(to.pose)
	else:
		rigid.simulate(to, change.action == Baton.ACTION_REST)
	rigid.ours = change.ours
	lively[rigid] = true
	if rigid.ours or rigid.simulated:
		local[rigid] = true
	else:
		local.erase(rigid)
	if gained and rigid.simulated and change.action == Baton.ACTION_REST:
		_unsettled.append(rigid)


func _wake_neighbours(rigid: Rigid) -> void:
	for other in queries.shared_around(rigid, NEAR):
		other.wake()


func _control(id: Vector4i) -> void:
	var control: Variant = Baton.baton_control(_handle, id)
	if control == null:
		_forget(id)
		return
	constraints[id].control = control
	if constraints[id].a:
		constraints[id].build()


func _join_constraints() -> void:
	_rejoin = false
	_joined.clear()
	for constraint: Constraint in constraints.values():
		var a: Rigid = rigids.get(constraint.def.joint_a)
		var b: Rigid = rigids.get(constraint.def.joint_b)
		if not a or not a.rid.is_valid() or not (b.rid.is_valid() if b else constraint.def.joint_b == Vector4i.ZERO):
			continue
		if not constraint.a:
			constraint.join(a, b)
		if b:
			_joined.get_or_add(a, []).append(b)
			_joined.get_or_add(b, []).append(a)
