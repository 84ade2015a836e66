/* For the text of sites. Part of guards.h.
 *   for (d = 0; d < dimensions; d++) r[d] = a[d] - b[d];     over before the runtime could answer
 * So a site that can count its work in the host's own terms first chooses its way without a call.
 */
#ifndef LOOPLIFT_SITES_H
#define LOOPLIFT_SITES_H

#pragma GCC system_header

#include "cells.h"

/* Every name here is prefixed or reserved, as any other may be a macro of the user's. Even `int`
 * may be one in the user's text. */
typedef int looplift_int;

LOOPLIFT_QUICK void looplift_close_site(const int *looplift_token) {
  if (LOOPLIFT_RARELY(looplift_site_depth > *looplift_token))
    looplift_end_site(*looplift_token);
}

#define LOOPLIFT_SITE()                                                                            \
  looplift_int looplift_site LOOPLIFT_CLOSED_BY(looplift_close_site) = looplift_site_depth

/* Text under OpenMP's `default(none)` cannot name the variable. */
LOOPLIFT_QUICK int looplift_is_observing(void) { return looplift_observing; }

/* After a site's text, for LOOPLIFT_CHECK. Only a copy has its address taken. */
#define LOOPLIFT_CHECK_SCALAR(name, variable)                                                      \
  do {                                                                                             \
    if (LOOPLIFT_RARELY(looplift_is_observing())) {                                                \
      __typeof__(variable) looplift_value = variable;                                              \
      looplift_check_scalar(looplift_site, name, &looplift_value);                                 \
    }                                                                                              \
  } while (0)

/* Round a site's text, for a number that it changes. No register keeps a number across a call, and
 * gcc would keep the variable in memory within the loop too. This makes it a new one. */
#if defined __SSE2_MATH__ && defined __OPTIMIZE__ && !defined __clang__
#define LOOPLIFT_SPLIT(variable)                                                                   \
  __asm__("%vmovaps {%1, %0|%0, %1}" : "=x"(variable) : "x"(variable))
#else
#define LOOPLIFT_SPLIT(variable) ((void)0)
#endif

enum looplift_way {
  looplift_ask,     /* Call the site's function. */
  looplift_plain,   /* Run the text as the user wrote it. */
  looplift_guarded, /* Run it with a guard on each access. */
  looplift_done
};

/* For a site that may launch. `looplift_has_guards`: its text is right whatever is resident. */
LOOPLIFT_QUICK enum looplift_way looplift_way_of_nest(long looplift_work, int looplift_has_guards) {
  if (LOOPLIFT_RARELY(looplift_work >= looplift_least_work || !looplift_least_work))
    return looplift_ask;
  return !looplift_resident    ? looplift_plain
         : looplift_has_guards ? looplift_guarded
                               : looplift_ask;
}

/* For one with checks, whose text has guards. Its loop may be over at once, whatever its bounds. If
 * it is not expected to be, it follows its data to the device. */
LOOPLIFT_QUICK enum looplift_way looplift_way_of_checked(long looplift_work, int looplift_line,
                                                         int looplift_is_expected) {
  int *const looplift_left = &looplift_skips[looplift_line % looplift_skips_count];
  if (*looplift_left == 0 || (looplift_resident && !looplift_is_expected))
    return looplift_way_of_nest(looplift_work, 1);
  --*looplift_left;
  return looplift_guarded;
}

LOOPLIFT_QUICK enum looplift_way looplift_way_on_host(int looplift_is_brief) {
  if (LOOPLIFT_RARELY(looplift_observing))
    return looplift_ask;
  if (!looplift_resident)
    return looplift_plain;
  return looplift_is_brief ? looplift_guarded : looplift_ask;
}

/* For a site that only guards a host loop. The runtime must hear of a long one, such as one that
 * fills large arrays, since it may start the device meanwhile. A short one most often has other
 * footprints in each run, which take longer to find than its guards take to run. */
LOOPLIFT_QUICK enum looplift_way looplift_way_of_guard(long looplift_work,
                                                       int looplift_has_guards) {
  const long looplift_short_work = 1L << 14, looplift_long_work = 1L << 24;
  return LOOPLIFT_RARELY(looplift_work >= looplift_long_work)
             ? looplift_ask
             : looplift_way_on_host(looplift_has_guards && looplift_work < looplift_short_work);
}

