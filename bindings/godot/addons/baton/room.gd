@tool
class_name BatonRoom
extends Node
## This player's place in a room, in which every [BatonBody] of the same 3D world is shared.
##
## Add one to a scene and set [member url]. Godot's own physics goes on simulating what this
## player owns, and the rest follows its owners.[br][br]
## A method that acts returns [code]Baton.OK[/code], which is zero, or one of the class
## [code]Baton[/code]'s errors. Until [signal became_ready], that is [code]Baton.ERR_NOT_READY[/code].
## An error that is the game's own fault is also logged.

const Objects := preload("internal/objects.gd")
const Rigid := preload("internal/rigid.gd")
const Setup := preload("internal/setup.gd")
const Ticker := preload("internal/ticker.gd")

## A longer hitch than this is skipped, as Godot skips its steps.
const _MOST_BEHIND := 0.25

## We have the whole room, and may act. It comes again after a pause of over a second, and after a change of scene.
signal became_ready
## We could not get in. [param error] is such as [code]Baton.ERR_UNREACHABLE[/code]. You may try again.
signal join_failed(error: int, message: String)
## A player is here, or is back.
signal player_joined(peer: int)
## A player has said goodbye, or has not been heard of for a second.
signal player_left(peer: int)
## A player is in the room, but cannot be reached.
signal link_failed(peer: int)
## After [signal link_failed], that player has been reached, or is no longer in the room.
signal link_cleared(peer: int)
## A player, who may be ourselves, has been put out.
signal kicked(peer: int, by: int)
## An object is here: it has been spawned or declared or, on a hub, has come into view.
signal spawned(body: BatonBody)
## An object has gone. If it was spawned, its scene is freed at the end of this frame.
signal despawned(body: BatonBody)
## A property of a player's has changed or, if [param peer] is zero, one of the room's.
signal property_changed(peer: int, key: String, value: Variant)
## A fact is new. See [method announce].
signal announced(key: String, value: PackedByteArray, peer: int)
## A message has come from [method send]. Another player wrote it, so check it.
signal message_received(topic: String, data: PackedByteArray, from: int)
## A player has called [method change_scene]. If the level changes too, swap its nodes now: those that are left are declared afresh.
signal scene_changed(scene_name: String, peer: int)
## Something failed, and no call could return the error. It is logged too.
signal problem(error: int, message: String)
## Every event, as [code]baton.h[/code] has it, including those that have no signal of their own.
signal event(what: Dictionary)
## After [method open], a packet is to be sent to a peer.
signal packet_ready(peer: int, packet: PackedByteArray)

## The room, on a signaling server such as [code]baton signal[/code]. For [method create_room] and the like, it names the lobby.
@export var url := "ws://localhost:8080/rooms/game":
	set(value):
		url = value
		update_configuration_warnings()
## Calls [method join] as the node enters the game.
@export var join_at_start := true
## The player's name, on a server that has no tokens.
@export var player_name := ""
## The scenes that players may [method spawn], by name. Every player needs the same.
## An object that has none here gets a plain body, from its definition.
@export var scenes: Dictionary[String, PackedScene]:
	set(value):
		scenes = value
		update_configuration_warnings()
## Where spawned scenes go in the tree. By default, that is under this node.
@export var spawn_parent: Node

@export_group("Bad network")
## Holds back each packet that we send and each that we receive, to try the game under lag.
## A round trip grows by twice this. It can be changed in play.
@export_range(0, 500, 1, "suffix:ms") var delay := 0.0:
	set(value):
		delay = value
		_set_lag()
## Adds or takes away up to this much.
@export_range(0, 200, 1, "suffix:ms") var jitter := 0.0:
	set(value):
		jitter = value
		_set_lag()
## The share of packets that is lost, each way.
@export_range(0, 100, 0.1, "suffix:%") var loss := 0.0:
	set(value):
		loss = value
		_set_lag()

@export_group("Advanced")
## The game and its version. A room admits only the same.
@export var game := ""
## Helps to predict what falls, and says which way is up. It moves nothing, and must be the
## same on every peer. The default is that of Baton's other languages.
@export var gravity := Vector3(0, -9.81, 0)
## Any other fields of [code]BatonConfig[/code], such as [code]{"network": {"watcher": true}}[/code].
@export var config: Dictionary

## For a server that asks for one. Set it again when a [signal problem] is [code]Baton.ERR_TOKEN[/code].
var token := "":
	set(value):
		token = value
		if _objects:
			Baton.baton_set_token(handle, token)
