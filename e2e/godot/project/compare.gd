extends "kit.gd"
## Plays one scene with Baton, or with Godot's MultiplayerSynchronizer: the guest lifts a cube and sweeps it
## through the host's wall of 30. It prints what each frame draws, for compare_test.go. The arguments are
## "baton", "always" or "on_change"; "host" or "guest"; a URL or a port; and the Unix time at which to begin.

const HOME := Vector3(-2, 0.15, 1)
const CARRY := 6.0
const WHOLE := 16.0

var cubes: Array[RigidBody3D]
var hand := BatonHand.new()


## With MultiplayerSynchronizer the host simulates everything, and the guest sends its hand in each tick.
class RemoteHand extends Node:
	var cube: RigidBody3D
	var target: Variant

	@rpc("any_peer", "unreliable_ordered")
	func move(to: Variant) -> void:
		target = to

	@rpc("any_peer", "reliable")
	func open() -> void:
		target = null

	func _physics_process(delta: float) -> void:
		if target != null:
			cube.linear_velocity = (target - cube.position) / delta
			cube.angular_velocity = Vector3.ZERO


func run(arguments: PackedStringArray) -> void:
	Engine.max_fps = 60
	var host := arguments[1] == "host"
	var room := make_room({}, root)
	for i in 31:
		var place := Vector3(0.32 * (i % 6 - 2.5), 0.15 + 0.3 * floori(i / 6.0), 0) if i < 30 else HOME
		cubes.append(shared(box(0.3, 0.3, 0.3), 1 if i < 30 else 5, 0, place))
		cubes[i].name = "Cube%d" % i
		add(room, cubes[i])
	add(room, hand)
	var remote := RemoteHand.new()
	remote.name = "RemoteHand"
	remote.cube = cubes[-1]
	add(room, remote)
	var baton := arguments[0] == "baton"
	if baton:
		room.url = arguments[2]
		room.delay = 25
		room.loss = 0.5
		room.join()
	else:
		synchronize(host, arguments[2].to_int(), arguments[0] == "on_change")

	var began := arguments[3].to_float()
	var frames := []
	var carrying := false
	var send := func() -> void: remote.move.rpc_id(1, hand.position)
	while Time.get_unix_time_from_system() < began + WHOLE:
		await process_frame
		var t := Time.get_unix_time_from_system() - began
		hand.position = path(t)
		if not host and carrying != (t >= 0 and t < CARRY):
			carrying = not carrying
			if baton:
				expect("the hand's result", hand.grab(BatonBody.of(cubes[-1])) if carrying else hand.release(), Baton.OK)
			elif carrying:
				physics_frame.connect(send)
			else:
				physics_frame.disconnect(send)
				remote.open.rpc_id(1)
		# Packets that this frame takes in have been applied by then.
		var note := func() -> void: frames.append({time = t, hand = plain(hand), cubes = cubes.map(plain)})
		if t > -0.5:
			note.call_deferred()
	print("FRAMES ", JSON.stringify(frames))


func synchronize(host: bool, port: int, on_change: bool) -> void:
	var link := ENetMultiplayerPeer.new()
	link.set_bind_ip("127.0.0.1")
	expect("the link's result", link.create_server(port) if host else link.create_client("127.0.0.1", port), OK)
	get_multiplayer().multiplayer_peer = link
	for cube in cubes:
		var synchronizer := MultiplayerSynchronizer.new()
		synchronizer.name = "Synchronizer"
		synchronizer.replication_config = SceneReplicationConfig.new()
		for property: NodePath in [^".:position", ^".:rotation"]:
			synchronizer.replication_config.add_property(property)
			if on_change:
				synchronizer.replication_config.property_set_replication_mode(property, SceneReplicationConfig.REPLICATION_MODE_ON_CHANGE)
		cube.freeze = not host
		cube.add_child(synchronizer)


## Up at 1 m/s, and then from side to side, ever further into the wall.
static func path(t: float) -> Vector3:
	var since := clampf(t - 1, 0, CARRY - 1)
	return HOME + Vector3(2 - 2 * cos(since * 1.2), clampf(t, 0, 0.6), -0.4 * since)


static func plain(node: Node3D) -> Dictionary:
	return {x = snappedf(node.position.x, 1e-5), y = snappedf(node.position.y, 1e-5), z = snappedf(node.position.z, 1e-5)}
