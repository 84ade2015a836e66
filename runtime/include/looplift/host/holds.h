/* Guards that last until their call has returned. Part of guards.h.
 *   fwrite(u[k], sizeof(float), n, f)     three arguments give one range between them
 *   history[t] = residual(u)              a launch comes between the guard and the store
 * Each wrapped argument links a hold into its thread's list. The last hold of a range guards it, so
 * the arguments keep their order of evaluation. A scope that ends guards its caller's ranges again.
 */
#ifndef LOOPLIFT_HOLDS_H
#define LOOPLIFT_HOLDS_H

#pragma GCC system_header

#include "cells.h"
#include "messages.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a hold's `value` and `extra` are. */
enum looplift_role {
  looplift_role_from,     /* an address; bytes for each unit of the other parts */
  looplift_role_until,    /* the address at which the range ends */
  looplift_role_times,    /* a factor */
  looplift_role_first,    /* an address; bytes an element. With `last`, a factor. */
  looplift_role_last,     /* an address */
  looplift_role_datatype, /* an MPI_Datatype */
  looplift_role_ranks,    /* an MPI_Comm */
  looplift_role_root,     /* a rank: elsewhere the range is empty */
  looplift_role_member,   /* a root's rank: if it is not in the other group, the range is empty */
  looplift_role_peer,     /* a rank: for MPI_PROC_NULL the range is empty */
  looplift_role_sources,  /* an MPI_Comm with a topology */
  looplift_role_targets,  /* the same */
  looplift_role_counts,   /* these four are arrays of a looplift_buffer */
  looplift_role_places,
  looplift_role_offsets,
  looplift_role_types,
  looplift_role_argument, /* any argument; its place and its element's size: see formulas.h */
  looplift_role_contents, /* a container, for `guard` */
  looplift_role_string,  /* where the call leaves a string, whose length is known only afterwards */
  looplift_role_requests /* their address; bytes a request. `offset` is the null request. */
};

struct looplift_hold {
  struct looplift_hold *next;
  const char *cause; /* As for looplift_read_for. */
  int range;         /* 0: the hold is a range on its own */
  int parts;
  enum looplift_role role;
  enum looplift_mode mode;
  looplift_size value;
  looplift_size extra;
  looplift_size offset;
  void (*guard)(const char *, const volatile void *, enum looplift_mode);
  looplift_size requests; /* how many there are, and how many were under way before the call */
  looplift_size active;
};

__attribute__((__weak__)) __thread struct looplift_hold *looplift_holds;
/* Requests that a library has begun and not yet ended. */
__attribute__((__weak__)) long looplift_requests;

LOOPLIFT_INLINE void looplift_guard(const char *cause, const volatile void *address,
                                    looplift_size bytes, enum looplift_mode mode) {
  if (mode == looplift_mode_SHARE)
    looplift_share((const void *)address, bytes);
  else if (looplift_resident && (mode == looplift_mode_READ || mode == looplift_mode_KEEP_READING))
    looplift_read_for(cause, address, bytes);
  else if (looplift_resident)
    looplift_write_for(cause, address, bytes, mode == looplift_mode_OVERWRITE);
  if (mode == looplift_mode_KEEP_READING || mode == looplift_mode_KEEP_WRITING)
    looplift_keep(address, bytes, mode == looplift_mode_KEEP_WRITING);
}

LOOPLIFT_INLINE looplift_size looplift_active_requests(const struct looplift_hold *hold) {
  looplift_size index, active = 0;
  for (index = 0; index < hold->requests; ++index)
    active += __builtin_memcmp((const char *)hold->value + index * hold->extra, &hold->offset,
                               hold->extra) != 0;
  return active;
}

LOOPLIFT_INLINE looplift_size looplift_value_of(const struct looplift_hold *part) {
  return part ? part->value : 0;
}

/* How many blocks MPI's parts give a range. It is asked only about arguments that its call would
 * use. */
LOOPLIFT_INLINE looplift_size looplift_count_blocks(struct looplift_hold *const *role) {
  const struct looplift_hold *const root = role[looplift_role_root];
  const struct looplift_hold *part;
  if ((part = role[looplift_role_member]) != 0 && (int)part->value < 0)
    return 0;
  if ((part = role[looplift_role_peer]) != 0 && looplift_mpi_is_nobody((int)part->value))
    return 0;
  if ((part = role[looplift_role_ranks]) != 0)
    return looplift_mpi_ranks(part->value, root ? &root->value : 0);
  if ((part = role[looplift_role_sources]) != 0 || (part = role[looplift_role_targets]) != 0)
    return looplift_mpi_neighbours(part->value, part->role == looplift_role_targets);
  return 1;
}

