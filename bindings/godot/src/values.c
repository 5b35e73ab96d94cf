#include "values.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A dictionary may hold itself. Baton's own structs nest far less than this. */
enum { MOST_DEPTH = 32 };

static Conversion *wrap[TYPE_MAX], *unwrap[TYPE_MAX];
static Text size_name, resize_name, keys_name;
static _Thread_local int depth;

static void destroy(int type, void *value) { godot.variant_get_ptr_destructor(type)(value); }

static Variant make(int type, const void *value) {
  Variant made;
  wrap[type](&made, value);
  return made;
}

void values_open(void) {
  for (int type = 1; type < TYPE_MAX; type++) {
    wrap[type] = godot.get_variant_from_type_constructor(type);
    unwrap[type] = godot.get_variant_to_type_constructor(type);
  }
  godot.string_name_new_with_utf8_chars(&size_name, "size");
  godot.string_name_new_with_utf8_chars(&resize_name, "resize");
  godot.string_name_new_with_utf8_chars(&keys_name, "keys");
  for (const Type *const *type = structs; *type; type++) {
    for (Slot *field = (*type)->fields; field->name; field++) {
      Text name;
      godot.string_name_new_with_utf8_chars(&name, field->name);
      field->key = make(TYPE_STRING_NAME, &name);
      destroy(TYPE_STRING_NAME, &name);
    }
  }
}

void values_close(void) {
  destroy(TYPE_STRING_NAME, &size_name);
  destroy(TYPE_STRING_NAME, &resize_name);
  destroy(TYPE_STRING_NAME, &keys_name);
  for (const Type *const *type = structs; *type; type++) {
    for (Slot *field = (*type)->fields; field->name; field++) godot.variant_destroy(&field->key);
  }
}

void *scratch_take(Scratch *scratch, size_t size) {
  void **block = calloc(1, sizeof *block + size);
  if (!block) abort();
  *block = scratch->blocks;
  scratch->blocks = block;
  return block + 1;
}

void scratch_free(Scratch *scratch) {
  for (void **block; (block = scratch->blocks); free(block)) scratch->blocks = *block;
}

static Variant send(const Variant *to, const Text *method, const Variant *argument) {
  Variant result;
  CallError error;
  godot.variant_call(to, method, &argument, argument != NULL, &result, &error);
  return result;
}

static size_t size_of(const Variant *collection) {
  int64_t size;
  Variant result = send(collection, &size_name, NULL);
  unwrap[TYPE_INT](&size, &result);
  return (size_t)size;
}

/* ---- From Godot ---- */

static bool refuse(Scratch *scratch, const char *name, const char *want) {
  snprintf(scratch->fault, sizeof scratch->fault, "%s must be %s", name, want);
  return false;
}

static BatonBytes read_text(Scratch *scratch, const Variant *from) {
  Text text = {0};
  godot.variant_stringify(from, &text);
  int64_t size = godot.string_to_utf8_chars(&text, NULL, 0);
  char *data = scratch_take(scratch, (size_t)size + 1);
  godot.string_to_utf8_chars(&text, data, size);
  destroy(TYPE_STRING, &text);
  return (BatonBytes){data, (size_t)size};
}

static BatonBytes read_bytes(Scratch *scratch, const Variant *from) {
  size_t size = size_of(from);
  char *data = scratch_take(scratch, size);
  Variant array;
  unwrap[TYPE_BYTE_ARRAY](&array, from);
  if (size) memcpy(data, godot.packed_byte_array_operator_index_const(&array, 0), size);
  destroy(TYPE_BYTE_ARRAY, &array);
  return (BatonBytes){data, size};
}

