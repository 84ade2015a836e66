/* What a translated host source asks of the runtime. Valid as C89 and as C++98, and includes
 * nothing, so that it cannot change what the user's code means. */
#ifndef LOOPLIFT_HOST_H
#define LOOPLIFT_HOST_H

#ifdef __cplusplus
extern "C" {
#endif

/* Nonzero while anything is mirrored. Guards test it inline and skip their call. */
extern int looplift_resident;

/* Guards: the host is about to read, change, or wholly overwrite these bytes. A change to a pointer
 * table outdates the walks that read it. */
void looplift_read(const volatile void *address, __SIZE_TYPE__ size);
void looplift_write(const volatile void *address, __SIZE_TYPE__ size);
void looplift_overwrite(const volatile void *address, __SIZE_TYPE__ size);
/* Makes all of the host's memory current, for code that reads what is not known and writes nothing
 * that is mirrored. `cause` is "FILE:LINE: NAME", for the statistics. */
void looplift_read_all(const char *cause);
/* A library keeps this range and may read or write it until looplift_guard_kept() after its wait:
 * bytes that it may write are never written back or taken for valid on the device meanwhile. */
void looplift_keep(const volatile void *address, __SIZE_TYPE__ size, int writes);
/* After a wait: guards every kept range again. `complete` says that the library holds none now. */
void looplift_guard_kept(int complete);

/* Scopes nest, thread by thread. Leaving the outermost makes the host current and forgets every
 * mirror. Fortran calls the same pair. */
void looplift_begin_scope(void);
void looplift_end_scope(void);
/* As looplift_begin_scope. Stack memory at `frame` and above is the callers', so it outlives the
 * scope and needs no announcing. The plain form takes its caller's own frame to last as well. */
void looplift_begin_scope_in(const void *frame);
/* Leaves the scope of `main` when nothing can read the arrays afterwards: nothing is copied. */
void looplift_end_program(void);

/* Round a call to unseen code. The first makes the host current, forgets every mirror and suspends
 * this thread's scopes, so that a callback's scope is an outermost one. Its result goes to the
 * second. */
int looplift_begin_unseen(const char *cause);
void looplift_end_unseen(int token);
/* Before `longjmp`: as looplift_begin_unseen, and the scopes and locals that are open are void. */
void looplift_abandon_scopes(void);

/* Memory on a stack stays mirrored past a launch only while it is announced as a live local.
 * At its end it is written back if `read_afterwards`, and then forgotten. */
void looplift_begin_local(const volatile void *address, __SIZE_TYPE__ size);
void looplift_end_local(const volatile void *address, __SIZE_TYPE__ size, int read_afterwards);

/* Before the program starts a thread: from now on only bytes that a kernel changed are written
 * back. */
void looplift_threads_ahead(void);
/* At the start of each trip of a counted loop round launches. `loop` tells such loops apart. */
void looplift_foresee(int loop, double trips_left);
/* Before the program reads a clock. */
void looplift_wait(void);

/* Nonzero under LOOPLIFT_CHECK and LOOPLIFT_PROFILE. Then the host calls this pair round each site
 * and its text. The result of the first goes to the second. */
extern int looplift_observing;
int looplift_begin_site(void);
void looplift_end_site(int token);

#ifdef __cplusplus
}
#endif

#endif
