extends RefCounted
## Makes the calls of a session that go round each step of Godot's physics, opted in to
## playing together. Godot steps between [method before_step] and [method after_step].

const Constraint := preload("constraint.gd")
const Grip := preload("grip.gd")
const Objects := preload("objects.gd")
const Rigid := preload("rigid.gd")

## A body stands on what is this far below it, if the slope's cosine is above this.
const STAND := 0.05
const SLOPE := 0.5
## A load is asked what it stands on once in so many ticks.
const SUPPORT_TICKS := 5
## A thing counts as swung for half a second after any of it moves at this speed.
const SWING := 0.3

## A contact has begun, here or on the machine that solved it.
signal impacted(impact: Dictionary)

var _handle: int
var _step: float
var _objects: Objects
var _ticks := 0
var _now: float
var _grips: Dictionary[Array, Grip]
var _awake: Array[Rigid]
var _moving: Array[Rigid]
## The pairs of bodies that pass through each other in this step.
var _passing: Array[Array]
var _touching: Dictionary[Array, bool]


func _init(handle: int, objects: Objects, step: float) -> void:
	_handle = handle
	_objects = objects
	_step = step
	objects.displaced.connect(_open_grips)


## Takes in what has arrived, and what the game has moved.
func begin(now: float) -> void:
	_now = now
	_ticks += 1
	Baton.baton_tick(_handle, now)
	_stop_sweeps()
	for rigid: Rigid in _objects.local:
		var to: Variant = null if rigid.dynamic else rigid.take_move()
		if to != null:
			Baton.baton_move(_handle, rigid.id, to)


func before_step(hands: Array[Dictionary]) -> void:
	_objects.sync()
	_report_supports()
	_claim_contacts()
	_objects.sync()
	var grips: Array = Baton.baton_grips(_handle, hands)
	_objects.sync()
	_seat_riders()
	_close_gaps()
	_pull(grips)
	for constraint: Constraint in _objects.constraints.values():
		if constraint.needs_aiming():
			constraint.build()
	_moving.assign(_objects.lively.keys().filter(func(rigid: Rigid) -> bool: return rigid.following))


func after_step() -> void:
	for pair in _passing:
		if is_instance_valid(pair[0]) and is_instance_valid(pair[1]):
			pair[0].remove_collision_exception_with(pair[1])
	_passing.clear()
	for rigid in _moving:
		rigid.following = false
	_awake.assign(_objects.local.keys().filter(func(rigid: Rigid) -> bool: return rigid.is_awake()))
	var impacts := _find_impacts()
	impacts.append_array(Baton.baton_impacts(_handle, impacts))
	_commit()
	_objects.sync()
	for impact: Dictionary in impacts:
		impacted.emit(impact)


func _stop_sweeps() -> void:
	var sweeps: Array = Baton.baton_sweeps(_handle)
	for sweep: Dictionary in sweeps:
		var rigid: Rigid = _objects.rigids.get(sweep.object)
		if rigid and rigid.dynamic and sweep.from.origin.distance_to(sweep.to.pose.origin) > Objects.JOLT:
			_objects.queries.deflect(rigid, sweep)
	Baton.baton_stop_sweeps(_handle, sweeps) # A guess that it refuses is left as it was.


## Baton picks the carriers from these. The call opts us in, so it is made even with none.
func _report_supports() -> void:
	var pairs := []
	var turn := _ticks
	for rigid: Rigid in _objects.local:
		turn += 1
		if rigid.ours and not rigid.held and (rigid.character or turn % SUPPORT_TICKS == 0 and rigid.is_awake()):
			var under := _objects.queries.footing(rigid, _objects.up, STAND, SLOPE)
			if under.is_valid():
				pairs.append({a = rigid.id, b = _objects.queries.by_rid[under].id if under in _objects.queries.by_rid else Vector4i.ZERO})
	Baton.baton_supports(_handle, pairs)


## Claims before solving, so that what we hit gives way in this step. What we take may have a
## sleeping pile on it, which we must take too.
func _claim_contacts() -> void:
	var movers := _objects.local.keys().filter(func(rigid: Rigid) -> bool: return rigid.held or rigid.following or rigid.is_awake())
	if _objects.local:
		movers.append_array(_objects.lively.keys().filter(func(rigid: Rigid) -> bool: return (rigid.following or rigid.held) and rigid not in _objects.local))
	var pairs := []
	for meeting in _meetings(movers):
		pairs.append({a = meeting.held.id, b = meeting.other.id})
		_leave_to_hitter(meeting.other, meeting.held)
	while movers:
		for rigid: Rigid in movers:
			var speed := rigid.speed()
			if rigid.held and not rigid.ours and speed > SWING:
				rigid.swung = _now
			for other: Rigid in _objects.queries.shared_around(rigid, Objects.NEAR + speed * _step):
				pairs.append({a = rigid.id, b = other.id})
				_leave_to_hitter(rigid, other)
				_leave_to_hitter(other, rigid)
			for other: Rigid in _objects.joined_to(rigid):
				pairs.append({a = rigid.id, b = other.id})
		movers.clear()
		for id: Vector4i in Baton.baton_contacts(_handle, pairs):
			if id in _objects.rigids:
				movers.append(_objects.rigids[id])
		pairs.clear()


## Lists what is about to meet a held body, when both are on the move.
func _meetings(movers: Array) -> Array[Dictionary]:
	var meetings: Array[Dictionary] = []
	for held: Rigid in movers.filter(func(rigid: Rigid) -> bool: return rigid.held):
		for other: Rigid in movers:
			var seconds := _objects.queries.meeting(held, other) if not other.held or other.id < held.id else INF
			if seconds < INF:
				meetings.append({held = held, other = other, seconds = seconds})
	return meetings


