#include "memory/heap.h"

#include "backend/backend.h"
#include "backend/common.h"
#include "observe/statistics.h"
#include "support/clock.h"
#include "support/entry.h"
#include "support/settings.h"

#include <algorithm>
#include <utility>

namespace looplift {
namespace {

constexpr std::size_t granule = 256;
/// The pool may always keep this much.
constexpr std::size_t poolAllowance = std::size_t{64} << 20;

} // namespace

void ReturnToHeap::operator()(char *memory) const {
  auto &heap = instance<Heap>();
  heap.pool.insert(std::ranges::upper_bound(heap.pool, size, {}, &Heap::Spare::size),
                   {size, memory});
  heap.pooled += size;
}

DeviceBlock Heap::allocate(std::size_t size) {
  size = std::max((size + granule - 1) & -granule, granule);
  if (DeviceBlock block = reuse(size, size + (size / 8)))
    return block;
  const double began = now();
  char *memory = allocateFresh(size);
  if (memory == nullptr && !lent.empty()) {
    lent.clear();
    memory = allocateFresh(size);
  }
  secondsAllocating += now() - began;
  if (memory != nullptr)
    backend::markUninitialised(memory, size);
  return {memory, ReturnToHeap{size}};
}

DeviceBlock Heap::reuse(std::size_t least, std::size_t most) {
  auto fit = std::ranges::lower_bound(pool, least, {}, &Spare::size);
  if (fit == pool.end() || fit->size > most)
    return nullptr;
  // The latest may still be in the device's cache.
  fit = std::prev(std::ranges::upper_bound(fit, pool.end(), fit->size, {}, &Spare::size));
  const auto [size, memory] = *fit;
  pooled -= size;
  pool.erase(fit);
  backend::markUninitialised(memory, size);
  return {memory, ReturnToHeap{size}};
}

std::shared_ptr<DeviceBlock> Heap::lend(std::size_t size, std::size_t most) {
  std::size_t spare = size;
  for (const auto &block : lent)
    spare += block->get_deleter().size;
  if (spare > most)
    return nullptr;
  // One such block does not push out another.
  auto others = std::exchange(lent, {});
  DeviceBlock block = allocate(size);
  lent = std::move(others);
  return block ? lent.emplace_back(std::make_shared<DeviceBlock>(std::move(block))) : nullptr;
}

void Heap::takeBack(const std::weak_ptr<DeviceBlock> &block) { std::erase(lent, block.lock()); }

void Heap::shrinkPool() {
  constexpr std::size_t mostRemembered = 1024;
  if (shed.size() > mostRemembered)
    shed.clear();
  for (const auto &[size, memory] : pool)
    shed.insert(size);
  trim();
}

char *Heap::allocateFresh(std::size_t size) {
  if (const auto missed = shed.find(size); missed != shed.end()) {
    shed.erase(missed);
    regretted += size;
  }
  if (pooled > poolAllowance + (inUse() / 8) + regretted)
    shrinkPool();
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
  // Work that is held back may give up a block.
  backend::catchUp();
  for (const auto &[size, memory] : pool)
    backend::release(memory);
  pool.clear();
  held -= pooled;
  pooled = 0;
}

} // namespace looplift
