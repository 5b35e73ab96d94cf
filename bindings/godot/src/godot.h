/* The little of Godot's extension interface that we use, as of Godot 4.4 with single precision.
 * `godot --dump-gdextension-interface` prints the whole. */
#ifndef GODOT_H
#define GODOT_H

#include <stdint.h>

/* Opaque. All zero is null, or empty. */
typedef struct { uint64_t words[3]; } Variant;
typedef struct { void *data; } Text; /* a String or a StringName */

/* The values of Variant.Type. */
enum {
  TYPE_NIL = 0, TYPE_BOOL = 1, TYPE_INT = 2, TYPE_FLOAT = 3, TYPE_STRING = 4, TYPE_VECTOR3 = 9, TYPE_VECTOR4I = 13,
  TYPE_QUATERNION = 15, TYPE_TRANSFORM3D = 18, TYPE_STRING_NAME = 21, TYPE_DICTIONARY = 27, TYPE_ARRAY = 28,
  TYPE_BYTE_ARRAY = 29, TYPE_MAX = 39
};

typedef struct { float rows[3][3], origin[3]; } Transform;
typedef struct { int32_t error, argument, expected; } CallError;

typedef void Method(void *data, void *instance, const Variant *const *arguments, int64_t count, Variant *result, CallError *error);

typedef struct {
  int32_t type;
  Text *name, *class_name;
  uint32_t hint;
  Text *hint_string;
  uint32_t usage;
} PropertyInfo;

typedef struct {
  Text *name;
  void *data;
  Method *call;
  void *pointer_call;
  uint32_t flags;
  uint8_t has_result;
  PropertyInfo *result;
  int32_t result_metadata;
  uint32_t argument_count;
  void *arguments, *argument_metadata;
  uint32_t default_count;
  void *defaults;
} MethodInfo;

typedef struct {
  uint8_t is_virtual, is_abstract, is_exposed, is_runtime;
  void *icon_and_callbacks[19];
} ClassInfo;

typedef struct {
  int32_t least_level;
  void *data;
  void (*initialize)(void *data, int32_t level), (*deinitialize)(void *data, int32_t level);
} Initialization;

enum { LEVEL_SCENE = 2, METHOD_NORMAL = 1, METHOD_VARARG = 16, METHOD_STATIC = 32, USAGE_NIL_IS_VARIANT = 1 << 17 };

typedef void Conversion(void *to, const void *from);
typedef void Destructor(void *value);

/* Each has the name by which Godot gives it. */
#define GODOT_FUNCTIONS(F) \
  F(int32_t, variant_get_type, (const Variant *)) \
  F(void, variant_destroy, (Variant *)) \
  F(void, variant_construct, (int32_t, Variant *, const Variant *const *, int32_t, CallError *)) \
  F(void, variant_call, (const Variant *, const Text *, const Variant *const *, int64_t, Variant *, CallError *)) \
  F(void, variant_get_keyed, (const Variant *, const Variant *, Variant *, uint8_t *)) \
  F(void, variant_set_keyed, (Variant *, const Variant *, const Variant *, uint8_t *)) \
  F(void, variant_get_indexed, (const Variant *, int64_t, Variant *, uint8_t *, uint8_t *)) \
  F(void, variant_set_indexed, (Variant *, int64_t, const Variant *, uint8_t *, uint8_t *)) \
  F(void, variant_stringify, (const Variant *, Text *)) \
  F(Conversion *, get_variant_from_type_constructor, (int32_t)) \
  F(Conversion *, get_variant_to_type_constructor, (int32_t)) \
  F(Destructor *, variant_get_ptr_destructor, (int32_t)) \
  F(void, string_new_with_utf8_chars, (Text *, const char *)) \
  F(int64_t, string_to_utf8_chars, (const Text *, char *, int64_t)) \
  F(void, string_name_new_with_utf8_chars, (Text *, const char *)) \
  F(const uint8_t *, packed_byte_array_operator_index_const, (const void *, int64_t)) \
  F(uint8_t *, packed_byte_array_operator_index, (void *, int64_t)) \
  F(void, classdb_register_extension_class4, (void *, const Text *, const Text *, const ClassInfo *)) \
  F(void, classdb_register_extension_class_method, (void *, const Text *, const MethodInfo *)) \
  F(void, classdb_register_extension_class_integer_constant, (void *, const Text *, const Text *, const Text *, int64_t, uint8_t)) \
  F(void, classdb_unregister_extension_class, (void *, const Text *))

#define FIELD(result, name, parameters) result(*name) parameters;
extern struct Godot { GODOT_FUNCTIONS(FIELD) } godot;
#undef FIELD

#endif
