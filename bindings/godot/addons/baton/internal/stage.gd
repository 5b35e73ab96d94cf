extends RefCounted
## Finds or makes the node of each shared object: one that was declared, a part of a spawned
## scene, or a plain one.
##
## An object's prefab is the name of its scene in [member BatonRoom.scenes]. If that has several
## shared nodes, it is NAME:NUMBER:COPY, where COPY is the same for all that were spawned together.

const Defs := preload("defs.gd")

var _room: BatonRoom
var _declared: Dictionary[Vector4i, Node]
## The [BatonBody] or [BatonJoint] of each object that is here.
var _present: Dictionary[Vector4i, Node]
## The scenes that we have made, each with its root and its shared nodes, and the one that each object is in.
var _copies: Dictionary[String, Dictionary]
var _copy_of: Dictionary[Vector4i, String]
## The joints that have gone, until the events that say why have come.
var _parted: Dictionary[Vector4i, Node]


func _init(room: BatonRoom) -> void:
	_room = room


func has(id: Vector4i) -> bool:
	return id in _present


func find(id: Vector4i) -> Node:
	return _present.get(id)


func all() -> Array[Node]:
	return _present.values()


func root_of(id: Vector4i) -> Node3D:
	return _copies[_copy_of[id]].root if id in _copy_of else null


func declare(id: Vector4i, marker: Node) -> void:
	_declared[id] = marker
	marker.id = id


## Declarations end with their scene.
func end_scene() -> void:
	for marker: Node in _declared.values():
		marker.id = Vector4i.ZERO
	_declared.clear()


## The game has taken a node out of the tree.
func drop(id: Vector4i, marker: Node) -> void:
	for markers: Dictionary in [_declared, _present]:
		if markers.get(id) == marker:
			markers.erase(id)


## Hides the scene objects that were despawned before we came.
func hide_absent() -> void:
	for id: Vector4i in _declared:
		if id not in _present:
			_declared[id]._set_in_play(false)


func enter(id: Vector4i, def: Dictionary, at: Transform3D) -> BatonBody:
	var body := _marker(id, def, at) as BatonBody
	if not body:
		body = BatonBody.new()
		var root := Defs.build(def)
		root.add_child(body)
		_add_copy(str(id), root, [body], at)
		_copy_of[id] = str(id)
	_admit(id, body)
	body.policy = def.policy
	body.data = def.data
	body.prefab = def.prefab.get_string_from_utf8()
	return body


func enter_joint(id: Vector4i, def: Dictionary) -> void:
	var joint := _marker(id, def, Transform3D.IDENTITY) as BatonJoint
	if joint:
		_admit(id, joint)


func announce(body: BatonBody) -> void:
	if is_instance_valid(body) and body.id in _present:
		body.appeared.emit()
		_room.spawned.emit(body)


func leave(id: Vector4i) -> void:
	var marker: Node = _present.get(id)
	_present.erase(id)
	if marker:
		marker._set_in_play(false)
	var key: String = _copy_of.get(id, "")
	_copy_of.erase(id)
	if key in _copies and not _copies[key].parts.any(_is_present):
		if is_instance_valid(_copies[key].root):
			_copies[key].root.queue_free()
		_copies.erase(key)
	if marker is BatonBody:
		marker.vanished.emit()
		_room.despawned.emit(marker)
	elif marker:
		_parted[id] = marker


func tell_break(id: Vector4i) -> void:
	var joint: Variant = _present.get(id, _parted.get(id))
	if is_instance_valid(joint):
		joint.broke.emit()


func tell_despawn(id: Vector4i) -> void:
	_parted.erase(id)


## Frees what was spawned, and gives the rest back to the game.
func clear() -> void:
	for copy: Dictionary in _copies.values():
		if is_instance_valid(copy.root):
			copy.root.queue_free()
	for marker: Node in _declared.values():
		marker._set_in_play(true)
		marker.id = Vector4i.ZERO


## Lists the definitions of a scene's shared nodes, as they would be at a pose: the bodies, and
## then the joints, whose ends are given as places in the list.
func describe(prefab: String, at: Transform3D, data: Variant) -> Array[Dictionary]:
	var defs: Array[Dictionary] = []
	if not _room.scenes.get(prefab):
		push_error("Baton: there is no scene \"%s\" in the room's Scenes." % prefab)
		return defs
	var root: Node = _room.scenes[prefab].instantiate()
	var parts := _shared_nodes(root)
	var pose_of := func(node: Node3D) -> Transform3D:
		var pose := Transform3D.IDENTITY
		while node != root:
			pose = node.transform * pose
			node = node.get_parent()
		return at * pose
	var copy := Crypto.new().generate_random_bytes(8).hex_encode()
	for part in parts:
		var def: Dictionary = part._describe(pose_of, func(body: BatonBody) -> int: return parts.find(body))
		def.prefab = prefab if parts.size() == 1 else "%s:%d:%s" % [prefab, defs.size(), copy]
		def.data = data
		defs.append(def)
	root.free()
	if defs.is_empty():
		push_error("Baton: the scene \"%s\" has no BatonBody." % prefab)
	return defs


func _marker(id: Vector4i, def: Dictionary, at: Transform3D) -> Node:
	if id in _present or id in _declared:
		return _present.get(id, _declared.get(id))
	var words: PackedStringArray = def.prefab.get_string_from_utf8().split(":")
	var scene: PackedScene = _room.scenes.get(words[0])
	var key := "%s:%s:%s" % [words[0], words[2], Vector2i(id.x, id.y)] if words.size() == 3 else str(id)
	if not scene:
		return null
	if key not in _copies:
		var root: Node = scene.instantiate()
		_add_copy(key, root, _shared_nodes(root), at)
	var parts: Array = _copies[key].parts
	var number := words[1].to_int() if words.size() == 3 else 0
	_copy_of[id] = key
	# Another player wrote the prefab.
	var fits := number >= 0 and number < parts.size() and is_instance_valid(parts[number]) and not _is_present(parts[number])
	if fits and (parts[number] is BatonJoint) == (def.joint.kind != Baton.JOINT_NONE):
		return parts[number]
	leave(id)
	return null


func _add_copy(key: String, root: Node3D, parts: Array, at: Transform3D) -> void:
	_copies[key] = {root = root, parts = parts}
	for part: Node in parts:
		part._spawned = true
		part.room = _room
	var parent := _room.spawn_parent if _room.spawn_parent else _room
	root.transform = parent.global_transform.affine_inverse() * at if parent is Node3D else at
	parent.add_child(root, true)
	for part: Node in parts:
		part._set_in_play(false)


func _admit(id: Vector4i, marker: Node) -> void:
	_present[id] = marker
	marker.id = id
	marker._set_in_play(true)


func _is_present(marker: Variant) -> bool:
	return is_instance_valid(marker) and _present.get(marker.id) == marker


static func _shared_nodes(root: Node) -> Array[Node]:
	var nodes := root.find_children("*", "", true, false)
	var parts: Array[Node] = []
	parts.append_array(nodes.filter(func(node: Node) -> bool: return node is BatonBody))
	parts.append_array(nodes.filter(func(node: Node) -> bool: return node is BatonJoint))
	return parts