## For the functions of the class [code]Baton[/code]. It is zero outside a room.
var handle := 0
## Our id, once we are in.
var self_id := 0
## Returns a steady time in seconds. Replace it to play in virtual time.
var clock := func() -> float: return Time.get_ticks_usec() / 1e6

var _objects: Objects
var _ticker: Ticker
var _step: float
var _now := -INF
var _stepping := false
var _own_transport := false
var _closing: Array[int]


func _enter_tree() -> void:
	if Engine.is_editor_hint():
		return
	add_to_group(Setup.ROOMS)
	# Baton's turn comes after the game's, and goes on in a pause, or the others would take our objects.
	process_priority = 1 << 20
	process_physics_priority = 1 << 20
	process_mode = PROCESS_MODE_ALWAYS
	get_tree().physics_frame.connect(_begin_physics_frame)
	get_tree().process_frame.connect(_begin_frame)


func _ready() -> void:
	if not Engine.is_editor_hint():
		Setup.warn(self)
		if join_at_start:
			join.call_deferred()


func _exit_tree() -> void:
	if Engine.is_editor_hint():
		return
	get_tree().physics_frame.disconnect(_begin_physics_frame)
	get_tree().process_frame.disconnect(_begin_frame)
	leave()
	while _closing:
		WorkerThreadPool.wait_for_task_completion(_closing.pop_back())


func _get_configuration_warnings() -> PackedStringArray:
	return Setup.warnings({
		"Url must be like ws://HOST/rooms/NAME, or start with wss://.": not RegEx.create_from_string("^wss?://.+/rooms/.").search(url),
		"Hands and joints need Jolt. In the project's settings, set Physics > 3D > Physics Engine to Jolt Physics.":
			ProjectSettings.get_setting("physics/3d/physics_engine") != "Jolt Physics",
		"Physics must run on the main thread. In the project's settings, turn off Physics > 3D > Run on Separate Thread.":
			ProjectSettings.get_setting("physics/3d/run_on_separate_thread"),
		"Each of Scenes needs a scene, and a name that is not empty and has no colon.":
			scenes.keys().any(func(key: String) -> bool: return key.is_empty() or ":" in key or not scenes[key]),
	})


## Starts to enter the room at [member url]. Then comes [signal became_ready], or [signal join_failed].
func join() -> void:
	_enter(Baton.baton_join(url, _config(), null))


## Enters a new room of the lobby at [member url]. The listing may have [code]size[/code],
## [code]listed[/code], [code]locked[/code], and [code]properties[/code], which maps text to text.
func create_room(listing := {}) -> void:
	_enter(Baton.baton_create_room(url, _with_pairs(listing), _config(), null))


## Enters the lobby's room that has a code, as a player typed it.
func join_code(code: String) -> void:
	_enter(Baton.baton_join_code(url, code, _config(), null))


## Enters the lobby's fullest room that has a seat and fits the query's [code]size[/code] and
## [code]properties[/code], or else creates one.
func quick_match(query := {}) -> void:
	_enter(Baton.baton_quick_match(url, _with_pairs(query), _config(), null))


## Asks the lobby for a page of its rooms: use it with [code]await[/code]. The query may also have
## [code]vacant[/code], [code]limit[/code] and [code]after[/code]. The page has [code]rooms[/code],
## [code]total[/code] and [code]next[/code], and [code]error[/code] and [code]message[/code] say how it went.
func list_rooms(query := {}) -> Dictionary:
	var search: Variant = Baton.baton_list_rooms(url, _with_pairs(query), _config())
	var page: Variant = null if search == null else Baton.baton_search_page(search)
	while Baton.last_result() == Baton.ERR_JOINING:
		await Engine.get_main_loop().process_frame
		page = Baton.baton_search_page(search)
	var answer := {rooms = [], total = 0, next = "", error = Baton.last_result(), message = Baton.last_error() if page == null else ""}
	answer.merge(page if page else {}, true)
	answer.rooms = answer.rooms.map(_with_map)
	if search != null:
		Baton.baton_search_free(search)
	return answer


## Describes our room, as [method create_room] has it, with [code]code[/code], [code]players[/code] and [code]watchers[/code].
func get_listing() -> Dictionary:
	return _with_map(Baton.baton_listing(handle)) if _objects else {}


