extends "kit.gd"
## Two Godots act on the same things. They swap packets once a frame, so they keep in step in virtual
## time. Each judges what its own screen draws. The arguments are the scene and, for the second, the first's port.

const COOPERATIVE := Baton.POLICY_COOPERATIVE
const HOME := Vector3(0, 1.2, 0)

var first: bool
var room: BatonRoom
var hand: BatonHand
var link: StreamPeerTCP
var outgoing := []
var worst := {}


func run(arguments: PackedStringArray) -> void:
	first = arguments.size() == 1
	link = accept() if first else dial(arguments[1].to_int())
	link.set_no_delay(true)
	var cup := CylinderShape3D.new()
	cup.radius = 0.04
	cup.height = 0.08
	room = make_room({
		plank = packed(shared(box(2, 0.1, 0.3), 20, COOPERATIVE)),
		truck = packed(shared(box(8, 0.6, 2.4), 1500, 0, Vector3.ZERO, 0.5)),
		passenger = packed(shared(box(0.6, 1, 0.6), 70, Baton.POLICY_PERSONAL, Vector3.ZERO, 1)),
		tray = packed(shared(box(0.5, 0.02, 0.36), 1, Baton.POLICY_STEALABLE)),
		cup = packed(shared(cup, 0.2)),
		upright = packed(shared(box(0.03, 1, 0.05), 1.3)),
		level = packed(shared(box(0.03, 0.05, 1), 1.3)),
	})
	hand = add(room, BatonHand.new())
	room.packet_ready.connect(func(_peer: int, packet: PackedByteArray) -> void: outgoing.append(packet))
	open(room, 1 if first else 2)
	process_frame.connect(swap)
	await play(2)
	var words := arguments[0].split(",")
	await callv(words[0], Array(words.slice(1)).map(str_to_var))
	process_frame.disconnect(swap)


func accept() -> StreamPeerTCP:
	var server := TCPServer.new()
	server.listen(0, "127.0.0.1")
	print("port %d." % server.get_local_port())
	while not server.is_connection_available():
		OS.delay_msec(5)
	return server.take_connection()


func dial(port: int) -> StreamPeerTCP:
	var stream := StreamPeerTCP.new()
	stream.connect_to_host("127.0.0.1", port)
	while stream.poll() == OK and stream.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		OS.delay_msec(5)
	return stream


func swap() -> void:
	link.put_var(outgoing)
	outgoing.clear()
	for packet: PackedByteArray in link.get_var():
		room.deliver(2 if first else 1, packet)


func note(figure: String, value: float) -> void:
	worst[figure] = maxf(worst.get(figure, 0.0), value)


func drawn(body: BatonBody) -> Transform3D:
	return body.node.global_transform


func hold(body: BatonBody, where: Vector3) -> void:
	hand.position = where
	expect("the grab", hand.grab(body), Baton.OK)


## They carry a plank that neither can lift alone. Each sees their own end in their hand.
func plank() -> void:
	if first:
		room.spawn("plank", at(0, 0.05, 0))
	await play(1)
	var body := find(room, "plank")[0]
	var end := Vector3(-1 if first else 1, 0, 0)
	hand.force = 170
	await play(1, func(t: float) -> void:
		if not hand.holding and (first or t > 0.5):
			hold(body, drawn(body) * end))
	var from := hand.position
	await play(5, func(t: float) -> void:
		hand.position = from + Vector3(0, 0.8 * smoothstep(0, 2, t), travel(t - 2, 1))
		note("slip", (drawn(body) * end).distance_to(hand.position)))
	expect("what the hand holds", hand.holding, body)
	within("the plank's height", drawn(body).origin.y, 0.75, 0.9)
	within("the end's distance from the hand", worst.slip, 0, 0.05)


## The first drives a truck up to 8 m/s, while the second stands on it: as an avatar, or as a body that friction carries.
func truck(as_avatar: bool) -> void:
	if first:
		room.spawn("truck", at(0, 0.3, 0))
	await play(1)
	var body := find(room, "truck")[0]
	var avatar := BatonAvatar.new()
	avatar.head = add(room, Node3D.new())
	avatar.head.position = Vector3(-20, 2, 0)
	avatar.capsule_radius = 0.0 if first else 0.25
	var stand := func(_t: float) -> void:
		if not first:
			avatar.head.position = drawn(body).origin + Vector3(1, 2.01, 0.2)
	stand.call(0)
	if as_avatar:
		add(room, avatar)
	elif not first:
		room.spawn("passenger", at(1, 1.11, 0.2))
	await play(1.1, stand)
	var drive := func() -> void:
		var want: float = minf(2.5 * (time - worst.began), 8) - body.inspect().state.velocity.x
		note("refused", body.push(Vector3(clampf(want, 0, 12.0 / Engine.physics_ticks_per_second), 0, 0)))
	note("began", time)
	if first:
		physics_frame.connect(drive)
	await play(5, func(t: float) -> void:
		stand.call(t)
		var place := avatar.head.position if as_avatar else drawn(find(room, "passenger")[0]).origin
		if as_avatar and first:
			place = Baton.baton_avatars(room.handle, room.get_display_time())[0].head.origin
		note("behind", absf(drawn(body).origin.x + 1 - place.x)))
	expect("the worst result of a push", worst.get("refused", 0.0), 0.0)
	expect("the truck's owner", body.get_owner_id(), 1)
	within("the way driven", drawn(body).origin.x, 24, 31)
	within("the passenger's distance from the seat", worst.behind, 0, 0.15)
	if not as_avatar:
		avatar.free()


