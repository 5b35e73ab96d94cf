extends "kit.gd"
## Tries the nodes one by one, with two rooms in this Godot and in virtual time. It runs every
## method whose name starts with check_, or those that the arguments name.

var ann: BatonRoom
var bob: BatonRoom
var heard := []


func run(arguments: PackedStringArray) -> void:
	for method in get_script().get_script_method_list():
		if not method.name.begins_with("check_") or arguments and method.name not in arguments:
			continue
		print("-- ", method.name)
		var scenes: Dictionary[String, PackedScene] = {crate = packed(shared(box(0.4, 0.4, 0.4), 10)), car = packed(car()), pieces = packed(pieces())}
		ann = make_room(scenes)
		bob = make_room(scenes)
		heard.clear()
		await call(method.name)
		for room: BatonRoom in [ann, bob]:
			room.get_parent().queue_free()
		await process_frame


func meet() -> void:
	await process_frame
	ann.packet_ready.connect(func(_to: int, packet: PackedByteArray) -> void: if is_instance_valid(bob): bob.deliver(1, packet))
	bob.packet_ready.connect(func(_to: int, packet: PackedByteArray) -> void: if is_instance_valid(ann): ann.deliver(2, packet))
	open(ann, 1)
	open(bob, 2)
	await play(2)


## Puts a node in both players' scenes, and returns both.
func in_both(named: String, make: Callable) -> Array:
	return [ann, bob].map(func(room: BatonRoom) -> Node:
		var node: Node = make.call()
		node.name = named
		return add(room, node))


func spawn(prefab: String, pose: Transform3D) -> BatonBody:
	return BatonBody.of(ann.spawn(prefab, pose))


func near(what: String, node: Node3D, want: Vector3, most: float) -> void:
	within("%s, at %v, from its place" % [what, node.global_position], node.global_position.distance_to(want), 0, most)


static func car() -> Node3D:
	var chassis := shared(box(1, 0.2, 2), 100)
	for corner: Vector3 in [Vector3(-0.7, -0.2, -0.8), Vector3(0.7, -0.2, -0.8), Vector3(-0.7, -0.2, 0.8), Vector3(0.7, -0.2, 0.8)]:
		var tyre := SphereShape3D.new()
		tyre.radius = 0.3
		var joint := BatonJoint.new()
		joint.kind = BatonJoint.Kind.WHEEL
		joint.body_a = chassis
		joint.body_b = shared(tyre, 10, 0, corner, 1)
		joint.position = corner
		joint.stiffness = 8000
		joint.damping = 600
		chassis.add_child(joint.body_b)
		chassis.add_child(joint)
	return chassis


static func pieces() -> Node3D:
	var all := Node3D.new()
	for x: float in [-0.11, 0.11]:
		all.add_child(shared(box(0.2, 0.2, 0.2), 1, 0, Vector3(x, 0, 0)))
	return all


func check_a_scene_object_falls_and_is_thrown() -> void:
	var cubes := in_both("Cube", func() -> Node: return shared(box(0.4, 0.4, 0.4), 1, 0, Vector3(0, 2, 0)))
	await meet()
	await play(2)
	near("the fallen cube", cubes[1], Vector3(0, 0.2, 0), 0.025)
	var hands := [add(ann, BatonHand.new()), add(bob, BatonHand.new())]
	for hand: BatonHand in hands:
		hand.position = Vector3(0, 0.45, 0)
	expect("Bob's grab", hands[1].grab(), Baton.OK)
	await play(1, func(t: float) -> void: hands[1].position.y = 0.45 + smoothstep(0, 0.5, t))
	near("the held cube, for Ann", cubes[0], Vector3(0, 1.2, 0), 0.03)
	expect("Ann's grab", hands[0].grab(BatonBody.of(cubes[0])), Baton.ERR_HELD)
	await play(0.2, func(t: float) -> void: hands[1].position.x = 4 * t)
	within("how far the cube is drawn behind the hand", hands[1].position.x - cubes[1].position.x, -0.005, 0.005)
	hands[1].release()
	within("the throw's speed", BatonBody.of(cubes[1]).inspect().state.velocity.x, 3.9, 4.1)
	await play(4)
	near("the thrown cube, for Ann", cubes[0], cubes[1].global_position, 0.001)
	expect("whether it rests", BatonBody.of(cubes[0]).inspect().resting, true)
	BatonBody.of(cubes[0]).despawn()
	await play(0.5)
	expect("whether the despawned cube shows", cubes[1].visible, false)
	bob.leave()
	await play(0.5)
	expect("whether it shows after leaving", cubes[1].visible, true)
	expect("Ann's players", ann.get_players().size(), 1)


