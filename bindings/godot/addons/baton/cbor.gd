class_name BatonCbor
extends RefCounted
## Turns values into CBOR (RFC 8949) and back, which is how properties reach every language.
##
## Null, booleans, numbers, text, bytes, arrays and dictionaries are plain CBOR. Godot's own
## values, such as a [Vector3] or a [Color], are a tag round [method @GlobalScope.var_to_bytes].
## Objects cannot be sent.

enum _Major { UNSIGNED, NEGATIVE, BYTES, TEXT, ARRAY, MAP, TAG, SIMPLE }

## "godt", from the range of tags that is first come, first served.
const _GODOT := 0x676f6474
const _MOST_DEPTH := 32

var _stream := StreamPeerBuffer.new()
var _failed := false


func _init() -> void:
	_stream.big_endian = true


## Returns nothing, and logs why, for what cannot be sent.
static func encode(value: Variant) -> PackedByteArray:
	var writer := BatonCbor.new()
	writer._write(value, 0)
	if writer._failed:
		push_error("Baton: a value cannot have an Object, a Callable, a Signal or an RID, nor be nested over %d deep." % _MOST_DEPTH)
	return PackedByteArray() if writer._failed else writer._stream.data_array


## Returns null for what is not one whole value, or has a part of indefinite length.
static func decode(bytes: PackedByteArray) -> Variant:
	var reader := BatonCbor.new()
	reader._stream.data_array = bytes
	var value: Variant = reader._read(0)
	return null if reader._failed or reader._stream.get_available_bytes() > 0 else value


func _write(value: Variant, depth: int) -> void:
	_failed = _failed or depth > _MOST_DEPTH or typeof(value) in [TYPE_OBJECT, TYPE_CALLABLE, TYPE_SIGNAL, TYPE_RID]
	match TYPE_NIL if _failed else typeof(value):
		TYPE_NIL:
			_write_head(_Major.SIMPLE, 22)
		TYPE_BOOL:
			_write_head(_Major.SIMPLE, 21 if value else 20)
		TYPE_INT:
			_write_head(_Major.NEGATIVE if value < 0 else _Major.UNSIGNED, ~value if value < 0 else value)
		TYPE_FLOAT:
			_stream.put_u8(_Major.SIMPLE << 5 | 27)
			_stream.put_double(value)
		TYPE_STRING, TYPE_STRING_NAME:
			_write_bytes(_Major.TEXT, value.to_utf8_buffer())
		TYPE_PACKED_BYTE_ARRAY:
			_write_bytes(_Major.BYTES, value)
		TYPE_DICTIONARY:
			_write_head(_Major.MAP, value.size())
			for key: Variant in value:
				_write(key, depth + 1)
				_write(value[key], depth + 1)
		var type when type >= TYPE_ARRAY:
			_write_head(_Major.ARRAY, value.size())
			for item: Variant in value:
				_write(item, depth + 1)
		_:
			_write_head(_Major.TAG, _GODOT)
			_write_bytes(_Major.BYTES, var_to_bytes(value))


func _write_bytes(major: int, bytes: PackedByteArray) -> void:
	_write_head(major, bytes.size())
	_stream.put_data(bytes)


func _write_head(major: int, number: int) -> void:
	var width := -1 if number < 24 else 0 if number < 1 << 8 else 1 if number < 1 << 16 else 2 if number < 1 << 32 else 3
	_stream.put_u8(major << 5 | (number if width < 0 else 24 + width))
	for i in range((1 << width) - 1, -1, -1) if width >= 0 else []:
		_stream.put_u8(number >> 8 * i & 0xff)


func _has(count: int) -> bool:
	_failed = _failed or count < 0 or count > _stream.get_available_bytes()
	return not _failed


func _read(depth: int) -> Variant:
	_failed = _failed or depth > _MOST_DEPTH
	if not _has(1):
		return null
	var head := _stream.get_u8()
	var major := head >> 5
	var number := head & 31
	if number >= 24:
		if not _has(1 << number - 24 if number < 28 else -1):
			return null
		if major == _Major.SIMPLE and number > 24:
			return _stream.get_half() if number == 25 else _stream.get_float() if number == 26 else _stream.get_double()
		number = _stream.get_u8() if number == 24 else _stream.get_u16() if number == 25 else _stream.get_u32() if number == 26 else _stream.get_u64()
	match major:
		_Major.UNSIGNED, _Major.NEGATIVE:
			if number < 0: # It is too large for an int.
				return (number + 2.0 ** 64) * (1 if major == _Major.UNSIGNED else -1)
			return number if major == _Major.UNSIGNED else ~number
		_Major.BYTES, _Major.TEXT:
			var bytes: PackedByteArray = _stream.get_data(number)[1] if _has(number) and number > 0 else PackedByteArray()
			return bytes if major == _Major.BYTES else bytes.get_string_from_utf8() as Variant
		_Major.ARRAY:
			var items := []
			while items.size() != number and _has(number - items.size()):
				items.append(_read(depth + 1))
			return items
		_Major.MAP:
			var map := {}
			for i in number if _has(number) else 0:
				var key: Variant = _read(depth + 1)
				map[key] = _read(depth + 1)
			return map
		_Major.TAG:
			var tagged: Variant = _read(depth + 1)
			var plain: bool = tagged is PackedByteArray and tagged.size() >= 4 and tagged.decode_u32(0) & 0xffff <= TYPE_NODE_PATH
			return (bytes_to_var(tagged) if plain else null) if number == _GODOT else tagged
	return {20: false, 21: true}.get(number)
