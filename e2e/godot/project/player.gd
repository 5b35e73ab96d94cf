extends "kit.gd"
## A player in a real room, which has no scene for what the others spawn. Told to "catch", it lifts
## the room's one object and throws it. It prints where that comes to rest. The arguments are a URL and a name.

var room: BatonRoom


func run(arguments: PackedStringArray) -> void:
	room = make_room()
	room.url = arguments[0]
	room.player_name = arguments[1]
	room.message_received.connect(throw)
	room.join()
	var said := ""
	while true:
		await process_frame
		for body in room.get_bodies():
			var at := body.node.global_transform
			var corners := [at * Vector3(0.2, 0.2, 0.2), at * Vector3(-0.2, 0.2, 0.2), at * Vector3(0.2, -0.2, 0.2)]
			var news := "rests at %.5v %.5v %.5v." % corners if body.view().get("resting") else "moves."
			if news != said:
				print("The cube ", news)
			said = news


func throw(_topic: String, velocity: PackedByteArray, _from: int) -> void:
	var cube := room.get_bodies()[0]
	var hand: BatonHand = add(room, BatonHand.new())
	var from := cube.node.global_position
	hand.position = from
	expect("the grab", hand.grab(), Baton.OK)
	await play(0.6, func(t: float) -> void: hand.position = from + Vector3.UP * smoothstep(0, 0.5, t))
	var speeds: Array = BatonCbor.decode(velocity)
	expect("the throw", hand.throw(Vector3(speeds[0], speeds[1], speeds[2]), Vector3(0, 2, 1)), Baton.OK)
	hand.queue_free()
