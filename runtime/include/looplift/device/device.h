// What a kernel is written with. One source serves nvcc and, with LOOPLIFT_EMULATE, the emulator:
//
//   __global__ void scale(Out<float> a, In<float> b, Results<Sum> total) {
//     awaitEarlierKernels();
//     ...
//     combine(total, mine);
//   }
//
// Each back end defines:
//   In<T>, Out<T>, Aliased<T>   Array parameters: read only, written, and written while another
//                               parameter may name the same cells. Cells<T> converts to each.
//   at<U>(cells, byteOffset)    A member of an array of structs, whose T is char.
//   atomicAdd(cell, value)      For 32- and 64-bit integers, float and double.
//   compareAndSwap(word, expected, value), raiseTo(word, value)
//                               Atomic, on an unsigned. The first gives what was there.
//   glanceAt(word)              A value that such a word has had in this kernel.
//   awaitEarlierKernels()       Every thread calls it before it touches memory. Given an index, it
//                               returns it, so that no load through that index is moved above it.
//   sharedMemory<T>()           The block's Grid::sharedBytes, aligned to 16, as Cells<T>.
//   cellsAs<U>(cells)           The same memory, as cells of another type.
//   prefetch(cells)             Asks the L2 cache for a cell, which need not exist.
//   LOOPLIFT_UNROLL             Before a loop with constant bounds.
//   LOOPLIFT_ROLLED             Before a loop that the compiler is not to unroll.
//   LOOPLIFT_SPECULATE(cell, needed)
//                               The rest of the block may load what other threads store, but uses
//                               only that cell, and only if it is needed. For the race check.
//   loadUnchecked(cell)         Likewise for one load, whose value may be used or dropped.
//   storeAgain(cell, value)     A store of what may be the cell's own value, and none of the
//                               program's.
//   strided(cells, a, b)        The address a * b bytes on, by one instruction.
//   holdLoadsHere()             All threads of a warp call it. Loads before it start before it.
//   isEmulated                  A thread that has ended holds up no barrier then.
//   combine(results, mine)      Every thread of the grid calls it once, as its last act. A block
//                               has a multiple of 32 threads. The order of merging is fixed.
//   isLastToEnd()               Every thread of a grid along x calls it once, as its last act. True
//                               in one, which then sees all that the others have stored.
#ifndef LOOPLIFT_DEVICE_H
#define LOOPLIFT_DEVICE_H

#include <cstdint>

/// An executable and each shared library carry a runtime of their own.
#define LOOPLIFT_LOCAL __attribute__((visibility("hidden")))

namespace looplift {

using Address = unsigned long;

/// A complex number that one instruction loads.
struct alignas(16) Pair16 {
  double first, second;
};
struct alignas(8) Pair8 {
  float first, second;
};

/// Where combine() leaves a reduction. R is trivially copyable, R{} is its identity, and
/// `static R merge(const R &, const R &)` is associative and commutative.
template <class R> struct Results {
  /// One for each block, one for each group of those, and so on. The first ends as the total.
  R *partials;
  /// How many of each group have arrived. Zero between kernels.
  unsigned *arrivals;
  /// Either `partials`, or in host memory behind a word that is set once the total is there.
  R *total;

  /// Where the site's later kernels find a member of the total.
  template <class T> [[nodiscard]] Address kept(T R::*member) const {
    const R sample{};
    return reinterpret_cast<Address>(partials) +
           (reinterpret_cast<Address>(&(sample.*member)) - reinterpret_cast<Address>(&sample));
  }
};

namespace detail {
/// Partial results that are merged in one step.
constexpr unsigned groupSize = 256;

template <class T> struct Same {
  using Type = T;
};
/// T, where it is not to be deduced.
template <class T> using Given = typename Same<T>::Type; // NOLINT(readability-redundant-typename)
} // namespace detail

} // namespace looplift

#if defined(__CUDACC__) && !defined(LOOPLIFT_EMULATE)
#include "looplift/device/cuda.h"
#else
#include "looplift/device/emulator.h"
#endif

namespace looplift {

template <class T> __host__ __device__ constexpr T least(T a, T b) { return b < a ? b : a; }
template <class T> __host__ __device__ constexpr T greatest(T a, T b) { return a < b ? b : a; }

template <class T> __device__ T keptSum(Address sum) { return *reinterpret_cast<const T *>(sum); }

} // namespace looplift

#endif