/* For one whose loop may end early. Searches that run often are short, whatever their bounds. */
LOOPLIFT_QUICK enum looplift_way looplift_way_of_search(long looplift_work,
                                                        int looplift_has_plain_copy) {
  const int looplift_many = 64;
  return looplift_way_on_host(!looplift_has_plain_copy || looplift_searches >= looplift_many ||
                              looplift_work < looplift_brief_work);
}

LOOPLIFT_QUICK enum looplift_period looplift_allow_host_only(void) {
  const enum looplift_period looplift_outer = looplift_host_only;
  if (looplift_outer == looplift_no_period)
    looplift_host_only = looplift_period_allowed;
  return looplift_outer;
}

LOOPLIFT_QUICK void looplift_end_host_only(const enum looplift_period *looplift_outer) {
  looplift_host_only = *looplift_outer;
}

#define LOOPLIFT_ALLOW_HOST_ONLY()                                                                 \
  enum looplift_period looplift_outer_period LOOPLIFT_CLOSED_BY(looplift_end_host_only) =          \
      looplift_allow_host_only()

/* Once the site has been declined, or was too brief to ask: whether its text needs neither guards
 * nor the sites within. */
LOOPLIFT_QUICK int looplift_is_host_only(int looplift_way_is_plain) {
  if (looplift_host_only == looplift_period_allowed)
    looplift_host_only = looplift_way_is_plain ? looplift_plain_period : looplift_no_period;
  return looplift_host_only == looplift_plain_period;
}

/* A function whose results depend on the side takes only a rest for good: no clock may change them.
 * So does any in its first call, of whose work the runtime knows nothing. */
LOOPLIFT_QUICK enum looplift_period looplift_begin_rest(unsigned looplift_function,
                                                        enum looplift_rest looplift_least) {
  const enum looplift_period looplift_outer = looplift_host_only;
  unsigned *const looplift_last = &looplift_heard[looplift_function % looplift_heard_count];
  if (looplift_outer == looplift_plain_period)
    return looplift_outer;
  if (looplift_rest >= looplift_least && !looplift_resident &&
      (looplift_rest == looplift_rest_for_good ||
       (*looplift_last == looplift_function && looplift_goes_on_resting())))
    looplift_host_only = looplift_plain_period;
  else
    *looplift_last = looplift_function;
  return looplift_outer;
}

#define LOOPLIFT_MAY_REST(least, function)                                                         \
  enum looplift_period looplift_period_of_caller LOOPLIFT_CLOSED_BY(looplift_end_host_only) =      \
      looplift_begin_rest(function, looplift_rest_##least)

/* Whether a body that may launch needs neither its guards nor its sites in this call. */
LOOPLIFT_QUICK int looplift_is_resting(void) {
  return looplift_host_only == looplift_plain_period && !looplift_resident;
}

/* A pointer, an integer, or the bits of a number that a count of work depends on. */
LOOPLIFT_QUICK looplift_size looplift_load(const char *looplift_cause, int looplift_number,
                                           looplift_size looplift_address,
                                           looplift_size looplift_bytes) {
  looplift_size looplift_value = 0;
  looplift_guard_cell(looplift_cause, looplift_number, (const void *)looplift_address,
                      looplift_bytes, looplift_mode_READ);
  __builtin_memcpy(&looplift_value, (const void *)looplift_address, looplift_bytes);
  return looplift_value;
}

#define LOOPLIFT_LOAD(Type, address)                                                               \
  ((Type)looplift_load(LOOPLIFT_CAUSE("its bounds"), LOOPLIFT_WINDOW, address, sizeof(Type)))

#define LOOPLIFT_BITS(number)                                                                      \
  (__extension__({                                                                                 \
    __typeof__(number) looplift_number = (number);                                                 \
    looplift_size looplift_bits = 0;                                                               \
    __builtin_memcpy(&looplift_bits, &looplift_number, sizeof looplift_number);                    \
    looplift_bits;                                                                                 \
  }))

/* The whole part of the magnitude of a double with these bits, up to 2^30. A conversion could trap.
 */
LOOPLIFT_QUICK long looplift_whole_double(looplift_size looplift_bits) {
  const int looplift_exponent = (int)(looplift_bits >> 52 & 2047) - 1023;
  if (looplift_exponent < 0 || looplift_exponent >= 30)
    return looplift_exponent < 0 ? 0 : 1L << 30;
  return (long)((looplift_bits << 11 | 1UL << 63) >> (63 - looplift_exponent));
}

LOOPLIFT_QUICK long looplift_whole_float(looplift_size looplift_bits) {
  return looplift_whole_double(((looplift_bits & 0x7FFFFFFF) << 29) + ((1023UL - 127) << 52));
}

#endif
