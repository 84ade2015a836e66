// The kernels of sums.h. The walk applies the tiles' runs to the real sum, a block's worth in one
// scan. At a tile whose runs do not hold it follows the plan, and failing that goes through the
// stored terms in the same way, with leaves in place of tiles. So a guess costs only time.
#ifndef LOOPLIFT_BACKEND_SUM_KERNELS_H
#define LOOPLIFT_BACKEND_SUM_KERNELS_H

#include "backend/sums.h"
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
    int done = job.tiles;
    Tile ahead = load(thread);
    for (int first = 0; first < done && !sums::isNaN(sum); first += teamThreads) {
      const Tile mine = ahead;
      const Step *const plan = stagePlan(first + thread, mine.steps);
      ahead = load(first + teamThreads + thread);
      const int count = least(job.tiles - first, teamThreads);
      if (first >= 2 * teamThreads && job.trace == nullptr && leapWindow(mine))
        continue;
      if (const int taken = crossWindow(mine, plan, first, count); taken < count)
        done = first + taken;
      if (mine.steps > 0)
        awaitStaged();
    }
    if (thread == 0)
      report(job, sum, done);
  }

  /// Room for each warp's plans, after that for a tile's terms.
  static constexpr int stagedSteps = 20;
  static constexpr unsigned shelfBytes = sums::Shelf<double, sums::longestLeaf<double>>::bytes;
  static constexpr unsigned sharedBytes =
      shelfBytes + (teamWarps * stagedSteps * sizeof(sums::Step<double, double>));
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
      return {{}, {}, sums::proved};
    return {static_cast<const Run *>(job.memory.likely)[tile],
            static_cast<const Run *>(job.memory.other)[tile], job.memory.stepCounts[tile]};
  }

  /// Starts to copy a plan to shared memory, if there is room, and says where to read it.
  __device__ __forceinline__ const Step *stagePlan(int tile, int steps) const {
    const Step *const plan = job.memory.planOf<Sum, Term>(tile);
    if (teamsAreCheap && lanesWhere(steps > 0) == 0)
      return plan;
    const int end = sumUpToLane(greatest(steps, 0));
    if (steps <= 0 || end > stagedSteps)
      return plan;
    Step *const staged =
        &cellsAs<Step>(sharedMemory<char>() + shelfBytes)[(ownWarp() * stagedSteps) + end - steps];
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

  /// Adds all the tiles at once, if none needs a check.
  __device__ __forceinline__ bool leapWindow(const Tile &mine) {
    if constexpr (sizeof(Sum) == 4) {
      return false;
    } else {
      struct Part {
        Change change;
        bool isProved;
      };
      const Part warp = ofWarps(
          Part{sums::joinLanes(mine.likely.change()), lanesWhere(mine.steps != sums::proved) == 0});
      if (lanesWhere(!warp.isProved) != 0)
        return false;
      sum = sums::joinLanes(ownLane() < teamWarps ? warp.change : Change{}).after(sum);
      return true;
    }
  }

  /// Returns how many of the tiles it has added.
  __device__ __forceinline__ int crossWindow(const Tile &mine, const Step *plan, int first,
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

  /// Whether the host would have come this far sooner, by a margin that grows with the sum.
  [[nodiscard]] __device__ bool isLosing(std::int64_t tile) const {
    const std::int64_t added = tile * job.tileLength;
    return job.mayStop && job.memory.count - added >= fewestForHost &&
           ticks() - began > added + (added / 2) + (job.memory.count / 16) + ticksOfHandover;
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

/// Wipes a tile's place on the board, and asks the cache for what the walk will read of it.
template <class Sum, class Term> __device__ void prepareTile(const WalkJob &job, int tile) {
  auto *const board = static_cast<WordPair *>(job.memory.board);
  if (tile <= job.tiles)
    board[tile] = {};
  if (tile >= job.tiles)
    return;
  const auto fetch = [](const auto *first, int count) {
    constexpr int lineBytes = 128;
    const auto bytes = static_cast<int>(count * sizeof(*first));
    for (int byte = 0; byte < bytes; byte += lineBytes)
      prefetch(reinterpret_cast<const char *>(first) + byte);
  };
  fetch(static_cast<const sums::Run<Sum> *>(job.memory.likely) + tile, 1);
  fetch(static_cast<const sums::Run<Sum> *>(job.memory.other) + tile, 1);
  fetch(job.memory.planOf<Sum, Term>(tile), greatest(job.memory.stepCounts[tile], 0));
}

__global__ static void __launch_bounds__(teamThreads)
    walkSums(const __grid_constant__ WalkJobs all) {
  const auto block = static_cast<int>(awaitEarlierKernels(blockIdx.x));
  const WalkJob &job = all.jobs[block % all.count];
  const int helper = (block / all.count) - 1;
  withTypes(job.kind, [&](auto sum, auto term) {
    using Sum = decltype(sum);
    using Term = decltype(term);
    if (helper < 0)
      Walk<Sum, Term>(job).run();
    else
      prepareTile<Sum, Term>(job, (helper * teamThreads) + static_cast<int>(threadIdx.x));
  });
}

template <class Sum, class Term>
__global__ void __launch_bounds__(teamThreads, residentSumTiles)
    describeTerms(const __grid_constant__ sums::Memory memory,
                  const __grid_constant__ sums::Zones zones) {
  constexpr int leaf = sums::longestLeaf<Term>;
  const unsigned tile = awaitEarlierKernels(blockInOrder());
  TileTerms<Sum, Term, leaf> terms(memory, static_cast<int>(tile), 0);
  const std::int64_t first = (std::int64_t{tile} * leaf * teamThreads) + threadIdx.x;
  const auto count =
      static_cast<int>(least<std::int64_t>(memory.count - first, leaf * teamThreads));
  Term loaded[leaf];
  LOOPLIFT_UNROLL
  for (int cell = 0; cell < leaf; ++cell) // There is room for whole tiles.
    loaded[cell] = static_cast<const Term *>(memory.terms)[first + (cell * teamThreads)];
  LOOPLIFT_UNROLL
  for (int cell = 0; cell < leaf; ++cell) {
    if (cell * teamThreads < count)
      terms.put(loaded[cell]);
    terms.endCell(cell);
  }
  if (const unsigned binade = zones.all[zones.find(&sums::Zone::firstTile, tile)].binade)
    terms.finishAssuming(binade);
  else
    terms.finish(true);
}

__global__ static void clearTerms(sums::Memory memory, sums::Kind kind) {
  const std::int64_t first =
      (std::int64_t{awaitEarlierKernels(blockIdx.x)} * clearedEach * teamThreads) + threadIdx.x;
  withTypes(kind, [&](auto /*sum*/, auto term) {
    using Term = decltype(term);
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < clearedEach; ++cell) // There is room for whole tiles.
      static_cast<Term *>(memory.terms)[first + (cell * teamThreads)] = sums::noTerm<Term>;
  });
}

static SumKernels makeSumKernels(void (*addPlainly)(WalkJob)) {
  return {
      teamThreads,
      warpLanes,
      Walk<double, double>::shelfBytes,
      Walk<double, double>::sharedBytes,
      clearTerms,
      {describeTerms<double, double>, describeTerms<float, float>, describeTerms<float, double>},
      walkSums,
      addPlainly};
}

} // namespace looplift::backend

#endif
