extends RefCounted
## Turns Godot's bodies into Baton's definitions, and back.

const ALL_LAYERS := 0xffffffff
## In the order of the bits of Baton's locks.
const LOCKS: Array[StringName] = [
	&"axis_lock_linear_x", &"axis_lock_linear_y", &"axis_lock_linear_z",
	&"axis_lock_angular_x", &"axis_lock_angular_y", &"axis_lock_angular_z",
]
const TURN_LOCKS := Baton.LOCK_TURN_X | Baton.LOCK_TURN_Y | Baton.LOCK_TURN_Z


## Lists a body's shapes, each with its place.
static func shapes_of(node: Node3D) -> Array[Array]:
	var shapes: Array[Array] = []
	for child in node.get_children():
		if child is CollisionShape3D and child.shape and not child.disabled:
			shapes.append([child.shape, child.transform])
	return shapes


static func bounds_of(shape: Shape3D) -> AABB:
	var form := form_of(shape)
	var radius: float = form.get("radius", 0.0)
	var size: Vector3 = form.get("size", Vector3(2 * radius, form.get("height", 2 * radius), 2 * radius))
	var bounds := AABB(-size / 2, size)
	for point: Vector3 in form.get("points", []):
		bounds = bounds.expand(point)
	return bounds


## Is empty for a shape that cannot be shared.
static func form_of(shape: Shape3D) -> Dictionary:
	if shape is SphereShape3D:
		return {kind = Baton.SHAPE_SPHERE, radius = shape.radius}
	if shape is BoxShape3D:
		return {kind = Baton.SHAPE_BOX, size = shape.size}
	if shape is CapsuleShape3D:
		return {kind = Baton.SHAPE_CAPSULE, radius = shape.radius, height = shape.height}
	if shape is CylinderShape3D:
		return {kind = Baton.SHAPE_TRUE_CYLINDER, radius = shape.radius, height = shape.height}
	if shape is ConvexPolygonShape3D:
		return {kind = Baton.SHAPE_HULL, points = Array(shape.points)}
	return {}


static func describe(node: Node3D, at: Transform3D) -> Dictionary:
	var def := {kind = Baton.BODY_KINEMATIC, state = {pose = at}}
	if node is not PhysicsBody3D:
		return def
	def.shape = _whole_form(node)
	def.layers = node.collision_layer
	def.ignore = ~node.collision_mask & ALL_LAYERS
	var material: PhysicsMaterial = node.get(&"physics_material_override")
	def.friction = material.friction if material else 1.0
	def.frictionless = def.friction == 0
	def.bounce = material.bounce if material else 0.0
	if node is RigidBody3D and not node.freeze:
		def.kind = Baton.BODY_DYNAMIC
		def.mass = node.mass
		def.gravity_scale = node.gravity_scale
		def.weightless = node.gravity_scale == 0
		def.linear_damping = _damping(node, "linear")
		def.angular_damping = _damping(node, "angular")
		def.locks = TURN_LOCKS if node.lock_rotation else 0
		for i in LOCKS.size():
			def.locks |= int(node.get(LOCKS[i])) << i
	return def


## Makes a node for an object that the game has no scene for.
static func build(def: Dictionary) -> Node3D:
	var of: Dictionary = def.body
	if _parts(of.shape, Transform3D.IDENTITY).is_empty():
		return Node3D.new()
	var node := RigidBody3D.new()
	node.collision_layer = 0 if of.sensor else of.layers if of.layers else 1
	node.collision_mask = 0 if of.sensor else ~of.ignore & ALL_LAYERS
	node.gravity_scale = 0.0 if of.weightless else of.gravity_scale if of.gravity_scale else 1.0
	node.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	node.angular_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	node.linear_damp = of.linear_damping
	node.angular_damp = of.angular_damping
	node.physics_material_override = PhysicsMaterial.new()
	node.physics_material_override.friction = 0.0 if of.frictionless else of.friction if of.friction else 0.6
	node.physics_material_override.bounce = of.bounce
	for i in LOCKS.size():
		node.set(LOCKS[i], of.locks >> i & 1 == 1)
	conform(node, def)
	var players_capsule: bool = of.kind == Baton.BODY_KINEMATIC and def.policy & Baton.POLICY_PERSONAL
	if not players_capsule and not of.sensor:
		for shape in shapes_of(node):
			var look := MeshInstance3D.new()
			look.mesh = _mesh(shape[0])
			look.transform = shape[1]
			node.add_child(look)
	return node