## Changes those of [code]listed[/code], [code]locked[/code] and [code]properties[/code] that are given.
func set_listing(changes: Dictionary) -> int:
	return _act(Baton.baton_set_listing(handle, _with_pairs(get_listing().merged(changes, true))))


## Enters a room over a transport of the game's own, which may lose and reorder. [param id] must be
## random, and not zero. Then use [method set_members], [signal packet_ready] and [method deliver].
func open(id: int) -> void:
	_enter(Baton.baton_new(id, _config(), null), true)


## After [method open], says who is in the room, ourselves included.
func set_members(ids: Array[int]) -> int:
	return _act(Baton.baton_set_members(handle, ids.map(func(id: int) -> Dictionary: return {id = id})))


## After [method open], hands over a packet that has come.
func deliver(from: int, packet: PackedByteArray) -> int:
	Baton.baton_deliver(handle, from, packet)
	return Setup.outcome(self)


## Says goodbye. Spawned scenes are freed, and the scene's own bodies go on alone.
func leave() -> void:
	if handle == 0:
		return
	if _own_transport:
		Baton.baton_leave(handle)
		_send_packets()
	if _objects:
		_objects.close()
	var closing := handle
	_closing.append(WorkerThreadPool.add_task(func() -> void: Baton.baton_close(closing)))
	handle = 0
	self_id = 0
	_ticker = null
	_objects = null
	_stepping = false


## Whether we are in step with the room, and may act.
func is_ready() -> bool:
	return get_status().get("ready", false)


## Has [code]ready[/code], [code]progress[/code], [code]now[/code], [code]referee[/code] and the rest of [code]BatonStatus[/code].
func get_status() -> Dictionary:
	return Baton.baton_status(handle) if _objects else {}


## Lists everyone's ids, ours included.
func get_players() -> Array[int]:
	return Array(Baton.baton_members(handle).map(func(member: Dictionary) -> int: return member.id), TYPE_INT, &"", null)


## Returns the name of a player who is here or has lately left, or an empty one.
func get_player_name(peer: int) -> String:
	return Baton.baton_member(handle, peer).name.get_string_from_utf8() if _objects else ""


## Lists each other player's [code]peer[/code], [code]route[/code], [code]round_trip[/code], [code]loss[/code] and the rest of [code]BatonLink[/code].
func get_links() -> Array:
	return Baton.baton_links(handle)


## Lists the objects that are here, but for joints.
func get_bodies() -> Array[BatonBody]:
	var bodies: Array[BatonBody] = []
	if _objects:
		bodies.assign(_objects.stage.all().filter(func(marker: Node) -> bool: return marker is BatonBody))
	return bodies


## Returns the body of an object, or null if that is not here.
func get_body(id: Vector4i) -> BatonBody:
	return _objects.stage.find(id) as BatonBody if _objects else null


## Makes one of [member scenes] for every player, and returns its root, or null. We own it at
## first. [param data] becomes each [member BatonBody.data]. The scene may have several bodies, and joints.
func spawn(scene_name: String, at := Transform3D.IDENTITY, data := PackedByteArray()) -> Node3D:
	if not _objects:
		return null
	var ids: Array[Vector4i] = []
	for def in _objects.stage.describe(scene_name, at, data):
		for end: String in ["joint_a", "joint_b"]:
			def[end] = ids[def[end]] if def.get(end) != null else null
		var id: Variant = Baton.baton_spawn(handle, def)
		if id == null:
			Setup.outcome(self)
			while ids:
				Baton.baton_despawn(handle, ids.pop_back())
			break
		ids.append(id)
	_objects.sync()
	return _objects.stage.root_of(ids[0]) if ids and _objects else null


## Sets a property of the room's, which anyone may. It may be any value that [BatonCbor] takes, and null deletes it.
func set_property(key: String, value: Variant) -> int:
	return _set_property({}, key, value)


## Sets a property of our player's.
func set_player_property(key: String, value: Variant) -> int:
	return _set_property({peer = self_id}, key, value)


## Returns a property of the room's or, given a peer, of that player's. It is null if it is not set.
func get_property(key: String, peer := 0) -> Variant:
	return _get_property({peer = peer}, key)


## Sends a message to one player, or with zero to all the others. [method BatonCbor.encode] makes bytes of a value.
## It comes once and in order or, if it is [param unreliable], at most once and in any order.
func send(topic: String, data := PackedByteArray(), to := 0, unreliable := false) -> int:
	return _act(Baton.baton_send(handle, {topic = topic, data = data, to = to, unreliable = unreliable}))


