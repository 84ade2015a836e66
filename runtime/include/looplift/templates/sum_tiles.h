// Describes the terms of an ordered sum in the kernel that computes them, while they are on the
// chip.
//
//   const SumTile<2, 16, 4> tile(space);
//   auto sum = tile.terms(sum_terms, 0);
//   tile.forCells([&](const Rank &at) { sum.put(a[at.y() * n + at.x()]); }, sum);
//
// A block takes neighbouring ranks. It learns from the blocks before it roughly where the real sum
// will stand, which gives the binade for which to describe its terms. It stores them only if the
// run might not hold.
#ifndef LOOPLIFT_SUM_TILES_H
#define LOOPLIFT_SUM_TILES_H

#include "looplift/device/joins.h"
#include "looplift/templates/look_back.h"
#include "looplift/templates/ordered_sum.h"
#include "looplift/templates/ranks.h"
#include "looplift/templates/shelf.h"

namespace looplift {

namespace sums {

/// The leaves since the last that breaks a run, and how many have done so.
template <class Sum> struct Stretch {
  Run<Sum> run{0, 0, 0, 0, noRun};
  int breaks = 0;
  /// Copying padding would put the whole in local memory.
  int unused[sizeof(Sum) == 8 ? 3 : 1] = {};

  [[nodiscard]] __device__ __forceinline__ Stretch then(const Stretch &next) const {
    Stretch both{next.run, breaks + next.breaks};
    if (next.breaks == 0 && run.binade != noRun)
      both.run = next.run.binade != noRun ? run.then(next.run) : run;
    return both;
  }
};

/// Writes a tile's plan, and returns the number of its steps, or zero if it would take too many.
template <class Sum, class Term, int Leaf>
__device__ __forceinline__ int makePlan(const Shelf<Term, Leaf> &shelf, Sum guess,
                                        Step<Sum, Term> *steps, Run<Sum> &unbroken) {
  Term own = noTerm<Term>;
  LOOPLIFT_UNROLL
  for (int at = 0; at < Leaf; ++at)
    own += shelf.inLeaf(threadIdx.x, at);
  const double before =
      scanBlock(double{own}, double{guess}, [](double a, double b) { return a + b; });
  const unsigned binade = binadeOf(static_cast<Sum>(before));
  Stretch<Sum> mine{shelf.template tally<Sum>(binade).run(binade, Leaf)};
  // Round numbers reach a power of two just between two leaves.
  const double doubt = own / 16;
  const bool breaks = !mine.run.holdsFor(static_cast<Sum>(before - doubt)) ||
                      !mine.run.holdsFor(static_cast<Sum>(before + doubt));
  if (breaks) {
    mine = {};
    mine.breaks = 1;
  }
  const Stretch<Sum> earlier =
      scanBlock(mine, {}, [](const Stretch<Sum> &a, const Stretch<Sum> &b) { return a.then(b); });
  const Stretch<Sum> all = shareFrom(threadIdx.x == teamThreads - 1, earlier.then(mine));
  if (all.breaks == 0)
    unbroken = all.run;
  if (all.breaks == 0 || all.breaks >= mostSteps)
    return 0;
  if (breaks) {
    steps[earlier.breaks].run = earlier.run;
    LOOPLIFT_UNROLL
    for (int at = 0; at < longestLeaf<Term>; ++at)
      steps[earlier.breaks].leaf[at] = at < Leaf ? shelf.inLeaf(threadIdx.x, at) : noTerm<Term>;
  }
  if (threadIdx.x == 0)
    steps[all.breaks].run = all.run;
  return all.breaks + 1;
}

} // namespace sums

/// One sum's terms in one tile. A cell in which the thread puts no term has one that changes
/// nothing.
template <class Sum, class Term, int Leaf> class TileTerms {
public:
  __device__ TileTerms(const sums::Memory &memory, int tile, unsigned sharedOffset)
      : memory(memory), tile(tile), shelf(sharedOffset) {
    if (isRough && threadIdx.x == 0)
      side = sums::Board(memory.board).drift();
  }

  __device__ __forceinline__ void put(Term value) { term = value; }

  __device__ __forceinline__ void endCell(int cell) {
    shelf.across(cell) = term;
    sum += term;
    if constexpr (!isRough)
      side += sums::magnitudeOf(term);
    term = sums::noTerm<Term>;
  }

  /// Every thread calls it. `stored`: the terms came from the sum's own memory.
  __device__ __forceinline__ void finish(bool stored = false) {
    using namespace sums;
    const Board board(memory.board);
    const Sum start = memory.first<Sum>();
    Estimate own = estimate();
    const double drift = isRough ? own.magnitude : 0;
    own.magnitude = isRough ? 0 : own.magnitude;
    board.tell(tile, own);
    const Estimate before = board.lookBack(tile, own, start);

    const auto guess = static_cast<Sum>(drift != 0 ? before.sum + drift : before.sum);
    Run likely = describe(binadeOf(guess));
    if (mustHold(likely, before))
      return record(likely, likely, noTerms);
    if (!stored)
      store();
    const bool holds = likely.holdsFor(guess);
    Run other = likely;
    if (holds || isRough)
      other = describe(binadeBeside(guess));
    int steps = 0;
    if (!holds)
      steps = makePlan(shelf, guess, memory.planOf<Sum, Term>(tile), likely);
    record(likely, other, steps);
    if (isRough && threadIdx.x == 0 && likely.holdsFor(guess))
      board.addDrift(double{likely.change().after(guess)} - guess - own.sum);
  }

  /// In place of finish(), for terms that stand for others while the sum is in this binade.
  __device__ __forceinline__ void finishAssuming(unsigned binade) {
    const sums::Board board(memory.board);
    const sums::Estimate own = estimate();
    board.tell(tile, own);
    const Run run = describe(binade);
    record(run, run, sums::noTerms);
    board.lookBack(tile, own, memory.first<Sum>());
  }

private:
  using Shelf = sums::Shelf<Term, Leaf>;
  using Run = sums::Run<Sum>;

  /// A `float` sum's roundings have no useful bound, and can add up to more than the sum itself.
  static constexpr bool isRough = sizeof(Sum) == 4;

  [[nodiscard]] __device__ __forceinline__ sums::Estimate estimate() const {
    return sumAcross<teamWarps>(ofWarps(sumAcross<warpLanes>(sums::Estimate{sum, side})));
  }

  __device__ __forceinline__ void record(const Run &likely, const Run &other, int steps) const {
    if (threadIdx.x != 0)
      return;
    static_cast<Run *>(memory.likely)[tile] = likely;
    static_cast<Run *>(memory.other)[tile] = other;
    memory.stepCounts[tile] = steps;
  }

  [[nodiscard]] __device__ __forceinline__ Run describe(unsigned binade) const {
    return sums::joinBlock(shelf.template tally<Sum>(binade)).run(binade, Shelf::length);
  }

  /// In any order, n additions err by little more than n / 2^53 of their magnitudes, unless they
  /// overflow. The real sum and the estimate each may, and twice that covers the board's tags.
  [[nodiscard]] __device__ bool mustHold(const Run &run, const sums::Estimate &before) const {
    if constexpr (isRough) {
      return false;
    } else {
      const double error = (tile * (Shelf::length * 0x1p-51) * before.magnitude) +
                           (before.magnitude > 0 ? 0x1p-1022 : 0);
      return before.magnitude < 0x1p1022 && run.holdsFor(before.sum - error) &&
             run.holdsFor(before.sum + error);
    }
  }

  __device__ __forceinline__ void store() const {
    // There is room for whole tiles.
    Term *const terms =
        static_cast<Term *>(memory.terms) + (std::int64_t{tile} * Shelf::length) + threadIdx.x;
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < Leaf; ++cell)
      terms[cell * teamThreads] = shelf.across(cell);
  }

