#include "launch/deferred.h"

#include "backend/common.h"
#include "observe/statistics.h"
#include "support/disturbances.h"
#include "support/entry.h"
#include "support/settings.h"

#include <utility>

namespace looplift {
namespace {

/// A smaller copy takes no longer than the kernel that mends the walls after a swap.
constexpr std::int64_t fewestSwappedBytes = std::int64_t{4} << 20;

std::int64_t offsetOf(const MirrorCells &some) {
  return static_cast<std::int64_t>(some.cells.first -
                                   reinterpret_cast<Address>(some.mirror->cells.get()));
}

/// The same cells lie at the same offsets in both.
bool areAlike(const MirrorCells &a, const MirrorCells &b) {
  return a.mirror != b.mirror && a.mirror->layout.size() == b.mirror->layout.size() &&
         offsetOf(a) == offsetOf(b) && a.cells.hasShapeOf(b.cells);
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

bool DeferredLaunches::beginStep(const StencilStep &step, const char *site) {
  if (!steps.wants(step))
    return false;
  HeldStep held(step, site);
  if (heldCopy || !steps.isContinuedBy(held))
    backend::catchUp();
  openStep = std::move(held);
  postpone();
  return true;
}

void DeferredLaunches::endStep() {
  if (!openStep)
    return;
  backend::postpone(nullptr);
  steps.add(*std::exchange(openStep, {}));
  if (!steps.empty())
    postpone();
}

void DeferredLaunches::hintCopy(const MirrorCells &to, const MirrorCells &from) {
  if ((settings.eager || from.cells.span() >= fewestSwappedBytes) && from.cells.isOrdered() &&
      areAlike(to, from))
    hintedCopy = {to, from};
}

void DeferredLaunches::withdrawHints() {
  if (openStep)
    backend::catchUp();
  hintedCopy.reset();
}

bool DeferredLaunches::willOverwrite(const MirrorCells &some) {
  if (!heldCopy || heldCopy->from.mirror != some.mirror)
    return false;
  const Copy copy{heldCopy->to, heldCopy->from};
  const CellBlock &cells = some.cells;
  const auto size = static_cast<std::int64_t>(some.mirror->layout.size());
  if (!areAlike(copy.to, copy.from) || !cells.isOrdered() ||
      cells.width % backend::Shell::wordSize != 0 ||
      copy.from.cells.width % backend::Shell::wordSize != 0 ||
      !liesWithin(cells, copy.from.cells) ||
      (!settings.eager && 4 * cells.cells() * cells.width < 3 * size))
    return false;
  heldCopy.reset();
  backend::mendShell(
      {some.mirror->cells.get(), copy.to.mirror->cells.get(), size, cells, copy.from.cells});
  std::swap(copy.to.mirror->cells, some.mirror->cells);
  ++instance<Statistics>().swaps;
  ++disturbances;
  return true;
}

void DeferredLaunches::launch(const KernelCall &call, const char *site) {
  const std::optional<Copy> copy = std::exchange(hintedCopy, {});
  if (openStep) {
    openStep->kernels.emplace_back(call);
    return;
  }
  backend::catchUp();
  if (!copy) {
    startKernel(call, site);
    return;
  }
  heldCopy = {*copy, SavedCall(call), site};
  postpone();
}

void DeferredLaunches::postpone() {
  backend::postpone([] { instance<DeferredLaunches>().runHeld(); });
}

void DeferredLaunches::runHeld() {
  steps.runAll();
  if (const std::optional<HeldStep> step = std::exchange(openStep, {}))
    step->startKernels();
  if (const std::optional<HeldCopy> copy = std::exchange(heldCopy, {}))
    startKernel(copy->kernel.call, copy->site);
}

} // namespace looplift