## Says that something has happened, such as "goal/7". Of those who announce one key, the
## earliest stands for everyone. If there is a witness, only its owner may announce.
func announce(key: String, value := PackedByteArray(), witness: BatonBody = null) -> int:
	return _act(Baton.baton_announce(handle, key, value, witness.id if witness else Vector4i.ZERO))


## Puts a player out of the room.
func kick(peer: int) -> int:
	return _act(Baton.baton_kick(handle, peer))


## Returns the room without its players, or nothing if we are not ready.
func save() -> PackedByteArray:
	var saved: Variant = Baton.baton_save(handle)
	if saved == null:
		return PackedByteArray()
	var bytes: PackedByteArray = Baton.baton_save_write(saved)
	Baton.baton_save_free(saved)
	return bytes


## Replaces the room for every player with what [method save] gave, or with nothing but the scene's own objects.
func change_scene(scene_name: String, saved := PackedByteArray()) -> int:
	var from: Variant = Baton.baton_save_read(saved) if saved else 0
	if from == null:
		return Setup.outcome(self)
	var result := _act(Baton.baton_change_scene(handle, scene_name, from))
	Baton.baton_save_free(from)
	return result


## The time for which this frame is drawn, on [member clock].
func get_display_time() -> float:
	return _now + _step * (1.0 if Engine.is_in_physics_frame() and not _stepping else 0.0 if _stepping else Engine.get_physics_interpolation_fraction())


## Takes what a call of Baton's has just returned. The game sees its effect in this frame.
func _act(_returned: Variant) -> int:
	var result := Setup.outcome(self)
	if _objects:
		_objects.sync()
	return result


func _set_property(scope: Dictionary, key: String, value: Variant) -> int:
	if value == null:
		return _act(Baton.baton_set(handle, scope, key, {}))
	var bytes := BatonCbor.encode(value)
	# No bytes would delete the property.
	return _act(Baton.baton_set(handle, scope, key, {kind = Baton.VALUE_CBOR, bytes = bytes})) if bytes else Baton.ERR_INVALID


func _get_property(scope: Dictionary, key: String) -> Variant:
	var value: Variant = Baton.baton_get(handle, scope, key)
	match Baton.VALUE_NONE if value == null else value.kind:
		Baton.VALUE_BOOL:
			return value.integer != 0
		Baton.VALUE_INTEGER:
			return value.integer
		Baton.VALUE_NUMBER:
			return value.number
		Baton.VALUE_TEXT:
			return value.bytes.get_string_from_utf8()
		Baton.VALUE_BYTES:
			return value.bytes
		Baton.VALUE_CBOR:
			return BatonCbor.decode(value.bytes)
	return null


func _config() -> Dictionary:
	var all := config.merged({tick_rate = Engine.physics_ticks_per_second, gravity = gravity, no_gravity = gravity == Vector3.ZERO})
	all.network = config.get("network", {}).merged({name = player_name, game = game, token = token})
	return all


func _enter(started: Variant, own_transport := false) -> void:
	if started == null:
		_fail()
		return
	leave()
	handle = started
	_own_transport = own_transport
	_poll_join()


func _poll_join() -> void:
	match Baton.baton_join_status(handle):
		Baton.ERR_JOINING:
			pass
		Baton.OK:
			_step = 1.0 / Engine.physics_ticks_per_second
			_now = clock.call()
			_objects = Objects.new(self, _step)
			_ticker = Ticker.new(handle, _objects, _step)
			_ticker.impacted.connect(_tell_impact)
			self_id = get_status().self
			_set_lag()
			get_tree().call_group(Setup.DECLARED, &"_declare")
		_:
			_fail()


func _fail() -> void:
	var error: int = Baton.last_result()
	var message: String = Baton.last_error()
	leave()
	if join_failed.get_connections().is_empty():
		push_error("Baton: cannot join %s: %s" % [url, message])
	join_failed.emit(error, message)


func _set_lag() -> void:
	if _objects:
		_act(Baton.baton_set_lag(handle, {delay = delay / 1000, jitter = jitter / 1000, loss = loss / 100}))


func _tracked() -> Array[Node]:
	return get_tree().get_nodes_in_group(Setup.TRACKED).filter(func(node: Node) -> bool: return node.room == self)


func _begin_physics_frame() -> void:
	_end_tick()
	if not _objects:
		return
	for rigid: Rigid in _objects.lively:
		rigid.show(rigid.pose())
	for node in _tracked():
		node._begin_tick()


