extends "kit.gd"
## Fuzzes [BatonCbor], which reads what other players write. It makes up values, spoils their bytes, and reads noise.
## Its argument is for how many seconds to go on, past the first few hundred.

## Heads at which the reader changes course: each width of number, the floats, and a tag.
const HEADS: PackedByteArray = [0x18, 0x1b, 0x3b, 0x5b, 0x5f, 0x7a, 0x81, 0x9b, 0xa1, 0xbb, 0xc1, 0xda, 0xf8, 0xf9, 0xfa, 0xff]

var random := RandomNumberGenerator.new()


func run(arguments: PackedStringArray) -> void:
	var end := Time.get_ticks_msec() + 1000 * int(arguments[0])
	var tried := 0
	while tried < 320 or Time.get_ticks_msec() < end:
		tried += 1
		random.seed = tried
		try(invent(0))
	print("DONE with %d values." % tried)


func try(value: Variant) -> void:
	var bytes := BatonCbor.encode(value)
	expect(bytes.hex_encode(), BatonCbor.decode(bytes), value)
	expect("a part of " + bytes.hex_encode(), BatonCbor.decode(bytes.slice(0, below(bytes.size()))), null)
	for i in 16:
		if i % 4 == 0:
			bytes = BatonCbor.encode(value)
		spoil(bytes)
		read(bytes)
		# The mask makes short heads common.
		read(PackedByteArray(range(below(13)).map(func(_i: int) -> int: return random.randi() & [0xff, 0xe3][i % 2])))


func read(bytes: PackedByteArray) -> void:
	var again := BatonCbor.encode(BatonCbor.decode(bytes))
	expect("%s, read and written twice" % bytes.hex_encode(), BatonCbor.encode(BatonCbor.decode(again)), again)


func below(limit: int) -> int:
	return random.randi() % limit


func invent(depth: int) -> Variant:
	match below(9 if depth < 4 else 7):
		0:
			return [null, true, false][below(3)]
		1:
			return (random.randi() << 32 | random.randi()) >> below(64)
		2:
			return random.randfn() * 10.0 ** (below(60) - 30)
		3:
			return "aü語😀".repeat(below(4)).substr(below(4))
		4:
			return PackedByteArray(range(below(30)))
		5:
			return [Vector3(1, 2, 3), Color.TEAL, Transform3D.IDENTITY, Projection.IDENTITY, Rect2i(1, 2, 3, 4)][below(5)]
		6:
			return ^"a/b:c"
		7:
			return range(below(5)).map(func(_i: int) -> Variant: return invent(depth + 1))
	var map := {}
	for i in below(4):
		map[invent(4)] = invent(depth + 1)
	return map


func spoil(bytes: PackedByteArray) -> void:
	var place := below(bytes.size())
	match below(4):
		0:
			bytes[place] ^= 1 << below(8)
		1:
			bytes[place] = HEADS[below(HEADS.size())]
		2:
			bytes.insert(place, HEADS[below(HEADS.size())])
		3:
			bytes[place] = below(256)
