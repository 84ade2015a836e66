/* What a translated host source asks of the runtime. Valid as C89 and as C++98, and includes
 * nothing, so that it cannot change what the user's code means. */
#ifndef LOOPLIFT_HOST_H
#define LOOPLIFT_HOST_H

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(performance-enum-size): C89 cannot give an enumeration a type. */

/* Across a call that may throw, gcc keeps the user's variables in memory, even in loops nearby. */
#ifdef LOOPLIFT_GUARDS_H
#define LOOPLIFT_CALL __attribute__((__nothrow__))
#define LOOPLIFT_COLD __attribute__((__nothrow__, __cold__))
#else
#define LOOPLIFT_CALL
#define LOOPLIFT_COLD
#endif

/* Nonzero while anything is mirrored. Guards test it inline and skip their call. */
extern int looplift_resident;

/* Guards: the host is about to read, change, or wholly overwrite these bytes. A change to a pointer
 * table outdates the walks that read it. */
LOOPLIFT_CALL void looplift_read(const volatile void *address, __SIZE_TYPE__ size);
LOOPLIFT_CALL void looplift_write(const volatile void *address, __SIZE_TYPE__ size);
LOOPLIFT_CALL void looplift_overwrite(const volatile void *address, __SIZE_TYPE__ size);

/* The same. `cause` is "FILE:LINE: TEXT" of the access, for the statistics, or null. */
LOOPLIFT_CALL void looplift_read_for(const char *cause, const volatile void *address,
                                     __SIZE_TYPE__ size);
LOOPLIFT_CALL void looplift_write_for(const char *cause, const volatile void *address,
                                      __SIZE_TYPE__ size, int overwrites);

/* Addresses at which a read, or a write, needs no guard. A guard in the text keeps to one window,
 * and calls the runtime only outside it. A launch closes them all. */
struct looplift_window {
  __SIZE_TYPE__ begin;
  __SIZE_TYPE__ end;
};
enum { looplift_window_count = 128 };
extern struct looplift_window looplift_windows[2][looplift_window_count];
/* As the two above, and may move the window to these bytes. */
LOOPLIFT_COLD void looplift_read_via(const char *cause, struct looplift_window *window,
                                     const volatile void *address, __SIZE_TYPE__ size);
LOOPLIFT_COLD void looplift_write_via(const char *cause, struct looplift_window *window,
                                      const volatile void *address, __SIZE_TYPE__ size,
                                      int overwrites);

/* Makes all of the host's memory current, for code that reads what is not known and writes nothing
 * that is mirrored. `cause` is "FILE:LINE: NAME", for the statistics. */
LOOPLIFT_CALL void looplift_read_all(const char *cause);
/* A library keeps this range and may read or write it until looplift_guard_kept() after its wait:
 * bytes that it may write are never written back or taken for valid on the device meanwhile. */
LOOPLIFT_CALL void looplift_keep(const volatile void *address, __SIZE_TYPE__ size, int writes);
/* After a wait: guards every kept range again. `complete` says that the library holds none now. */
LOOPLIFT_CALL void looplift_guard_kept(int complete);
/* Until this memory is freed, an unseen party may read or write it at any time. It is made current
 * now and never stays resident: a launch brings back the bytes that it changed, and no others. */
LOOPLIFT_CALL void looplift_share(const void *address, __SIZE_TYPE__ size);
/* The same for all memory, for the rest of the process. Cheap to call again. */
LOOPLIFT_CALL void looplift_share_all(void);

/* Until this memory is freed, any call to unseen code may read or write it. The second takes the
 * start of a block from `malloc`, or null. */
LOOPLIFT_CALL void looplift_expose(const char *cause, const volatile void *address,
                                   __SIZE_TYPE__ size);
LOOPLIFT_CALL void looplift_expose_block(const char *cause, const volatile void *block);
/* Before such a call, if it can reach nothing else. */
LOOPLIFT_CALL void looplift_guard_exposed(const char *cause);

/* Scopes nest, thread by thread. Leaving the outermost makes the host current and forgets every
 * mirror. Fortran calls the same pair. */
LOOPLIFT_CALL void looplift_begin_scope(void);
LOOPLIFT_CALL void looplift_end_scope(void);
/* The same, for the runtime and its guards. A shared library exports the short names. */
LOOPLIFT_CALL void looplift_leave_scope(void);
/* From the first such call to the end of the outermost scope, all other memory counts as shared. */
LOOPLIFT_CALL void looplift_keep_only(const volatile void *address, __SIZE_TYPE__ size);
/* How many this thread has open and has not suspended. One within another may be left out. */
extern __thread int looplift_scopes;
/* As looplift_begin_scope. Stack memory at `frame` and above is the callers', so it outlives the
 * scope and needs no announcing. The plain form takes its caller's own frame to last as well. */
LOOPLIFT_CALL void looplift_begin_scope_in(const void *frame);
/* Leaves the scope of `main` when nothing can read the arrays afterwards: nothing is copied. */
LOOPLIFT_CALL void looplift_end_program(void);

/* Round a call to unseen code. The first makes the host current, forgets every mirror and suspends
 * this thread's scopes, so that a callback's scope is an outermost one. Its result goes to the
 * second. */
LOOPLIFT_CALL int looplift_begin_unseen(const char *cause);
LOOPLIFT_CALL void looplift_end_unseen(int token);
/* Round an OpenMP construct that launches nothing, and whose threads run guards. The second is
 * called if the first returns nonzero. */
