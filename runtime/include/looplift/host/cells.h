/* The guard on one object, which host loops run in every iteration. Part of guards.h.
 *   sum += LOOPLIFT_READ(node->weight);     two comparisons, while the nodes lie in one window
 * These are functions, because OpenMP's default(none) forbids naming a global. */
#ifndef LOOPLIFT_CELLS_H
#define LOOPLIFT_CELLS_H

#pragma GCC system_header

#include "host.h"

#ifdef __cplusplus
#define LOOPLIFT_INLINE inline
#else
#define LOOPLIFT_INLINE static __inline__ __attribute__((__unused__))
#endif
/* Without optimisation, each inlined copy would keep its own variables in the user's frame. */
#ifdef __OPTIMIZE__
#define LOOPLIFT_QUICK LOOPLIFT_INLINE __attribute__((__always_inline__))
#else
#define LOOPLIFT_QUICK LOOPLIFT_INLINE
#endif
#define LOOPLIFT_RARELY(condition) __builtin_expect(!!(condition), 0)
#define LOOPLIFT_CLOSED_BY(function) __attribute__((__cleanup__(function), __unused__))

typedef __SIZE_TYPE__ looplift_size;

enum looplift_mode {
  looplift_mode_READ,
  looplift_mode_WRITE,
  looplift_mode_OVERWRITE,
  looplift_mode_KEEP_READING,
  looplift_mode_KEEP_WRITING,
  looplift_mode_SHARE
};

/* Guards that run together should have different windows. Sharing one only costs time. */
#ifdef LOOPLIFT_LEAVE_COUNTER
#define LOOPLIFT_WINDOW (37 * LOOPLIFT_UNIT + __LINE__)
#else
#define LOOPLIFT_WINDOW (37 * LOOPLIFT_UNIT + __COUNTER__)
#endif

/* What a copy is put down to. `text` is a string literal. */
#define LOOPLIFT_QUOTED(number) #number
#define LOOPLIFT_DIGITS(number) LOOPLIFT_QUOTED(number)
#define LOOPLIFT_CAUSE(text) (__extension__ __FILE__ ":" LOOPLIFT_DIGITS(__LINE__) ": " text)

/* Whether text may run as the user wrote it, with no guards and none of its sites. */
LOOPLIFT_QUICK int looplift_is_plain(void) { return !(looplift_resident | looplift_observing); }

LOOPLIFT_QUICK void looplift_guard_cell(const char *cause, int number, const volatile void *address,
                                        looplift_size bytes, enum looplift_mode mode) {
  struct looplift_window *const window =
      &looplift_windows[mode != looplift_mode_READ][number % looplift_window_count];
  const looplift_size begin = (looplift_size)address;
  if (!looplift_resident || !LOOPLIFT_RARELY(begin < window->begin || begin + bytes > window->end))
    return;
  if (mode == looplift_mode_READ)
    looplift_read_via(cause, window, address, bytes);
  else
    looplift_write_via(cause, window, address, bytes, mode == looplift_mode_OVERWRITE);
}

/* For a function that is given blocks of several arrays in turn: each gets a window of its own. */
LOOPLIFT_QUICK int looplift_guard_block(const char *cause, int number, looplift_size address,
                                        looplift_size bytes, enum looplift_mode mode) {
  const looplift_size region = (address >> 16) ^ (address >> 32);
  looplift_guard_cell(cause, (int)((number + region) % looplift_window_count),
                      (const void *)address, bytes, mode);
  return 0;
}

#endif
