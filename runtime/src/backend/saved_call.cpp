#include "backend/saved_call.h"

#include <cstring>

namespace looplift::backend {
namespace {

std::size_t unitsFor(std::size_t bytes) {
  return (bytes + sizeof(std::max_align_t) - 1) / sizeof(std::max_align_t);
}

bool areEqual(const Extent &a, const Extent &b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

} // namespace

SavedCall::SavedCall(const KernelCall &given) : call(given) {
  std::size_t units = 0;
  for (unsigned at = 0; at < call.count; ++at)
    units += unitsFor(call.sizes[at]);
  bytes.resize(units);
  std::size_t unit = 0;
  for (unsigned at = 0; at < call.count; unit += unitsFor(call.sizes[at++]))
    arguments.push_back(&bytes[unit]);
  call.arguments = arguments.data();
  takeArgumentsOf(given);
}

bool SavedCall::isLike(const KernelCall &other) const {
  return call.kernel == other.kernel && call.overlaps == other.overlaps &&
         areEqual(call.grid.blocks, other.grid.blocks) &&
         areEqual(call.grid.threads, other.grid.threads) &&
         call.grid.sharedBytes == other.grid.sharedBytes &&
         call.grid.cooperates == other.grid.cooperates;
}

bool SavedCall::hasArgumentsOf(const KernelCall &other) const {
  for (unsigned at = 0; at < call.count; ++at)
    if (std::memcmp(arguments[at], other.arguments[at], call.sizes[at]) != 0)
      return false;
  return true;
}

void SavedCall::takeArgumentsOf(const KernelCall &other) {
  for (unsigned at = 0; at < call.count; ++at)
    std::memcpy(arguments[at], other.arguments[at], call.sizes[at]);
}

} // namespace looplift::backend
