#include "launch/workspace.h"

#include "memory/coherence.h"
#include "support/entry.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>

namespace looplift {
namespace {

/// Sizes are rounded up, so that cells are seldom replaced.
std::size_t roomFor(std::size_t size) { return std::bit_ceil(std::max<std::size_t>(size, 1024)); }

/// It keeps the total's alignment.
constexpr std::size_t roomForFlag = 32;

unsigned *flagOf(const void *total) {
  return static_cast<unsigned *>(const_cast<void *>(total)) - 1;
}

} // namespace

char *Workspace::scratch(double size) {
  return blocks.emplace_back(instance<Coherence>().allocate(size)).get();
}

char *Workspace::spareScratch(std::size_t size) {
  // Any larger block will do. Sites would otherwise push each other's out of the pool at each step.
  auto &heap = instance<Heap>();
  DeviceBlock block = heap.reuse(size, SIZE_MAX);
  return blocks.emplace_back(block ? std::move(block) : heap.allocate(size)).get();
}

const Workspace::ResultCell *Workspace::resultCell(std::size_t groups, std::size_t totalSize) {
  if (cellsInUse == cells.size())
    cells.emplace_back();
  ResultCell &cell = cells[cellsInUse++];
  if (cell.arrivalsSize < groups * sizeof(unsigned)) {
    const std::size_t size = roomFor(groups * sizeof(unsigned));
    DeviceBlock arrivals = instance<Coherence>().allocate(static_cast<double>(size));
    if (!arrivals)
      return nullptr;
    backend::zero(arrivals.get(), size);
    cell.arrivals = std::move(arrivals);
    cell.arrivalsSize = size;
  }
  if (cell.totalSize < totalSize) {
    char *total = backend::allocateShared(roomForFlag + roomFor(totalSize));
    if (total == nullptr)
      return nullptr;
    cell.total = shared.emplace_back(total) + roomForFlag;
    cell.totalSize = roomFor(totalSize);
  }
  return &cell;
}

void Workspace::expectTotal(char *total, std::int64_t blocks) {
  expectFetch();
  *flags.emplace_back(flagOf(total)) = blocks == 0 ? 1 : 0;
}

void Workspace::awaitTotal(const void *total) {
  const auto flag = std::ranges::find(flags, flagOf(total));
  if (resultsAreDue && !(areAllFlagged() && flag != flags.end() && backend::isSetSoon(**flag)))
    awaitResults();
  if (flag != flags.end())
    *flag = nullptr;
}

void Workspace::awaitResults() {
  if (std::exchange(resultsAreDue, false))
    backend::wait();
}

void Workspace::awaitKernels() {
  resultsAreDue = true;
  awaitResults();
}

void Workspace::release() {
  // No kernel may be left to store into a cell that the next launch takes.
  const auto isSet = [](unsigned *flag) {
    return flag == nullptr || std::atomic_ref(*flag).load(std::memory_order_acquire) != 0;
  };
  resultsAreDue = resultsAreDue && !(areAllFlagged() && std::ranges::all_of(flags, isSet));
  awaitResults();
  flags.clear();
  cellsInUse = 0;
  fetches = false;
  blocks.clear();
}

} // namespace looplift
