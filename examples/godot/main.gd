extends Node3D
## A room to play in, with a mouse or a headset. The sharing is all in the scene's nodes:
## this script only moves the player, and shows what a game does with the room.
##
## After "--", the command line may have the room's URL and then the player's name.

const WALK_SPEED := 2.5
const TURN_SPEED := 1.8
const CART_FORCE := 900.0

@onready var room: BatonRoom = $BatonRoom
@onready var player: XROrigin3D = $Player
@onready var avatar: BatonAvatar = $Player/BatonAvatar
@onready var cart := BatonBody.of($Cart)

var riding := false


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	room.url = arguments[0] if arguments else room.url
	room.player_name = arguments[1] if arguments.size() > 1 else "Player %d" % randi_range(10, 99)
	player.transform = player.transform.rotated(Vector3.UP, randf_range(-0.7, 0.7))

	var headset := XRServer.find_interface("OpenXR")
	if headset and headset.is_initialized():
		get_viewport().use_xr = true
		$Player/Right.button_pressed.connect(_on_button)
		$Player/Left.button_pressed.connect(_on_button)
		$MouseHand.queue_free()
	else:
		$Player/Eyes.make_current()
		$Player/Left.hide()
		$Player/Right.hide()
		avatar.head = $Player/Eyes
		avatar.left_hand = null
		avatar.right_hand = null
		$MouseHand.grabbed.connect(func(_body: BatonBody) -> void: avatar.right_hand = $MouseHand)
		$MouseHand.released.connect(func(_body: BatonBody) -> void: avatar.right_hand = null)

	room.became_ready.connect(func() -> void: $Status.text = "")
	room.join_failed.connect(_on_join_failed)
	room.message_received.connect(_on_message)
	cart.dropped.connect(func(_peer: int) -> void: _ride(false))


func _physics_process(delta: float) -> void:
	var stick: Vector2 = $Player/Left.get_vector2("primary") + Vector2(_keys(KEY_A, KEY_D), _keys(KEY_S, KEY_W))
	if riding:
		var at := cart.node.global_transform
		if stick:
			cart.apply_force(at.basis * Vector3(0.3 * stick.x, 0, -stick.y) * CART_FORCE, at * Vector3(0, -0.1, -0.6), delta)
	else:
		var way := avatar.head.global_basis * Vector3(stick.x, 0, -stick.y)
		player.position += way.slide(Vector3.UP).limit_length(1) * WALK_SPEED * delta
		player.rotate_y(_keys(KEY_E, KEY_Q) * TURN_SPEED * delta)
	$BatonVoice.muted = not Input.is_physical_key_pressed(KEY_V) and not $Player/Left.is_button_pressed("trigger_click")


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and not event.is_echo():
		_on_button({KEY_SPACE: "ax_button", KEY_R: "by_button", KEY_H: "primary_click"}.get(event.physical_keycode, ""))


func _on_button(action: String) -> void:
	match action:
		"ax_button":
			_throw_ball()
		"by_button":
			_ride(not riding)
		"primary_click":
			room.send("wave")


func _throw_ball() -> void:
	var from := avatar.head.global_transform.translated_local(Vector3(0, -0.2, -0.6))
	var ball := room.spawn("ball", from)
	if ball:
		BatonBody.of(ball).push(-from.basis.z * 8)


## The first to get on drives, and anyone else is a passenger.
func _ride(on: bool) -> void:
	if on:
		player.global_transform = cart.node.global_transform.translated_local(Vector3(0, 0.15, 0))
		avatar.teleported()
	else:
		player.global_transform = Transform3D(Basis(Vector3.UP, player.rotation.y), (player.global_transform * Vector3.RIGHT).slide(Vector3.UP))
	riding = avatar.attach(cart if on else null) == Baton.OK and on
	cart.keep(riding)


func _on_message(topic: String, _data: PackedByteArray, from: int) -> void:
	if topic == "wave":
		$Status.text = "%s waves." % room.get_player_name(from)


func _on_join_failed(_error: int, message: String) -> void:
	$Status.text = "Cannot join: %s\nTrying again." % message
	get_tree().create_timer(3).timeout.connect(room.join)


static func _keys(less: Key, more: Key) -> float:
	return float(Input.is_physical_key_pressed(more)) - float(Input.is_physical_key_pressed(less))
