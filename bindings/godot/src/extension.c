/* Gives GDScript the class Baton, which has each function of baton.h and codec.h as a static
 * method, and each constant without its prefix. docs/reference/godot.md says how values cross. */
#include <stdio.h>
#include <stdlib.h>

#include "codec.h"
#include "values.h"

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

struct Godot godot;

static void *library;

/* How this thread's last call went. */
static _Thread_local BatonResult last_result;
static _Thread_local char last_error[512];

/* Where this thread's lists arrive. It starts with room for the id of every object of a room,
 * so baton_contacts, which must not be given its pairs twice, never finds it short. */
static _Thread_local struct { void *data; size_t size; } list;
enum { FIRST_LIST = 2 << 20 };

static BatonResult call_for_list(const Call *call, void **arguments, const Slot *out, size_t *count) {
  BatonResult result = BATON_ERR_SHORT_BUFFER;
  for (size_t size = FIRST_LIST; result == BATON_ERR_SHORT_BUFFER; size = *count * out->type->size) {
    if (size > list.size && !(list.data = realloc(list.data, list.size = size))) abort();
    *(void **)arguments[out->at] = list.data;
    *(size_t *)arguments[out->at + 1] = list.size / out->type->size;
    *(size_t **)arguments[out->at + 2] = count;
    result = call->call(arguments);
  }
  return result;
}

/* Returns a call's result, or an array of them if it has several. */
static Variant gather(const Slot *out, void **arguments, size_t count) {
  if (!out->name) return make_integer(last_result);
  if (out->form == RESULT_LIST) return make_list(out->type, list.data, count);
  if (last_result != BATON_OK) return (Variant){{0}};
  void *first = *(void **)arguments[out->at];
  if (out->form == RESULT_EACH) return make_list(out->type, first, count);
  size_t results = 1;
  while (out[results].name) results++;
  return results == 1 ? make_value(out->type, first) : make_list(out->type, first, results);
}

static void invoke(void *data, void *instance, const Variant *const *given, int64_t given_count, Variant *result, CallError *error) {
  const Call *call = data;
  Scratch scratch = {0};
  uint64_t cells[MOST_PARAMETERS][2] = {{0}}; /* Nothing larger is passed by value. */
  void *arguments[MOST_PARAMETERS];
  for (int i = 0; i < MOST_PARAMETERS; i++) arguments[i] = cells[i];

  const Slot *slot = call->parameters;
  size_t count = 0;
  int64_t taken = 0;
  for (; slot->name && slot->form < RESULT; slot++, taken++) {
    if (taken < given_count && !*scratch.fault) read_slot(&scratch, slot, given[taken], arguments[slot->at], &count);
    if (slot->form == LIST) *(size_t *)arguments[slot->count_at] = count;
  }
  if (taken != given_count) snprintf(scratch.fault, sizeof scratch.fault, "it takes %d arguments", (int)taken);
  if (slot->name && slot->form == RESULT_LIST) count = 0;

  if (*scratch.fault) {
    last_result = BATON_ERR_INVALID;
    snprintf(last_error, sizeof last_error, "%s: %s", call->name, scratch.fault);
  } else {
    if (slot->name && slot->form != RESULT_LIST) {
      /* Where a call has several results, they are of one type. */
      char *results = scratch_take(&scratch, (count + MOST_PARAMETERS) * slot->type->size);
      for (size_t i = 0; slot[i].name; i++) *(void **)arguments[slot[i].at] = results + i * slot->type->size;
    }
    codec_fault = NULL;
    last_result = slot->form == RESULT_LIST ? call_for_list(call, arguments, slot, &count) : call->call(arguments);
    if (last_result != BATON_OK) snprintf(last_error, sizeof last_error, "%s", codec_fault ? codec_fault : baton_last_error());
  }
  *result = gather(slot, arguments, count);
  scratch_free(&scratch);
}

static void give_result(void *data, void *instance, const Variant *const *given, int64_t count, Variant *result, CallError *error) {
  *result = make_integer(last_result);
}

static void give_error(void *data, void *instance, const Variant *const *given, int64_t count, Variant *result, CallError *error) {
  *result = make_text(last_error);
}

static Text name_of(const char *text) {
  Text name;
  godot.string_name_new_with_utf8_chars(&name, text);
  return name;
}

static void forget(Text *name) { godot.variant_get_ptr_destructor(TYPE_STRING_NAME)(name); }

static void add_method(const Text *class, const char *text, Method *method, const Call *call) {
  Text name = name_of(text), none = {0};
  PropertyInfo any = {.name = &none, .class_name = &none, .hint_string = &none, .usage = USAGE_NIL_IS_VARIANT};
  MethodInfo info = {.name = &name, .data = (void *)call, .call = method, .flags = METHOD_NORMAL | METHOD_VARARG | METHOD_STATIC, .has_result = 1, .result = &any};
  godot.classdb_register_extension_class_method(library, class, &info);
  forget(&name);
}

static void initialize(void *data, int32_t level) {
  if (level != LEVEL_SCENE) return;
  values_open();
  Text class = name_of("Baton"), parent = name_of("Object"), none = {0};
  godot.classdb_register_extension_class4(library, &class, &parent, &(ClassInfo){.is_abstract = 1, .is_exposed = 1});
  add_method(&class, "last_result", give_result, NULL);
  add_method(&class, "last_error", give_error, NULL);
  for (const Call *call = calls; call->name; call++) add_method(&class, call->name, invoke, call);
  for (const Constant *constant = constants; constant->name; constant++) {
    Text name = name_of(constant->name);
    godot.classdb_register_extension_class_integer_constant(library, &class, &none, &name, constant->value, 0);
    forget(&name);
  }
  forget(&class);
  forget(&parent);
}

static void deinitialize(void *data, int32_t level) {
  if (level != LEVEL_SCENE) return;
  Text class = name_of("Baton");
  godot.classdb_unregister_extension_class(library, &class);
  forget(&class);
  values_close();
}

typedef void Function(void);

EXPORT uint8_t baton_godot_start(Function *(*find)(const char *name), void *token, Initialization *initialization) {
#define FIND(result, name, parameters) \
  if (!(godot.name = (result(*) parameters)find(#name))) return 0;
  GODOT_FUNCTIONS(FIND)
  library = token;
  *initialization = (Initialization){LEVEL_SCENE, NULL, initialize, deinitialize};
  return baton_abi_version() == BATON_ABI_VERSION;
}
