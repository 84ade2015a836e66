// The last pass of an ordered sum, by one block. It follows the plans of the windows. Where one
// fails, it applies that window's runs to the real sum, many in one scan. At a tile whose runs do
// not hold it follows the plan, and failing that goes through the stored terms in the same way,
// with leaves in place of tiles. So a guess costs only time.
#ifndef LOOPLIFT_BACKEND_SUM_WALK_H
#define LOOPLIFT_BACKEND_SUM_WALK_H

#include "backend/sum_windows.h"
#include "looplift/templates/sum_tiles.h"

namespace looplift::backend {

template <class Sum> __device__ void report(const WalkJob &job, Sum sum, int tiles) {
  *reinterpret_cast<Sum *>(job.memory.total) = sum;
  if (job.outcome != nullptr)
    *job.outcome = {sum, tiles};
}

template <class Sum, class Term> class Walk {
public:
  __device__ explicit Walk(const WalkJob &job) : job(job), sum(job.memory.first<Sum>()) {}

  __device__ __forceinline__ void run() {
    const int windows = (job.tiles + teamThreads - 1) / teamThreads;
    int done = job.tiles;
    Staged staged{};
    for (int window = 0; window < windows && done == job.tiles && !sums::isNaN(sum);) {
      if (window >= staged.end)
        staged = stageWindows(window, job.hasWindows ? windows : window);
      const bool hasPlan = window < staged.end;
      if (hasPlan)
        window = followWindows(window, staged);
      if (!hasPlan || window < staged.end)
        done = crossWindow(teamThreads * window++, staged.steps);
    }
    if (thread == 0)
      report(job, sum, done);
    if (!job.hasWindows)
      for (int tile = thread; tile < job.tiles; tile += teamThreads)
        sums::Board(job.memory.board).wipe(tile);
  }

  /// Room for plans, after that for a tile's terms.
  static constexpr int stagedSteps = 20 * teamWarps;
  static constexpr unsigned shelfBytes = sums::Shelf<double, sums::longestLeaf<double>>::bytes;
  static constexpr unsigned sharedBytes =
      shelfBytes + (stagedSteps * sizeof(sums::Step<double, double>));
  static_assert(mostWindowSteps < stagedSteps);
  static_assert(sharedBytes <= 60 * 1024, "Turing has 64 KiB, and the collectives need some");

private:
  using Run = sums::Run<Sum>;
  using Change = sums::Change<Sum>;
  using Step = sums::Step<Sum, Term>;
  static constexpr int leaf = sums::longestLeaf<Term>;

  struct Tile {
    Run likely;
    Run other;
    int steps;
  };

  /// The windows whose plans are in shared memory, and the steps of them all.
  struct Staged {
    int first;
    int end;
    int steps;
  };

  enum class Next : std::uint8_t { GoOn, AddTerms, Stop };
  struct Turn {
    Sum sum;
    Next next;
  };

  /// Where a scan has come to: the first thread whose run does not hold, or else the last.
  struct Front {
    int thread;
    /// In that thread: the sum before its run.
    Sum sum;
    bool holds;
  };

  [[nodiscard]] __device__ __forceinline__ Tile load(int tile) const {
    if (tile >= job.tiles)
      return {{}, {}, sums::noTerms};
    return {static_cast<const Run *>(job.memory.likely)[tile],
            static_cast<const Run *>(job.memory.other)[tile], job.memory.stepCounts[tile]};
  }

  __device__ static auto stagingArea() { return cellsAs<Step>(sharedMemory<char>() + shelfBytes); }

  /// Where each staged window's plan ends.
  __device__ static int *planEnds() {
    __shared__ int ends[warpLanes];
    return ends;
  }

  /// Stages the plans of windows short of `limit`, until one has none. Each lane takes a window.
  [[nodiscard]] __device__ __forceinline__ Staged stageWindows(int first, int limit) const {
    const int window = first + ownLane();
    const int steps = window < limit ? job.memory.windowStepCounts[window] : 0;
    const int end = sumUpToLane(steps);
    const unsigned left = lanesWhere(steps == 0 || end > mostWindowSteps);
    const int count = left != 0 ? highestLane(left & -left) : warpLanes;
    if (count == 0)
      return {first, first, 0};
    if (ownWarp() == 0)
      planEnds()[ownLane()] = end;
    if (ownLane() < count)
      for (int at = ownWarp(); at < steps; at += teamWarps)
        stage(stagingArea()[end - steps + at], windowPlanOf<Sum, Term>(job.memory, window)[at]);
    awaitStaged();
    __syncthreads();
    return {first, first + count, planEnds()[count - 1]};
  }

  /// Returns the first window, from this one on, that is not staged or whose plan fails.
  __device__ __forceinline__ int followWindows(int window, const Staged &staged) {
    struct Progress {
      Sum sum;
      int window;
    };
    Progress now{sum, window};
    for (; thread == 0 && now.window < staged.end; ++now.window) {
      const int at = now.window - staged.first;
      const int begin = at > 0 ? planEnds()[at - 1] : 0;
      if (!follow(&stagingArea()[begin], planEnds()[at] - begin, now.sum))
        break;
    }
    now = shareFrom(thread == 0, now);
    sum = now.sum;
    return now.window;
  }

  /// Starts to copy a tile's plan to shared memory, if there is room after `taken` steps, and says
  /// where to read it.
  __device__ __forceinline__ const Step *stagePlan(int tile, int steps, int taken) const {
    const int inWarp = sumUpToLane(greatest(steps, 0));
    const int ofWarp = ofWarps(inWarp);
    const int end = taken + inWarp + sumLanes<unsigned>(ownLane() < ownWarp() ? ofWarp : 0);
    const Step *const plan = job.memory.planOf<Sum, Term>(tile);
    if (steps <= 0 || end > stagedSteps)
      return plan;
    Step *const staged = &stagingArea()[end - steps];
    LOOPLIFT_ROLLED
    for (int at = 0; at < steps; ++at)
      stage(staged[at], plan[at]);
    return staged;
  }

  /// Applies the runs of the threads from `next` to short of `count`, as far as they hold.
  [[nodiscard]] __device__ __forceinline__ Front scan(const Run &run, int next, int count) const {
    const Sum before = sums::afterEarlier(thread >= next ? run.change() : Change{}, sum);
    const bool holds = run.holdsFor(before);
    return {firstInBlock(thread >= next && (thread == count - 1 || !holds)), before, holds};
  }

  /// Takes a window's first tile. Returns the tile at which to stop, or else the count of all.
  __device__ __forceinline__ int crossWindow(int first, int stagedAlready) {
    const Tile mine = load(first + thread);
    const Step *const plan = stagePlan(first + thread, mine.steps, stagedAlready);
    const int count = least(job.tiles - first, teamThreads);
    const int taken = crossTiles(mine, plan, first, count);
    awaitStaged();
    __syncthreads();
    return taken < count ? first + taken : job.tiles;
  }

  /// Returns how many of the tiles it has added.
  __device__ __forceinline__ int crossTiles(const Tile &mine, const Step *plan, int first,
                                            int count) {
    for (int next = 0; next < count && !sums::isNaN(sum);) {
      Run run = mine.other;
      if (mine.likely.binade == sums::binadeOf(sum))
        run = mine.likely;
      const Front front = scan(run, next, count);
      if (job.trace != nullptr && thread >= next && thread <= front.thread)
        job.trace[first + thread] = front.sum;
      Turn turn{front.sum, Next::GoOn};
      if (thread == front.thread) {
        if (front.holds)
          turn.sum = run.change().after(turn.sum);
        else if (mine.steps == sums::noTerms || isLosing(first + thread))
          turn.next = Next::Stop;
        else if (!follow(plan, mine.steps, turn.sum))
          turn.next = Next::AddTerms;
      }
      turn = shareFrom(thread == front.thread, turn);
      sum = turn.sum;
      if (turn.next == Next::Stop)
        return front.thread;
      if (turn.next == Next::AddTerms)
        crossTile(first + front.thread);
      next = front.thread + 1;
    }
    return count;
  }

  /// Leaves the sum alone unless the whole plan holds.
  __device__ __forceinline__ static bool follow(const Step *plan, int steps, Sum &sum) {
    if (steps == 0)
      return false;
    awaitStaged();
    Sum now = sum;
    bool holds = true;
    const auto apply = [&](const Run &run) {
      holds &= run.holdsFor(now) || run.binade == sums::noRun;
      now = run.change().after(now);
    };
    LOOPLIFT_ROLLED
    for (int at = 0; at + 1 < steps; ++at) {
      const Step step = plan[at];
      apply(step.run);
      LOOPLIFT_UNROLL
      for (const Term term : step.leaf)
        now = sums::plus(now, term);
    }
    apply(plan[steps - 1].run);
    sum = holds ? now : sum;
    return holds;
  }

  __device__ __forceinline__ void crossTile(std::int64_t tile) {
    const sums::Shelf<Term, leaf> shelf(0);
    const std::int64_t first = tile * job.tileLength;
    const auto length =
        static_cast<int>(least<std::int64_t>(job.memory.count - first, job.tileLength));
    const Term *const terms = static_cast<const Term *>(job.memory.terms) + first;
    Term loaded[leaf];
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < leaf; ++cell)
      loaded[cell] = terms[least((cell * teamThreads) + thread, length - 1)];
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < leaf; ++cell)
      shelf.across(cell) =
          (cell * teamThreads) + thread < length ? loaded[cell] : sums::noTerm<Term>;
    __syncthreads();

