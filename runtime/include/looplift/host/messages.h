/* What the runtime does for MPI's calls, and what it asks of MPI in turn. It knows no mpi.h, so
 * handles are numbers here. Valid as C89 and as C++98. */
#ifndef LOOPLIFT_MESSAGES_H
#define LOOPLIFT_MESSAGES_H

#include "host.h"

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(performance-enum-size): C89 cannot give an enumeration a type. */

/* These are defined by mpi_sizes.h, at the end of a source that knows MPI's names. */
#define LOOPLIFT_ASKS_MPI __attribute__((__weak__, __visibility__("hidden")))

/* How a datatype was made. The arguments are those that MPI_Type_get_contents gives. */
enum looplift_combiner {
  looplift_combiner_basic,
  looplift_combiner_other,
  looplift_combiner_same, /* A duplicate, or one with another extent. */
  looplift_combiner_contiguous,
  looplift_combiner_vector,
  looplift_combiner_indexed,
  looplift_combiner_indexed_block,
  looplift_combiner_struct,
  looplift_combiner_subarray /* Its last integer is 1 for the order of C, and else 0. */
};

/* Its extent, its true lower bound and extent, and its size. All are 0 for a null. */
LOOPLIFT_ASKS_MPI void looplift_mpi_measure(__SIZE_TYPE__ type, long measures[4]);
/* Also gives how many integers, addresses and datatypes it was made from. */
LOOPLIFT_ASKS_MPI enum looplift_combiner looplift_mpi_envelope(__SIZE_TYPE__ type, int counts[3]);
/* The caller frees those of `types` that are not basic. */
LOOPLIFT_ASKS_MPI void looplift_mpi_contents(__SIZE_TYPE__ type, const int counts[3], int *integers,
                                             long *addresses, __SIZE_TYPE__ *types);
LOOPLIFT_ASKS_MPI void looplift_mpi_free(__SIZE_TYPE__ type);
/* The size of a `float` or a `double` if a basic type is made of those, and else 0. */
LOOPLIFT_ASKS_MPI int looplift_mpi_real(__SIZE_TYPE__ type);
LOOPLIFT_ASKS_MPI __SIZE_TYPE__ looplift_mpi_type_at(__SIZE_TYPE__ types, long index);
LOOPLIFT_ASKS_MPI int looplift_mpi_is_in_place(__SIZE_TYPE__ address);
LOOPLIFT_ASKS_MPI int looplift_mpi_is_nobody(int rank);
/* How many ranks send or receive a block. With a root, none do anywhere else. */
LOOPLIFT_ASKS_MPI __SIZE_TYPE__ looplift_mpi_ranks(__SIZE_TYPE__ group, const __SIZE_TYPE__ *root);
/* The same in a topology, where some may be nobody. */
LOOPLIFT_ASKS_MPI int looplift_mpi_neighbours(__SIZE_TYPE__ group, int outgoing);
LOOPLIFT_ASKS_MPI int looplift_mpi_has_neighbour(__SIZE_TYPE__ group, int index);

/* A buffer that a call uses where it lies. What it does not have is 0. */
struct looplift_buffer {
  __SIZE_TYPE__ address, type;
  __SIZE_TYPE__ blocks, count; /* `count` elements in each block, */
  const int *counts;           /* or these. */
  const int *places;           /* In elements, or with `types` in bytes. */
  const long *offsets;         /* In bytes. */
  __SIZE_TYPE__ types;
  const __SIZE_TYPE__ *topology; /* The blocks are those of its neighbours. */
};
/* `mode` is a looplift_mode. */
LOOPLIFT_CALL void looplift_guard_buffer(const char *cause, int mode,
                                         const struct looplift_buffer *buffer);

/* The rest is for the calls that mpi_calls.h intercepts. */

/* In front of one. If `real` is not 0, the buffer that it fills is an array of floating-point
 * numbers of that size, and each read of one has a guard. */
LOOPLIFT_CALL void looplift_name_message(const char *cause, int real);

enum looplift_manner { looplift_blocking, looplift_nonblocking, looplift_persistent };
struct looplift_transit;

/* Guards a buffer, or else puts a packed one and its size in bytes in place of the arguments, and
 * returns nonzero. A message that needs more than a guard gets a transit. */
LOOPLIFT_CALL int looplift_open_message(void **buffer, int *count, __SIZE_TYPE__ type, int receives,
                                        enum looplift_manner manner,
                                        struct looplift_transit **transit);
/* After the call, one of these takes the transit, even if it is null. */
LOOPLIFT_CALL void looplift_close_message(struct looplift_transit *transit, long bytes_received);
LOOPLIFT_CALL void looplift_attach_message(struct looplift_transit *transit, __SIZE_TYPE__ request);
LOOPLIFT_CALL void looplift_start_message(__SIZE_TYPE__ request);
/* Before the request is freed. */
LOOPLIFT_CALL void looplift_abandon_message(__SIZE_TYPE__ request);

/* Round a wait or a test. Null if none of the requests has a transit. */
struct looplift_awaited;
LOOPLIFT_CALL struct looplift_awaited *looplift_begin_awaiting(const void *requests, int count);
/* Room for statuses that the program ignores. It lasts as long as the wait. */
LOOPLIFT_CALL void *looplift_spare_room(struct looplift_awaited *awaited, __SIZE_TYPE__ bytes);
/* `complete` requests have statuses: those at `indices`, or else the first ones. */
LOOPLIFT_CALL void looplift_end_awaiting(struct looplift_awaited *awaited, int result, int complete,
                                         const int *indices, void *statuses);

/* Defined by mpi_calls.h. */
LOOPLIFT_ASKS_MPI __SIZE_TYPE__ looplift_mpi_request_at(const void *requests, int index);
LOOPLIFT_ASKS_MPI int looplift_mpi_is_pending(int result, void *statuses, int index);
LOOPLIFT_ASKS_MPI long looplift_mpi_received(void *statuses, int index);

/* NOLINTEND(performance-enum-size) */

#ifdef __cplusplus
}
#endif

#endif
