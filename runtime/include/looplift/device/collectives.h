// What the lanes of a warp, and the warps of a block, compute together. Such a block has
// `teamThreads` threads, along x, and its Grid declares barriers. Each back end defines:
//
//   lanesWhere(mine)               A bit for each lane whose value is true.
//   sumLanes(mine)                 The sum of a warp's unsigned integers, which wraps round.
//   ofLaneBelow(mine, distance)    The value of the lane that far below, or else its own.
//   ofLaneAcross(mine, bit)        The value of the lane whose number differs in that bit.
//   blockInOrder()                 A number for the block. All blocks with lower ones have started.
//   post(cell, value), poll(cell)  Store and load what other blocks watch or change.
//   stage(to, from), awaitStaged() Copy from device memory to shared memory, in the background.
//   ticks()                        The processor's clock.
//
// Values are trivially copyable. These are written here because CUB's headers would add seconds to
// the compilation of each kernel file.
#ifndef LOOPLIFT_DEVICE_COLLECTIVES_H
#define LOOPLIFT_DEVICE_COLLECTIVES_H

#include "looplift/device/device.h"

#include <cstring>

namespace looplift {

/// Each word is posted whole, but the two need not arrive together.
struct alignas(16) WordPair {
  std::uint64_t first, second;
};

#ifdef LOOPLIFT_DEVICE_CUDA_H

constexpr int warpLanes = 32;
constexpr int teamWarps = 8;
constexpr bool teamsAreCheap = true;

__device__ __forceinline__ unsigned lanesWhere(bool mine) { return __ballot_sync(~0U, mine); }

namespace detail {
template <class T, class Shuffle> __device__ __forceinline__ T shuffled(T mine, Shuffle shuffle) {
  unsigned words[sizeof(T) / 4];
  static_assert(sizeof words == sizeof(T));
  memcpy(words, &mine, sizeof(T));
#pragma unroll
  for (unsigned &word : words)
    word = shuffle(word);
  memcpy(&mine, words, sizeof(T));
  return mine;
}
} // namespace detail

template <class T> __device__ __forceinline__ T ofLaneBelow(const T &mine, int distance) {
  return detail::shuffled(mine, [&](unsigned word) { return __shfl_up_sync(~0U, word, distance); });
}
template <class T> __device__ __forceinline__ T ofLaneAcross(const T &mine, int bit) {
  return detail::shuffled(mine, [&](unsigned word) { return __shfl_xor_sync(~0U, word, bit); });
}

template <class T> __device__ __forceinline__ T sumLanes(T mine) {
#if __CUDA_ARCH__ >= 800
  const auto sum = [](T part) { return T{__reduce_add_sync(~0U, static_cast<unsigned>(part))}; };
  if constexpr (sizeof(T) == 4)
    return sum(mine);
  else
    return sum(mine & 0xFFFFU) + (sum(mine >> 16U & 0xFFFFU) << 16U) + (sum(mine >> 32U) << 32U);
#else
#pragma unroll
  for (int bit = 1; bit < warpLanes; bit *= 2)
    mine += ofLaneAcross(mine, bit);
  return mine;
#endif
}

/// A GPU starts a grid's blocks in the order of their indices, as CUB's scans also assume.
__device__ __forceinline__ unsigned blockInOrder() { return blockIdx.x; }

__device__ __forceinline__ void post(WordPair &cell, WordPair value) {
  asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(&cell), "l"(value.first),
               "l"(value.second));
}
__device__ __forceinline__ WordPair poll(const WordPair &cell) {
  WordPair value;
  asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
               : "=l"(value.first), "=l"(value.second)
               : "l"(&cell));
  return value;
}

template <class T> __device__ __forceinline__ void stage(T &to, const T &from) {
  static_assert(alignof(T) == 16);
#if __CUDA_ARCH__ >= 800
  const auto shared = static_cast<unsigned>(__cvta_generic_to_shared(&to));
#pragma unroll
  for (unsigned byte = 0; byte < sizeof(T); byte += 16)
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared + byte),
                 "l"(reinterpret_cast<const char *>(&from) + byte)
                 : "memory");
#else
  to = from;
#endif
}
__device__ __forceinline__ void awaitStaged() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

__device__ __forceinline__ int highestLane(unsigned lanes) { return 31 - __clz(lanes); }
__device__ __forceinline__ int countLanes(unsigned lanes) { return __popc(lanes); }
__device__ __forceinline__ std::int64_t ticks() { return clock64(); }

#else

// Small, since the emulator switches threads at each exchange, and so that short sums have many
// tiles. An exchange is a barrier, so all warps make the same ones between two real barriers.
constexpr int warpLanes = 8;
constexpr int teamWarps = 4;
constexpr bool teamsAreCheap = false;

namespace detail {
/// The values of this thread's warp. They last until the next barrier.
template <class T> const T *exchange(const T &mine) {
  static T all[2][warpLanes * teamWarps];
  T *const now = all[emulator::rounds() % 2];
  now[threadIdx.x] = mine;
  __syncthreads();
  return now + (threadIdx.x - (threadIdx.x % warpLanes));
}
} // namespace detail

