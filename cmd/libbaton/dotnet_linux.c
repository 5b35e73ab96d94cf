/* Lets the signals of .NET and of Go share a process. As it loads, Go changes two
 * things that .NET relies on, and either can crash a game:
 *
 * - It moves every handler to the alternate stack. Those with which .NET stops a
 *   thread for its collector, and throws for a division by zero, overflow that.
 * - It passes faults on with all signals blocked. .NET throws from there and never
 *   returns, so they stay blocked, and the next fault of another kind is fatal.
 *
 * In a process without .NET, this file does nothing. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <ucontext.h>

#if defined(__GLIBC__) && (defined(__x86_64__) || defined(__aarch64__))

/* The linker puts these round this library's code. */
extern const char __ehdr_start[] __attribute__((visibility("hidden"))), _etext[] __attribute__((visibility("hidden")));

static struct sigaction theirs[NSIG];
static int stop, spare;

static void handle(int signal, void (*handler)(int, siginfo_t *, void *), int flags, int blocking) {
  struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_RESTART | flags};
  sigaddset(&action.sa_mask, blocking);
  sigaction(signal, &action, NULL);
}

static bool in_our_code(const ucontext_t *context) {
#ifdef __x86_64__
  uintptr_t pc = context->uc_mcontext.gregs[REG_RIP];
#else
  uintptr_t pc = context->uc_mcontext.pc;
#endif
  return pc >= (uintptr_t)__ehdr_start && pc < (uintptr_t)_etext;
}

/* It runs on the thread's own stack, as .NET expects. */
static void on_spare(int signal, siginfo_t *info, void *context) {
  (void)signal;
  theirs[stop].sa_sigaction(stop, info, context);
}

/* It runs on the alternate stack, since a goroutine's has no room for a signal. */
static void on_stop(int signal, siginfo_t *info, void *context) {
  if (in_our_code(context)) {
    theirs[stop].sa_sigaction(signal, info, context); /* It soon finds that this is not its code. */
    return;
  }
  /* The spare signal arrives as this returns, at the very same instruction. */
  int saved = errno;
  handle(spare, on_spare, 0, stop); /* Go has moved this one too. */
  sigdelset(&((ucontext_t *)context)->uc_sigmask, spare);
  raise(spare);
  errno = saved;
}

/* Go passes on to this the faults that are not its own. */
static void on_fault(int signal, siginfo_t *info, void *context) {
  sigset_t mask;
  sigorset(&mask, &((ucontext_t *)context)->uc_sigmask, &theirs[signal].sa_mask);
  sigaddset(&mask, signal);
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
  theirs[signal].sa_sigaction(signal, info, context);
}

/* Go checks its divisors itself, so .NET can have this signal back. The division
 * then faults again. */
static void on_division(int signal, siginfo_t *info, void *context) {
  (void)info, (void)context;
  sigaction(signal, &theirs[signal], NULL);
}

static bool is_dotnets(int signal) {
  Dl_info from;
  struct sigaction *action = &theirs[signal];
  return sigaction(signal, NULL, action) == 0 && action->sa_flags & SA_SIGINFO &&
         dladdr((void *)action->sa_sigaction, &from) && from.dli_fname && strstr(from.dli_fname, "libcoreclr");
}

/* The priority puts it before Go's own start. */
__attribute__((constructor(101))) static void share_signals_with_dotnet(void) {
  if (!is_dotnets(stop = SIGRTMIN)) return;
  if (is_dotnets(SIGSEGV)) handle(SIGSEGV, on_fault, SA_ONSTACK, stop);
  if (is_dotnets(SIGFPE)) handle(SIGFPE, on_division, SA_ONSTACK, stop);
  for (spare = SIGRTMAX - 1; spare > stop; spare--) {
    if (sigaction(spare, NULL, &theirs[spare]) == 0 && theirs[spare].sa_handler == SIG_DFL) {
      handle(spare, on_spare, 0, stop);
      handle(stop, on_stop, SA_ONSTACK, spare);
      return;
    }
  }
}

#endif
