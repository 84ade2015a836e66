// The kernel vocabulary of device.h, on the emulator. Include device.h instead.
// One thread runs at a time, so nothing here needs to be atomic.
#ifndef LOOPLIFT_DEVICE_EMULATOR_H
#define LOOPLIFT_DEVICE_EMULATOR_H

#include "looplift/device/grid.h"

#define __global__
#define __device__
#define __host__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __grid_constant__
#define __shared__ static
#define LOOPLIFT_UNROLL
#define LOOPLIFT_ROLLED
#define LOOPLIFT_SPECULATE(cell, needed)                                                           \
  const looplift::detail::Speculation speculation(cell, needed)

namespace looplift::emulator {

LOOPLIFT_LOCAL extern Extent threadIdx, blockIdx, blockDim, gridDim;
LOOPLIFT_LOCAL extern Address sharedBegin, sharedEnd;
LOOPLIFT_LOCAL void __syncthreads();
LOOPLIFT_LOCAL bool isLastToEnd();
LOOPLIFT_LOCAL unsigned blockInOrder();
/// Counts the barriers that the launch has passed.
LOOPLIFT_LOCAL std::int64_t rounds();

/// What a thread's accesses are to the race check.
enum class Ordering : std::uint8_t { Plain, Atomic, Unchecked };
LOOPLIFT_LOCAL void setOrdering(Ordering ordering);
/// Counts as a load of the bytes.
LOOPLIFT_LOCAL void noteLoad(Address begin, Address end);

/// Ends the program as a fault of the device does.
[[noreturn]] LOOPLIFT_LOCAL void fault(const char *what);

} // namespace looplift::emulator

using looplift::emulator::__syncthreads;
using looplift::emulator::blockDim;
using looplift::emulator::blockIdx;
using looplift::emulator::gridDim;
using looplift::emulator::threadIdx;