LOOPLIFT_INLINE void looplift_guard_elements(struct looplift_hold *const *role,
                                             looplift_size count) {
  const struct looplift_hold *const from = role[looplift_role_from];
  const struct looplift_hold *const topology =
      role[role[looplift_role_sources] ? looplift_role_sources : looplift_role_targets];
  struct looplift_buffer buffer;
  buffer.address = from->value;
  buffer.type = looplift_value_of(role[looplift_role_datatype]);
  buffer.blocks = looplift_count_blocks(role);
  buffer.count = count;
  buffer.counts = (const int *)looplift_value_of(role[looplift_role_counts]);
  buffer.places = (const int *)looplift_value_of(role[looplift_role_places]);
  buffer.offsets = (const long *)looplift_value_of(role[looplift_role_offsets]);
  buffer.types = looplift_value_of(role[looplift_role_types]);
  buffer.topology = topology ? &topology->value : 0;
  looplift_guard_buffer(from->cause, from->mode, &buffer);
}

/* Guards a range of `count` units. */
LOOPLIFT_INLINE void looplift_guard_parts(struct looplift_hold *const *role, looplift_size count) {
  const struct looplift_hold *const from = role[looplift_role_from];
  const struct looplift_hold *part;
  const int has_datatype = role[looplift_role_datatype] || role[looplift_role_types];
  looplift_size start = from->value, end;
  if ((has_datatype || role[looplift_role_ranks]) && !looplift_mpi_measure) {
    looplift_share_all();
    return;
  }
  if ((part = role[looplift_role_first]) != 0)
    count *= (role[looplift_role_last]->value - part->value) / part->extra;
  if (has_datatype) {
    looplift_guard_elements(role, count);
    return;
  }
  end = start ? start + count * looplift_count_blocks(role) * from->extra : 0;
  if ((part = role[looplift_role_until]) != 0)
    end = part->value;
  if (start < end)
    looplift_guard(from->cause, (const volatile void *)start, end - start, from->mode);
}

/* Guards the range to which `newest` belongs, if all its parts are there. */
LOOPLIFT_INLINE void looplift_apply(struct looplift_hold *newest, int again) {
  struct looplift_hold *role[looplift_role_requests + 1] = {0};
  struct looplift_hold *part, *from;
  looplift_size count = 1;
  int found = 0;
  for (part = newest; part && found < newest->parts; part = part->next)
    if (part->range == newest->range) {
      ++found;
      role[part->role] = part;
      if (part->role == looplift_role_times)
        count *= part->value;
    }
  if (found < newest->parts)
    return;
  if ((part = role[looplift_role_contents]) != 0)
    part->guard(part->cause, (const volatile void *)part->value, part->mode);
  if ((part = role[looplift_role_requests]) != 0 && !again) {
    part->requests = count;
    part->active = looplift_active_requests(part);
  }
  if ((from = role[looplift_role_from]) != 0 &&
      (from->mode >= looplift_mode_KEEP_READING ? !again : looplift_resident))
    looplift_guard_parts(role, count);
}

/* `offset` and `guard` are set beforehand, where the role has them. */
LOOPLIFT_INLINE void looplift_link(struct looplift_hold *hold, const char *cause, int range,
                                   int parts, enum looplift_role role, enum looplift_mode mode,
                                   looplift_size value, looplift_size extra) {
  hold->next = looplift_holds;
  hold->cause = cause;
  hold->range = range;
  hold->parts = parts;
  hold->role = role;
  hold->mode = mode;
  hold->value = value;
  hold->extra = extra;
  hold->requests = hold->active = 0;
  looplift_holds = hold;
  looplift_apply(hold, 0);
}

LOOPLIFT_INLINE void looplift_unlink(struct looplift_hold *hold) {
  struct looplift_hold **link = &looplift_holds;
  while (*link && *link != hold)
    link = &(*link)->next;
  if (!*link)
    return;
  *link = hold->next;
  if (hold->role == looplift_role_string && hold->value && looplift_resident)
    looplift_write_for(hold->cause, (const char *)hold->value,
                       __builtin_strlen((const char *)hold->value) + 1, 1);
  if (hold->role == looplift_role_requests) {
    const long ended = (long)(hold->active - looplift_active_requests(hold));
    looplift_guard_kept(__sync_sub_and_fetch(&looplift_requests, ended) <= 0);
  }
}

