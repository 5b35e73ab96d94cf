@tool
class_name BatonBody
extends Node
## Shares its parent with the other players of the [BatonRoom].
##
## Under a [RigidBody3D], it is simulated by whoever touched it last. Under a [CharacterBody3D],
## an [AnimatableBody3D], a frozen body or any other [Node3D], it goes where its owner's game
## moves it: do that in [method Node._physics_process], and only while [method is_ours].[br][br]
## In [method Node._physics_process] the parent is where it is simulated, and in
## [method Node._process] where it is drawn. Godot's own forces work only while it is ours.
## The methods here take it first, and return as those of [BatonRoom] do.

const Defs := preload("internal/defs.gd")
const Setup := preload("internal/setup.gd")

## The object is in the room, and [member data] is set.
signal appeared
## The object has been despawned or, on a hub, has left the view.
signal vanished
## We own it now.
signal gained
## Another player does.
signal lost(peer: int)
## It has left our hand or our keeping, against our will.
signal dropped(peer: int)
## It has begun to touch another shared body, here or on the machine of whoever struck it.
## The normal points into this body, and the impulse is in newton seconds.
signal hit(other: BatonBody, point: Vector3, normal: Vector3, impulse: float)
## It has other collision shapes or another mass. Change its look to match.
signal redefined
## A property of the object's has changed. A value of null says that it was deleted.
signal property_changed(key: String, value: Variant)
## A message has come for whoever owns it. See [method send_to_owner].
signal message_received(topic: String, data: PackedByteArray, from: int)

## By default, touch takes an object and a hand locks it.[br]
## [b]Stealable[/b]: a grab takes it from another hand.[br]
## [b]Forecast[/b]: it is drawn at the present, for a fast ball that is not played by hand.[br]
## [b]Personal[/b]: it never changes owner, and goes with its player. It must be spawned.[br]
## [b]Pinned[/b]: it belongs to the referee.[br]
## [b]Cooperative[/b]: several players may hold it at once.
@export_flags("Stealable", "Forecast", "Personal", "Pinned", "Cooperative") var policy := 0:
	set(value):
		policy = value
		update_configuration_warnings()
## Names an object that is part of the scene, alike for every player. The default is its parent's path.
@export var object_name := ""

## Names the object on every peer. It is zero outside a room.
var id := Vector4i.ZERO
## What [method BatonRoom.spawn] was given.
var data := PackedByteArray()
## The name that it was spawned by.
var prefab := ""
## The node that is shared.
var node: Node3D:
	get:
		return get_parent() as Node3D
## The room of this node's 3D world, or null.
var room: BatonRoom:
	get:
		if not is_instance_valid(room):
			room = Setup.room_of(self)
		return room

var _spawned := false
## The parent's process mode and visibility, while it is out of play.
var _in_play := []
var _start: Variant


## Returns the [BatonBody] that shares a node, such as one that a ray has hit, or null.
static func of(shared: Object) -> BatonBody:
	return Setup.find_child(shared as Node, BatonBody)


func _enter_tree() -> void:
	if Engine.is_editor_hint():
		get_parent().child_order_changed.connect(update_configuration_warnings)
	elif node and not _spawned:
		add_to_group(Setup.DECLARED)
		_declare.call_deferred()


func _ready() -> void:
	if Engine.is_editor_hint():
		return
	Setup.warn(self)
	# A shared body that is inside another must not be dragged along with it.
	var above: Node = node.get_parent() if node else null
	while above and not BatonBody.of(above):
		above = above.get_parent()
	if above:
		node.top_level = true


func _exit_tree() -> void:
	if Engine.is_editor_hint():
		get_parent().child_order_changed.disconnect(update_configuration_warnings)
	elif room and room._objects:
		room._objects.drop(id, self)
	id = Vector4i.ZERO