func check_a_throw_takes_a_stack_and_both_hear() -> void:
	await meet()
	var stack := range(3).map(func(i: int) -> BatonBody: return spawn("crate", at(0, 0.2 + 0.4 * i, 0)))
	await play(2)
	var rock := BatonBody.of(bob.spawn("crate", at(-2, 0.7, 0)))
	rock.hit.connect(func(_other: BatonBody, _point: Vector3, normal: Vector3, impulse: float) -> void: heard.append(normal.x * impulse))
	rock.push(Vector3(8, 1, 0))
	await play(5)
	expect("the stack's owners", stack.map(func(body: BatonBody) -> int: return body.get_owner_id()), [2, 2, 2])
	within("the hardest blow on the rock", heard.min(), -80, -20)
	for body: BatonBody in stack:
		near("a crate, for Bob", bob.get_body(body.id).node, body.node.global_position, 0.001)


func check_a_held_thing_stops_at_a_wall() -> void:
	in_both("Wall", func() -> Node: return shaped(StaticBody3D.new(), box(0.1, 4, 4), Vector3(1, 2, 0)))
	await meet()
	var crate := spawn("crate", at(0, 1, 0))
	var hand: BatonHand = add(ann, BatonHand.new())
	hand.position = Vector3(0, 1, 0)
	hand.grab(crate)
	await play(2, func(t: float) -> void: hand.position.x = minf(5 * t, 1.5))
	near("the crate", crate.node, Vector3(0.75, 1, 0), 0.05)


func check_joints() -> void:
	var joined := func(named: String, position: Vector3, pivot: Transform3D, settings: Dictionary) -> Array:
		var bodies := in_both(named, func() -> Node: return shared(box(2, 0.2, 0.2), 2, 0, position))
		var joints := in_both(named + "Joint", BatonJoint.new)
		for i in 2:
			joints[i].transform = pivot
			joints[i].body_b = bodies[i]
			for setting: String in settings:
				joints[i].set(setting, settings[setting])
		return bodies + joints
	var motor := {limited = true, lower = -0.1, upper = PI / 2, motor_force = 50}
	var upright := Basis(Vector3.BACK, PI / 2)
	var door: Array = joined.call("Door", Vector3(1, 2, 0), Transform3D(upright, Vector3(0, 2, 0)), motor)
	var bolt: Array = joined.call("Bolt", Vector3(5, 2, 0), at(5, 2, 0), motor.merged({kind = BatonJoint.Kind.SLIDER, motor_speed = 1}))
	var lamp: Array = joined.call("Lamp", Vector3(9, 2, 0), at(9, 3, 0), {kind = BatonJoint.Kind.DISTANCE, limited = true, upper = 1.5})
	var rod: Array = joined.call("Rod", Vector3(13, 3, 0), at(12, 3, 0), {kind = BatonJoint.Kind.DISTANCE})
	var sign: Array = joined.call("Sign", Vector3(16, 2, 0), at(15, 2, 0), {kind = BatonJoint.Kind.FIXED})
	var lever: Array = joined.call("Lever", Vector3(21, 2, 0), Transform3D(upright, Vector3(20, 2, 0)), {stiffness = 200, damping = 40, target = 0.5})
	var arm: Array = joined.call("Arm", Vector3(26, 2, 0), at(25, 2, 0), {kind = BatonJoint.Kind.BALL, limited = true, lower = -0.1, upper = 0.1})
	await meet()
	expect("Bob's control", door[3].set_control(1, 50), Baton.OK)
	await play(4)
	near("the door", door[0], Vector3(0, 2, -1), 0.03)
	near("the bolt", bolt[1], Vector3(5 + PI / 2, 2, 0), 0.03)
	near("the lamp", lamp[1], Vector3(9, 1.5, 0), 0.03)
	within("the rod's length", rod[1].global_position.distance_to(Vector3(12, 3, 0)), 0.97, 1.03)
	near("the sign", sign[1], Vector3(16, 2, 0), 0.03)
	near("the lever", lever[1], Vector3(20 + cos(0.5), 2, -sin(0.5)), 0.03)
	near("the arm", arm[1], Vector3(25 + cos(0.5), 2 - sin(0.5), 0), 0.03)
	sign[2].broke.connect(heard.append.bind("broke"))
	BatonBody.of(sign[1]).push(Vector3.UP * 0.01)
	expect("the snap", sign[3].break_joint(), Baton.OK)
	await play(2)
	expect("what Ann heard", heard, ["broke"])
	door[2].broke.connect(heard.append.bind("despawned"))
	expect("the despawn", Baton.baton_despawn(ann.handle, door[2].id), Baton.OK)
	await play(0.5)
	expect("what Ann heard of a despawn", heard, ["broke"])
	near("the broken sign", sign[0], Vector3(16, 0.1, 0), 0.03)


