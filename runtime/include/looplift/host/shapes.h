/* Guards for the ranges of formulas.h. Each takes the cause, whether the library may write, the
 * address, and the arguments that the description gives it. One that cannot tell which bytes are
 * meant makes all memory current. */
#ifndef LOOPLIFT_SHAPES_H
#define LOOPLIFT_SHAPES_H

#include "host.h"

#ifdef __cplusplus
extern "C" {
#endif

#define LOOPLIFT_SHAPE(name, ...)                                                                  \
  LOOPLIFT_CALL void looplift_shape_##name(const char *cause, int writes, long address, __VA_ARGS__)

LOOPLIFT_SHAPE(bytes, long bytes);
/* `count` runs of `bytes`, whose starts are `stride` bytes apart. */
LOOPLIFT_SHAPE(rows, long bytes, long count, long stride);

/* One word for each dimension of the variable. */
LOOPLIFT_SHAPE(netcdf_index, long file, long variable);
LOOPLIFT_SHAPE(pnetcdf_index, long file, long variable);
/* As many cells as the index at `counts` gives, or without one, the whole variable. With no
 * `bytes`, they have the variable's own type. */
LOOPLIFT_SHAPE(netcdf_slab, long file, long variable, long counts, long bytes);
LOOPLIFT_SHAPE(pnetcdf_slab, long file, long variable, long counts, long bytes);
LOOPLIFT_SHAPE(netcdf_cell, long file, long variable, long bytes);

/* The box round what a transfer selects in memory. */
LOOPLIFT_SHAPE(hdf5_dataset, long dataset, long type, long in_memory, long in_file);
LOOPLIFT_SHAPE(hdf5_attribute, long attribute, long type);
/* One word for each dimension of the dataspace. */
LOOPLIFT_SHAPE(hdf5_index, long space);

#ifdef __cplusplus
}
#endif

#endif