/* Leaves out any scale, such as that of an XROrigin3D's world. */
static BatonPose read_pose(const Variant *from) {
  Transform t;
  unwrap[TYPE_TRANSFORM3D](&t, from);
  float(*m)[3] = t.rows, q[4];
  for (int c = 0; c < 3; c++) {
    float length = sqrtf(m[0][c] * m[0][c] + m[1][c] * m[1][c] + m[2][c] * m[2][c]);
    for (int r = 0; r < 3; r++) m[r][c] /= length;
  }
  /* Shepperd's method: the largest of the four comes from the diagonal, and the rest from it. */
  int i = m[0][0] < m[1][1] ? (m[1][1] < m[2][2] ? 2 : 1) : (m[0][0] < m[2][2] ? 2 : 0), j = (i + 1) % 3, k = (i + 2) % 3;
  float trace = m[0][0] + m[1][1] + m[2][2];
  if (trace > 0) {
    q[3] = 1 + trace, q[0] = m[2][1] - m[1][2], q[1] = m[0][2] - m[2][0], q[2] = m[1][0] - m[0][1];
  } else {
    q[i] = 1 + m[i][i] - m[j][j] - m[k][k], q[j] = m[j][i] + m[i][j], q[k] = m[k][i] + m[i][k], q[3] = m[k][j] - m[j][k];
  }
  float length = sqrtf(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
  return (BatonPose){{t.origin[0], t.origin[1], t.origin[2]}, {q[0] / length, q[1] / length, q[2] / length, q[3] / length}};
}

static bool read_integer(const Type *type, const Variant *from, void *to) {
  int64_t value;
  unwrap[TYPE_INT](&value, from);
  memcpy(to, &value, type->size); /* Godot runs only on little-endian machines. */
  if (type->size == sizeof value) return true;
  int64_t span = (int64_t)1 << 8 * type->size, least = type->kind == SIGNED ? -span / 2 : 0;
  return value >= least && value < least + span;
}

static bool refuse_stray_key(Scratch *scratch, const char *name, const Type *type, const Variant *from) {
  Variant keys = send(from, &keys_name, NULL), key;
  for (size_t i = 0, count = size_of(&keys); i < count; i++) {
    uint8_t valid, beyond;
    godot.variant_get_indexed(&keys, (int64_t)i, &key, &valid, &beyond);
    const char *text = read_text(scratch, &key).data;
    godot.variant_destroy(&key);
    const Slot *field = type->fields;
    while (field->name && strcmp(field->name, text)) field++;
    if (!field->name) snprintf(scratch->fault, sizeof scratch->fault, "%s has no field \"%s\"", name, text);
  }
  godot.variant_destroy(&keys);
  return false;
}

static bool read_struct(Scratch *scratch, const char *name, const Type *type, const Variant *from, char *to) {
  size_t left = size_of(from);
  bool ok = ++depth <= MOST_DEPTH || refuse(scratch, name, "less deeply nested");
  for (const Slot *field = type->fields; ok && left && field->name; field++) {
    Variant value;
    uint8_t found;
    godot.variant_get_keyed(from, &field->key, &value, &found);
    if (found) left--, ok = read_slot(scratch, field, &value, to + field->at, (size_t *)(to + field->count_at));
    godot.variant_destroy(&value);
  }
  depth--;
  return ok && (!left || refuse_stray_key(scratch, name, type, from));
}

static bool is_text(int type) { return type == TYPE_STRING || type == TYPE_STRING_NAME; }

static bool read_value(Scratch *scratch, const char *name, const Type *type, const Variant *from, void *to) {
  static const struct { int type; const char *name; } wanted[] = {
      [BOOL] = {TYPE_BOOL, "a bool"},         [SIGNED] = {TYPE_INT, "an int"},
      [UNSIGNED] = {TYPE_INT, "an int"},      [REAL] = {TYPE_FLOAT, "a number"},
      [VECTOR] = {TYPE_VECTOR3, "a Vector3"}, [QUATERNION] = {TYPE_QUATERNION, "a Quaternion"},
      [POSE] = {TYPE_TRANSFORM3D, "a Transform3D"}, [OBJECT_ID] = {TYPE_VECTOR4I, "an object's id, which is a Vector4i"},
      [BYTES] = {TYPE_BYTE_ARRAY, "a PackedByteArray or a String"}, [STRUCT] = {TYPE_DICTIONARY, "a Dictionary"}};
  int given = godot.variant_get_type(from);
  if (given != wanted[type->kind].type && !(type->kind == REAL && given == TYPE_INT) && !(type->kind == BYTES && is_text(given))) {
    return refuse(scratch, name, wanted[type->kind].name);
  }
  double real;
  switch (type->kind) {
    case SIGNED:
    case UNSIGNED: return read_integer(type, from, to) || refuse(scratch, name, "within the range of its type");
    case STRUCT: return read_struct(scratch, name, type, from, to);
    case POSE: *(BatonPose *)to = read_pose(from); break;
    case BYTES: *(BatonBytes *)to = is_text(given) ? read_text(scratch, from) : read_bytes(scratch, from); break;
    case REAL:
      if (given == TYPE_INT) {
        int64_t whole;
        unwrap[TYPE_INT](&whole, from);
        real = (double)whole;
      } else {
        unwrap[TYPE_FLOAT](&real, from);
      }
      if (type->size == sizeof real) *(double *)to = real;
      else *(float *)to = (float)real;
      break;
    default: unwrap[given](to, from); /* The two have one layout. */
  }
  return true;
}

bool read_slot(Scratch *scratch, const Slot *slot, const Variant *from, void *to, size_t *count) {
  int given = godot.variant_get_type(from);
  if (given == TYPE_NIL) return true;
  if (slot->form == VALUE) return read_value(scratch, slot->name, slot->type, from, to);
  if (slot->form == POINTER) return read_value(scratch, slot->name, slot->type, from, *(void **)to = scratch_take(scratch, slot->type->size));
  if (slot->form == TEXT) {
    *(const char **)to = read_text(scratch, from).data;
    return is_text(given) || refuse(scratch, slot->name, "a String");
  }
  if (given < TYPE_ARRAY) return refuse(scratch, slot->name, "an array");
  *count = size_of(from);
  char *items = *(void **)to = scratch_take(scratch, *count * slot->type->size);
  bool ok = true;
  for (size_t i = 0; ok && i < *count; i++) {
    Variant item;
    uint8_t valid, beyond;
    godot.variant_get_indexed(from, (int64_t)i, &item, &valid, &beyond);
    ok = read_value(scratch, slot->name, slot->type, &item, items + i * slot->type->size);
    godot.variant_destroy(&item);
  }
  return ok;
}

/* ---- To Godot ---- */

Variant make_integer(int64_t value) { return make(TYPE_INT, &value); }

Variant make_text(const char *text) {
  Text string;
  godot.string_new_with_utf8_chars(&string, text ? text : "");
  Variant made = make(TYPE_STRING, &string);
  destroy(TYPE_STRING, &string);
  return made;
}

static Variant make_collection(int type, size_t count) {
  Variant made, size = make_integer((int64_t)count);
  CallError error;
  godot.variant_construct(type, &made, NULL, 0, &error);
  if (count) send(&made, &resize_name, &size);
  return made;
}

static Variant make_bytes(const void *data, size_t size) {
  Variant sized = make_collection(TYPE_BYTE_ARRAY, size), array;
  unwrap[TYPE_BYTE_ARRAY](&array, &sized);
  godot.variant_destroy(&sized);
  if (size) memcpy(godot.packed_byte_array_operator_index(&array, 0), data, size);
  Variant made = make(TYPE_BYTE_ARRAY, &array);
  destroy(TYPE_BYTE_ARRAY, &array);
  return made;
}

static Variant make_pose(const BatonPose *pose) {
  float x = pose->rotation.x, y = pose->rotation.y, z = pose->rotation.z, w = pose->rotation.w;
  Transform t = {{{1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)},
                  {2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)},
                  {2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)}},
                 {pose->position.x, pose->position.y, pose->position.z}};
  return make(TYPE_TRANSFORM3D, &t);
}