func check_a_spawned_car_drives_and_turns() -> void:
	await meet()
	ann.spawn("car", at(0, 0.5, 0))
	await play(1)
	var chassis: Node3D = bob.get_child(0)
	expect("how many scenes Bob has made", bob.get_child_count(), 1)
	expect("Bob's keeping", BatonBody.of(chassis).keep(), Baton.OK)
	var wheels := chassis.get_children().filter(is_instance_of.bind(BatonJoint))
	await play(3, func(t: float) -> void:
		for i in 4:
			wheels[i].set_control(-6, 100, 0.3 if i < 2 and t > 1.5 else 0.0))
	var seen: Vector3 = ann.get_child(0).global_position
	within("the way forward", -seen.z, 3.5, 5.6)
	within("the way to the left", -seen.x, 0.2, 2)


func check_what_is_attached_or_seated_goes_along() -> void:
	var lifts := in_both("Lift", func() -> Node:
		var lift := shaped(AnimatableBody3D.new(), box(3, 0.2, 3), Vector3(0, 0.1, 0))
		lift.add_child(BatonBody.new())
		return lift)
	var origin: Node3D = add(bob, Node3D.new())
	var avatars := [BatonAvatar.new(), BatonAvatar.new()]
	avatars[0].head = add(ann, Node3D.new())
	avatars[1].head = Node3D.new()
	avatars[1].head.position.y = 1.7
	origin.add_child(avatars[1].head)
	origin.add_child(avatars[1])
	add(ann, avatars[0])
	await meet()
	var load_on := BatonBody.of(bob.spawn("crate", at(1, 0.4, 0)))
	var lamp := BatonBody.of(bob.spawn("crate", at(5, 0.2, 0)))
	expect("the attaching", lamp.attach(BatonBody.of(lifts[1]), at(-1, 1, 0)), Baton.OK)
	expect("the seating", avatars[1].attach(BatonBody.of(lifts[1])), Baton.OK)
	BatonBody.of(lifts[0]).move(lifts[0].global_transform.translated(Vector3.UP * 0.001))
	await play(1)
	for tick in 150:
		await physics_frame
		lifts[0].position = Vector3(travel(tick / 60.0, 2), 0.1 + travel(tick / 60.0, 1), 0)
	await process_frame
	var lift: Vector3 = BatonBody.of(lifts[0]).view().state.pose.origin
	within("the lift's way, for Bob", lifts[1].global_position.x, 3.5, 4)
	near("the load, for Ann", ann.get_body(load_on.id).node, lift + Vector3(1, 0.3, 0), 0.05)
	near("the lamp, for Ann", ann.get_body(lamp.id).node, lift + Vector3(-1, 1, 0), 0.01)
	near("Bob's head, for Ann", avatars[0].get_avatar(2).get_node("Head"), lift + Vector3(0, 1.6, 0), 0.05)
	expect("the number of bodies, which no part of an avatar is", ann.get_bodies().size(), 3)
	expect("the lamp's carrier", lamp.get_carrier(), BatonBody.of(lifts[1]))


