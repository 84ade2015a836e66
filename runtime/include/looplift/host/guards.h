/* The macros that looplift inserts into the user's text. GNU C89 and C++98 or later; includes no
 * system header. A macro round an expression evaluates it once and keeps its type and value.
 *   LOOPLIFT_WRITE(u[i][j]) += LOOPLIFT_READ(v[k]);
 * While nothing is resident, a guard costs one test of a global, and otherwise two more. */
#ifndef LOOPLIFT_GUARDS_H
#define LOOPLIFT_GUARDS_H

#pragma GCC system_header

/* A shared library has a runtime of its own, so it must not share these functions with a program.
 */
#pragma GCC visibility push(hidden)

#include "holds.h"
#include "sites.h"
#include "spelling.h"
#include "teams.h"

/* Scopes, and stretches in which they are suspended. */

struct looplift_stretch {
  struct looplift_hold *holds;
  int token;
};

LOOPLIFT_INLINE struct looplift_stretch looplift_open_scope(int threads, void *frame) {
  struct looplift_stretch scope = {looplift_put_holds_aside(), 1};
  if (threads)
    looplift_threads_ahead();
  looplift_begin_scope_in(frame);
  return scope;
}

/* Within another scope there is nothing to do, unless the caller has holds. */
LOOPLIFT_QUICK struct looplift_stretch looplift_need_scope(int threads, void *frame) {
  const struct looplift_stretch none = {0, 0};
  return LOOPLIFT_RARELY(threads || looplift_holds || !looplift_scopes)
             ? looplift_open_scope(threads, frame)
             : none;
}

LOOPLIFT_QUICK void looplift_close_scope(struct looplift_stretch *scope) {
  if (LOOPLIFT_RARELY(scope->token)) {
    looplift_leave_scope();
    looplift_take_holds_back(scope->holds);
  }
}

/* For a program whose host stays current. In a signal handler, the site is declined. */
LOOPLIFT_INLINE struct looplift_stretch looplift_open_shared_scope(void *frame) {
  const struct looplift_stretch none = {0, 0};
  if (looplift_host_only == looplift_plain_period)
    return none;
  looplift_share_all();
  return looplift_need_scope(0, frame);
}

LOOPLIFT_INLINE enum looplift_period looplift_enter_handler(void) {
  const enum looplift_period outer = looplift_host_only;
  looplift_host_only = looplift_plain_period;
  return outer;
}

LOOPLIFT_INLINE void looplift_close_main(struct looplift_stretch *scope) {
  (void)scope;
  looplift_end_program();
}

LOOPLIFT_INLINE struct looplift_stretch looplift_open_unseen(const char *cause) {
  struct looplift_stretch unseen = {looplift_put_holds_aside(), 0};
  unseen.token = looplift_begin_unseen(cause);
  return unseen;
}

LOOPLIFT_INLINE void looplift_close_unseen(struct looplift_stretch *unseen) {
  looplift_end_unseen(unseen->token);
  looplift_holds = unseen->holds;
}

LOOPLIFT_INLINE int looplift_open_team(const char *cause) {
  return looplift_resident && looplift_begin_team(cause);
}

LOOPLIFT_INLINE void looplift_close_team(const int *is_open) {
  if (*is_open)
    looplift_end_team();
}

LOOPLIFT_INLINE int looplift_settle(const char *cause) {
  looplift_end_unseen(looplift_begin_unseen(cause));
  return 0;
}

LOOPLIFT_INLINE void looplift_settle_at_end(const char **cause) { looplift_settle(*cause); }

LOOPLIFT_INLINE int looplift_read_everything(const char *cause) {
  if (looplift_resident)
    looplift_read_all(cause);
  return 0;
}

struct looplift_local {
  const volatile void *address;
  looplift_size bytes;
  int read_afterwards;
};

LOOPLIFT_INLINE struct looplift_local
looplift_open_local(const volatile void *address, looplift_size bytes, int read_afterwards) {
  struct looplift_local local = {address, bytes, read_afterwards};
  looplift_begin_local(address, bytes);
  return local;
}

LOOPLIFT_INLINE void looplift_close_local(struct looplift_local *local) {
  looplift_end_local(local->address, local->bytes, local->read_afterwards);
}

LOOPLIFT_INLINE struct looplift_local looplift_open_result(const volatile void *address,
                                                           looplift_size bytes) {
  struct looplift_local result = {address, bytes, 1};
  looplift_begin_result(address, bytes);
  return result;
}

LOOPLIFT_INLINE void looplift_close_result(struct looplift_local *result) {
  looplift_end_result(result->address, result->bytes);
}

/* Each of these is a declaration. `number` makes its name unique. */
#define LOOPLIFT_SCOPE(threads)                                                                    \
  struct looplift_stretch looplift_scope LOOPLIFT_CLOSED_BY(looplift_close_scope) =                \
      looplift_need_scope(threads, __builtin_dwarf_cfa())