static Variant make_struct(const Type *type, const char *from) {
  Variant made = make_collection(TYPE_DICTIONARY, 0);
  for (const Slot *field = type->fields; field->name; field++) {
    const void *at = from + field->at, *target = field->form == VALUE ? at : *(const void *const *)at;
    Variant value = {{0}};
    if (field->form == TEXT) value = make_text(target);
    else if (field->form == LIST) value = make_list(field->type, target, *(const size_t *)(from + field->count_at));
    else if (target) value = make_value(field->type, target);
    uint8_t valid;
    godot.variant_set_keyed(&made, &field->key, &value, &valid);
    godot.variant_destroy(&value);
  }
  return made;
}

Variant make_value(const Type *type, const void *from) {
  int64_t whole = 0;
  double real;
  switch (type->kind) {
    case BOOL: return make(TYPE_BOOL, from);
    case VECTOR: return make(TYPE_VECTOR3, from);
    case QUATERNION: return make(TYPE_QUATERNION, from);
    case OBJECT_ID: return make(TYPE_VECTOR4I, from);
    case POSE: return make_pose(from);
    case BYTES: return make_bytes(((const BatonBytes *)from)->data, ((const BatonBytes *)from)->size);
    case STRUCT: return make_struct(type, from);
    case REAL:
      real = type->size == sizeof real ? *(const double *)from : *(const float *)from;
      return make(TYPE_FLOAT, &real);
    default:
      memcpy(&whole, from, type->size);
      return make_integer(type->kind == SIGNED && type->size == sizeof(int32_t) ? (int32_t)whole : whole);
  }
}

Variant make_list(const Type *type, const void *items, size_t count) {
  if (type->kind == UNSIGNED && type->size == 1) return make_bytes(items, count);
  Variant made = make_collection(TYPE_ARRAY, count);
  for (size_t i = 0; i < count; i++) {
    Variant item = make_value(type, (const char *)items + i * type->size);
    uint8_t valid, beyond;
    godot.variant_set_indexed(&made, (int64_t)i, &item, &valid, &beyond);
    godot.variant_destroy(&item);
  }
  return made;
}