/* Code that may launch runs with a list of its own. */
LOOPLIFT_INLINE struct looplift_hold *looplift_put_holds_aside(void) {
  struct looplift_hold *holds = looplift_holds;
  looplift_holds = 0;
  return holds;
}

LOOPLIFT_INLINE void looplift_take_holds_back(struct looplift_hold *holds) {
  for (looplift_holds = holds; holds && looplift_resident; holds = holds->next)
    looplift_apply(holds, 1);
}

#ifdef __cplusplus
}

/* A default argument, so that it lives to the end of the full-expression. */
struct looplift_temporary_hold {
  mutable looplift_hold hold;
  ~looplift_temporary_hold() { looplift_unlink(&hold); }
  looplift_temporary_hold() {}
};
#define LOOPLIFT_NEW_HOLD const looplift_temporary_hold &held = looplift_temporary_hold()

/* Templates share their text, so whatever stands in an argument's place must compile. */
struct looplift_anything {
  template <class Type> looplift_anything(const Type &) {}
};

#pragma GCC visibility push(default)
namespace __gnu_cxx {
template <class Pointer, class Container> class __normal_iterator;
}
#pragma GCC visibility pop

struct looplift_cursor {
  looplift_size address;
  looplift_size bytes;
};

inline looplift_cursor looplift_cursor_of(const volatile void *pointer, ...) {
  const looplift_cursor cursor = {(looplift_size)pointer, 1};
  return cursor;
}
template <class Element>
looplift_cursor looplift_cursor_of(Element *pointer, char (*)[sizeof(Element)]) {
  const looplift_cursor cursor = {(looplift_size)pointer, sizeof(Element)};
  return cursor;
}
template <class Element, class Container>
looplift_cursor
looplift_cursor_of(const __gnu_cxx::__normal_iterator<Element *, Container> &iterator, long) {
  return looplift_cursor_of(iterator.base(), 0);
}
/* libc++'s lies in a namespace whose name is not known here. */
template <class Iterator>
looplift_cursor looplift_cursor_of(const Iterator &iterator, class Iterator::__wrap_iter *) {
  return looplift_cursor_of(iterator.operator->(), 0);
}
inline looplift_cursor looplift_cursor_of(looplift_anything, ...) {
  return looplift_cursor_of((const volatile void *)0, 0);
}

inline looplift_size looplift_amount(long count) { return count < 0 ? 0 : count; }
inline looplift_size looplift_amount(looplift_anything) { return 0; }

/* An argument that is handed on, and never copied. */
#if __cplusplus >= 201103L
#define LOOPLIFT_PASSED(Type) Type &&
#else
#define LOOPLIFT_PASSED(Type) const Type &
#endif

/* `bytes` of 0 stands for the size of an element. */
inline void looplift_link_place(looplift_hold *hold, const char *cause, int range, int parts,
                                looplift_role role, looplift_mode mode, looplift_size bytes,
                                looplift_cursor place) {
  looplift_link(hold, cause, range, parts, role, mode,
                role == looplift_role_times ? place.bytes : place.address,
                bytes ? bytes : place.bytes);
}

template <class Cursor>
LOOPLIFT_PASSED(Cursor)
looplift_place(const char *cause, int range, int parts, looplift_role role, looplift_mode mode,
               looplift_size bytes, LOOPLIFT_PASSED(Cursor) cursor, LOOPLIFT_NEW_HOLD) {
  looplift_link_place(&held.hold, cause, range, parts, role, mode, bytes,
                      looplift_cursor_of(cursor, 0));
  return static_cast<LOOPLIFT_PASSED(Cursor)>(cursor);
}

/* No reference binds to a pointer in a packed struct. */
template <class Element>
Element *looplift_place(const char *cause, int range, int parts, looplift_role role,
                        looplift_mode mode, looplift_size bytes, Element *pointer,
                        LOOPLIFT_NEW_HOLD) {
  looplift_link_place(&held.hold, cause, range, parts, role, mode, bytes,
                      looplift_cursor_of(pointer, 0));
  return pointer;
}

