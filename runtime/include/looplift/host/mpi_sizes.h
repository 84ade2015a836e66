/* Asks MPI which bytes the arguments of a call name, for holds.h. A translated source ends with it,
 * where MPI's names are known. So are the user's macros, and every other name here has a prefix. */
#ifndef LOOPLIFT_MPI_SIZES_H
#define LOOPLIFT_MPI_SIZES_H

#pragma GCC system_header

#ifdef MPI_VERSION

/* How many ranks send or receive a block. With a root, none do anywhere else. */
looplift_size looplift_mpi_ranks(looplift_size looplift_handle,
                                 const looplift_size *looplift_root) {
  const MPI_Comm looplift_group = (MPI_Comm)looplift_handle;
  int looplift_is_between, looplift_rank, looplift_ranks;
  MPI_Comm_test_inter(looplift_group, &looplift_is_between);
  if (looplift_is_between) {
    looplift_rank = MPI_ROOT;
    MPI_Comm_remote_size(looplift_group, &looplift_ranks);
  } else {
    MPI_Comm_rank(looplift_group, &looplift_rank);
    MPI_Comm_size(looplift_group, &looplift_ranks);
  }
  return looplift_root && (int)*looplift_root != looplift_rank ? 0 : looplift_ranks;
}

/* From the buffer's address to the first and past the last byte of its elements. */
void looplift_mpi_span(looplift_size looplift_handle, looplift_size looplift_count,
                       looplift_size *looplift_start, looplift_size *looplift_end) {
  const MPI_Datatype looplift_type = (MPI_Datatype)looplift_handle;
  MPI_Aint looplift_first, looplift_spacing, looplift_bytes;
  *looplift_end = *looplift_start;
  if (!looplift_count || !looplift_handle || looplift_type == MPI_DATATYPE_NULL ||
      *looplift_start == (looplift_size)MPI_IN_PLACE)
    return;
  MPI_Type_get_extent(looplift_type, &looplift_first, &looplift_spacing);
  MPI_Type_get_true_extent(looplift_type, &looplift_first, &looplift_bytes);
  *looplift_start += looplift_first;
  *looplift_end = *looplift_start + looplift_bytes;
  *(looplift_spacing < 0 ? looplift_start : looplift_end) +=
      (looplift_count - 1) * looplift_spacing;
}

#endif
#endif