func _get_configuration_warnings() -> PackedStringArray:
	if not node:
		return ["A BatonBody shares its parent, which must be a RigidBody3D or another Node3D."]
	var shapes := Defs.shapes_of(node)
	return Setup.warnings({
		"The parent has another BatonBody.": BatonBody.of(node) != self,
		"The parent needs a CollisionShape3D with a shape.": node is PhysicsBody3D and shapes.is_empty(),
		"Only spheres, boxes, capsules, cylinders and convex shapes can be shared.":
			shapes.any(func(shape: Array) -> bool: return Defs.form_of(shape[0]).is_empty()),
		"A shared body cannot be scaled, nor can its shapes. Change their sizes instead.":
			not node.scale.is_equal_approx(Vector3.ONE) or shapes.any(func(shape: Array) -> bool: return not shape[1].basis.get_scale().is_equal_approx(Vector3.ONE)),
		"A StaticBody3D is scenery, which needs no sharing. For one that moves, use an AnimatableBody3D.":
			node is StaticBody3D and node is not AnimatableBody3D,
		"A body that cannot sleep is sent for ever. Turn on the parent's Can Sleep.": node is RigidBody3D and not node.can_sleep,
		"A body cannot be both Personal and Pinned.": policy & Baton.POLICY_PERSONAL != 0 and policy & Baton.POLICY_PINNED != 0,
	})


## The player who simulates it, or zero.
func get_owner_id() -> int:
	return inspect().get("owner", 0)


## Whether we own it, and so simulate it.
func is_ours() -> bool:
	return room != null and room.self_id != 0 and get_owner_id() == room.self_id


## Whether any player has it in hand.
func is_held() -> bool:
	return inspect().get("held", false)


## The newest that is known of it, for the game's rules: [code]owner[/code], [code]held[/code], [code]kept[/code], [code]resting[/code],
## and a [code]state[/code] with [code]pose[/code], [code]velocity[/code] and [code]spin[/code]. It is empty outside a room.
func inspect() -> Dictionary:
	var view: Variant = Baton.baton_inspect(_handle(), id)
	return view if view else {}


## The same, as it is drawn in this frame or in this tick.
func view() -> Dictionary:
	var drawn: Variant = Baton.baton_view(_handle(), id, room.get_display_time() if room else 0.0)
	return drawn if drawn else {}


## Adds to its velocity and spin, unless another player holds it. Players' pushes add up.
func push(velocity: Vector3, spin := Vector3.ZERO) -> int:
	return _act(Baton.baton_push(_handle(), id, velocity, spin))


## Gives it an impulse at a point of the world, even if another player holds it.
func apply_impulse(impulse: Vector3, point: Vector3) -> int:
	return _act(Baton.baton_room_apply_impulse(_handle(), id, impulse, point))


## The same with a force, which acts for a time.
func apply_force(force: Vector3, point: Vector3, seconds: float) -> int:
	return _act(Baton.baton_apply_force(_handle(), id, force, point, seconds))


## Puts it somewhere, at rest. Nobody draws the journey.
func teleport(pose: Transform3D) -> int:
	return _act(Baton.baton_teleport(_handle(), id, pose))


## Takes one that is not dynamic to a pose, pushing what is in its way.
func move(pose: Transform3D) -> int:
	return _act(Baton.baton_move(_handle(), id, pose))


## Locks it as a hand would, with no hand: for the vehicle that our player drives.
func keep(kept := true) -> int:
	return _act(Baton.baton_keep(_handle(), id, kept))


## Fixes it at a seat in a carrier's frame. What merely stands on a moving thing needs no call.
func attach(carrier: BatonBody, seat: Transform3D) -> int:
	return _act(Baton.baton_attach(_handle(), id, carrier.id, seat))


## Fixes it to our avatar: to a hand, or with no side to the head.
func attach_to_avatar(side: BatonHand.Which, seat: Transform3D) -> int:
	return _act(Baton.baton_attach(_handle(), id, Baton.baton_avatar_part(_handle(), side), seat))


