@tool
class_name BatonAvatar
extends Node
## Shows our head and hands to the other players, and theirs to us.
##
## Under an [XROrigin3D], it finds the camera and the controllers by itself, and sends fingers
## while they are tracked. Anywhere else, set [member head].

const Setup := preload("internal/setup.gd")
const Trail := preload("internal/trail.gd")

const _PARTS: Array[String] = ["Head", "LeftHand", "RightHand"]
const _TRACKERS: Array[StringName] = [&"/user/hand_tracker/left", &"/user/hand_tracker/right"]
## Godot turns each joint of a hand from OpenXR's axes, which Baton sends, to those of its skeletons.
const _TO_OPENXR := Basis(Vector3(-1, 0, 0), Vector3(0, 0, -1), Vector3(0, -1, 0))

## Another player's avatar has been made, from [member scene].
signal appeared(peer: int, avatar: Node3D)
## It is about to be freed.
signal vanished(peer: int, avatar: Node3D)

## Such as the camera.
@export var head: Node3D:
	set(value):
		head = value
		update_configuration_warnings()
## A hand that is not set hangs below the head. If it holds things, give the [BatonHand] itself.
@export var left_hand: Node3D
## As [member left_hand].
@export var right_hand: Node3D
## How another player looks. Its children Head, LeftHand and RightHand are moved, if it has them.
## The default is plain shapes, with the player's name.
@export var scene: PackedScene
## Hangs a capsule from the head, which pushes objects and rides on them. With zero there is none.
@export_range(0, 1, 0.01, "suffix:m") var capsule_radius := 0.0
## The capsule's whole height, with both caps.
@export_range(0.1, 3, 0.01, "suffix:m") var capsule_height := 1.7
## Up to 16 more nodes to send, such as hips and feet. See [method get_skeleton].
@export var points: Array[Node3D]

## The room of this node's 3D world, or null.
var room: BatonRoom:
	get:
		if not is_instance_valid(room):
			room = Setup.room_of(self)
		return room

var _trails: Array[Trail] = [Trail.new(), Trail.new(), Trail.new()]
var _teleported := false
var _carrier: BatonBody
var _seat: Transform3D
var _others: Dictionary[int, Node3D]
var _skeletons: Dictionary[int, Dictionary]


func _ready() -> void:
	if Engine.is_editor_hint():
		return
	Setup.warn(self)
	add_to_group(Setup.TRACKED)
	head = head if head else Setup.find_child(get_parent(), XRCamera3D)
	for sibling in get_parent().get_children():
		var hand: Node3D = Setup.find_child(sibling, BatonHand)
		if sibling is XRController3D and sibling.tracker == &"left_hand" and not left_hand:
			left_hand = hand if hand else sibling
		elif sibling is XRController3D and sibling.tracker == &"right_hand" and not right_hand:
			right_hand = hand if hand else sibling


func _get_configuration_warnings() -> PackedStringArray:
	return Setup.warnings({
		"Set Head, or put this node under an XROrigin3D that has an XRCamera3D.": not head and not Setup.find_child(get_parent(), XRCamera3D),
		"Capsule Height must be at least twice Capsule Radius.": capsule_height < 2 * capsule_radius,
		"There may be up to 16 Points, and none may be empty.": points.size() > Baton.MAX_SKELETON_POINTS or null in points,
	})


## Returns the node that shows another player, or null.
func get_avatar(peer: int) -> Node3D:
	return _others.get(peer)


## Returns another player's poses in the world, as they are drawn: [code]avatar[/code], with [code]head[/code],
## [code]left[/code] and [code]right[/code]; [code]points[/code]; and [code]left_joints[/code] and
## [code]right_joints[/code], in OpenXR's order and axes. It is empty if that player has no avatar.
func get_skeleton(peer: int) -> Dictionary:
	return _skeletons.get(peer, {})


## Call this after moving the player by a short hop or a snap turn. Nobody draws the journey,
## and what the hands hold goes along. A jump of over a metre needs no call.
func teleported() -> void:
	_teleported = true
	for trail in _trails:
		trail.clear()
	for node in room._tracked() if room else []:
		if node is BatonHand:
			node._trail.clear()


## Seats the player on a carrier, or with null on nothing. This node's parent then moves with the
## carrier, from where it now is, and every player draws the two together.
func attach(carrier: BatonBody) -> int:
	if not room:
		return Baton.ERR_NOT_READY
	var result := room._act(Baton.baton_attach_avatar(room.handle, carrier.id if carrier else Vector4i.ZERO))
	if result == Baton.OK:
		_carrier = carrier
	if result == Baton.OK and carrier and get_parent() is Node3D:
		_seat = carrier.view().state.pose.inverse() * get_parent().global_transform
	return result