func _physics_process(_delta: float) -> void:
	if not _objects:
		return
	var time: float = clock.call()
	_now = time if time - _now > _MOST_BEHIND else _now + _step
	_stepping = true
	var ticker := _ticker
	ticker.begin(_now)
	var tracked := _tracked()
	var hands: Array[Dictionary] = []
	# The avatar goes first, since it may move the hands.
	for node: Node in tracked.filter(is_instance_of.bind(BatonAvatar)) + tracked.filter(is_instance_of.bind(BatonHand)):
		node._tick(_now, hands)
	ticker.before_step(hands)


## Godot steps after the last script of a tick, so the tick ends before the first that follows.
func _end_tick() -> void:
	if not _stepping:
		return
	_stepping = false
	var ticker := _ticker # The game may leave when it hears of an impact.
	ticker.after_step()
	if _own_transport:
		_send_packets()
	for what: Dictionary in Baton.baton_events(handle):
		if _objects:
			_tell(what)
	for message: Dictionary in Baton.baton_messages(handle):
		var body := get_body(message.object)
		var heard := body.message_received if body else message_received
		heard.emit(message.topic.get_string_from_utf8(), message.data, message.from)


func _begin_frame() -> void:
	if handle != 0 and not _objects:
		_poll_join()
	_end_tick()
	if not _objects:
		return
	var time := get_display_time()
	for rigid: Rigid in _objects.lively.keys():
		var view: Variant = Baton.baton_view(handle, rigid.id, time)
		if view == null:
			continue
		rigid.show(view.state.pose)
		if view.resting and not rigid.held and not rigid.is_awake():
			if not rigid.simulated:
				rigid.place(view.state.pose)
			_objects.lively.erase(rigid)


func _process(_delta: float) -> void:
	if _objects:
		for node in _tracked():
			node._end_frame(get_display_time())


func _send_packets() -> void:
	for packet: Dictionary in Baton.baton_outgoing(handle):
		packet_ready.emit(packet.peer, packet.data)


func _tell(what: Dictionary) -> void:
	var key: String = what.key.get_string_from_utf8()
	match what.kind:
		Baton.EVENT_READY:
			_objects.stage.hide_absent()
			became_ready.emit()
		Baton.EVENT_JOINED:
			player_joined.emit(what.peer)
		Baton.EVENT_LEFT:
			player_left.emit(what.peer)
		Baton.EVENT_LINK_FAILED:
			link_failed.emit(what.peer)
		Baton.EVENT_LINK_CLEARED:
			link_cleared.emit(what.peer)
		Baton.EVENT_KICKED:
			kicked.emit(what.peer, what.by)
		Baton.EVENT_ANNOUNCED:
			announced.emit(key, what.value, what.peer)
		Baton.EVENT_SCENE_CHANGED:
			scene_changed.emit(key, what.peer)
			if _objects:
				_objects.stage.end_scene()
				get_tree().call_group(Setup.DECLARED, &"_declare")
		Baton.EVENT_BROKE:
			_objects.stage.tell_break(what.object)
		Baton.EVENT_DESPAWNED:
			_objects.stage.tell_despawn(what.object)
		Baton.EVENT_PROBLEM:
			push_warning("Baton: " + what.message.get_string_from_utf8())
			problem.emit(what.error, what.message.get_string_from_utf8())
		Baton.EVENT_PROPERTY_CHANGED when what.object == Vector4i.ZERO:
			property_changed.emit(what.peer, key, BatonCbor.decode(what.value))
		_:
			if get_body(what.object):
				get_body(what.object)._tell(what)
	event.emit(what)


func _tell_impact(impact: Dictionary) -> void:
	var a := get_body(impact.a)
	var b := get_body(impact.b)
	if a and b:
		a.hit.emit(b, impact.point, -impact.normal, impact.impulse)
		b.hit.emit(a, impact.point, impact.normal, impact.impulse)


## C has a listing's properties as a list of pairs.
static func _with_pairs(listing: Dictionary) -> Dictionary:
	var map: Dictionary = listing.get("properties", {})
	return listing.merged({properties = map.keys().map(func(key: Variant) -> Dictionary: return {key = key, value = map[key]})}, true)


static func _with_map(listing: Dictionary) -> Dictionary:
	var map := {}
	for pair: Dictionary in listing.properties:
		map[pair.key] = pair.value
	return listing.merged({properties = map}, true)