## Frees it, at the speed that its carrier gave it.
func detach() -> int:
	return _act(Baton.baton_detach(_handle(), id))


## What it is attached to or rides on, or null.
func get_carrier() -> BatonBody:
	var carrier: Variant = Baton.baton_carrier(_handle(), id)
	return null if carrier == null else room.get_body(carrier)


## Removes it for every player, for good. Freeing its node would remove it only here.
func despawn() -> int:
	return _act(Baton.baton_despawn(_handle(), id))


## Despawns it, and spawns one of [member BatonRoom.scenes], which may have several bodies but no
## joint. If several players do this at once, only the earliest's stay.
func replace(scene_name: String, at: Transform3D) -> int:
	if not room or not room._objects:
		return Baton.ERR_NOT_READY
	var defs: Array = room._objects.stage.describe(scene_name, at, data)
	return _act(Baton.baton_replace(_handle(), id, defs)) if defs else Baton.ERR_INVALID


## Gives every player the parent's collision shapes and mass, and [member data], as they now are.
func redefine() -> int:
	var def := _describe(_pose_of, Callable()).merged({prefab = prefab, data = data})
	return _act(Baton.baton_redefine(_handle(), id, def))


## Sets a property of the object's, as [method BatonRoom.set_property] does. Only its owner may.
func set_property(key: String, value: Variant) -> int:
	return room._set_property({object = id}, key, value) if id != Vector4i.ZERO else Baton.ERR_NOT_READY


## Returns a property of the object's, or null if it is not set.
func get_property(key: String) -> Variant:
	return room._get_property({object = id}, key) if id != Vector4i.ZERO else null


## Sends a message to whoever owns it when that arrives, who may be ourselves.
func send_to_owner(topic: String, bytes := PackedByteArray()) -> int:
	return _act(Baton.baton_send(_handle(), {object = id, topic = topic, data = bytes})) if id != Vector4i.ZERO else Baton.ERR_NOT_READY


func _handle() -> int:
	return room.handle if room else 0


func _act(returned: Variant) -> int:
	return room._act(returned) if room else Baton.ERR_NOT_READY


func _describe(pose_of: Callable, _name_of: Callable) -> Dictionary:
	return {policy = policy, body = Defs.describe(node, pose_of.call(node))}


## Where the scene has it, however far it has fallen while we were joining.
func _first_pose() -> Transform3D:
	if _start == null:
		_start = node.global_transform
	return _start


static func _pose_of(of_node: Node3D) -> Transform3D:
	return BatonBody.of(of_node)._first_pose() if BatonBody.of(of_node) else of_node.global_transform


func _declare() -> void:
	if not is_inside_tree():
		return
	_first_pose()
	if id != Vector4i.ZERO or not room or not room._objects:
		return
	var declared: Variant = Baton.baton_declare(room.handle, Setup.name_of(self, node), _describe(_pose_of, Callable()))
	if Setup.outcome(self) == Baton.OK:
		room._objects.declare(declared, self)


func _set_in_play(in_play: bool) -> void:
	if in_play and _in_play:
		node.process_mode = _in_play[0]
		node.visible = _in_play[1]
		_in_play = []
	elif not in_play and not _in_play:
		_in_play = [node.process_mode, node.visible]
		node.process_mode = PROCESS_MODE_DISABLED # which takes it out of physics
		node.hide()


func _tell(what: Dictionary) -> void:
	match what.kind:
		Baton.EVENT_GAINED:
			gained.emit()
		Baton.EVENT_LOST:
			lost.emit(what.peer)
		Baton.EVENT_DROPPED:
			dropped.emit(what.peer)
		Baton.EVENT_REDEFINED:
			redefined.emit()
		Baton.EVENT_PROPERTY_CHANGED:
			property_changed.emit(what.key.get_string_from_utf8(), BatonCbor.decode(what.value))
