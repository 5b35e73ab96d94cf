/* Describes baton.h and codec.h. ../tables writes the tables as the extension is built. */
#ifndef TABLES_H
#define TABLES_H

#include "baton.h"
#include "godot.h"

enum { MOST_PARAMETERS = 12 };

typedef enum { BOOL, SIGNED, UNSIGNED, REAL, VECTOR, QUATERNION, POSE, OBJECT_ID, BYTES, STRUCT } Kind;

typedef enum {
  VALUE,
  TEXT,
  POINTER,     /* to one, or NULL */
  LIST,        /* a pointer, and a count */
  RESULT,      /* This and the rest are for parameters only. */
  RESULT_EACH, /* one for each item of the list that was given */
  RESULT_LIST  /* out, capacity, count */
} Form;

/* A field or a parameter. A table of them ends with one that has no name. */
typedef struct {
  const char *name;
  const struct Type *type;
  Form form;
  size_t at, count_at; /* offsets in the struct, or numbers of parameters */
  Variant key;         /* a field's name, while the extension is loaded */
} Slot;

typedef struct Type {
  Kind kind;
  size_t size;
  Slot *fields;
} Type;

typedef struct {
  const char *name;
  BatonResult (*call)(void **arguments);
  const Slot *parameters;
} Call;

typedef struct {
  const char *name;
  int64_t value;
} Constant;

extern const Type *const structs[];
extern const Call calls[];
extern const Constant constants[];

#endif
