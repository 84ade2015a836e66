/* MPI's calls between two ranks, with buffers that the device packs. A translated source that
 * starts #pragma redefine_extname MPI_Isend looplift_MPI_Isend calls these, and ends with this
 * file. As in mpi_sizes.h, the user's macros are in force. */
#ifndef LOOPLIFT_MPI_CALLS_H
#define LOOPLIFT_MPI_CALLS_H

#pragma GCC system_header

#include "mpi_sizes.h"

#ifdef MPI_VERSION

#ifdef __cplusplus
extern "C" {
#endif

/* Begins the definition. MPI's own function is then looplift_real_NAME. */
#define LOOPLIFT_INTERCEPT(name)                                                                   \
  extern __typeof__(name) looplift_real_##name __asm__(#name);                                     \
  LOOPLIFT_ASKS_MPI int looplift_##name

/* The link compares each definition with MPI's declaration, under -flto. */
#if MPI_VERSION >= 3
#define LOOPLIFT_MPI_CONST const
#else
#define LOOPLIFT_MPI_CONST
#endif

looplift_size looplift_mpi_request_at(const void *__requests, int __index) {
  return (looplift_size)((const MPI_Request *)__requests)[__index];
}

int looplift_mpi_is_pending(int __result, void *__statuses, int __index) {
  return __result == MPI_ERR_IN_STATUS &&
         ((MPI_Status *)__statuses)[__index].MPI_ERROR == MPI_ERR_PENDING;
}

long looplift_mpi_received(void *__statuses, int __index) {
  int __is_cancelled, __bytes = 0;
  MPI_Test_cancelled((MPI_Status *)__statuses + __index, &__is_cancelled);
  if (!__is_cancelled)
    MPI_Get_count((MPI_Status *)__statuses + __index, MPI_BYTE, &__bytes);
  return __bytes;
}

/* Changes the arguments to those that MPI gets. */
LOOPLIFT_INLINE struct looplift_transit *looplift_mpi_open(void **__buffer, int *__count,
                                                           MPI_Datatype *__type, int __peer,
                                                           int __receives,
                                                           enum looplift_manner __manner) {
  struct looplift_transit *__transit = 0;
  if (__peer != MPI_PROC_NULL && looplift_open_message(__buffer, __count, (looplift_size)*__type,
                                                       __receives, __manner, &__transit))
    *__type = MPI_BYTE;
  return __transit;
}

/* A blocking receive needs its status. An error may leave that as it is. */
LOOPLIFT_INLINE MPI_Status *looplift_mpi_status(MPI_Status *__given, MPI_Status *__spare) {
  __builtin_memset(__spare, 0, sizeof *__spare);
  return __given == MPI_STATUS_IGNORE ? __spare : __given;
}

/* A whole name would be expanded, if the user has made it a macro. */
#define LOOPLIFT_INTERCEPT_SEND(name)                                                              \
  LOOPLIFT_INTERCEPT(MPI_##name)                                                                   \
  (LOOPLIFT_MPI_CONST void *__start, int __count, MPI_Datatype __type, int __peer, int __tag,      \
   MPI_Comm __group) {                                                                             \
    void *__buffer = (void *)__start;                                                              \
    struct looplift_transit *const __transit =                                                     \
        looplift_mpi_open(&__buffer, &__count, &__type, __peer, 0, looplift_blocking);             \
    const int __result =                                                                           \
        looplift_real_MPI_##name(__buffer, __count, __type, __peer, __tag, __group);               \
    looplift_close_message(__transit, 0);                                                          \
    return __result;                                                                               \
  }

LOOPLIFT_INTERCEPT_SEND(Send)
LOOPLIFT_INTERCEPT_SEND(Bsend)
LOOPLIFT_INTERCEPT_SEND(Rsend)
LOOPLIFT_INTERCEPT_SEND(Ssend)

LOOPLIFT_INTERCEPT(MPI_Recv)
(void *__buffer, int __count, MPI_Datatype __type, int __peer, int __tag, MPI_Comm __group,
 MPI_Status *__given) {
  MPI_Status __spare, *const __status = looplift_mpi_status(__given, &__spare);
  struct looplift_transit *const __transit =
      looplift_mpi_open(&__buffer, &__count, &__type, __peer, 1, looplift_blocking);
  const int __result =
      looplift_real_MPI_Recv(__buffer, __count, __type, __peer, __tag, __group, __status);
  looplift_close_message(__transit, __transit ? looplift_mpi_received(__status, 0) : 0);
  return __result;
}

LOOPLIFT_INTERCEPT(MPI_Sendrecv)
(LOOPLIFT_MPI_CONST void *__start, int __out_count, MPI_Datatype __out_type, int __target,
 int __out_tag, void *__in, int __in_count, MPI_Datatype __in_type, int __source, int __in_tag,
 MPI_Comm __group, MPI_Status *__given) {
  void *__out = (void *)__start;
  MPI_Status __spare, *const __status = looplift_mpi_status(__given, &__spare);
  struct looplift_transit *const __sent =
      looplift_mpi_open(&__out, &__out_count, &__out_type, __target, 0, looplift_blocking);
  struct looplift_transit *const __received =
      looplift_mpi_open(&__in, &__in_count, &__in_type, __source, 1, looplift_blocking);
  const int __result =
      looplift_real_MPI_Sendrecv(__out, __out_count, __out_type, __target, __out_tag, __in,
                                 __in_count, __in_type, __source, __in_tag, __group, __status);
  looplift_close_message(__sent, 0);
  looplift_close_message(__received, __received ? looplift_mpi_received(__status, 0) : 0);
  return __result;
}

LOOPLIFT_INTERCEPT(MPI_Pack)
(LOOPLIFT_MPI_CONST void *__start, int __count, MPI_Datatype __type, void *__packed, int __size,
 int *__position, MPI_Comm __group) {
  void *__buffer = (void *)__start;
  struct looplift_transit *const __transit =
      looplift_mpi_open(&__buffer, &__count, &__type, 0, 0, looplift_blocking);
  const int __result =
      looplift_real_MPI_Pack(__buffer, __count, __type, __packed, __size, __position, __group);
  looplift_close_message(__transit, 0);
  return __result;
}

LOOPLIFT_INTERCEPT(MPI_Unpack)
(LOOPLIFT_MPI_CONST void *__packed, int __size, int *__position, void *__buffer, int __count,
 MPI_Datatype __type, MPI_Comm __group) {
  const int __before = *__position;
  struct looplift_transit *const __transit =
      looplift_mpi_open(&__buffer, &__count, &__type, 0, 1, looplift_blocking);
  const int __result =
      looplift_real_MPI_Unpack(__packed, __size, __position, __buffer, __count, __type, __group);
  looplift_close_message(__transit, *__position - __before);
  return __result;
}

#if MPI_VERSION >= 3

/* The blocks for all neighbours, as MPI gets them. */
struct looplift_mpi_blocks {
  int __neighbours;
  int *__counts;
  MPI_Aint *__offsets;
  MPI_Datatype *__types;
  struct looplift_transit **__transits;
};

#define LOOPLIFT_ON_STACK(Type, count) ((Type *)__builtin_alloca(((count) + 1) * sizeof(Type)))
#define LOOPLIFT_MPI_BLOCKS(count)                                                                 \
  {count, LOOPLIFT_ON_STACK(int, count), LOOPLIFT_ON_STACK(MPI_Aint, count),                       \
   LOOPLIFT_ON_STACK(MPI_Datatype, count), LOOPLIFT_ON_STACK(struct looplift_transit *, count)}

LOOPLIFT_INLINE void looplift_mpi_open_blocks(struct looplift_mpi_blocks *__blocks,
                                              const void *__base, const int *__counts,
                                              const MPI_Aint *__offsets,
                                              const MPI_Datatype *__types, MPI_Comm __group,
                                              int __receives) {
  int __index;
  looplift_read_for(0, __counts, __blocks->__neighbours * sizeof *__counts);
  looplift_read_for(0, __offsets, __blocks->__neighbours * sizeof *__offsets);
  for (__index = 0; __index < __blocks->__neighbours; ++__index) {
    void *__buffer = (void *)((looplift_size)__base + __offsets[__index]);
    __blocks->__counts[__index] = __counts[__index];
    __blocks->__types[__index] = __types[__index];
    __blocks->__transits[__index] = looplift_mpi_open(
        &__buffer, __blocks->__counts + __index, __blocks->__types + __index,
        looplift_mpi_has_neighbour((looplift_size)__group, __index) ? 0 : MPI_PROC_NULL, __receives,
        looplift_blocking);
    __blocks->__offsets[__index] = (looplift_size)__buffer - (looplift_size)__base;
  }
}

/* A collective fills the whole of each block. */
LOOPLIFT_INLINE void looplift_mpi_close_blocks(struct looplift_mpi_blocks *__blocks, int __result) {
  int __index;
  for (__index = 0; __index < __blocks->__neighbours; ++__index)
    looplift_close_message(__blocks->__transits[__index],
                           __result == MPI_SUCCESS ? __blocks->__counts[__index] : 0);
}

LOOPLIFT_INTERCEPT(MPI_Neighbor_alltoallw)
(const void *__out, const int *__out_counts, const MPI_Aint *__out_offsets,
 const MPI_Datatype *__out_types, void *__in, const int *__in_counts, const MPI_Aint *__in_offsets,
 const MPI_Datatype *__in_types, MPI_Comm __group) {
  const int __targets = looplift_mpi_neighbours((looplift_size)__group, 1);
  const int __sources = looplift_mpi_neighbours((looplift_size)__group, 0);
  struct looplift_mpi_blocks __sent = LOOPLIFT_MPI_BLOCKS(__targets);
  struct looplift_mpi_blocks __received = LOOPLIFT_MPI_BLOCKS(__sources);
  int __result;
  looplift_mpi_open_blocks(&__sent, __out, __out_counts, __out_offsets, __out_types, __group, 0);
  looplift_mpi_open_blocks(&__received, __in, __in_counts, __in_offsets, __in_types, __group, 1);
  __result = looplift_real_MPI_Neighbor_alltoallw(
      __out, __sent.__counts, __sent.__offsets, __sent.__types, __in, __received.__counts,
      __received.__offsets, __received.__types, __group);
  looplift_mpi_close_blocks(&__sent, __result);
  looplift_mpi_close_blocks(&__received, __result);
  return __result;
}

#endif

/* Requests. */

#define LOOPLIFT_INTERCEPT_REQUEST(name, Buffer, receives, manner)                                 \
  LOOPLIFT_INTERCEPT(MPI_##name)                                                                   \
  (Buffer * __start, int __count, MPI_Datatype __type, int __peer, int __tag, MPI_Comm __group,    \
   MPI_Request *__request) {                                                                       \
    void *__buffer = (void *)__start;                                                              \
    struct looplift_transit *const __transit =                                                     \
        looplift_mpi_open(&__buffer, &__count, &__type, __peer, receives, manner);                 \
    const int __result =                                                                           \
        looplift_real_MPI_##name(__buffer, __count, __type, __peer, __tag, __group, __request);    \
    if (__result == MPI_SUCCESS)                                                                   \
      looplift_attach_message(__transit, (looplift_size)(*__request));                             \
    else                                                                                           \
      looplift_close_message(__transit, 0);                                                        \
    return __result;                                                                               \
  }

LOOPLIFT_INTERCEPT_REQUEST(Isend, LOOPLIFT_MPI_CONST void, 0, looplift_nonblocking)
LOOPLIFT_INTERCEPT_REQUEST(Ibsend, LOOPLIFT_MPI_CONST void, 0, looplift_nonblocking)
LOOPLIFT_INTERCEPT_REQUEST(Irsend, LOOPLIFT_MPI_CONST void, 0, looplift_nonblocking)
LOOPLIFT_INTERCEPT_REQUEST(Issend, LOOPLIFT_MPI_CONST void, 0, looplift_nonblocking)
LOOPLIFT_INTERCEPT_REQUEST(Irecv, void, 1, looplift_nonblocking)
LOOPLIFT_INTERCEPT_REQUEST(Send_init, LOOPLIFT_MPI_CONST void, 0, looplift_persistent)
LOOPLIFT_INTERCEPT_REQUEST(Bsend_init, LOOPLIFT_MPI_CONST void, 0, looplift_persistent)
LOOPLIFT_INTERCEPT_REQUEST(Rsend_init, LOOPLIFT_MPI_CONST void, 0, looplift_persistent)
LOOPLIFT_INTERCEPT_REQUEST(Ssend_init, LOOPLIFT_MPI_CONST void, 0, looplift_persistent)
LOOPLIFT_INTERCEPT_REQUEST(Recv_init, void, 1, looplift_persistent)

LOOPLIFT_INTERCEPT(MPI_Start)(MPI_Request *__request) {
  looplift_start_message((looplift_size)(*__request));
  return looplift_real_MPI_Start(__request);
}

LOOPLIFT_INTERCEPT(MPI_Startall)(int __count, MPI_Request *__requests) {
  int __index;
  for (__index = 0; __index < __count; ++__index)
    looplift_start_message((looplift_size)__requests[__index]);
  return looplift_real_MPI_Startall(__count, __requests);
}

/* The body of a wait or a test. `complete` is evaluated after the call. */
#define LOOPLIFT_AWAIT(call, count, ignored, complete, indices)                                    \
  {                                                                                                \
    struct looplift_awaited *const __awaited = looplift_begin_awaiting(__requests, count);         \
    int __result;                                                                                  \
    if (__awaited && __statuses == ignored)                                                        \
      __statuses = (MPI_Status *)looplift_spare_room(__awaited, count * sizeof(MPI_Status));       \
    __result = looplift_real_##call;                                                               \
    if (__awaited)                                                                                 \
      looplift_end_awaiting(__awaited, __result, complete, indices, __statuses);                   \
    return __result;                                                                               \
  }

/* clang-format off */
LOOPLIFT_INTERCEPT(MPI_Wait)(MPI_Request *__requests, MPI_Status *__statuses)
  LOOPLIFT_AWAIT(MPI_Wait(__requests, __statuses), 1, MPI_STATUS_IGNORE, 1, 0)

LOOPLIFT_INTERCEPT(MPI_Test)(MPI_Request *__requests, int *__flag, MPI_Status *__statuses)
  LOOPLIFT_AWAIT(MPI_Test(__requests, __flag, __statuses), 1, MPI_STATUS_IGNORE, *__flag != 0, 0)

LOOPLIFT_INTERCEPT(MPI_Waitall)(int __count, MPI_Request *__requests, MPI_Status *__statuses)
  LOOPLIFT_AWAIT(MPI_Waitall(__count, __requests, __statuses),
                 __count, MPI_STATUSES_IGNORE, __count, 0)

LOOPLIFT_INTERCEPT(MPI_Testall)(int __count, MPI_Request *__requests, int *__flag,
                                MPI_Status *__statuses)
  LOOPLIFT_AWAIT(MPI_Testall(__count, __requests, __flag, __statuses),
                 __count, MPI_STATUSES_IGNORE, *__flag || __result == MPI_ERR_IN_STATUS ? __count : 0, 0)

LOOPLIFT_INTERCEPT(MPI_Waitany)(int __count, MPI_Request *__requests, int *__index,
                                MPI_Status *__statuses)
  LOOPLIFT_AWAIT(MPI_Waitany(__count, __requests, __index, __statuses),
                 __count, MPI_STATUS_IGNORE, *__index != MPI_UNDEFINED, __index)

LOOPLIFT_INTERCEPT(MPI_Testany)(int __count, MPI_Request *__requests, int *__index, int *__flag,
                                MPI_Status *__statuses)
  LOOPLIFT_AWAIT(MPI_Testany(__count, __requests, __index, __flag, __statuses),
                 __count, MPI_STATUS_IGNORE, *__flag && *__index != MPI_UNDEFINED, __index)

LOOPLIFT_INTERCEPT(MPI_Waitsome)(int __count, MPI_Request *__requests, int *__done, int *__indices,
                                 MPI_Status *__statuses)
  LOOPLIFT_AWAIT(MPI_Waitsome(__count, __requests, __done, __indices, __statuses),
                 __count, MPI_STATUSES_IGNORE, *__done == MPI_UNDEFINED ? 0 : *__done, __indices)

LOOPLIFT_INTERCEPT(MPI_Testsome)(int __count, MPI_Request *__requests, int *__done, int *__indices,
                                 MPI_Status *__statuses)
  LOOPLIFT_AWAIT(MPI_Testsome(__count, __requests, __done, __indices, __statuses),
                 __count, MPI_STATUSES_IGNORE, *__done == MPI_UNDEFINED ? 0 : *__done, __indices)
    /* clang-format on */

    /* What has arrived is delivered first. */
    LOOPLIFT_INTERCEPT(MPI_Request_free)(MPI_Request *__request) {
  int __flag;
  if (*__request != MPI_REQUEST_NULL) {
    looplift_MPI_Test(__request, &__flag, MPI_STATUS_IGNORE);
    if (*__request == MPI_REQUEST_NULL)
      return MPI_SUCCESS;
    looplift_abandon_message((looplift_size)(*__request));
  }
  return looplift_real_MPI_Request_free(__request);
}

#ifdef __cplusplus
}
#endif

#endif
#endif