/* For a pointer to a variable-length array, which no template takes. */
inline void *looplift_place(const char *cause, int range, int parts, looplift_role role,
                            looplift_mode mode, looplift_size bytes, void *pointer,
                            LOOPLIFT_NEW_HOLD) {
  looplift_link_place(&held.hold, cause, range, parts, role, mode, bytes,
                      looplift_cursor_of(pointer, 0));
  return pointer;
}

template <class Number>
Number looplift_times(int range, int parts, Number count, LOOPLIFT_NEW_HOLD) {
  looplift_link(&held.hold, 0, range, parts, looplift_role_times, looplift_mode_READ,
                looplift_amount(count), 0);
  return count;
}

inline looplift_hold *looplift_new_hold(LOOPLIFT_NEW_HOLD) { return &held.hold; }

#define LOOPLIFT_HOLD(count, ...) (__VA_ARGS__)
#define LOOPLIFT_PLACE(cause, range, parts, role, mode, bytes, ...)                                \
  ::looplift_place(cause, range, parts, role, mode, bytes, (__VA_ARGS__))
#define LOOPLIFT_TIMES(range, parts, ...) ::looplift_times(range, parts, (__VA_ARGS__))

#define LOOPLIFT_SIZED(cause, range, parts, role, mode, ...)                                       \
  LOOPLIFT_PLACE(cause, range, parts, role, mode, 0, __VA_ARGS__)
#define LOOPLIFT_NEXT_HOLD ::looplift_new_hold()

#else /* C */

struct looplift_frame {
  struct looplift_hold *holds;
  int used;
};

LOOPLIFT_INLINE void looplift_close_frame(struct looplift_frame *frame) {
  while (frame->used > 0)
    looplift_unlink(&frame->holds[--frame->used]);
}

LOOPLIFT_INLINE struct looplift_hold *looplift_next_hold(struct looplift_frame *frame) {
  return &frame->holds[frame->used++];
}

/* `count` is no more than is needed, since the function may recurse deeply. */
#define LOOPLIFT_HOLD(count, ...)                                                                  \
  (__extension__({                                                                                 \
    struct looplift_hold looplift_own_holds[count];                                                \
    struct looplift_frame looplift_frame                                                           \
        __attribute__((__cleanup__(looplift_close_frame))) = {looplift_own_holds, 0};              \
    __VA_ARGS__;                                                                                   \
  }))
#define LOOPLIFT_NEXT_HOLD looplift_next_hold(&looplift_frame)

/* `value` and `extra` may name looplift_given. */
#define LOOPLIFT_PART(cause, range, parts, role, mode, value, extra, ...)                          \
  (__extension__({                                                                                 \
    __auto_type looplift_given = (__VA_ARGS__);                                                    \
    looplift_link(LOOPLIFT_NEXT_HOLD, cause, range, parts, role, mode, (looplift_size)(value),     \
                  extra);                                                                          \
    looplift_given;                                                                                \
  }))
#define LOOPLIFT_PLACE(cause, range, parts, role, mode, bytes, ...)                                \
  LOOPLIFT_PART(cause, range, parts, role, mode, looplift_given, bytes, __VA_ARGS__)
#define LOOPLIFT_SIZED(cause, range, parts, role, mode, ...)                                       \
  LOOPLIFT_PART(cause, range, parts, role, mode,                                                   \
                role == looplift_role_times ? sizeof *looplift_given                               \
                                            : (looplift_size)looplift_given,                       \
                sizeof *looplift_given, __VA_ARGS__)
#define LOOPLIFT_TIMES(range, parts, ...)                                                          \
  LOOPLIFT_PART(0, range, parts, looplift_role_times, looplift_mode_READ,                          \
                looplift_given < 0 ? 0 : looplift_given, 0, +(__VA_ARGS__))

#endif