func check_redefining_replacing_and_saving() -> void:
	await meet()
	var crate := spawn("crate", at(0, 0.2, 0))
	await play(1)
	var his := bob.get_body(crate.id)
	his.redefined.connect(heard.append.bind("redefined"))
	his.vanished.connect(heard.append.bind("vanished"))
	crate.node.get_child(0).shape = box(0.2, 0.2, 0.2)
	crate.node.mass = 3
	expect("the redefining", crate.redefine(), Baton.OK)
	await play(2)
	expect("the mass, for Bob", his.node.mass, 3.0)
	near("the smaller crate", his.node, Vector3(0, 0.1, 0), 0.025)
	var saved := bob.save()
	for body: BatonBody in [crate, his]:
		expect("the replacing", body.replace("pieces", at(0, 0.1, 0)), Baton.OK)
	await play(1)
	expect("what Bob heard", heard, ["redefined", "vanished"])
	expect("the objects and scenes", [ann.get_bodies().size(), bob.get_bodies().size(), ann.get_child_count(), bob.get_child_count()], [2, 2, 1, 1])
	expect("the change of scene", bob.change_scene("again", saved), Baton.OK)
	await play(2)
	expect("Ann's masses", ann.get_bodies().map(func(body: BatonBody) -> float: return body.node.mass), [3.0])


func check_a_change_of_scene_keeps_the_scenes_own_objects() -> void:
	var cubes := in_both("Cube", func() -> Node: return shared(box(0.4, 0.4, 0.4), 1, 0, Vector3(0, 0.2, 0)))
	await meet()
	BatonBody.of(cubes[0]).teleport(at(3, 0.2, 0))
	await play(1.5)
	var saved := ann.save()
	for scene: Array in [[PackedByteArray(), 0], [saved, 3]]:
		expect("the change of scene", ann.change_scene("again", scene[0]), Baton.OK)
		await play(2)
		for cube: Node3D in cubes:
			near("the cube", cube, Vector3(scene[1], 0.2, 0), 0.01)
			expect("whether it shows, and can be pushed", [cube.visible, BatonBody.of(cube).push(Vector3.UP * 0.1)], [true, Baton.OK])
			await play(1)


func check_a_node_may_go_and_come_back() -> void:
	var make := func() -> Node: return shared(box(0.4, 0.4, 0.4), 1, 0, Vector3(0, 0.2, 0))
	var cubes := in_both("Cube", make)
	await meet()
	cubes[1].free()
	BatonBody.of(cubes[0]).teleport(at(3, 1, 0))
	await play(2)
	var again: Node3D = make.call()
	again.name = "Cube"
	add(bob, again)
	await play(0.2)
	near("the new node", again, cubes[0].global_position, 0.001)


func check_properties_messages_and_facts() -> void:
	await meet()
	var crate := spawn("crate", at(0, 0.2, 0))
	var values := [true, -7, 1 << 40, 0.1, "é", PackedByteArray([1, 2]), [1, null, {"a": Vector3(1, 2, 3)}], Color.RED]
	bob.property_changed.connect(func(peer: int, key: String, value: Variant) -> void: if peer: heard.append([peer, key, value]))
	bob.message_received.connect(func(topic: String, data: PackedByteArray, from: int) -> void: heard.append([topic, data, from]))
	bob.announced.connect(func(key: String, _value: PackedByteArray, peer: int) -> void: heard.append([key, peer]))
	crate.message_received.connect(func(topic: String, _data: PackedByteArray, from: int) -> void: heard.append([topic, from]))
	for i in values.size():
		ann.set_property(str(i), values[i])
	crate.set_property("paint", "red")
	for act: Callable in [ann.set_player_property.bind("team", 2), ann.send.bind("hello", PackedByteArray([9])), ann.announce.bind("goal"),
			func() -> int: return bob.get_body(crate.id).send_to_owner("knock")]:
		expect("the result", act.call(), Baton.OK)
		await play(0.6)
	expect("the properties", range(values.size()).map(func(i: int) -> Variant: return bob.get_property(str(i))), values)
	Engine.print_error_messages = false
	var refused := ann.set_property("0", RID())
	Engine.print_error_messages = true
	expect("a value that cannot be sent", [refused, ann.get_property("0")], [Baton.ERR_INVALID, true])
	expect("the object's", bob.get_body(crate.id).get_property("paint"), "red")
	expect("what was heard", heard, [[1, "team", 2], ["hello", PackedByteArray([9]), 1], ["goal", 1], ["knock", 2]])
	var overlay: BatonOverlay = add(bob, BatonOverlay.new())
	expect("the overlay's line for Ann", overlay.get_lines()[1].get_slice(",", 0), "Player 0001: owns 1")
	within("the round trip", bob.get_links()[0].round_trip, 0.09, 0.15)


