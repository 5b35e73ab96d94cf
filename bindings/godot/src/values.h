/* Converts between Godot's values and C's, by the tables. */
#ifndef VALUES_H
#define VALUES_H

#include "tables.h"

/* What one call has allocated, and why it refuses an argument. */
typedef struct {
  void *blocks;
  char fault[200];
} Scratch;

void values_open(void);
void values_close(void);

/* Returns zeroed memory, which lasts until scratch_free. */
void *scratch_take(Scratch *scratch, size_t size);
void scratch_free(Scratch *scratch);

/* Fills a slot that is zero, and a list's count. Null leaves them so. */
bool read_slot(Scratch *scratch, const Slot *slot, const Variant *from, void *to, size_t *count);

/* The caller destroys what these return. */
Variant make_value(const Type *type, const void *from);
Variant make_list(const Type *type, const void *items, size_t count);
Variant make_integer(int64_t value);
Variant make_text(const char *text);

#endif