/* The parts of range number `range`, of which there are `parts`. Each yields its last argument. */
#define LOOPLIFT_FROM(range, parts, mode, bytes, ...)                                              \
  LOOPLIFT_PLACE(LOOPLIFT_CAUSE(#__VA_ARGS__), range, parts, looplift_role_from,                   \
                 looplift_mode_##mode, bytes, __VA_ARGS__)
#define LOOPLIFT_UNTIL(range, parts, ...)                                                          \
  LOOPLIFT_PLACE(0, range, parts, looplift_role_until, looplift_mode_READ, 1, __VA_ARGS__)
#define LOOPLIFT_ELEMENT(range, parts, ...)                                                        \
  LOOPLIFT_SIZED(0, range, parts, looplift_role_times, looplift_mode_READ, __VA_ARGS__)
#define LOOPLIFT_FIRST(range, parts, ...)                                                          \
  LOOPLIFT_SIZED(0, range, parts, looplift_role_first, looplift_mode_READ, __VA_ARGS__)
#define LOOPLIFT_LAST(range, parts, ...)                                                           \
  LOOPLIFT_PLACE(0, range, parts, looplift_role_last, looplift_mode_READ, 1, __VA_ARGS__)

#define LOOPLIFT_NEW_STRING(...)                                                                   \
  LOOPLIFT_PLACE(LOOPLIFT_CAUSE(#__VA_ARGS__), 0, 1, looplift_role_string,                         \
                 looplift_mode_OVERWRITE, 1, __VA_ARGS__)

/* MPI's handles are integers or pointers, whose types are known only where these are used. */
LOOPLIFT_INLINE looplift_size looplift_link_handle(struct looplift_hold *hold, int range, int parts,
                                                   enum looplift_role role, looplift_size handle,
                                                   looplift_size bytes, looplift_size null) {
  hold->offset = null;
  looplift_link(hold, 0, range, parts, role, looplift_mode_READ, handle, bytes);
  return handle;
}

#define LOOPLIFT_HANDLE(range, parts, role, Type, bytes, null, ...)                                \
  ((Type)looplift_link_handle(LOOPLIFT_NEXT_HOLD, range, parts, role,                              \
                              (looplift_size)(Type)(__VA_ARGS__), bytes, (looplift_size)(null)))
#define LOOPLIFT_MPI_TYPE(range, parts, ...)                                                       \
  LOOPLIFT_HANDLE(range, parts, looplift_role_datatype, MPI_Datatype, 0, 0, __VA_ARGS__)
#define LOOPLIFT_MPI_RANKS(range, parts, ...)                                                      \
  LOOPLIFT_HANDLE(range, parts, looplift_role_ranks, MPI_Comm, 0, 0, __VA_ARGS__)
#define LOOPLIFT_MPI_ROOT(range, parts, ...)                                                       \
  LOOPLIFT_HANDLE(range, parts, looplift_role_root, int, 0, 0, __VA_ARGS__)
#define LOOPLIFT_MPI_MEMBER(range, parts, ...)                                                     \
  LOOPLIFT_HANDLE(range, parts, looplift_role_member, int, 0, 0, __VA_ARGS__)
#define LOOPLIFT_MPI_PEER(range, parts, ...)                                                       \
  LOOPLIFT_HANDLE(range, parts, looplift_role_peer, int, 0, 0, __VA_ARGS__)
#define LOOPLIFT_MPI_SOURCES(range, parts, ...)                                                    \
  LOOPLIFT_HANDLE(range, parts, looplift_role_sources, MPI_Comm, 0, 0, __VA_ARGS__)
#define LOOPLIFT_MPI_TARGETS(range, parts, ...)                                                    \
  LOOPLIFT_HANDLE(range, parts, looplift_role_targets, MPI_Comm, 0, 0, __VA_ARGS__)
#define LOOPLIFT_MPI_COUNTS(range, parts, ...)                                                     \
  LOOPLIFT_HANDLE(range, parts, looplift_role_counts, int *, 0, 0, __VA_ARGS__)
#define LOOPLIFT_MPI_PLACES(range, parts, ...)                                                     \
  LOOPLIFT_HANDLE(range, parts, looplift_role_places, int *, 0, 0, __VA_ARGS__)
#define LOOPLIFT_MPI_OFFSETS(range, parts, ...)                                                    \
  LOOPLIFT_HANDLE(range, parts, looplift_role_offsets, MPI_Aint *, 0, 0, __VA_ARGS__)
#define LOOPLIFT_MPI_TYPES(range, parts, ...)                                                      \
  LOOPLIFT_HANDLE(range, parts, looplift_role_types, MPI_Datatype *, 0, 0, __VA_ARGS__)
#define LOOPLIFT_MPI_REQUESTS(range, parts, ...)                                                   \
  LOOPLIFT_HANDLE(range, parts, looplift_role_requests, MPI_Request *, sizeof(MPI_Request),        \
                  MPI_REQUEST_NULL, __VA_ARGS__)

#define LOOPLIFT_MESSAGE(cause, real, ...) (looplift_name_message(cause, real), __VA_ARGS__)
#define LOOPLIFT_START_REQUEST(...) ((void)__sync_add_and_fetch(&looplift_requests, 1), __VA_ARGS__)

#endif