func check_voice() -> void:
	var voices := [ann, bob].map(func(room: BatonRoom) -> BatonVoice:
		var voice := BatonVoice.new()
		voice.microphone = false
		return add(room, voice))
	await meet()
	voices[1].heard.connect(func(_peer: int, samples: PackedFloat32Array) -> void: heard.append_array(samples))
	var said := [0]
	var sing := func(t: float) -> void:
		var samples := range(said[0], int(t * 44100)).map(func(i: int) -> float: return 0.3 * sin(TAU * 440 * i / 44100))
		said[0] += samples.size()
		voices[0].say(PackedFloat32Array(samples), 44100)
	await play(1.5, sing)
	var last := heard.slice(-24000)
	within("the pitch", range(1, last.size()).filter(func(i: int) -> bool: return last[i - 1] < 0 and last[i] >= 0).size() * 2, 430, 450)
	within("the level", voices[1].get_level(1), 0.15, 0.3)
	voices[0].muted = true
	said[0] = 0
	await play(0.5, sing)
	heard.clear()
	said[0] = 0
	await play(0.5, sing)
	expect("the samples heard while muted", heard.size(), 0)


func check_fingers() -> void:
	var tracker := XRHandTracker.new()
	tracker.name = &"/user/hand_tracker/left"
	tracker.has_tracking_data = true
	for joint in Baton.HAND_JOINTS:
		tracker.set_hand_joint_transform(joint, at(-0.2, 1, -0.002 * joint))
	XRServer.add_tracker(tracker)
	var origin := XROrigin3D.new()
	origin.position.x = 5
	origin.add_child(XRCamera3D.new())
	origin.get_child(0).position.y = 1.5
	origin.add_child(BatonAvatar.new())
	add(ann, origin)
	var his := BatonAvatar.new()
	his.head = add(bob, Node3D.new())
	add(bob, his)
	await meet()
	await play(1)
	XRServer.remove_tracker(tracker)
	var skeleton := his.get_skeleton(1)
	expect("the joints", [skeleton.left_joints.size(), skeleton.right_joints.size()], [26, 0])
	within("the wrist from its place", skeleton.left_joints[1].origin.distance_to(Vector3(4.8, 1, 0)), 0, 0.01)


func check_a_controller_grabs_carries_and_teleports() -> void:
	var tracker := XRControllerTracker.new()
	tracker.name = &"right_hand"
	XRServer.add_tracker(tracker)
	var track := func(y: float) -> void: tracker.set_pose(&"default", at(0, y, 0), Vector3.ZERO, Vector3.ZERO, XRPose.XR_TRACKING_CONFIDENCE_HIGH)
	var origin := XROrigin3D.new()
	var controller := XRController3D.new()
	controller.tracker = tracker.name
	controller.add_child(BatonHand.new())
	for child: Node in [XRCamera3D.new(), controller, BatonAvatar.new()]:
		origin.add_child(child)
	add(ann, origin)
	var his := BatonAvatar.new()
	his.head = add(bob, Node3D.new())
	add(bob, his)
	await meet()
	var crate := BatonBody.of(bob.spawn("crate", at(0, 0.2, 0)))
	track.call(0.4)
	await play(1)
	tracker.set_input(&"grip_click", true)
	await play(1.5, func(t: float) -> void: track.call(0.4 + smoothstep(0, 1, t)))
	near("Ann's hand, for Bob", his.get_avatar(1).get_node("RightHand"), Vector3(0, 1.4, 0), 0.01)
	near("the crate, for Bob", crate.node, Vector3(0, 1.2, 0), 0.01)
	origin.position.x = 20
	await play(0.5)
	near("the teleported crate, for Bob", crate.node, Vector3(20, 1.2, 0), 0.01)
	tracker.set_input(&"grip_click", false)
	await play(2)
	near("the dropped crate, for Bob", crate.node, Vector3(20, 0.2, 0), 0.025)
	XRServer.remove_tracker(tracker)


func check_a_character_walks() -> void:
	var walker := shaped(CharacterBody3D.new(), CapsuleShape3D.new())
	walker.add_child(BatonBody.new())
	BatonBody.of(walker).policy = Baton.POLICY_PERSONAL
	ann.scenes.walker = packed(walker)
	await meet()
	var hers: CharacterBody3D = ann.spawn("walker", at(0, 1.5, 0))
	for tick in 120:
		await physics_frame
		hers.velocity = Vector3(2, -3, 0)
		hers.move_and_slide()
	await play(0.5)
	near("the character, for Bob", find(bob, "walker")[0].node, Vector3(4, 1, 0), 0.05)


