// An array of structs, stored so that neighbouring threads read neighbouring words.
//   f[cell * 19 + q]       viewBy(f_cells, f_form)(cell, q)
// The runtime may transpose a mirror in place, `structsOfBlock` structs at a time, so that a block
// holds all their first words, then all their second words, and so on. StructOfArrays outside the
// whole blocks keep the host's order, and so do all where the runtime has decided against it.
#ifndef LOOPLIFT_STRUCT_OF_ARRAYS_H
#define LOOPLIFT_STRUCT_OF_ARRAYS_H

#include "looplift/launch/launch.h"

namespace looplift {

template <class Index, int Words> struct StructForm {
  /// The structs that are transposed.
  Index first;
  Index end;

  StructForm(Range transposed)
      : first(static_cast<Index>(transposed.first)), end(static_cast<Index>(transposed.last + 1)) {}

  /// Where a struct's word is, counted in words.
  __device__ __forceinline__ std::int64_t operator()(Index number, int word) const {
    // Kernels with 32-bit indices run only if all are, so their words lie at constant offsets.
    const bool transposed = sizeof(Index) == 4 || (number >= first && number < end);
    const Index lane = transposed ? number & (structsOfBlock - 1) : 0;
    return std::int64_t{((number - lane) * Words) + lane} +
           (word * (transposed ? structsOfBlock : 1));
  }
};

} // namespace looplift

#endif