func _process(_delta: float) -> void:
	if Engine.is_editor_hint() or not room:
		return
	_keep_seat()
	_skeletons.clear()
	for skeleton: Dictionary in Baton.baton_skeletons(room.handle, room.get_display_time()):
		_skeletons[skeleton.avatar.peer] = skeleton
	for peer: int in _others.keys():
		if peer not in _skeletons:
			vanished.emit(peer, _others[peer])
			_others[peer].queue_free()
			_others.erase(peer)
	for peer: int in _skeletons:
		_draw(peer, _skeletons[peer].avatar)


func _draw(peer: int, avatar: Dictionary) -> void:
	var fresh := peer not in _others
	if fresh:
		_others[peer] = scene.instantiate() if scene else _plain_avatar(peer)
		_others[peer].physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
		add_child(_others[peer])
	for i in _PARTS.size():
		var part := _others[peer].get_node_or_null(_PARTS[i]) as Node3D
		if part:
			part.global_transform = [avatar.head, avatar.left, avatar.right][i]
	if fresh:
		appeared.emit(peer, _others[peer])


func _plain_avatar(peer: int) -> Node3D:
	var root := Node3D.new()
	var paint := StandardMaterial3D.new()
	paint.albedo_color = BatonOverlay.color_of(peer)
	for part in _PARTS:
		var look := MeshInstance3D.new()
		look.name = part
		look.mesh = BoxMesh.new()
		look.mesh.size = Vector3(0.2, 0.22, 0.22) if part == "Head" else Vector3(0.05, 0.08, 0.14)
		look.material_override = paint
		root.add_child(look)
	var label := Label3D.new()
	label.text = room.get_player_name(peer)
	label.pixel_size = 0.003
	label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	label.position.y = 0.25
	root.get_child(0).add_child(label)
	return root


func _keep_seat() -> void:
	var view := _carrier.view() if is_instance_valid(_carrier) else {}
	if view and get_parent() is Node3D:
		get_parent().global_transform = view.state.pose * _seat


func _pose(part: int) -> Transform3D:
	var node: Node3D = [head, left_hand, right_hand][part]
	return node.global_transform if node else head.global_transform.translated_local(Vector3(0.4 * part - 0.6, -0.5, 0))


## The joints go with their hand to where that is for this tick.
func _fingers(part: int, at: Transform3D) -> Array[Transform3D]:
	var joints: Array[Transform3D] = []
	var tracker := XRServer.get_tracker(_TRACKERS[part - 1]) as XRHandTracker
	if tracker and tracker.has_tracking_data and get_parent() is XROrigin3D:
		var space: Transform3D = at * _pose(part).affine_inverse() * get_parent().global_transform * XRServer.get_reference_frame()
		for joint in Baton.HAND_JOINTS:
			var pose := tracker.get_hand_joint_transform(joint)
			joints.append(space * Transform3D(pose.basis * _TO_OPENXR, pose.origin * XRServer.world_scale))
	return joints


func _begin_tick() -> void:
	for part in _PARTS.size() if head else 0:
		_trails[part].begin_tick(_pose(part))


func _tick(now: float, _grips: Array[Dictionary]) -> void:
	if not head:
		return
	_keep_seat()
	var at := range(_PARTS.size()).map(func(part: int) -> Transform3D: return _trails[part].at_tick(_pose(part), now))
	var avatar := {head = at[0], left = at[1], right = at[2]}
	Baton.baton_set_capsule(room.handle, capsule_radius, maxf(capsule_height, 2 * capsule_radius))
	if _teleported:
		Baton.baton_teleport_avatar(room.handle, avatar)
	_teleported = false
	var skeleton := {
		avatar = avatar, left_joints = _fingers(1, at[1]), right_joints = _fingers(2, at[2]),
		points = points.filter(is_instance_valid).map(func(point: Node3D) -> Transform3D: return point.global_transform),
	}
	if Baton.baton_set_skeleton(room.handle, skeleton) == Baton.ERR_INCOMPATIBLE: # The room is of version 1.
		Baton.baton_set_avatar(room.handle, avatar)


func _end_frame(now: float) -> void:
	for part in _PARTS.size() if head else 0:
		_trails[part].end_frame(_pose(part), now)
