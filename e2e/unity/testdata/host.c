/* Starts Boehm's collector and only then loads a game, and with it libbaton, as Unity does. */
#define GC_THREADS
#include <dlfcn.h>
#include <gc.h>
#include <stdio.h>

int main(int argc, char **argv) {
  GC_INIT();
  void *game = dlopen(argv[argc - 1], RTLD_NOW);
  if (!game) return fprintf(stderr, "%s\n", dlerror()), 1;
  ((void (*)(void))dlsym(game, "run_game"))();
}