LOOPLIFT_CALL int looplift_begin_team(const char *cause);
LOOPLIFT_CALL void looplift_end_team(void);
/* Round a parallel region whose master launches for its team. The last is called if the first
 * returns a team, which the second gives again. Each thread joins it, even if it is null. */
struct looplift_team;
LOOPLIFT_CALL struct looplift_team *looplift_begin_lending(const char *cause);
LOOPLIFT_CALL struct looplift_team *looplift_lent_team(void);
LOOPLIFT_CALL void looplift_end_lending(void);
LOOPLIFT_CALL void looplift_join_team(struct looplift_team *team);
LOOPLIFT_CALL void looplift_leave_team(void);
/* What a site's last bits depend on: nothing, the order of a reduction, or the side. */
enum looplift_bits { looplift_bits_of_host, looplift_bits_of_order, looplift_bits_of_side };
/* At a site that a team runs, each thread calls these in turn. If the first returns nonzero, it
 * does so for all, and for all but the master only after looplift_end_attempt(). A launch needs all
 * threads to have the same `values`, of which the first names the site. */
LOOPLIFT_CALL int looplift_arrive(const __SIZE_TYPE__ *values, int count, enum looplift_bits bits);
LOOPLIFT_CALL int looplift_attempts(void);
LOOPLIFT_CALL void looplift_note_launch(void); /* If its attempt has succeeded. */
LOOPLIFT_CALL void looplift_end_attempt(void);
LOOPLIFT_CALL int looplift_was_launched(void);
/* Before `longjmp`: as looplift_begin_unseen, and the scopes and locals that are open are void. */
LOOPLIFT_CALL void looplift_abandon_scopes(void);

/* Memory on a stack stays mirrored past a launch only while it is announced as a live local.
 * At its end it is written back if `read_afterwards`, and then forgotten. */
LOOPLIFT_CALL void looplift_begin_local(const volatile void *address, __SIZE_TYPE__ size);
LOOPLIFT_CALL void looplift_end_local(const volatile void *address, __SIZE_TYPE__ size,
                                      int read_afterwards);
/* A local that its function returns has no guards, and may lie wherever the caller keeps the
 * result. Between these calls it is not mirrored past a launch. */
LOOPLIFT_CALL void looplift_begin_result(const volatile void *address, __SIZE_TYPE__ size);
LOOPLIFT_CALL void looplift_end_result(const volatile void *address, __SIZE_TYPE__ size);

/* Before the program starts a thread: from now on only bytes that a kernel changed are written
 * back. */
LOOPLIFT_CALL void looplift_threads_ahead(void);
/* A counter is a lower value that each trip raises by one. */
enum looplift_side { looplift_lower, looplift_upper, looplift_counter };
/* A loop round launches goes on while each of its `tests` comparisons finds one value below
 * another. Reports either value of one of them. Loop n has the tests from 4n on. */
LOOPLIFT_CALL void looplift_approach(int test, int tests, enum looplift_side side, double value);
/* One bit for each test, modulo 64: work has been counted since its last report. */
extern __thread unsigned long looplift_due_tests;
/* Before the program reads a clock. */
LOOPLIFT_CALL void looplift_wait(void);

/* A site with fewer operations than this would be declined, and need not ask. */
extern __thread long looplift_least_work;
/* Work that takes the host about as long as asking does, when the answer needs the footprints. */
enum { looplift_brief_work = 4096 };

/* How often since its last launch this thread has asked whether a search needs its guards. */
extern __thread int looplift_searches;

/* For the sites whose loops may end early, by their lines: runs in which they need not ask. */
enum { looplift_skips_count = 128 };
extern __thread int looplift_skips[looplift_skips_count];

/* If a loop round other sites is left to the host for now, so are they. The loop's text allows this
 * host-only period before it asks, and the runtime begins it only while nothing is resident. */
enum looplift_period {
  looplift_no_period,
  looplift_period_allowed,
  looplift_counted_period, /* The sites within must still ask, for the statistics. */
  looplift_plain_period
};
extern __thread enum looplift_period looplift_host_only;

/* While the runtime rests, it declines every site of this thread, so a call of a function that has
 * some may be a host-only period. A rest for now goes on while the function below says so. */
enum looplift_rest { looplift_no_rest, looplift_rest_for_now, looplift_rest_for_good };
extern __thread enum looplift_rest looplift_rest;
LOOPLIFT_CALL int looplift_goes_on_resting(void);
/* The numbers, from 1 on, of such functions that have run with their sites. Some may be missing. */
enum { looplift_heard_count = 256 };
extern __thread unsigned looplift_heard[looplift_heard_count];

/* Nonzero under LOOPLIFT_CHECK and LOOPLIFT_PROFILE. */
extern int looplift_observing;
/* Grows when the runtime wants to hear of the end of a site's text, to time or check it. The token
 * is the depth in front of the site. */
extern __thread int looplift_site_depth;
LOOPLIFT_COLD void looplift_end_site(int token);
/* Between the text and the end: what the host has left in a variable that the site reduces into. */
LOOPLIFT_COLD void looplift_check_scalar(int token, const char *name, const void *value);

/* NOLINTEND(performance-enum-size) */

#ifdef __cplusplus
}
#endif

#endif