  const sums::Memory &memory;
  int tile;
  Shelf shelf;
  Term term = sums::noTerm<Term>;
  Term sum = sums::noTerm<Term>;
  /// The terms' magnitudes; for a rough sum, the drift so far.
  double side = 0;
};

/// For the launch bounds of a kernel that does little but sum.
constexpr int residentSumTiles = 5;

/// A thread's part in its block's tile. It has `Leaf` cells, of which `Unrolled` are laid out
/// together, so that their loads can overlap.
template <int Axes, int Leaf, int Unrolled> class SumTile {
public:
  __device__ explicit SumTile(const RankSpace &space)
      : space(space), tile(awaitEarlierKernels(blockInOrder())) {}

  /// `bytesBefore` adds up the size of a term of each sum that the kernel has asked for before.
  template <class Sum, class Term>
  [[nodiscard]] __device__ TileTerms<Sum, Term, Leaf> terms(const Terms<Sum, Term> &of,
                                                            unsigned bytesBefore) const {
    static_assert(Leaf >= 4 && Leaf <= sums::longestLeaf<Term> && Leaf % Unrolled == 0);
    return {of, static_cast<int>(tile), bytesBefore * sums::Shelf<char, Leaf>::bytes};
  }

  template <class Visit, class... Sums>
  __device__ __forceinline__ void forCells(Visit visit, Sums &...sums) const {
    const unsigned first = (tile * length) + threadIdx.x;
    const auto take = [&](int cell) {
      unsigned rest = first + (cell * teamThreads);
      Rank at{space.first, {}};
      for (int axis = 0; axis < Axes; ++axis)
        at.iteration[axis] =
            static_cast<int>(axis + 1 < Axes ? space.counts[axis].takeDigit(rest) : rest);
      visit(at);
    };
    int cell = 0;
    if (Unrolled > 1 && (tile + 1) * length <= space.cells) {
      LOOPLIFT_ROLLED
      for (; cell < Leaf; cell += Unrolled) {
        LOOPLIFT_UNROLL
        for (int next = 0; next < Unrolled; ++next) {
          take(cell + next);
          (sums.endCell(cell + next), ...);
        }
      }
    }
    LOOPLIFT_ROLLED
    for (; cell < Leaf; ++cell) {
      if (first + (cell * teamThreads) < space.cells)
        take(cell);
      (sums.endCell(cell), ...);
    }
    (sums.finish(), ...);
  }

private:
  static constexpr unsigned length = Leaf * teamThreads;

  const RankSpace &space;
  unsigned tile;
};