namespace looplift {

/// A device pointer that knows its allocation.
template <class T> struct Cells {
  Address base = 0;
  Address begin = 0;
  Address end = 0;

  operator Cells<const T>() const { return {base, begin, end}; }
  Cells operator+(std::int64_t count) const { return {base + count * sizeof(T), begin, end}; }
  T &operator*() const { return (*this)[0]; }
  T &operator[](std::int64_t index) const { return checked<T>(base + index * sizeof(T)); }

  template <class U> [[nodiscard]] U &checked(Address cell) const {
    if (cell < begin || cell >= end || end - cell < sizeof(U))
      emulator::fault("an access lies outside its array's device memory");
    if (cell % alignof(U) != 0)
      emulator::fault("an access is misaligned");
    return *reinterpret_cast<U *>(cell);
  }
};

template <class T> using In = Cells<const T>;
template <class T> using Out = Cells<T>;
template <class T> using Aliased = Cells<T>;

template <class U> const U &at(const In<char> &cells, std::int64_t byte) {
  return cells.checked<const U>(cells.base + byte);
}
template <class U> U &at(const Out<char> &cells, std::int64_t byte) {
  return cells.checked<U>(cells.base + byte);
}

template <class T> Cells<T> sharedMemory() {
  return {emulator::sharedBegin, emulator::sharedBegin, emulator::sharedEnd};
}

template <class U, class T> Cells<U> cellsAs(const Cells<T> &cells) {
  return {cells.base, cells.begin, cells.end};
}

template <class Pointer> void prefetch(const Pointer & /*cell*/) {}

template <class T> T *strided(T *cells, int a, int b) {
  return reinterpret_cast<T *>(reinterpret_cast<Address>(cells) + (std::int64_t{a} * b));
}

inline void holdLoadsHere() {}

constexpr bool isEmulated = true;

template <class T> T loadUnchecked(const T &cell) {
  emulator::setOrdering(emulator::Ordering::Unchecked);
  const T value = cell;
  emulator::setOrdering(emulator::Ordering::Plain);
  return value;
}

template <class T> void storeAgain(T &cell, T value) {
  if (const T before = loadUnchecked(cell); __builtin_memcmp(&before, &value, sizeof(T)) != 0)
    cell = value;
}

template <class T> void atomicAdd(T &cell, detail::Given<T> value) {
  emulator::setOrdering(emulator::Ordering::Atomic);
  if constexpr (static_cast<T>(0.5) != 0)
    cell += value;
  else
    __builtin_add_overflow(cell, value, &cell);
  emulator::setOrdering(emulator::Ordering::Plain);
}

inline unsigned compareAndSwap(unsigned &word, unsigned expected, unsigned value) {
  emulator::setOrdering(emulator::Ordering::Atomic);
  const unsigned before = word;
  word = before == expected ? value : before;
  emulator::setOrdering(emulator::Ordering::Plain);
  return before;
}
inline unsigned glanceAt(unsigned &word) { return compareAndSwap(word, 0, 0); }
inline void raiseTo(unsigned &word, unsigned value) {
  if (const unsigned before = glanceAt(word); before < value)
    compareAndSwap(word, before, value);
}

inline void awaitEarlierKernels() {}
template <class T> T awaitEarlierKernels(T index) { return index; }

using emulator::isLastToEnd;

namespace detail {

struct LOOPLIFT_LOCAL Speculation {
  template <class T> Speculation(const Cells<T> &cell, bool needed) {
    if (needed)
      emulator::noteLoad(cell.base, cell.base + sizeof(T));
    emulator::setOrdering(emulator::Ordering::Unchecked);
  }
  ~Speculation() { emulator::setOrdering(emulator::Ordering::Plain); }
};

template <class T> Cells<T> makeCells(char *base, const char *begin, const char *end) {
  return {reinterpret_cast<Address>(base), reinterpret_cast<Address>(begin),
          reinterpret_cast<Address>(end)};
}

template <class T> Cells<T> movedBy(const Cells<T> &cells, Address bytes) {
  return {cells.base + bytes, cells.begin, cells.end};
}

template <class T> Address deviceAddress(const Cells<T> &cells) { return cells.base; }

inline void checkSlot(std::int64_t slot, std::int64_t slots) {
  if (slot < 0 || slot >= slots)
    emulator::fault("a scatter or a sum has no such slot");
}

template <class R> R mergeTree(const R *values, std::uint64_t count) {
  if (count == 1)
    return *values;
  return R::merge(mergeTree(values, count / 2), mergeTree(values + count / 2, count - count / 2));
}

inline std::uint64_t position(const Extent &index, const Extent &size) {
  return (std::uint64_t{index.z} * size.y + index.y) * size.x + index.x;
}

template <class R> LOOPLIFT_LOCAL void arrive(const Results<R> &to, const R &mine) {
  const std::uint64_t threads = blockDim.volume();
  const std::uint64_t blocks = gridDim.volume();
  if (threads % 32 != 0)
    emulator::fault("a block that combines results needs a multiple of 32 threads");
  R *ofThread = to.partials + blocks; // There is room for one block's threads.
  ofThread[position(threadIdx, blockDim)] = mine;
  if (++to.arrivals[0] < threads)
    return;
  to.arrivals[0] = 0;
  to.partials[position(blockIdx, gridDim)] = mergeTree(ofThread, threads);
  if (++to.arrivals[1] < blocks)
    return;
  to.arrivals[1] = 0;
  *to.total = *to.partials = mergeTree(to.partials, blocks);
  if (to.total != to.partials)
    reinterpret_cast<unsigned *>(to.total)[-1] = 1;
}

} // namespace detail

template <class R> LOOPLIFT_LOCAL void combine(const Results<R> &to, R mine) {
  emulator::setOrdering(emulator::Ordering::Unchecked); // Its counters order its accesses.
  detail::arrive(to, mine);
  emulator::setOrdering(emulator::Ordering::Plain);
}

} // namespace looplift

#endif
