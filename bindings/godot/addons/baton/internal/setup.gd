extends RefCounted
## What the nodes share in finding their room, and in saying what is set up wrongly.

const ROOMS := &"baton_rooms"
## Each node of this group has [code]_declare[/code], and each of the next
## [code]_begin_tick[/code], [code]_tick[/code] and [code]_end_frame[/code].
const DECLARED := &"baton_declared"
const TRACKED := &"baton_tracked"

## The results that are no part of play, but a fault of the game's.
const FAULTS: Array[int] = [
	Baton.ERR_INVALID, Baton.ERR_NULL, Baton.ERR_INTERNAL, Baton.ERR_OTHER, Baton.ERR_LIMIT, Baton.ERR_CONFLICT, Baton.ERR_INCOMPATIBLE,
]


## Finds the room that shares a node's 3D world.
static func room_of(node: Node) -> BatonRoom:
	if node.is_inside_tree():
		for room: BatonRoom in node.get_tree().get_nodes_in_group(ROOMS):
			if room.get_viewport().find_world_3d() == node.get_viewport().find_world_3d():
				return room
	return null


## The name of a scene object, which is the same for every player who has that scene.
static func name_of(marker: Node, node: Node) -> String:
	return marker.object_name if marker.object_name else str(node.get_viewport().get_path_to(node))


static func find_child(parent: Node, type: Variant) -> Node:
	for child in parent.get_children() if parent else []:
		if is_instance_of(child, type):
			return child
	return null


## Returns how the last call went, and logs it if that is the game's fault.
static func outcome(caller: Node) -> int:
	var result: int = Baton.last_result()
	if result in FAULTS:
		push_error("Baton: %s: %s" % [caller.get_path() if caller.is_inside_tree() else caller.name, Baton.last_error()])
	return Baton.ERR_NOT_READY if result in [Baton.ERR_STALE, Baton.ERR_JOINING] else result


## Keeps the warnings whose conditions hold.
static func warnings(conditions: Dictionary[String, bool]) -> PackedStringArray:
	return PackedStringArray(conditions.keys().filter(func(warning: String) -> bool: return conditions[warning]))


## A game that is run says the same as the editor, for the nodes that it makes itself, once it has set them up.
static func warn(node: Node) -> void:
	_warn_now.call_deferred(node)


static func _warn_now(node: Variant) -> void:
	for warning: String in node._get_configuration_warnings() if is_instance_valid(node) and node.is_inside_tree() else []:
		push_warning("Baton: %s: %s" % [node.get_path(), warning])