#define LOOPLIFT_MAIN_SCOPE(threads)                                                               \
  struct looplift_stretch looplift_scope LOOPLIFT_CLOSED_BY(looplift_close_main) =                 \
      looplift_open_scope(threads, __builtin_dwarf_cfa())
/* A library may call this function with arrays of its own, and use them at once. */
#define LOOPLIFT_CALLBACK_SCOPE(threads)                                                           \
  LOOPLIFT_UNSEEN_BLOCK("a callback");                                                             \
  LOOPLIFT_SCOPE(threads)
#define LOOPLIFT_HANDLER()                                                                         \
  enum looplift_period looplift_interrupted LOOPLIFT_CLOSED_BY(looplift_end_host_only) =           \
      looplift_enter_handler()
#define LOOPLIFT_SHARED_SCOPE()                                                                    \
  struct looplift_stretch looplift_scope LOOPLIFT_CLOSED_BY(looplift_close_scope) =                \
      looplift_open_shared_scope(__builtin_dwarf_cfa())
#define LOOPLIFT_SITE_SCOPE() LOOPLIFT_SCOPE(0)
#define LOOPLIFT_UNSEEN_BLOCK(cause)                                                               \
  struct looplift_stretch looplift_unseen LOOPLIFT_CLOSED_BY(looplift_close_unseen) =              \
      looplift_open_unseen(cause)
#define LOOPLIFT_TEAM(cause)                                                                       \
  looplift_int looplift_in_team LOOPLIFT_CLOSED_BY(looplift_close_team) = looplift_open_team(cause)
