// An ordered sum in a stencil, whose blocks take bricks of the box and so cannot look back.
//
//   const SegmentTile tile(space);
//   auto sum = tile.terms(sum_terms);
//   tile.forCells([&](const Rank &at) { next(at) = ...; sum.put(r * r); }, sum);
//
// A segment is a warp's piece of a row. The sum's last launches suggest its binade there, and for
// that binade two terms do just what the segment's terms do. The kernel stores those two, or the
// terms themselves near a power of two, and the runtime adds up this much shorter list. That checks
// each guess. After a wrong one the kernel runs again, so it must read nothing that it stores.
#ifndef LOOPLIFT_SUM_SEGMENTS_H
#define LOOPLIFT_SUM_SEGMENTS_H

#include "looplift/device/joins.h"
#include "looplift/templates/ordered_sum.h"
#include "looplift/templates/ranks.h"

namespace looplift {

/// One warp's part in a sum. A lane that puts no term has one that changes nothing.
template <class Sum, class Term> class SegmentSum {
public:
  __device__ SegmentSum(const SegmentTerms<Sum, Term> &of, unsigned segment)
      : of(of), zone(of.zones.find(&sums::Zone::firstSegment, segment)) {}

  __device__ __forceinline__ void put(Term value) { term = value; }

  /// Every lane calls it. Segments come in order.
  __device__ __forceinline__ void finish(unsigned segment) {
    using namespace sums;
    while (of.zones.all[zone + 1].firstSegment <= segment)
      ++zone;
    const auto [firstSegment, firstTile, binade] = of.zones.all[zone];
    const std::int64_t first = std::int64_t{firstTile} * (longestLeaf<Term> * teamThreads);
    const std::int64_t offset = segment - firstSegment;
    if (binade == 0) {
      store(first + (offset * warpLanes) + ownLane(), term);
    } else {
      const Term shortened = shorten(binade);
      if (ownLane() < 2)
        store(first + (2 * offset) + ownLane(), shortened);
    }
    term = noTerm<Term>;
  }

private:
  /// In the first lane, half an ulp to make the tie; in the second, the rest. A sum that only grows
  /// is in the binade throughout if it is at both ends. Other terms give a NaN, so no run holds.
  [[nodiscard]] __device__ __forceinline__ Term shorten(unsigned binade) const {
    using namespace sums;
    const Sum middle = middleOf<Sum>(binade);
    const Bits<Sum> even = bitsOf(plus(middle, term)) - bitsOf(middle);
    const Bits<Sum> odd = bitsOf(plus(middleOf<Sum>(binade, 1), term)) - bitsOf(middle) - even - 1;
    const bool fits =
        even < halfBinade<Sum> / warpLanes - 2 && (middle < 0 ? term <= 0 : term >= 0);
    const bool allFit = lanesWhere(!fits) == 0;
    const Change<Sum> change = joinLanes(Change<Sum>{even, static_cast<int>(odd)});
    const Term size =
        middleOf<Sum>(binade, ownLane() == 0 ? static_cast<Bits<Sum>>(change.odd) : change.even) -
        middle;
    if (!allFit)
      return fromBits<Term>(~Bits<Term>{0});
    return ownLane() == 0 ? size * Term{0.5} : size;
  }

  __device__ __forceinline__ void store(std::int64_t rank, Term value) const {
    detail::checkSlot(rank, of.count);
    of.terms[rank] = value;
  }

  const SegmentTerms<Sum, Term> &of;
  int zone;
  Term term = sums::noTerm<Term>;
};

/// A box of two or three axes. With two, the outer is z.
struct SegmentSpace {
  int first[mostAxes];
  int count[mostAxes];
  /// Blocks along x and y.
  Divisor tiles[mostAxes - 1];
  unsigned segmentsOfRow;
  /// Idle lanes before a row's first iteration, which align the rest.
  int skipped;
};

/// A thread's part in its block's brick: a few iterations along the outermost axis.
template <int Axes> class SegmentTile {
public:
  static constexpr int warpsAlongX = Axes == 2 ? teamWarps : 2;
  static constexpr int depth = 8;

  __device__ explicit SegmentTile(const SegmentSpace &space) : space(space) {
    unsigned block = awaitEarlierKernels(blockIdx.x);
    const unsigned column =
        (space.tiles[0].takeDigit(block) * warpsAlongX) + (ownWarp() % warpsAlongX);
    x = static_cast<int>(column * warpLanes) + ownLane() - space.skipped;
    y = static_cast<int>(space.tiles[1].takeDigit(block) * (teamWarps / warpsAlongX)) +
        (ownWarp() / warpsAlongX);
    z = static_cast<int>(block) * depth;
    const bool inside = column < space.segmentsOfRow && y < space.count[1];
    end = inside ? least(z + depth, space.count[2]) : z;
    segment = inside ? (((z * space.count[1]) + y) * space.segmentsOfRow) + column : 0;
  }

  template <class Sum, class Term>
  [[nodiscard]] __device__ SegmentSum<Sum, Term> terms(const SegmentTerms<Sum, Term> &of) const {
    return {of, segment};
  }

  template <class Visit, class... Sums>
  __device__ __forceinline__ void forCells(Visit visit, Sums &...sums) const {
    unsigned now = segment;
    LOOPLIFT_ROLLED
    for (int outer = z; outer < end; ++outer, now += space.count[1] * space.segmentsOfRow) {
      if (x >= 0 && x < space.count[0])
        visit(Rank{space.first, {x, Axes == 2 ? outer : y, outer}});
      (sums.finish(now), ...);
    }
  }

private:
  const SegmentSpace &space;
  int x, y, z, end;
  unsigned segment;
};

/// The launch code's side: the bricks that cover a box.
template <int Axes> class SegmentTiles {
public:
  explicit SegmentTiles(const TiledBox &box) {
    const Axis &row = box.axes[0];
    const std::int64_t middle = Axes == 2 ? 1 : box.axes[1].count;
    const std::int64_t outer = box.axes[Axes - 1].count;
    const int skipped =
        row.step == 1 && row.count >= 4 * warpLanes ? row.first & (warpLanes - 1) : 0;
    if (box.wide || box.cells() > INT32_MAX || box.cells() == 0 || 2 * row.count <= warpLanes)
      return;
    const std::int64_t ofRow = trips(0, row.count + skipped, warpLanes);
    const std::int64_t alongX = trips(0, ofRow, Tile::warpsAlongX);
    const std::int64_t alongY = trips(0, middle, teamWarps / Tile::warpsAlongX);
    segments = ofRow * middle * outer;
    blocks = static_cast<unsigned>(alongX * alongY * trips(0, outer, Tile::depth));
    space = {{static_cast<int>(row.first), static_cast<int>(box.axes[1].first),
              static_cast<int>(box.axes[2].first)},
             {static_cast<int>(row.count), static_cast<int>(middle), static_cast<int>(outer)},
             {divisorOf(alongX), divisorOf(alongY)},
             static_cast<unsigned>(ofRow),
             skipped};
  }

  /// Whether the tiles can run, and the terms are too many to stay in the cache.
  [[nodiscard]] bool suit(const Launch &launch) const {
    constexpr std::int64_t fewestSegments = std::int64_t{1} << 16;
    return segments > 0 && (launch.eager() || (teamsAreCheap && segments >= fewestSegments));
  }

  /// That of a sum with one rank for each iteration.
  static SumShape shape(const Launch &launch, const BoxList &boxes, Filling filling = Full) {
    SumShape shape(static_cast<double>(boxes[0].cells()), filling);
    if (const SegmentTiles tiles(boxes[0]); tiles.suit(launch))
      shape.segments = tiles.segments;
    return shape.inSlabs(boxes, Axes - 1);
  }

  /// Takes the tiled kernel, the general kernel's two forms, and their arguments.
  template <class... Rest> static void run(Launch &launch, Boxes<1> &boxes, Rest &&...rest) {
    const SegmentTiles tiles(boxes[0]);
    detail::runSums(launch, boxes, tiles, tiles.suit(launch) && launch.apart(), guessAndAdd,
                    rest...);
  }

  static std::int64_t mostBlocks(const TiledBox &box) { return SegmentTiles(box).blocks; }
  [[nodiscard]] Grid grid() const { return {{blocks}, {teamThreads}, true}; }
  operator SegmentSpace() const { return space; }

private:
  using Tile = SegmentTile<Axes>;

  SegmentSpace space{};
  std::int64_t segments = 0;
  unsigned blocks = 0;
};

} // namespace looplift

#endif