## Jolt casts each fast body against where the others were, so two blades would cross unseen.
## They skip ahead to where they touch, and it finds them there.
func _close_gaps() -> void:
	var skipped: Array[Rigid] = []
	for meeting in _meetings(_objects.local.keys().filter(func(rigid: Rigid) -> bool: return rigid.is_awake())):
		var parts := _objects.assembly(meeting.held)
		if meeting.seconds == 0 or meeting.other in parts or meeting.held in skipped or meeting.other in skipped \
				or [meeting.other.node, meeting.held.node] in _passing:
			continue
		for part: Rigid in parts + _objects.assembly(meeting.other):
			var now := part.state()
			if part.simulated:
				part.put(Rigid.coast(now.pose, now.velocity, now.spin, meeting.seconds))
			skipped.append(part)


## Lets a throw of ours pass through what another player is swinging at it. Here the bat is not
## yet where it will be, and a bounce off it would take the ball away from the true hit.
func _leave_to_hitter(ball: Rigid, bat: Rigid) -> void:
	if ball.ours and not ball.held and bat.held and not bat.ours and _now - bat.swung < 0.5:
		var drawn: Variant = Baton.baton_view(_handle, ball.id, _now)
		if drawn != null and drawn.time < Baton.baton_status(_handle).now - 1e-4:
			_pass_through(ball, bat)


## A kinematic rider would press on its carrier with infinite mass, so it passes through. A
## dynamic one would be left behind by its carrier's corrections, so it makes them too.
func _seat_riders() -> void:
	for rigid: Rigid in _objects.lively.keys():
		var id := rigid.id
		while rigid.carried and rigid.rid.is_valid() and id != Vector4i.ZERO:
			id = Baton.baton_carrier(_handle, id)
			var carrier: Rigid = _objects.rigids.get(id)
			if carrier and rigid.simulated:
				if carrier.following and rigid.is_awake():
					rigid.put((carrier.correction * rigid.pose()).orthonormalized())
				break
			if carrier and carrier.simulated:
				for part in _objects.assembly(rigid):
					_pass_through(part, carrier)
				break


## It lasts for the step only, so a character can still stand on its carrier.
func _pass_through(a: Rigid, b: Rigid) -> void:
	if a != b and b.node not in a.node.get_collision_exceptions():
		a.node.add_collision_exception_with(b.node)
		_passing.append([a.node, b.node])


func _pull(grips: Array) -> void:
	var before := _grips
	_grips = {}
	for grip: Dictionary in grips:
		var rigid: Rigid = _objects.rigids.get(grip.object)
		if not rigid or not rigid.simulated:
			continue
		var key := [grip.object, grip.holder, grip.hand]
		var hand: Grip = before.get(key)
		_grips[key] = hand if hand and hand.anchor.is_equal_approx(grip.anchor) else Grip.new(rigid, grip)
		var parts := _objects.assembly(rigid)
		var mass := 0.0
		for part in parts:
			mass += part.mass
		var way: float = (rigid.pose() * grip.anchor.origin).distance_to(grip.target.origin)
		var jointed := _objects.constraints.values().any(func(constraint: Constraint) -> bool: return rigid in constraint.ends())
		var hindered := jointed or not _objects.queries.around(rigid, Objects.NEAR + way + rigid.speed() * _step).is_empty()
		_grips[key].pull(grip, mass, hindered, _step)


func _open_grips(rigid: Rigid) -> void:
	for key: Array in _grips.keys():
		if _grips[key].rigid == rigid:
			_grips.erase(key)


## Compares what presses on what with the last step.
func _find_impacts() -> Array:
	var pressing: Dictionary[Array, bool] = {}
	var begun: Dictionary[Array, Dictionary] = {}
	for rigid in _awake:
		var state := PhysicsServer3D.body_get_direct_state(rigid.rid)
		for i in state.get_contact_count():
			var other: Rigid = _objects.queries.by_rid.get(state.get_contact_collider(i))
			var normal := -state.get_contact_local_normal(i)
			var impulse := absf(state.get_contact_impulse(i).dot(normal))
			if not other or impulse == 0:
				continue
			var key := [rigid.id, other.id] if rigid.id < other.id else [other.id, rigid.id]
			pressing[key] = true
			if key in _touching:
				continue
			var sum: Dictionary = begun.get_or_add(key, {a = rigid.id, b = other.id, point = Vector3.ZERO, normal = normal, impulse = 0.0})
			if sum.a == rigid.id: # The other may report it too.
				sum.impulse += impulse
				sum.point = sum.point.lerp(state.get_contact_local_position(i), impulse / sum.impulse)
	_touching = pressing
	return begun.values()


func _commit() -> void:
	var motions := []
	for rigid in _awake:
		motions.append({object = rigid.id, state = rigid.state()})
		_objects.lively[rigid] = true
	if Baton.baton_commit(_handle, motions) != Baton.ERR_INVALID:
		return
	# A body that falls off the floor leaves the space that can be sent, in the end.
	for rigid in _awake:
		var last: Variant = Baton.baton_inspect(_handle, rigid.id)
		if last != null and Baton.baton_check_state(_handle, rigid.state()) != Baton.OK:
			push_warning("Baton: %s is stopped: %s" % [rigid.node.name, Baton.last_error()])
			rigid.simulate({pose = last.state.pose, velocity = Vector3.ZERO, spin = Vector3.ZERO}, true)
