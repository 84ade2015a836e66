// A window is a block's worth of tiles. Its plan joins theirs, and the runs between them, so that
// the walk has one step to take for each power of two that the sum passes, and one for the window.
#ifndef LOOPLIFT_BACKEND_SUM_WINDOWS_H
#define LOOPLIFT_BACKEND_SUM_WINDOWS_H

#include "backend/sums.h"
#include "looplift/templates/sum_tiles.h"

namespace looplift::backend {

constexpr int mostWindowSteps = teamThreads < 128 ? teamThreads : 128;

template <class Sum, class Term>
__device__ sums::Step<Sum, Term> *windowPlanOf(const sums::Memory &memory, int window) {
  return static_cast<sums::Step<Sum, Term> *>(memory.windowSteps) +
         (std::int64_t{window} * mostWindowSteps);
}

/// A thread for each tile. A plan that would take too many steps gets none.
template <class Sum, class Term> __device__ void planWindow(const WalkJob &job, int window) {
  using namespace sums;
  const Memory &memory = job.memory;
  const auto thread = static_cast<int>(threadIdx.x);
  const int tile = (window * teamThreads) + thread;
  const Step<Sum, Term> *const own = memory.planOf<Sum, Term>(tile);
  Stretch<Sum> mine;
  Stretch<Sum> head;
  if (tile < job.tiles) {
    mine.run = static_cast<const Run<Sum> *>(memory.likely)[tile];
    mine.breaks = greatest(memory.stepCounts[tile] - 1, 0);
    prefetch(static_cast<const Run<Sum> *>(memory.other) + tile);
    const Board board(memory.board);
    if (job.trace != nullptr && tile == 0)
      job.trace[0] = memory.first<Sum>();
    if (job.trace != nullptr && tile + 1 < job.tiles)
      job.trace[tile + 1] = board.sumAfter(tile);
    board.wipe(tile);
  }
  if (mine.breaks > 0) {
    head.run = own[0].run;
    mine.run = own[mine.breaks].run;
  }
  const Stretch<Sum> earlier =
      scanBlock(mine, {}, [](const Stretch<Sum> &a, const Stretch<Sum> &b) { return a.then(b); });

  Step<Sum, Term> *const plan = windowPlanOf<Sum, Term>(memory, window);
  __shared__ const Step<Sum, Term> *sources[mostWindowSteps];
  __shared__ bool isJoined[mostWindowSteps];
  const Stretch<Sum> upToHere = earlier.then(mine);
  if (mine.breaks > 0 && upToHere.breaks < mostWindowSteps) {
    plan[earlier.breaks].run = earlier.then(head).run;
    for (int at = 0; at < mine.breaks; ++at) {
      sources[earlier.breaks + at] = own + at;
      isJoined[earlier.breaks + at] = at == 0;
    }
  }
  const bool isLast = thread == teamThreads - 1;
  const int breaks = shareFrom(isLast, upToHere.breaks);
  if (isLast)
    memory.windowStepCounts[window] = breaks < mostWindowSteps ? breaks + 1 : 0;
  if (breaks >= mostWindowSteps)
    return;
  if (isLast)
    plan[breaks].run = upToHere.run;
  if (thread < breaks) {
    const Step<Sum, Term> step = *sources[thread];
    if (!isJoined[thread])
      plan[thread].run = step.run;
    LOOPLIFT_UNROLL
    for (int at = 0; at < longestLeaf<Term>; ++at)
      plan[thread].leaf[at] = step.leaf[at];
  }
}

} // namespace looplift::backend

#endif
