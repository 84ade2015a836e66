// The kernels that transpose arrays of structs, mend shells, build dictionaries and regroup the
// numbers of a Fourier transform.
#include "backend/cuda/stream.h"

namespace looplift::backend {
namespace {

constexpr unsigned threads = 256;

unsigned blocksFor(std::int64_t items) {
  constexpr std::int64_t most = 1 << 16;
  return static_cast<unsigned>(items / threads < most ? (items / threads) + 1 : most);
}

template <class Visit> __device__ void forEachItem(std::int64_t items, Visit visit) {
  for (std::int64_t item = (std::int64_t{blockIdx.x} * threads) + threadIdx.x; item < items;
       item += std::int64_t{gridDim.x} * threads)
    visit(item);
}

__global__ void mendWords(Shell shell) {
  forEachItem(shell.words(), [&](std::int64_t word) { shell.mend(word); });
}

template <class Word> __global__ void transposeBlocks(Transposition job) {
  const int words = job.rows * job.columns;
  extern __shared__ __align__(8) char bytes[];
  Word *before = reinterpret_cast<Word *>(bytes);
  Word *block = reinterpret_cast<Word *>(job.first) + (std::int64_t{blockIdx.x} * words);
  for (int at = threadIdx.x; at < words; at += threads)
    before[at] = block[at];
  __syncthreads();
  for (int at = threadIdx.x; at < words; at += threads)
    block[at] = before[job.sourceOf(at)];
}

__global__ void numberCells(const __grid_constant__ DictionaryJob job) {
  forEachItem(job.index.cells(), [&](std::int64_t cell) {
    job.number(cell, [](unsigned long long &slot, unsigned long long hash) {
      const unsigned long long seen = *static_cast<volatile unsigned long long *>(&slot);
      return seen != 0 ? seen : atomicCAS(&slot, 0, hash);
    });
  });
}

__global__ void confirmCells(const __grid_constant__ DictionaryJob job) {
  forEachItem(job.index.cells(), [&](std::int64_t cell) { job.confirm(cell); });
}

template <class Real> __global__ void regroupNumbers(const __grid_constant__ Regrouping job) {
  forEachItem(job.items(), [&](std::int64_t item) { job.move<Real>(item); });
}

} // namespace

cudaError_t queue(const Shell &shell, cudaStream_t stream) {
  mendWords<<<blocksFor(shell.words()), threads, 0, stream>>>(shell);
  return cudaGetLastError();
}

cudaError_t queue(const Transposition &job, cudaStream_t stream) {
  const auto kernel =
      job.wordSize == 4 ? transposeBlocks<std::uint32_t> : transposeBlocks<std::uint64_t>;
  kernel<<<static_cast<unsigned>(job.blocks), threads, job.rows * job.columns * job.wordSize,
           stream>>>(job);
  return cudaGetLastError();
}

cudaError_t queue(const DictionaryJob &job, cudaStream_t stream) {
  numberCells<<<blocksFor(job.index.cells()), threads, 0, stream>>>(job);
  confirmCells<<<blocksFor(job.index.cells()), threads, 0, stream>>>(job);
  return cudaGetLastError();
}

cudaError_t queue(const Regrouping &job, cudaStream_t stream) {
  const auto kernel =
      job.realSize == sizeof(float) ? regroupNumbers<float> : regroupNumbers<double>;
  kernel<<<blocksFor(job.items()), threads, 0, stream>>>(job);
  return cudaGetLastError();
}

} // namespace looplift::backend
