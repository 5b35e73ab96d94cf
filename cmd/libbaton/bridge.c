#include "bridge.h"

_Static_assert(sizeof(void *) == 8, "the structs of baton.h are laid out for 64-bit machines");

/* Go has no storage for a thread, but runs a call from C on the caller's own. */
static _Thread_local char last_error[1024];

void libbaton_set_last_error(const char *text, size_t size) {
  if (size >= sizeof last_error) {
    size = sizeof last_error - 1;
    while (size > 0 && (text[size] & 0xc0) == 0x80) size--; /* Not half a character. */
  }
  memcpy(last_error, text, size);
  last_error[size] = 0;
}

/* On Windows, Go exports only its own functions. */
#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT
#endif

EXPORT const char *baton_last_error(void) { return last_error; }

EXPORT uint32_t baton_abi_version(void) { return BATON_ABI_VERSION; }