## Gives a node the kind, shape and mass of a definition, where it has others.
static func conform(node: Node3D, def: Dictionary) -> void:
	if node is not PhysicsBody3D:
		return
	if not _agrees(_whole_form(node), def.body.shape):
		for child in node.get_children():
			if child is CollisionShape3D and not child.disabled:
				node.remove_child(child)
				child.queue_free()
		for part in _parts(def.body.shape, Transform3D.IDENTITY):
			var collision := CollisionShape3D.new()
			collision.shape = part[0]
			collision.transform = part[1]
			node.add_child(collision)
	if node is RigidBody3D:
		node.freeze = def.body.kind != Baton.BODY_DYNAMIC
		var volume := 0.0
		for shape in shapes_of(node):
			volume += _volume(shape[0])
		node.mass = def.body.mass if def.body.mass else maxf(volume * (def.body.density if def.body.density else 1000.0), 0.001)


static func _damping(node: RigidBody3D, of: String) -> float:
	var replaces: bool = node.get(of + "_damp_mode") == RigidBody3D.DAMP_MODE_REPLACE
	return node.get(of + "_damp") + (0.0 if replaces else ProjectSettings.get_setting("physics/3d/default_%s_damp" % of))


static func _whole_form(node: Node3D) -> Dictionary:
	var parts := shapes_of(node).map(func(shape: Array) -> Dictionary: return {shape = form_of(shape[0]), pose = shape[1]})
	if parts.size() == 1 and parts[0].pose.is_equal_approx(Transform3D.IDENTITY):
		return parts[0].shape
	return {kind = Baton.SHAPE_COMPOUND, parts = parts} if parts else {kind = Baton.SHAPE_NONE}


## Whether all that is in ours is in theirs, but for rounding.
static func _agrees(ours: Variant, theirs: Variant) -> bool:
	match typeof(ours):
		TYPE_DICTIONARY:
			return ours.keys().all(func(key: Variant) -> bool: return _agrees(ours[key], theirs[key]))
		TYPE_ARRAY:
			return ours.size() == theirs.size() and range(ours.size()).all(func(i: int) -> bool: return _agrees(ours[i], theirs[i]))
		TYPE_INT, TYPE_FLOAT:
			return is_equal_approx(ours, theirs)
	return ours.is_equal_approx(theirs)


static func _parts(form: Dictionary, at: Transform3D) -> Array[Array]:
	var shape: Shape3D
	var parts: Array[Array] = []
	match form.kind:
		Baton.SHAPE_SPHERE:
			shape = SphereShape3D.new()
		Baton.SHAPE_BOX:
			shape = BoxShape3D.new()
		Baton.SHAPE_CAPSULE:
			shape = CapsuleShape3D.new()
		Baton.SHAPE_TRUE_CYLINDER:
			shape = CylinderShape3D.new()
		Baton.SHAPE_HULL:
			shape = ConvexPolygonShape3D.new()
		Baton.SHAPE_MESH:
			shape = ConcavePolygonShape3D.new()
			shape.backface_collision = true
			shape.set_faces(PackedVector3Array(form.indices.map(func(i: int) -> Vector3: return form.points[i])))
		_:
			for part: Dictionary in form.parts:
				parts.append_array(_parts(part.shape, at * part.pose))
			return parts
	_copy_sizes(form, shape)
	parts.append([shape, at])
	return parts


static func _copy_sizes(form: Dictionary, to: Resource) -> void:
	for size: String in ["size", "radius", "height", "points"]:
		if size in to and size in form:
			to.set(size, form[size])


static func _mesh(shape: Shape3D) -> Mesh:
	var form := form_of(shape)
	var mesh: Mesh
	match form.get("kind"):
		Baton.SHAPE_SPHERE:
			mesh = SphereMesh.new()
			mesh.height = 2 * form.radius
		Baton.SHAPE_BOX:
			mesh = BoxMesh.new()
		Baton.SHAPE_CAPSULE:
			mesh = CapsuleMesh.new()
		Baton.SHAPE_TRUE_CYLINDER:
			mesh = CylinderMesh.new()
			mesh.top_radius = form.radius
			mesh.bottom_radius = form.radius
		_:
			return shape.get_debug_mesh()
	_copy_sizes(form, mesh)
	return mesh


static func _volume(shape: Shape3D) -> float:
	if shape is SphereShape3D:
		return 4 * PI / 3 * shape.radius ** 3
	if shape is CapsuleShape3D:
		return PI * shape.radius ** 2 * (shape.height - 2 * shape.radius / 3)
	if shape is CylinderShape3D:
		return PI * shape.radius ** 2 * shape.height
	return bounds_of(shape).get_volume() # For a hull, that is too much.