template <class T> T ofLaneBelow(const T &mine, int distance) {
  const int lane = static_cast<int>(threadIdx.x) % warpLanes;
  return detail::exchange(mine)[lane >= distance ? lane - distance : lane];
}
template <class T> T ofLaneAcross(const T &mine, int bit) {
  return detail::exchange(mine)[(threadIdx.x % warpLanes) ^ bit];
}

template <class T> T sumLanes(T mine) {
  const T *const all = detail::exchange(mine);
  T sum = 0;
  for (int lane = 0; lane < warpLanes; ++lane)
    sum += all[lane];
  return sum;
}

inline unsigned lanesWhere(bool mine) {
  return sumLanes((mine ? 1U : 0U) << (threadIdx.x % warpLanes));
}

using emulator::blockInOrder;

inline void post(WordPair &cell, WordPair value) {
  emulator::setOrdering(emulator::Ordering::Atomic);
  cell = value;
  emulator::setOrdering(emulator::Ordering::Plain);
}
inline WordPair poll(const WordPair &cell) {
  emulator::setOrdering(emulator::Ordering::Atomic);
  const WordPair value = cell;
  emulator::setOrdering(emulator::Ordering::Plain);
  return value;
}

template <class T> void stage(T &to, const T &from) { to = from; }
inline void awaitStaged() {}

inline int highestLane(unsigned lanes) { return 31 - __builtin_clz(lanes); }
inline int countLanes(unsigned lanes) { return __builtin_popcount(lanes); }
inline std::int64_t ticks() { return 10 * emulator::rounds(); }

#endif

constexpr int teamThreads = warpLanes * teamWarps;

__device__ __forceinline__ int ownLane() { return static_cast<int>(threadIdx.x % warpLanes); }
__device__ __forceinline__ int ownWarp() { return static_cast<int>(threadIdx.x / warpLanes); }
__device__ __forceinline__ unsigned lanesBelow() { return (1U << ownLane()) - 1; }

/// Every lane gets the sum of its group of `Lanes`.
template <int Lanes, class T> __device__ __forceinline__ T sumAcross(T mine) {
  LOOPLIFT_UNROLL
  for (int bit = 1; bit < Lanes; bit *= 2)
    mine = mine + ofLaneAcross(mine, bit);
  return mine;
}

/// The sum of this lane's value and those below.
template <class T> __device__ __forceinline__ T sumUpToLane(T mine) {
  LOOPLIFT_UNROLL
  for (int distance = 1; distance < warpLanes; distance *= 2) {
    const T other = ofLaneBelow(mine, distance);
    if (ownLane() >= distance)
      mine += other;
  }
  return mine;
}

/// The last lane of each warp gives a value. Lane l of every warp gets that of warp l % teamWarps.
template <class T> __device__ __forceinline__ T ofWarps(const T &mine) {
  alignas(T) __shared__ char storage[teamWarps * sizeof(T)];
  T *const all = reinterpret_cast<T *>(storage);
  if (ownLane() == warpLanes - 1)
    all[ownWarp()] = mine;
  __syncthreads();
  const T theirs = all[threadIdx.x % teamWarps];
  __syncthreads();
  return theirs;
}

/// The join of `none` and the values of the threads before this one. `join` is associative.
template <class T, class Join>
__device__ __forceinline__ T scanBlock(T mine, const T &none, Join join) {
  alignas(T) __shared__ char storage[teamWarps * sizeof(T)];
  T *const all = reinterpret_cast<T *>(storage);
  LOOPLIFT_ROLLED
  for (int distance = 1; distance < warpLanes; distance *= 2) {
    const T other = ofLaneBelow(mine, distance);
    if (ownLane() >= distance)
      mine = join(other, mine);
  }
  if (ownLane() == warpLanes - 1)
    all[ownWarp()] = mine;
  mine = ofLaneBelow(mine, 1);
  __syncthreads();
  T before = none;
  LOOPLIFT_ROLLED
  for (int warp = 0; warp < ownWarp(); ++warp)
    before = join(before, all[warp]);
  __syncthreads();
  if (ownLane() > 0)
    before = join(before, mine);
  return before;
}

/// The first thread whose value is true. There must be one.
__device__ __forceinline__ int firstInBlock(bool mine) {
  alignas(16) __shared__ int all[teamWarps];
  const unsigned lanes = lanesWhere(mine);
  if (lanes == 0 ? ownLane() == 0 : mine && (lanes & lanesBelow()) == 0)
    all[ownWarp()] = mine ? static_cast<int>(threadIdx.x) : teamThreads;
  __syncthreads();
  int first = teamThreads;
  LOOPLIFT_UNROLL
  for (const int thread : all)
    first = least(first, thread);
  __syncthreads();
  return first;
}

/// The value of the one thread that is its owner.
template <class T> __device__ __forceinline__ T shareFrom(bool isOwner, const T &value) {
  alignas(T) __shared__ char storage[sizeof(T)];
  T &cell = *reinterpret_cast<T *>(storage);
  if (isOwner)
    cell = value;
  __syncthreads();
  const T shared = cell;
  __syncthreads();
  return shared;
}

} // namespace looplift

#endif