func slide(tray: BatonBody) -> float:
	var far := 0.0
	for cup in find(room, "cup"):
		far = maxf(far, (drawn(tray) * BatonCbor.decode(cup.data)).distance_to(drawn(cup).origin))
	return far


func add_cup(place: Vector3, lift: float) -> BatonBody:
	return BatonBody.of(room.spawn("cup", Transform3D(Basis.IDENTITY, HOME + place + Vector3.UP * lift), BatonCbor.encode(place)))


## The second takes over a tray with three cups as it moves, and slows to a stop.
func tray_handed_over(speed: float) -> void:
	if first:
		hold(BatonBody.of(room.spawn("tray", Transform3D(Basis.IDENTITY, HOME))), HOME)
		for x: float in [-0.15, 0, 0.15]:
			add_cup(Vector3(x, 0.05, x / 2), 0)
	await play(1)
	var tray := find(room, "tray")[0]
	var carry := func(t: float) -> void:
		if first:
			hand.position = HOME + Vector3.RIGHT * travel(t, speed)
		elif hand.holding:
			var since: float = t - worst.taken
			hand.position.x = worst.seen + speed * since - travel(since - 0.5, speed)
		else:
			hand.position = drawn(tray).origin # It reaches for the tray, and goes along with it.
			if t > 1.7:
				hold(tray, hand.position)
				worst.merge({taken = t, seen = hand.position.x})
		note("slide", slide(tray))
	await play(4.7, carry)
	expect("the tray's owner", tray.get_owner_id(), 2)
	expect("the number of cups", find(room, "cup").size(), 3)
	within("the cups' slide in the end", slide(tray), 0, 0.03)
	within("the cups' slide as drawn", worst.slide, 0, 0.04)


## The second puts a cup down on the tray that it sees, while the first walks on.
func tray_put_down(speed: float) -> void:
	var place := Vector3(0, 0.05, 0.05)
	if first:
		hold(BatonBody.of(room.spawn("tray", Transform3D(Basis.IDENTITY, HOME))), HOME)
	else:
		hold(add_cup(place, 0.15), HOME + place + Vector3.UP * 0.15)
	await play(1.1)
	var tray := find(room, "tray")[0]
	await play(5, func(t: float) -> void:
		if first:
			hand.position = HOME + Vector3.RIGHT * (travel(t, speed) - travel(t - 3, speed))
		elif t > 2.2:
			hand.throw(tray.view().state.velocity)
		else:
			hand.position = drawn(tray) * place + Vector3.UP * (0.15 - 0.145 * smoothstep(1.4, 2.1, t)))
	expect("the number of cups", find(room, "cup").size(), 1)
	within("the cup's slide in the end", slide(tray), 0, 0.03)


## They cross swords, and each hand ends 10 cm past where the blades meet.
func swords(speed: float) -> void:
	var place := func(gone: float) -> Vector3: return Vector3((0.6 - gone) * (-1 if first else 1), 1.5, 0)
	var own := BatonBody.of(room.spawn("upright" if first else "level", Transform3D(Basis.IDENTITY, place.call(0))))
	hold(own, place.call(0))
	await play(1.1)
	var stop := 0.7 / speed
	await play(stop + 2, func(t: float) -> void:
		hand.position = place.call(minf(speed * t, 0.7))
		var off := drawn(own).origin.distance_to(hand.position)
		note("ever", off)
		if t > stop + 0.7:
			note("settled", off)
			note("chatter", own.view().state.velocity.length())
			note("through", drawn(find(room, "upright")[0]).origin.x - drawn(find(room, "level")[0]).origin.x))
	within("how far the blades have passed each other", worst.through, 0, 0.03)
	within("the blade's chatter", worst.chatter, 0, 0.3)
	within("its distance from the hand, settled", worst.settled, 0.05, 0.22)
	within("its distance from the hand, ever", worst.ever, 0.05, 0.37)
