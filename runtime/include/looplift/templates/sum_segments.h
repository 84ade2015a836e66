// An ordered sum in a stencil, whose blocks take bricks of the box and so cannot look back.
//
//   const SegmentTile<3> tile(space);
//   auto sum = tile.terms(sum_terms, 0);
//   tile.forCells([&](const Rank &at) { next(at) = ...; sum.put(r * r); }, sum);
//
// A segment is a warp's piece of a row. The sum's last launches suggest its binade there, and for
// that binade two terms do just what the segment's terms do. The kernel stores those two, or the
// terms themselves near a power of two, and the runtime adds up this much shorter list. That checks
// each guess. After a wrong one the kernel runs again, so it must read nothing that it stores.
#ifndef LOOPLIFT_SUM_SEGMENTS_H
#define LOOPLIFT_SUM_SEGMENTS_H

#include "looplift/templates/ordered_sum.h"
#include "looplift/templates/ranks.h"
#include "looplift/templates/shelf.h"

namespace looplift {

/// One sum's terms in a brick. A cell in which the thread puts no term has one that changes
/// nothing.
template <class Sum, class Term, int Depth> class SegmentSum {
public:
  /// The threads that share a segment in the end, each with a leaf of it.
  static constexpr int parts = warpLanes / Depth;

  __device__ SegmentSum(const SegmentTerms<Sum, Term> &of, unsigned sharedOffset)
      : of(of), shelf(sharedOffset) {}

  __device__ __forceinline__ void put(Term value) { term = value; }

  __device__ __forceinline__ void endCell(int cell) {
    shelf.across(cell) = term;
    term = sums::noTerm<Term>;
  }

  /// Every thread calls it, after a barrier, with the segment of its leaf.
  __device__ __forceinline__ void finish(unsigned segment, bool isInBox) const {
    using namespace sums;
    const auto [firstSegment, firstTile, binade] =
        of.zones.all[of.zones.find(&Zone::firstSegment, segment)];
    const std::int64_t first = std::int64_t{firstTile} * (longestLeaf<Term> * teamThreads);
    const std::int64_t offset = segment - firstSegment;
    const Term shortened = shorten(binade);
    if (isInBox && binade != 0 && part() < 2)
      store(first + (2 * offset) + part(), shortened);
    if (!isInBox || binade != 0)
      return;
    LOOPLIFT_UNROLL
    for (int turn = 0; turn < Depth; ++turn) {
      const int at = (turn * parts) + part();
      store(first + (offset * warpLanes) + at,
            shelf.inLeaf(threadIdx.x - part() + (at / Depth), at % Depth));
    }
  }

private:
  static_assert(parts >= 2);
  __device__ static int part() { return static_cast<int>(threadIdx.x % parts); }

  /// In the first part, half an ulp to make the tie; in the second, the rest. A sum that only grows
  /// is in the binade throughout if it is at both ends. Other terms give a NaN, so no run holds.
  [[nodiscard]] __device__ __forceinline__ Term shorten(unsigned binade) const {
    using namespace sums;
    const Tally<Sum> tally = shelf.template tally<Sum>(binade);
    const bool fits = binade == 0 || (!tally.shrinks && tally.reach < halfBinade<Sum> / parts - 2);
    Change<Sum> change = tally.change;
    LOOPLIFT_UNROLL
    for (int bit = 1; bit < parts; bit *= 2) {
      const Change<Sum> other{ofLaneAcross(change.even, bit), ofLaneAcross(change.odd, bit)};
      change = (part() & bit) == 0 ? change.then(other) : other.then(change);
    }
    if (lanesWhere(!fits) != 0)
      return fromBits<Term>(~Bits<Term>{0});
    const Term size =
        middleOf<Sum>(binade, part() == 0 ? static_cast<Bits<Sum>>(change.odd) : change.even) -
        middleOf<Sum>(binade);
    return part() == 0 ? size * Term{0.5} : size;
  }

  __device__ __forceinline__ void store(std::int64_t rank, Term value) const {
    detail::checkSlot(rank, of.count);
    of.terms[rank] = value;
  }

  const SegmentTerms<Sum, Term> &of;
  sums::Shelf<Term, Depth> shelf;
  Term term = sums::noTerm<Term>;
};

/// A box of two or three axes. With two, the outer is z.
struct SegmentSpace {
  int first[mostAxes];
  int count[mostAxes];
  /// Blocks along x and y.
  Divisor tiles[mostAxes - 1];
  int segmentsOfRow;
  /// Idle lanes before a row's first iteration, which align the rest.
  int skipped;
};

/// A thread's part in its block's brick: a few iterations along the outermost axis.
template <int Axes> class SegmentTile {
public:
  static constexpr int warpsAlongX = Axes == 2 ? teamWarps : 2;
  static constexpr int depth = teamsAreCheap ? 8 : 4;

  __device__ explicit SegmentTile(const SegmentSpace &space) : space(space) {
    unsigned block = awaitEarlierKernels(blockIdx.x);
    corner.column = static_cast<int>(space.tiles[0].takeDigit(block)) * warpsAlongX;
    corner.y = static_cast<int>(space.tiles[1].takeDigit(block)) * (teamWarps / warpsAlongX);
    corner.z = static_cast<int>(block) * depth;
  }

  /// `bytesBefore` adds up the size of a term of each sum that the kernel has asked for before.
  template <class Sum, class Term>
  [[nodiscard]] __device__ SegmentSum<Sum, Term, depth> terms(const SegmentTerms<Sum, Term> &of,
                                                              unsigned bytesBefore) const {
    return {of, bytesBefore * sums::Shelf<char, depth>::bytes};
  }

  template <class Visit, class... Sums>
  __device__ __forceinline__ void forCells(Visit visit, Sums &...sums) const {
    const Segment top = segmentOf(ownWarp(), 0);
    const int x = (top.column * warpLanes) + ownLane() - space.skipped;
    const bool isInBox = x >= 0 && x < space.count[0] && top.y < space.count[1];
    const int cells = isInBox ? least(space.count[2] - top.z, int{depth}) : 0;
    int cell = 0;
    LOOPLIFT_ROLLED
    for (; cell < cells; ++cell) {
      visit(Rank{space.first, {x, Axes == 2 ? top.z + cell : top.y, top.z + cell}});
      (sums.endCell(cell), ...);
    }
    LOOPLIFT_ROLLED
    for (; cell < depth; ++cell)
      (sums.endCell(cell), ...);
    __syncthreads();

    const int leafStart = static_cast<int>(threadIdx.x) * depth;
    const auto [column, y, z] =
        segmentOf(leafStart % teamThreads / warpLanes, leafStart / teamThreads);
    const bool exists = column < space.segmentsOfRow && y < space.count[1] && z < space.count[2];
    const unsigned segment =
        exists ? (((z * space.count[1]) + y) * space.segmentsOfRow) + column : 0;
    (sums.finish(segment, exists), ...);
  }

private:
  struct Segment {
    int column, y, z;
  };

  [[nodiscard]] __device__ Segment segmentOf(int warp, int cell) const {
    return {corner.column + (warp % warpsAlongX), corner.y + (warp / warpsAlongX), corner.z + cell};
  }

  const SegmentSpace &space;
  Segment corner;
};

/// The launch code's side: the bricks that cover a box.
template <int Axes> class SegmentTiles {
public:
  /// `termBytes` adds up the size of a term of each of the kernel's sums.
  explicit SegmentTiles(const TiledBox &box, unsigned termBytes = 0)
      : sharedBytes(termBytes * sums::Shelf<char, Tile::depth>::bytes) {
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
             static_cast<int>(ofRow),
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
    const SegmentTiles tiles(boxes[0], (detail::termBytes<std::remove_reference_t<Rest>> + ...));
    detail::runSums(launch, boxes, tiles, tiles.suit(launch) && launch.apart(), guessAndAdd,
                    rest...);
  }

  static std::int64_t mostBlocks(const TiledBox &box) { return SegmentTiles(box).blocks; }
  [[nodiscard]] Grid grid() const { return {{blocks}, {teamThreads}, true, sharedBytes}; }
  operator SegmentSpace() const { return space; }

private:
  using Tile = SegmentTile<Axes>;

  SegmentSpace space{};
  std::int64_t segments = 0;
  unsigned blocks = 0;
  unsigned sharedBytes;
};

} // namespace looplift

#endif
