/* Lets Boehm's collector, and so Unity's, and Mono's stop a thread that uses this library.
 * They send it a signal, and scan its stack from wherever the handler finds itself. So
 * the handler must run on the thread's own stack, and Go has two others:
 *
 * - As it loads, it moves every handler to the alternate stack. We leave these where they are.
 * - It runs each call on a goroutine's stack. We hold the signals back until the call
 *   returns, and for good on Go's own threads.
 *
 * The linker sends Go's uses of sigaction and crosscall2 here: see errors.go. In a process
 * that handles none of these signals, a call pays for no system call. */
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

#define HIDDEN __attribute__((visibility("hidden")))

int __real_sigaction(int signal, const struct sigaction *action, struct sigaction *old);
void __real_crosscall2(void (*function)(void *), void *arguments, int size, uintptr_t context);

/* Boehm's are the first two, or on some systems the real-time signals 5 and 6. Mono takes the
 * lowest free ones after SIGRTMIN. That one is .NET's, and Go does not let it be blocked. */
static bool may_stop_threads(int signal) {
  return signal == SIGPWR || signal == SIGXCPU || (signal > SIGRTMIN && signal <= SIGRTMIN + 8);
}

/* Go sets these signals for no other reason than to move their handlers. */
HIDDEN int __wrap_sigaction(int signal, const struct sigaction *action, struct sigaction *old) {
  return __real_sigaction(signal, may_stop_threads(signal) ? NULL : action, old);
}

static sigset_t before_loading;

/* Go starts between these two, and its threads keep the mask that it finds. */
__attribute__((constructor(101))) static void before_go(void) {
  sigset_t all;
  sigemptyset(&all);
  for (int signal = 1; signal < NSIG; signal++) {
    if (may_stop_threads(signal)) sigaddset(&all, signal);
  }
  pthread_sigmask(SIG_BLOCK, &all, &before_loading);
}

__attribute__((constructor)) static void after_go(void) { pthread_sigmask(SIG_SETMASK, &before_loading, NULL); }

static sigset_t in_use;
static bool any_in_use;

/* This waits for the first call, since a program that is linked with us starts its collector after we load. */
static void find_those_in_use(void) {
  sigemptyset(&in_use);
  for (int signal = 1; signal < NSIG; signal++) {
    struct sigaction action;
    if (may_stop_threads(signal) && __real_sigaction(signal, NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
        action.sa_handler != SIG_IGN && !(action.sa_flags & SA_ONSTACK)) {
      sigaddset(&in_use, signal);
      any_in_use = true;
    }
  }
}

/* Every call from C into Go passes through this. */
HIDDEN void __wrap_crosscall2(void (*function)(void *), void *arguments, int size, uintptr_t context) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  sigset_t before;
  pthread_once(&once, find_those_in_use);
  if (any_in_use) pthread_sigmask(SIG_BLOCK, &in_use, &before);
  __real_crosscall2(function, arguments, size, context);
  if (any_in_use) pthread_sigmask(SIG_SETMASK, &before, NULL);
}
