#include "launch/workspace.h"

#include "memory/coherence.h"
#include "support/entry.h"

#include <bit>
#include <utility>

namespace looplift {
namespace {

/// Sizes are rounded up, so that cells are seldom replaced.
std::size_t roomFor(std::size_t size) { return std::bit_ceil(std::max<std::size_t>(size, 1024)); }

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
    char *total = backend::allocateShared(roomFor(totalSize));
    if (total == nullptr)
      return nullptr;
    cell.total = shared.emplace_back(total);
    cell.totalSize = roomFor(totalSize);
  }
  return &cell;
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
  awaitResults();
  cellsInUse = 0;
  fetches = false;
  blocks.clear();
}

} // namespace looplift
