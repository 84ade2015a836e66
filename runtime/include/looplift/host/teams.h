/* For an OpenMP region whose master launches for its team, and for the sites that every thread of
 * a team reaches. Part of guards.h. */
#ifndef LOOPLIFT_OPENMP_TEAMS_H
#define LOOPLIFT_OPENMP_TEAMS_H

#pragma GCC system_header

#include "sites.h"

/* Stands for an array that each iteration has for itself. Only a launch uses it. */
#define LOOPLIFT_ROOM(bytes)                                                                       \
  (__extension__({                                                                                 \
    static char looplift_room[bytes] __attribute__((__aligned__(64)));                             \
    (void *)looplift_room;                                                                         \
  }))

#ifdef _OPENMP
/* Macros are expanded in these directives too. */
#pragma push_macro("barrier")
#pragma push_macro("copyprivate")
#pragma push_macro("master")
#pragma push_macro("single")
#undef barrier
#undef copyprivate
#undef master
#undef single

LOOPLIFT_INLINE void looplift_await_team(int looplift_waits) {
  if (looplift_waits) {
#pragma omp barrier
  }
}

/* For a region whose `default` clause keeps its text from naming the master's variable. */
LOOPLIFT_INLINE struct looplift_team *looplift_find_team(void) {
  struct looplift_team *looplift_own = 0, *looplift_found;
  struct looplift_team **looplift_shared = &looplift_own;
#pragma omp single copyprivate(looplift_shared)
  looplift_shared = &looplift_own;
#pragma omp master
  *looplift_shared = looplift_lent_team();
  looplift_await_team(1);
  looplift_found = *looplift_shared;
  looplift_await_team(1);
  return looplift_found;
}

#pragma pop_macro("barrier")
#pragma pop_macro("copyprivate")
#pragma pop_macro("master")
#pragma pop_macro("single")

LOOPLIFT_INLINE void looplift_close_lending(struct looplift_team *const *looplift_lent) {
  if (*looplift_lent)
    looplift_end_lending();
}

LOOPLIFT_INLINE int looplift_open_member(struct looplift_team *looplift_lent) {
  looplift_join_team(looplift_lent);
  return 0;
}

LOOPLIFT_INLINE void looplift_close_member(const int *looplift_member) {
  (void)looplift_member;
  looplift_leave_team();
}

/* In front of the region, and first in its text. */
#define LOOPLIFT_LEND(cause)                                                                       \
  struct looplift_team *looplift_lent LOOPLIFT_CLOSED_BY(looplift_close_lending) =                 \
      looplift_begin_lending(cause)
#define LOOPLIFT_JOIN(team)                                                                        \
  looplift_int looplift_member LOOPLIFT_CLOSED_BY(looplift_close_member) =                         \
      looplift_open_member(team)

extern int looplift_openmp_level(void) __asm__("omp_get_level");

LOOPLIFT_INLINE int looplift_may_skip_meeting(void) {
  return looplift_least_work && looplift_openmp_level() == 0;
}

/* Outside all regions there is no team to meet, and a brief run needs no call. */
#define LOOPLIFT_MUST_ASK(work)                                                                    \
  (!looplift_may_skip_meeting() || looplift_way_of_nest(work, 0) != looplift_plain)

/* Whether this thread is to call the site's function. */
LOOPLIFT_INLINE int looplift_meet(int *looplift_met, const looplift_size *looplift_values,
                                  int looplift_count, enum looplift_bits looplift_kind) {
  *looplift_met = looplift_arrive(looplift_values, looplift_count, looplift_kind);
  return looplift_attempts();
}

/* Whether the text is left to the team. */
LOOPLIFT_INLINE int looplift_part(void) {
  looplift_end_attempt();
  return !looplift_was_launched();
}

/* The master checks or times the text as a whole, even under `nowait`. */
LOOPLIFT_INLINE void looplift_await_observer(int looplift_met) {
  looplift_await_team(looplift_met && looplift_observing);
}

/* Up to a word of an object that each thread has for itself. */
LOOPLIFT_INLINE looplift_size looplift_word_of(const void *looplift_object, int looplift_offset,
                                               int looplift_bytes) {
  return looplift_load(0, 0, (looplift_size)looplift_object + looplift_offset, looplift_bytes);
}
#endif

#endif