/// The launch code's side: the tiles that cover a box.
template <int Axes, int Leaf, int Unrolled> class SumTiles {
public:
  /// `termBytes` adds up the size of a term of each of the kernel's sums.
  SumTiles(const TiledBox &box, unsigned termBytes)
      : box(box), sharedBytes(termBytes * sums::Shelf<char, Leaf>::bytes) {}

  /// That of a sum with one rank for each iteration.
  static SumShape shape(const Launch & /*launch*/, const BoxList &boxes, Filling filling = Full) {
    SumShape shape(static_cast<double>(boxes[0].cells()), filling);
    shape.leaf = Leaf;
    return shape.inSlabs(boxes, Axes - 1);
  }

  /// Takes the tiled kernel, the general kernel's two forms, and their arguments.
  template <class... Rest> static void run(Launch &launch, Boxes<1> &boxes, Rest &&...rest) {
    const SumTiles tiles(boxes[0], (detail::termBytes<std::remove_reference_t<Rest>> + ...));
    detail::runSums(launch, boxes, tiles, tiles.suit(launch), describeAndAdd, rest...);
  }

  /// Whether the tiles can run. Unless a thread's cells overlap, they must keep the device busy.
  [[nodiscard]] bool suit(const Launch &launch) const {
    const bool pays = Unrolled == Leaf || mostBlocks(box) >= 2 * launch.device().processors;
    return !box.wide && box.cells() > 0 && box.cells() <= INT32_MAX - length &&
           (launch.eager() || (teamsAreCheap && pays));
  }

  static std::int64_t mostBlocks(const TiledBox &box) { return trips(0, box.cells(), length); }

  [[nodiscard]] Grid grid() const {
    return {{static_cast<unsigned>(mostBlocks(box))}, {teamThreads}, true, sharedBytes};
  }
  operator RankSpace() const { return rankSpaceOf(box); }

private:
  static constexpr std::int64_t length = std::int64_t{Leaf} * teamThreads;

  const TiledBox &box;
  unsigned sharedBytes;
};

} // namespace looplift

#endif
