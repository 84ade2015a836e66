/* For the text of sites. Part of guards.h.
 *   for (d = 0; d < dimensions; d++) r[d] = a[d] - b[d];     over before the runtime could answer
 * So a site that can count its work in the host's own terms first chooses its way without a call.
 */
#ifndef LOOPLIFT_SITES_H
#define LOOPLIFT_SITES_H

#pragma GCC system_header

#include "cells.h"

LOOPLIFT_QUICK int looplift_open_site(void) {
  return LOOPLIFT_RARELY(looplift_observing) ? looplift_begin_site() : -1;
}

LOOPLIFT_QUICK void looplift_close_site(const int *token) {
  if (LOOPLIFT_RARELY(*token >= 0))
    looplift_end_site(*token);
}

#define LOOPLIFT_SITE()                                                                            \
  int looplift_site LOOPLIFT_CLOSED_BY(looplift_close_site) = looplift_open_site()

/* After a site's text, for LOOPLIFT_CHECK. Only a copy has its address taken. */
#define LOOPLIFT_CHECK_SCALAR(name, variable)                                                      \
  if (LOOPLIFT_RARELY(looplift_site >= 0)) {                                                       \
    __typeof__(variable) looplift_value = variable;                                                \
    looplift_check_scalar(looplift_site, name, &looplift_value);                                   \
  }

enum looplift_way {
  looplift_ask,     /* Call the site's function. */
  looplift_plain,   /* Run the text as the user wrote it. */
  looplift_guarded, /* Run it with a guard on each access. */
  looplift_done
};

/* For a site that may launch. `has_guards`: its text is right whatever is resident. */
LOOPLIFT_QUICK enum looplift_way looplift_way_of_nest(long work, int has_guards) {
  if (LOOPLIFT_RARELY(work >= looplift_least_work || !looplift_least_work))
    return looplift_ask;
  return !looplift_resident ? looplift_plain : has_guards ? looplift_guarded : looplift_ask;
}

LOOPLIFT_QUICK enum looplift_way looplift_way_on_host(int is_brief) {
  if (LOOPLIFT_RARELY(looplift_observing))
    return looplift_ask;
  if (!looplift_resident)
    return looplift_plain;
  return is_brief ? looplift_guarded : looplift_ask;
}

/* For a site that only guards a host loop. The runtime must hear of a long one, such as one that
 * fills large arrays, since it may start the device meanwhile. */
LOOPLIFT_QUICK enum looplift_way looplift_way_of_guard(long work, int has_guards) {
  const long long_work = 1L << 24;
  return LOOPLIFT_RARELY(work >= long_work)
             ? looplift_ask
             : looplift_way_on_host(has_guards && work < looplift_brief_work);
}

/* For one whose loop may end early. Searches that run often are short, whatever their bounds. */
LOOPLIFT_QUICK enum looplift_way looplift_way_of_search(long work, int has_plain_copy) {
  const int many = 64;
  return looplift_way_on_host(!has_plain_copy || looplift_searches >= many ||
                              work < looplift_brief_work);
}

LOOPLIFT_QUICK enum looplift_lull looplift_allow_lull(void) {
  const enum looplift_lull outer = looplift_lull;
  if (outer == looplift_no_lull)
    looplift_lull = looplift_lull_allowed;
  return outer;
}

LOOPLIFT_QUICK void looplift_end_lull(const enum looplift_lull *outer) { looplift_lull = *outer; }

#define LOOPLIFT_MAY_LULL()                                                                        \
  enum looplift_lull looplift_outer_lull LOOPLIFT_CLOSED_BY(looplift_end_lull) =                   \
      looplift_allow_lull()

/* Once the site has been declined: whether its text needs neither guards nor the sites within. */
LOOPLIFT_QUICK int looplift_is_lull(void) {
  if (looplift_lull == looplift_lull_allowed)
    looplift_lull = looplift_no_lull;
  return looplift_lull == looplift_plain_lull;
}

/* A pointer or an integer that a count of work depends on. */
LOOPLIFT_QUICK looplift_size looplift_load(int window, looplift_size address, looplift_size bytes) {
  looplift_size value = 0;
  looplift_guard_cell(window, (const void *)address, bytes, looplift_mode_READ);
  __builtin_memcpy(&value, (const void *)address, bytes);
  return value;
}

#define LOOPLIFT_LOAD(Type, address) ((Type)looplift_load(LOOPLIFT_WINDOW, address, sizeof(Type)))

#endif