#define LOOPLIFT_ELEMENTS(number, mode, base, first, count)                                        \
  looplift_int looplift_elements_##number __attribute__((__unused__)) =                            \
      LOOPLIFT_RUNNING && looplift_guard_block(LOOPLIFT_CAUSE(#base), LOOPLIFT_WINDOW,             \
                                               (looplift_size)(base) + (first) * sizeof *(base),   \
                                               (count) * sizeof *(base), looplift_mode_##mode)
#define LOOPLIFT_READ_ALL_BLOCK(cause) LOOPLIFT_READ_ALL_FIRST(0, cause)
#define LOOPLIFT_SETTLE(number, cause)                                                             \
  int looplift_settled_##number __attribute__((__unused__)) = looplift_settle(cause)
#define LOOPLIFT_READ_ALL_FIRST(number, cause)                                                     \
  int looplift_current_##number __attribute__((__unused__)) = looplift_read_everything(cause)
#define LOOPLIFT_SETTLE_AT_END(number, cause)                                                      \
  const char *looplift_cause_##number LOOPLIFT_CLOSED_BY(looplift_settle_at_end) = cause
#define LOOPLIFT_ANNOUNCE(name, read_afterwards)                                                   \
  struct looplift_local looplift_local_##name LOOPLIFT_CLOSED_BY(looplift_close_local) =           \
      looplift_open_local(LOOPLIFT_ADDRESS(name), sizeof name, read_afterwards)
#define LOOPLIFT_RESULT(name)                                                                      \
  struct looplift_local looplift_local_##name LOOPLIFT_CLOSED_BY(looplift_close_result) =          \
      looplift_open_result(LOOPLIFT_ADDRESS(name), sizeof name)

/* Round a call. */

#define LOOPLIFT_READ_ALL(cause, ...) ((void)looplift_read_everything(cause), __VA_ARGS__)
#define LOOPLIFT_EXPOSED(cause, ...) (looplift_guard_exposed(cause), __VA_ARGS__)
#define LOOPLIFT_SHARE_ALL(...) (looplift_share_all(), __VA_ARGS__)
#define LOOPLIFT_WAIT(...) (looplift_wait(), __VA_ARGS__)
#define LOOPLIFT_JUMP(...) (looplift_abandon_scopes(), looplift_holds = 0, __VA_ARGS__)

LOOPLIFT_INLINE void looplift_read_string(const char *cause, const volatile char *text) {
  if (looplift_resident && text)
    do
      looplift_read_for(cause, text, 1);
    while (*text++);
}

/* Round an lvalue without side effects, whose memory goes to unseen code. */
#define LOOPLIFT_EXPOSE(kind, cause, ...)                                                          \
  LOOPLIFT_AFTER(LOOPLIFT_EXPOSE_##kind(cause, (__VA_ARGS__)), __VA_ARGS__)
#define LOOPLIFT_EXPOSE_OBJECT(cause, object)                                                      \
  looplift_expose(cause, LOOPLIFT_ADDRESS(object), sizeof object)
#define LOOPLIFT_EXPOSE_BLOCK looplift_expose_block
#define LOOPLIFT_EXPOSE_VECTOR(cause, vector)                                                      \
  looplift_expose(cause, vector.data(), vector.capacity() * sizeof *vector.data())
#ifdef __cplusplus
#define LOOPLIFT_AFTER(call, ...) (call, __VA_ARGS__)
#else
#define LOOPLIFT_AFTER(call, ...) (*(call, &(__VA_ARGS__)))
#endif

/* After the declaration of a static local that a site uses: its address, in a section of its own.
 */
#if __has_attribute(__retain__)
#define LOOPLIFT_KEPT __used__, __retain__
#else
#define LOOPLIFT_KEPT __used__
#endif
#define LOOPLIFT_EXPORT(name, address)                                                             \
  static void *const name __attribute__((LOOPLIFT_KEPT, __section__(#name))) = address

/* Round the two sides of a comparison that keeps a loop going; see looplift_approach. */

LOOPLIFT_QUICK void looplift_report(int test, int tests, enum looplift_side side, double value) {
  if (LOOPLIFT_RARELY(looplift_due_tests >> test % 64 & 1))
    looplift_approach(test, tests, side, value);
}

#define LOOPLIFT_LOWER(test, tests, ...)                                                           \
  LOOPLIFT_REPORTED(test, tests, looplift_lower, +(__VA_ARGS__))
#define LOOPLIFT_UPPER(test, tests, ...)                                                           \
  LOOPLIFT_REPORTED(test, tests, looplift_upper, +(__VA_ARGS__))
#define LOOPLIFT_COUNTER(test, tests, ...)                                                         \
  LOOPLIFT_REPORTED(test, tests, looplift_counter, +(__VA_ARGS__))

/* Round an object, or with _AT round a pointer to one. */

#define LOOPLIFT_READ(...)                                                                         \
  LOOPLIFT_OBJECT(LOOPLIFT_CAUSE(#__VA_ARGS__), looplift_mode_READ, __VA_ARGS__)
#define LOOPLIFT_WRITE(...)                                                                        \
  LOOPLIFT_OBJECT(LOOPLIFT_CAUSE(#__VA_ARGS__), looplift_mode_WRITE, __VA_ARGS__)
#define LOOPLIFT_OVERWRITE(...)                                                                    \
  LOOPLIFT_OBJECT(LOOPLIFT_CAUSE(#__VA_ARGS__), looplift_mode_OVERWRITE, __VA_ARGS__)
#define LOOPLIFT_READ_AT(...)                                                                      \
  LOOPLIFT_POINTEE(LOOPLIFT_CAUSE(#__VA_ARGS__), looplift_mode_READ, __VA_ARGS__)
#define LOOPLIFT_WRITE_AT(...)                                                                     \
  LOOPLIFT_POINTEE(LOOPLIFT_CAUSE(#__VA_ARGS__), looplift_mode_WRITE, __VA_ARGS__)

#ifdef __cplusplus
#include "callables.h"
#include "objects.h"
#include "operands.h"
#else

#define LOOPLIFT_POINTEE(cause, mode, ...)                                                         \
  (__extension__({                                                                                 \
    __auto_type looplift_pointer = (__VA_ARGS__);                                                  \
    looplift_guard_cell(cause, LOOPLIFT_WINDOW, looplift_pointer, sizeof *looplift_pointer, mode); \
    looplift_pointer;                                                                              \
  }))
#define LOOPLIFT_OBJECT(cause, mode, ...) (*LOOPLIFT_POINTEE(cause, mode, &(__VA_ARGS__)))
#define LOOPLIFT_HELD_AT(mode, ...)                                                                \
  LOOPLIFT_SIZED(LOOPLIFT_CAUSE(#__VA_ARGS__), 0, 1, looplift_role_from, looplift_mode_##mode,     \
                 __VA_ARGS__)
#define LOOPLIFT_HELD(mode, ...)                                                                   \
  (*LOOPLIFT_SIZED(LOOPLIFT_CAUSE(#__VA_ARGS__), 0, 1, looplift_role_from, looplift_mode_##mode,   \
                   &(__VA_ARGS__)))
#define LOOPLIFT_STRING(...)                                                                       \
  (__extension__({                                                                                 \
    __auto_type looplift_text = (__VA_ARGS__);                                                     \
    looplift_read_string(LOOPLIFT_CAUSE(#__VA_ARGS__), (const volatile char *)looplift_text);      \
    looplift_text;                                                                                 \
  }))
#define LOOPLIFT_UNSEEN(cause, ...)                                                                \
  (__extension__({                                                                                 \
    LOOPLIFT_UNSEEN_BLOCK(cause);                                                                  \
    __VA_ARGS__;                                                                                   \
  }))
#define LOOPLIFT_REPORTED(test, tests, side, value)                                                \
  (__extension__({                                                                                 \
    __auto_type looplift_value = (value);                                                          \
    looplift_report(test, tests, side, looplift_value);                                            \
    looplift_value;                                                                                \
  }))
#define LOOPLIFT_RUNNING 1
#define LOOPLIFT_NOTHING_RESIDENT looplift_is_plain()
#define LOOPLIFT_ADDRESS(...) ((void *)&(__VA_ARGS__))

#endif

#include "formulas.h"

#pragma GCC visibility pop
#endif
