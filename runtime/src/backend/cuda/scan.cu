// A program that has no scan does not link this file.
#include "backend/cuda/stream.h"
#include "backend/scan.h"

#include <cub/device/device_scan.cuh>

#include <algorithm>

namespace looplift::backend {
namespace {

constexpr unsigned blockSize = 256;

/// With no room, only finds its size.
template <class Word>
std::size_t scanWords(char *values, int count, const Joining &joining, char *room) {
  auto *words = reinterpret_cast<Word *>(values);
  std::size_t size = room == nullptr ? 0 : scanWords<Word>(values, count, joining, nullptr);
  expect(cub::DeviceScan::ExclusiveScan(room, size, words, words,
                                        Joiner<Word>{joining.join, joining.numbers},
                                        static_cast<Word>(joining.identity), count, mainStream()));
  return size;
}

__global__ void stepOfClassSums(ClassSums sums, ClassSums::Step step) {
  if (const unsigned slot = (blockIdx.x * blockSize) + threadIdx.x; slot < sums.groups.slots)
    sums.take(step, slot);
}

} // namespace

std::size_t roomForScan(int count) {
  return std::max(scanWords<std::uint32_t>(nullptr, count, {}, nullptr),
                  scanWords<std::uint64_t>(nullptr, count, {}, nullptr));
}

void scan(char *values, int count, const Joining &joining, char *room) {
  if (joining.size == sizeof(std::uint32_t))
    scanWords<std::uint32_t>(values, count, joining, room);
  else
    scanWords<std::uint64_t>(values, count, joining, room);
}

void takeStep(const ClassSums &sums, ClassSums::Step step) {
  const unsigned blocks = (sums.groups.slots + blockSize - 1) / blockSize;
  stepOfClassSums<<<blocks, blockSize, 0, mainStream()>>>(sums, step);
  expect(cudaGetLastError());
}

} // namespace looplift::backend
