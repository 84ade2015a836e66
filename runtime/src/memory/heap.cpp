#include "memory/heap.h"

#include "backend/backend.h"
#include "observe/statistics.h"
#include "support/entry.h"
#include "support/settings.h"

#include <algorithm>

namespace looplift {
namespace {

constexpr std::size_t granule = 256;
/// The pool may always keep this much.
constexpr std::size_t poolAllowance = std::size_t{64} << 20;

} // namespace

void ReturnToHeap::operator()(char *memory) const {
  auto &heap = instance<Heap>();
  heap.pool.emplace(size, memory);
  heap.pooled += size;
}

DeviceBlock Heap::allocate(std::size_t size) {
  size = std::max((size + granule - 1) & -granule, granule);
  if (DeviceBlock block = reuse(size, size + (size / 8)))
    return block;
  char *memory = allocateFresh(size);
  if (memory != nullptr)
    backend::markUninitialised(memory, size);
  return {memory, ReturnToHeap{size}};
}

DeviceBlock Heap::reuse(std::size_t least, std::size_t most) {
  const auto fit = pool.lower_bound(least);
  if (fit == pool.end() || fit->first > most)
    return nullptr;
  const auto [size, memory] = *fit;
  pooled -= size;
  pool.erase(fit);
  backend::markUninitialised(memory, size);
  return {memory, ReturnToHeap{size}};
}

char *Heap::allocateFresh(std::size_t size) {
  if (pooled > poolAllowance + inUse() / 8)
    trim();
  const auto ask = [&] {
    return held + size <= settings.memoryLimit ? backend::allocate(size) : nullptr;
  };
  char *memory = ask();
  if (memory == nullptr && !pool.empty()) {
    trim();
    memory = ask();
  }
  held += memory != nullptr ? size : 0;
  std::size_t &peak = instance<Statistics>().peakDeviceBytes;
  peak = std::max(peak, held);
  return memory;
}

void Heap::trim() {
  for (const auto &[size, memory] : pool)
    backend::release(memory);
  pool.clear();
  held -= pooled;
  pooled = 0;
}

} // namespace looplift
