// The kernel vocabulary of device.h, on a GPU. Include device.h instead.
#ifndef LOOPLIFT_DEVICE_CUDA_H
#define LOOPLIFT_DEVICE_CUDA_H

#define LOOPLIFT_UNROLL _Pragma("unroll")
#define LOOPLIFT_SPECULATE(cell, needed)
#define LOOPLIFT_ROLLED _Pragma("unroll 1")

namespace looplift {

template <class T> using In = const T *__restrict__;
template <class T> using Out = T *__restrict__;
template <class T> using Aliased = T *;
template <class T> using Cells = T *;

template <class U> __device__ __forceinline__ const U &at(const char *cells, std::int64_t byte) {
  return *reinterpret_cast<const U *>(cells + byte);
}
template <class U> __device__ __forceinline__ U &at(char *cells, std::int64_t byte) {
  return *reinterpret_cast<U *>(cells + byte);
}

template <class T> __device__ __forceinline__ Cells<T> sharedMemory() {
  extern __shared__ __align__(16) char blockBytes[];
  return reinterpret_cast<T *>(blockBytes);
}

template <class U, class T> __device__ __forceinline__ U *cellsAs(T *cells) {
  return reinterpret_cast<U *>(cells);
}

__device__ __forceinline__ void prefetch(const void *cell) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(cell));
}

template <class T> __device__ __forceinline__ T *strided(T *cells, int a, int b) {
  T *moved = nullptr;
  asm("mad.wide.s32 %0, %1, %2, %3;" : "=l"(moved) : "r"(a), "r"(b), "l"(cells));
  __builtin_assume(__isGlobal(moved));
  return moved;
}

__device__ __forceinline__ void holdLoadsHere() { __syncwarp(); }

constexpr bool isEmulated = false;
template <class T> __device__ __forceinline__ T loadUnchecked(const T &cell) { return cell; }
template <class T> __device__ __forceinline__ void storeAgain(T &cell, T value) { cell = value; }

template <class T> __device__ __forceinline__ void atomicAdd(T &cell, detail::Given<T> value) {
  if constexpr (static_cast<T>(0.5) != 0)
    ::atomicAdd(&cell, value);
  else if constexpr (sizeof(T) == 8)
    ::atomicAdd(reinterpret_cast<unsigned long long *>(&cell),
                static_cast<unsigned long long>(value));
  else if constexpr (sizeof(T) == 4)
    ::atomicAdd(reinterpret_cast<unsigned *>(&cell), static_cast<unsigned>(value));
  else
    static_assert(sizeof(T) == 0, "atomicAdd takes 32 or 64 bits");
}

__device__ __forceinline__ unsigned compareAndSwap(unsigned &word, unsigned expected,
                                                   unsigned value) {
  return atomicCAS(&word, expected, value);
}
__device__ __forceinline__ void raiseTo(unsigned &word, unsigned value) { atomicMax(&word, value); }
__device__ __forceinline__ unsigned glanceAt(const unsigned &word) { return word; }

__device__ __forceinline__ void awaitEarlierKernels() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;\n\tgriddepcontrol.wait;" ::: "memory");
#endif
}

template <class T> __device__ __forceinline__ T awaitEarlierKernels(T index) {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8, "an index has 32 or 64 bits");
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
  if constexpr (sizeof(T) == 4)
    asm volatile("griddepcontrol.wait;" : "+r"(index)::"memory");
  else
    asm volatile("griddepcontrol.wait;" : "+l"(index)::"memory");
#endif
  return index;
}

__device__ __forceinline__ bool isLastToEnd() {
  // Zero between kernels, whose ends never overlap.
  static unsigned ended = 0;
  __syncthreads();
  if (threadIdx.x != 0)
    return false;
  __threadfence();
  if (atomicInc(&ended, gridDim.x - 1) != gridDim.x - 1)
    return false;
  __threadfence();
  return true;
}

namespace detail {

template <class T> Cells<T> makeCells(char *base, const char *, const char *) {
  return reinterpret_cast<T *>(base);
}

template <class T> T *movedBy(T *cells, Address bytes) {
  return reinterpret_cast<T *>(reinterpret_cast<Address>(cells) + bytes);
}

inline Address deviceAddress(const void *cells) { return reinterpret_cast<Address>(cells); }

__device__ __forceinline__ void checkSlot(std::int64_t, std::int64_t) {}

/// The first lane gets the merge of its warp's values.
template <class R> __device__ __forceinline__ R mergeWarp(R mine) {
  constexpr int count = (sizeof(R) + 3) / 4;
#pragma unroll
  for (int distance = 16; distance > 0; distance /= 2) {
    unsigned words[count] = {};
    memcpy(words, &mine, sizeof(R));
#pragma unroll
    for (int word = 0; word < count; ++word)
      words[word] = __shfl_down_sync(~0U, words[word], distance);
    R other;
    memcpy(&other, words, sizeof(R));
    mine = R::merge(mine, other);
  }
  return mine;
}

/// Run by one warp of each block. The last warp to arrive in a group merges it and goes up a level.
template <class R> __device__ void mergeBlocks(Results<R> to, R mine, unsigned lane) {
  std::uint64_t count = std::uint64_t{gridDim.x} * gridDim.y * gridDim.z;
  std::uint64_t index =
      (std::uint64_t{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  R *const first = to.partials;
  while (count > 1) {
    const std::uint64_t group = index / groupSize;
    const std::uint64_t rest = count - group * groupSize;
    const unsigned members = rest < groupSize ? static_cast<unsigned>(rest) : groupSize;
    unsigned arrived = 0;
    if (lane == 0) {
      to.partials[index] = mine;
      __threadfence();
      arrived = atomicInc(to.arrivals + group, members - 1);
    }
    if (__shfl_sync(~0U, arrived, 0) != members - 1)
      return;
    __threadfence();
    mine = R{};
    for (unsigned member = lane; member < members; member += 32)
      mine = R::merge(mine, to.partials[group * groupSize + member]);
    mine = mergeWarp(mine);
    to.partials += count;
    count = (count + groupSize - 1) / groupSize;
    to.arrivals += count;
    index = group;
  }
  if (lane != 0)
    return;
  *to.total = *first = mine;
  if (to.total != first) {
    __threadfence_system();
    reinterpret_cast<volatile unsigned *>(to.total)[-1] = 1;
  }
}

} // namespace detail

template <class R> __device__ __forceinline__ void combine(const Results<R> &to, R mine) {
  __shared__ alignas(R) char storage[32 * sizeof(R)];
  R *ofWarp = reinterpret_cast<R *>(storage);
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const unsigned warps = blockDim.x * blockDim.y * blockDim.z / 32;
  mine = detail::mergeWarp(mine);
  if (thread % 32 == 0)
    ofWarp[thread / 32] = mine;
  __syncthreads();
  if (thread < 32)
    detail::mergeBlocks(to, detail::mergeWarp(thread < warps ? ofWarp[thread] : R{}), thread);
}

} // namespace looplift

#endif
