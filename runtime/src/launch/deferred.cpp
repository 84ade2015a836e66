#include "launch/deferred.h"

#include "backend/common.h"
#include "observe/statistics.h"
#include "support/disturbances.h"
#include "support/entry.h"
#include "support/settings.h"

#include <cstring>
#include <numeric>
#include <utility>

namespace looplift {
namespace {

/// A smaller copy takes no longer than the kernel that mends the walls after a swap.
constexpr std::int64_t fewestSwappedBytes = std::int64_t{4} << 20;

std::size_t slotsFor(std::size_t bytes) {
  return (bytes + sizeof(std::max_align_t) - 1) / sizeof(std::max_align_t);
}

void start(const KernelCall &call, const char *site) {
  backend::noteLaunching(site);
  backend::launch(call);
  ++instance<Statistics>().launches;
}

std::int64_t offsetOf(const MirrorCells &some) {
  return static_cast<std::int64_t>(some.cells.first -
                                   reinterpret_cast<Address>(some.mirror->cells.get()));
}

/// The same cells lie at the same offsets in both.
bool areAlike(const MirrorCells &a, const MirrorCells &b) {
  return a.mirror != b.mirror && a.mirror->layout.size() == b.mirror->layout.size() &&
         offsetOf(a) == offsetOf(b) && a.cells.hasShapeOf(b.cells) && !a.mirror->snapshots &&
         !b.mirror->snapshots;
}

/// Both are ordered.
bool liesWithin(const CellBlock &inner, const CellBlock &outer) {
  if (!outer.contains(inner.first) || !outer.contains(inner.first + inner.span() - 1))
    return false;
  if (outer.span() == outer.cells() * outer.width)
    return true;
  // With equal strides, a first row or plane that ends where it should takes in no gap.
  for (int axes = 1; axes <= 3; ++axes)
    if (inner.strides[axes - 1] != outer.strides[axes - 1] ||
        outer.offsetWithin(axes, inner.first) + inner.span(axes) > outer.span(axes))
      return false;
  return true;
}

} // namespace

SavedCall::SavedCall(const KernelCall &given) : call(given) {
  const std::span sizes(call.sizes, call.count);
  bytes.resize(std::transform_reduce(sizes.begin(), sizes.end(), 0UL, std::plus(), slotsFor));
  std::size_t slot = 0;
  for (unsigned at = 0; at < call.count; slot += slotsFor(sizes[at++]))
    arguments.push_back(std::memcpy(&bytes[slot], given.arguments[at], sizes[at]));
  call.arguments = arguments.data();
}

bool SavedCall::reverses(const SavedCall &other) const {
  bool same = call.kernel == other.call.kernel;
  for (unsigned at = 0; same && at < call.count; ++at)
    same = std::memcmp(arguments[at], other.arguments[at == 1 || at == 2 ? 3 - at : at],
                       call.sizes[at]) == 0;
  return same;
}

void DeferredLaunches::hintCopy(const MirrorCells &to, const MirrorCells &from) {
  if ((settings.eager || from.cells.span() >= fewestSwappedBytes) && from.cells.isOrdered() &&
      areAlike(to, from))
    hintedCopy = {to, from};
}

void DeferredLaunches::withdrawHints() {
  hintedTimeTile.reset();
  hintedCopy.reset();
}

bool DeferredLaunches::willOverwrite(const MirrorCells &some) {
  if (!heldCopy || heldCopy->from.mirror != some.mirror)
    return false;
  const Copy copy = *heldCopy;
  const CellBlock &cells = some.cells;
  const auto size = static_cast<std::int64_t>(some.mirror->layout.size());
  if (!areAlike(copy.to, copy.from) || !cells.isOrdered() ||
      cells.width % backend::Shell::wordSize != 0 ||
      copy.from.cells.width % backend::Shell::wordSize != 0 ||
      !liesWithin(cells, copy.from.cells) ||
      (!settings.eager && 4 * cells.cells() * cells.width < 3 * size))
    return false;
  held.clear();
  heldCopy.reset();
  backend::mendShell(
      {some.mirror->cells.get(), copy.to.mirror->cells.get(), size, cells, copy.from.cells});
  std::swap(copy.to.mirror->cells, some.mirror->cells);
  ++instance<Statistics>().swaps;
  ++disturbances;
  return true;
}

void DeferredLaunches::launch(const KernelCall &call, const char *site) {
  if (!hintedTimeTile && !hintedCopy) {
    backend::catchUp();
    start(call, site);
    return;
  }
  if (!hintedTimeTile || held.empty() || !held.back().timeTile ||
      !hintedTimeTile->reverses(*held.back().timeTile))
    backend::catchUp();
  if (held.size() == stepsOfTimeTile) {
    const std::vector<Held> steps = std::exchange(held, {});
    start(steps[0].timeTile->call, steps[0].site);
    ++instance<Statistics>().timeTiles;
  }
  held.push_back({SavedCall(call), site, std::exchange(hintedTimeTile, {})});
  heldCopy = std::exchange(hintedCopy, {});
  backend::postpone([] { instance<DeferredLaunches>().runHeld(); });
}

void DeferredLaunches::runHeld() {
  heldCopy.reset();
  for (const Held &one : std::exchange(held, {}))
    start(one.single.call, one.site);
}

} // namespace looplift
