/* Plays on one thread after another, while the first collects garbage. */
#define _GNU_SOURCE
#define GC_THREADS
#include <dirent.h>
#include <gc.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "rig.h"

static atomic_bool playing;
static atomic_int finalized;

static void count(void *object, void *data) { finalized++; }

/* Plays through ten collections, with an object that only this thread's stack keeps alive. */
static void *player(void *unused) {
  void *volatile kept = GC_MALLOC(64);
  GC_REGISTER_FINALIZER(kept, count, NULL, NULL, NULL);
  for (GC_word until = GC_get_gc_no() + 10; GC_get_gc_no() < until;) {
    OK(baton_push(ann, spawn(ann, cube, 0), (BatonVec3){0, 5, 0}, still));
    play(5);
  }
  CHECK(finalized == 0);
  GC_REGISTER_FINALIZER(kept, NULL, NULL, NULL, NULL);
  playing = false;
  return NULL;
}

/* The other threads are Go's, which would run a handler on a goroutine's stack. */
static void only_we_take(int signal) {
  DIR *threads = opendir("/proc/self/task");
  int others = 0;
  for (struct dirent *thread; (thread = readdir(threads));) {
    char line[300];
    unsigned long long blocked;
    snprintf(line, sizeof line, "/proc/self/task/%s/status", thread->d_name);
    FILE *status = atoi(thread->d_name) ? fopen(line, "r") : NULL;
    if (!status) continue;
    while (fgets(line, sizeof line, status) && sscanf(line, "SigBlk: %llx", &blocked) != 1) {}
    fclose(status);
    bool ours = atoi(thread->d_name) == getpid();
    CHECK((blocked >> (signal - 1) & 1) == !ours);
    others += !ours;
  }
  closedir(threads);
  CHECK(others > 1);
}

void run_game(void) {
  open_room(NULL);
  for (int turn = 0; turn < 10; turn++) {
    pthread_t thread;
    playing = true;
    CHECK(pthread_create(&thread, NULL, player, NULL) == 0);
    for (; playing; usleep(500)) GC_gcollect();
    pthread_join(thread, NULL);
  }
  close_room();
  only_we_take(GC_get_suspend_signal());
}