func check_warnings() -> void:
	var warned := func(node: Node) -> String: return " ".join(node._get_configuration_warnings())
	var cube := shared(box(1, 1, 1), 1)
	expect("a good body's warnings", warned.call(BatonBody.of(cube)), "")
	cube.scale *= 2
	cube.get_child(0).shape = ConcavePolygonShape3D.new()
	ann.url = "http://localhost"
	ProjectSettings.set_setting("audio/driver/enable_input", false)
	var loose := [BatonBody.new(), BatonJoint.new(), BatonAvatar.new(), BatonVoice.new()]
	var cases := [
		[BatonBody.of(cube), "scaled"], [BatonBody.of(cube), "convex"], [ann, "ws://"],
		[loose[0], "parent"], [loose[1], "Body B"], [loose[2], "Head"], [loose[3], "Enable Input"],
	]
	for case: Array in cases:
		expect("a warning with " + case[1], case[1] in warned.call(case[0]), true)
	expect("a push outside a room", loose[0].push(Vector3.UP), Baton.ERR_NOT_READY)
	for node: Node in loose + [cube]:
		node.free()


func check_bad_arguments() -> void:
	await meet()
	var endless := {kind = Baton.SHAPE_COMPOUND}
	endless.parts = [{shape = endless}]
	var cases := {
		"takes 2 arguments": func() -> void: Baton.baton_spawn(ann.handle),
		"def has no field \"bodyy\"": func() -> void: Baton.baton_spawn(ann.handle, {bodyy = {}}),
		"mass must be a number": func() -> void: Baton.baton_spawn(ann.handle, {body = {mass = "1"}}),
		"policy must be within": func() -> void: Baton.baton_spawn(ann.handle, {policy = -1}),
		"less deeply nested": func() -> void: Baton.baton_spawn(ann.handle, {body = {shape = endless}}),
		"points must be an array": func() -> void: Baton.baton_set_skeleton(ann.handle, {points = 3}),
		"key must be a String": func() -> void: Baton.baton_fact(ann.handle, 3),
		"no such codec": func() -> void: Baton.baton_codec_free(-1),
	}
	for cause: String in cases:
		cases[cause].call()
		expect("whether \"%s\" has \"%s\"" % [Baton.last_error(), cause], Baton.last_result() != Baton.OK and cause in Baton.last_error(), true)
	endless.clear()
	# Another player writes the prefabs.
	for prefab: String in ["car:99:x", "car:-1:x", "car:5:x", "res://kit.gd", "::"]:
		Baton.baton_spawn(ann.handle, {prefab = prefab, body = {shape = {kind = Baton.SHAPE_SPHERE, radius = 0.1}, weightless = true}})
	await play(1)
	expect("the plain bodies", [bob.get_bodies().size(), bob.get_child_count()], [5, 5])


func check_poses_and_cbor() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var furthest := 0.0
	for i in 500:
		var pose := Transform3D(Basis(Quaternion(random.randfn(), random.randfn(), random.randfn(), random.randfn()).normalized()), Vector3.ONE)
		var joint: Dictionary = Baton.baton_make_joint(Baton.JOINT_FIXED, pose, Transform3D.IDENTITY, null, null)
		furthest = maxf(furthest, (pose * joint.frame_a * Vector3(1, 2, 3)).distance_to(joint.frame_b * Vector3(1, 2, 3)))
	within("a pose's error, there and back", furthest, 0, 1e-4)
	# From RFC 8949, appendix A.
	var known := {"1903e8": 1000, "3863": -100, "1b000000e8d4a51000": 1000000000000, "62c3bc": "ü", "a26161016162820203": {"a": 1, "b": [2, 3]}}
	for hex: String in known:
		expect("the encoding", BatonCbor.encode(known[hex]).hex_encode(), hex)
	known.merge({"f93e00": 1.5, "fa47c35000": 100000.0, "c11a514b67b0": 1363896240, "9bffffffffffffffff": null, "81".repeat(99) + "00": null})
	for hex: String in known:
		expect(hex, BatonCbor.decode(hex.hex_decode()), known[hex])