    const int count = (length + leaf - 1) / leaf;
    int burst = 1;
    for (int next = 0; next < count && !sums::isNaN(sum);) {
      const unsigned binade = sums::binadeOf(sum);
      const Run run = shelf.template tally<Sum>(binade).run(binade, leaf);
      const Front front = scan(run, next, count);
      // Where scans gain little, ever more leaves are added term by term between them.
      burst = front.thread - next < leavesOfScan ? 2 * burst : 1;
      next = least(front.thread + burst, count);
      Sum now = front.sum;
      if (thread == front.thread && front.holds)
        now = run.change().after(now);
      else if (thread == front.thread)
        for (int from = thread; from < next; ++from) {
          LOOPLIFT_UNROLL
          for (int at = 0; at < leaf; ++at)
            now = sums::plus(now, shelf.inLeaf(from, at));
        }
      sum = shareFrom(thread == front.thread, now);
    }
  }

  /// Whether the host would have come this far sooner, by a fraction of the time of a copy.
  [[nodiscard]] __device__ bool isLosing(std::int64_t tile) const {
    const std::int64_t added = tile * job.tileLength;
    const std::int64_t margin = job.memory.count * std::int64_t{sizeof(Term)} / 128;
    return job.mayStop && job.memory.count - added >= fewestForHost &&
           ticks() - began > added + (added / 2) + margin + ticksOfHandover;
  }

  /// One thread adds this many leaves in the time of a scan.
  static constexpr int leavesOfScan = teamThreads / 32 + 1;
  static constexpr std::int64_t fewestForHost = std::int64_t{512} * teamThreads;
  static constexpr std::int64_t ticksOfHandover = std::int64_t{400} * teamThreads;

  const WalkJob &job;
  const int thread = static_cast<int>(threadIdx.x);
  const std::int64_t began = ticks();
  Sum sum;
};

} // namespace looplift::backend

#endif
