/* Answers what messages.h asks of MPI. A translated source ends with it, where MPI's names are
 * known. So are the user's macros, and every other name here has a prefix or is reserved. */
#ifndef LOOPLIFT_MPI_SIZES_H
#define LOOPLIFT_MPI_SIZES_H

#pragma GCC system_header

#ifdef MPI_VERSION

void looplift_mpi_measure(looplift_size __handle, long __measures[4]) {
  const MPI_Datatype __type = (MPI_Datatype)__handle;
  MPI_Aint __first = 0, __extent = 0, __span = 0;
  int __size = 0;
  if (__handle && __type != MPI_DATATYPE_NULL) {
    MPI_Type_get_extent(__type, &__first, &__extent);
    MPI_Type_get_true_extent(__type, &__first, &__span);
    MPI_Type_size(__type, &__size);
  }
  __measures[0] = __extent;
  __measures[1] = __first;
  __measures[2] = __span;
  __measures[3] = __size == MPI_UNDEFINED ? __span : __size;
}

enum looplift_combiner looplift_mpi_envelope(looplift_size __handle, int __counts[3]) {
  int __how;
#if MPI_VERSION >= 4
  /* The older function fails on a type that was made with large counts. */
  MPI_Count __integers, __addresses, __large, __types;
  MPI_Type_get_envelope_c((MPI_Datatype)__handle, &__integers, &__addresses, &__large, &__types,
                          &__how);
  if (__large > 0)
    return looplift_combiner_other;
#endif
  MPI_Type_get_envelope((MPI_Datatype)__handle, __counts, __counts + 1, __counts + 2, &__how);
  if (__how == MPI_COMBINER_NAMED || __how == MPI_COMBINER_F90_REAL ||
      __how == MPI_COMBINER_F90_COMPLEX || __how == MPI_COMBINER_F90_INTEGER)
    return looplift_combiner_basic;
  if (__how == MPI_COMBINER_DUP || __how == MPI_COMBINER_RESIZED)
    return looplift_combiner_same;
  if (__how == MPI_COMBINER_CONTIGUOUS)
    return looplift_combiner_contiguous;
  if (__how == MPI_COMBINER_VECTOR || __how == MPI_COMBINER_HVECTOR)
    return looplift_combiner_vector;
  if (__how == MPI_COMBINER_INDEXED || __how == MPI_COMBINER_HINDEXED)
    return looplift_combiner_indexed;
  if (__how == MPI_COMBINER_INDEXED_BLOCK)
    return looplift_combiner_indexed_block;
#if MPI_VERSION >= 3
  if (__how == MPI_COMBINER_HINDEXED_BLOCK)
    return looplift_combiner_indexed_block;
#endif
  if (__how == MPI_COMBINER_STRUCT)
    return looplift_combiner_struct;
  return __how == MPI_COMBINER_SUBARRAY ? looplift_combiner_subarray : looplift_combiner_other;
}

void looplift_mpi_contents(looplift_size __handle, const int __counts[3], int *__integers,
                           long *__addresses, looplift_size *__types) {
  int __index, __again[3];
  MPI_Type_get_contents((MPI_Datatype)__handle, __counts[0], __counts[1], __counts[2], __integers,
                        (MPI_Aint *)__addresses, (MPI_Datatype *)__types);
  /* Handles may be narrower than numbers. */
  for (__index = __counts[2] - 1; __index >= 0; --__index)
    __types[__index] = looplift_mpi_type_at((looplift_size)__types, __index);
  if (looplift_mpi_envelope(__handle, __again) == looplift_combiner_subarray)
    __integers[__counts[0] - 1] = __integers[__counts[0] - 1] == MPI_ORDER_C;
}

void looplift_mpi_free(looplift_size __handle) {
  MPI_Datatype __type = (MPI_Datatype)__handle;
  MPI_Type_free(&__type);
}

int looplift_mpi_real(looplift_size __handle) {
  const MPI_Datatype __type = (MPI_Datatype)__handle;
#if MPI_VERSION >= 3
  if (__type == MPI_C_DOUBLE_COMPLEX || __type == MPI_CXX_DOUBLE_COMPLEX)
    return 8;
  if (__type == MPI_C_FLOAT_COMPLEX || __type == MPI_CXX_FLOAT_COMPLEX)
    return 4;
#endif
  return __type == MPI_DOUBLE ? 8 : __type == MPI_FLOAT ? 4 : 0;
}

looplift_size looplift_mpi_type_at(looplift_size __types, long __index) {
  MPI_Datatype __type;
  __builtin_memcpy(&__type, (const MPI_Datatype *)__types + __index, sizeof __type);
  return (looplift_size)__type;
}

int looplift_mpi_is_in_place(looplift_size __address) {
  return __address == (looplift_size)MPI_IN_PLACE;
}

int looplift_mpi_is_nobody(int __rank) { return __rank == MPI_PROC_NULL; }

looplift_size looplift_mpi_ranks(looplift_size __handle, const looplift_size *__root) {
  const MPI_Comm __group = (MPI_Comm)__handle;
  int __is_between, __rank, __ranks;
  MPI_Comm_test_inter(__group, &__is_between);
  if (__is_between) {
    __rank = MPI_ROOT;
    MPI_Comm_remote_size(__group, &__ranks);
  } else {
    MPI_Comm_rank(__group, &__rank);
    MPI_Comm_size(__group, &__ranks);
  }
  return __root && (int)*__root != __rank ? 0 : __ranks;
}

#if MPI_VERSION >= 3

int looplift_mpi_neighbours(looplift_size __handle, int __outgoing) {
  const MPI_Comm __group = (MPI_Comm)__handle;
  int __kind, __rank, __is_weighted, __sources = 0, __targets = 0;
  MPI_Topo_test(__group, &__kind);
  if (__kind == MPI_CART) {
    MPI_Cartdim_get(__group, &__sources);
    return 2 * __sources;
  }
  if (__kind == MPI_GRAPH) {
    MPI_Comm_rank(__group, &__rank);
    MPI_Graph_neighbors_count(__group, __rank, &__sources);
    return __sources;
  }
  if (__kind == MPI_DIST_GRAPH)
    MPI_Dist_graph_neighbors_count(__group, &__sources, &__targets, &__is_weighted);
  return __outgoing ? __targets : __sources;
}

int looplift_mpi_has_neighbour(looplift_size __handle, int __index) {
  int __kind, __sides[2];
  MPI_Topo_test((MPI_Comm)__handle, &__kind);
  if (__kind != MPI_CART)
    return 1;
  MPI_Cart_shift((MPI_Comm)__handle, __index / 2, 1, __sides, __sides + 1);
  return __sides[__index % 2] != MPI_PROC_NULL;
}

#endif
#endif
#endif
