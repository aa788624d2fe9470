// Preloaded ahead of libfaketime. Version 0.9.10 of that shifts the end of a sleep on the monotonic clock
// even when told to leave that clock alone, and so makes every time.sleep of Python 3.11 fail. This hands
// such sleeps straight to the C library.
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <time.h>

typedef int Sleep(clockid_t, int, const struct timespec*, struct timespec*);

static Sleep* real_sleep;
static Sleep* faked_sleep;

__attribute__((constructor)) static void find_sleeps(void) {
  *(void**)&real_sleep = dlsym(dlopen(LIBC_SO, RTLD_LAZY), "clock_nanosleep");
  *(void**)&faked_sleep = dlsym(RTLD_NEXT, "clock_nanosleep");
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the library's names are reserved ones
__attribute__((visibility("default"))) int clock_nanosleep(clockid_t clock, int flags,
                                                           const struct timespec* time,
                                                           struct timespec* remaining) {
  if (!faked_sleep) find_sleeps();  // another library's constructor may come first
  return (clock == CLOCK_MONOTONIC ? real_sleep : faked_sleep)(clock, flags, time, remaining);
}
