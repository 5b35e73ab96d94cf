extends SceneTree
## What the tests' programs share. Each prints "FAILED" for what is wrong, and "DONE" if it gets to its end.

## Virtual time, for a Godot that is run with --fixed-fps.
var time := 0.0


func _initialize() -> void:
	await process_frame
	await run(OS.get_cmdline_user_args())
	print("DONE")
	quit()


func _process(delta: float) -> bool:
	time += delta
	return false


func run(_arguments: PackedStringArray) -> void:
	pass


func expect(what: String, got: Variant, want: Variant) -> void:
	if typeof(got) != typeof(want) or got != want:
		print("FAILED: %s is %s, and should be %s" % [what, var_to_str(got), var_to_str(want)])


func within(what: String, got: float, least: float, most: float) -> void:
	print("%s: %s is %.4f, and may be from %s to %s" % ["ok" if got >= least and got <= most else "FAILED", what, got, least, most])


## In each frame it calls [param act] with the seconds that it has played.
func play(seconds: float, act := func(_t: float) -> void: pass) -> void:
	var began := time
	while time - began < seconds:
		await process_frame
		act.call(time - began)


## Makes a 3D world of its own, with a floor and a room that is not joined.
func make_room(scenes: Dictionary[String, PackedScene] = {}, viewport: Viewport = null) -> BatonRoom:
	if not viewport:
		viewport = SubViewport.new()
		viewport.own_world_3d = true
		root.add_child(viewport)
	viewport.add_child(shaped(StaticBody3D.new(), box(200, 1, 200), Vector3(0, -0.5, 0)))
	var room := BatonRoom.new()
	room.join_at_start = false
	room.scenes = scenes
	viewport.add_child(room)
	return room


## Enters a room of two in virtual time. With the other's lag, the round trip is 100 ms and 1% is lost.
func open(room: BatonRoom, id: int) -> void:
	room.clock = func() -> float: return time
	room.delay = 25
	room.jitter = 2
	room.loss = 0.5
	room.open(id)
	room.set_members([1, 2])


func add(room: BatonRoom, node: Node) -> Node:
	room.get_parent().add_child(node)
	return node


func find(room: BatonRoom, prefab: String) -> Array[BatonBody]:
	return room.get_bodies().filter(func(body: BatonBody) -> bool: return body.prefab.begins_with(prefab))


static func at(x: float, y: float, z: float) -> Transform3D:
	return Transform3D(Basis.IDENTITY, Vector3(x, y, z))


static func box(x: float, y: float, z: float) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = Vector3(x, y, z)
	return shape


static func shaped(node: Node3D, shape: Shape3D, position := Vector3.ZERO) -> Node3D:
	var collision := CollisionShape3D.new()
	collision.shape = shape
	node.add_child(collision)
	node.position = position
	return node


static func shared(shape: Shape3D, mass: float, policy := 0, position := Vector3.ZERO, friction := 0.6) -> RigidBody3D:
	var node: RigidBody3D = shaped(RigidBody3D.new(), shape, position)
	node.mass = mass
	node.physics_material_override = PhysicsMaterial.new()
	node.physics_material_override.friction = friction
	var body := BatonBody.new()
	body.policy = policy
	node.add_child(body)
	return node


static func packed(node: Node) -> PackedScene:
	for child in node.find_children("*", "", true, false):
		child.owner = node
	var scene := PackedScene.new()
	scene.pack(node)
	node.free()
	return scene


## The way gone by something that gets up to a speed, evenly, in a second.
static func travel(t: float, speed: float) -> float:
	return speed * (maxf(t, 0) ** 2 / 2 if t < 1 else t - 0.5)
