// The memory of a sum in source order, as kernels see it. templates/ordered_sum.h has the whole.
#ifndef LOOPLIFT_DEVICE_TERMS_H
#define LOOPLIFT_DEVICE_TERMS_H

#include "looplift/device/runs.h"

namespace looplift {

namespace sums {

/// A leaf is the terms that one thread takes in turn. A tile is a block's leaves.
constexpr int leafBytes = 128;
template <class Term> constexpr int longestLeaf = leafBytes / sizeof(Term);

/// A tile in which the sum seems to leave its binade gets a plan: steps that each apply a run, and
/// then add the leaf in which it does so. The last step has no leaf.
template <class Sum, class Term> struct Step {
  Run<Sum> run;
  alignas(16) Term leaf[longestLeaf<Term>];
};
constexpr int mostSteps = 32;
/// The binade of a step that has only its leaf.
constexpr unsigned noRun = ~0U;
/// The step count of a tile whose run must hold, since it has not stored the program's own terms.
constexpr int noTerms = -1;

/// The types of a sum and of its terms.
enum class Kind : std::uint8_t { Double, Float, FloatOfDoubles };

template <class Sum, class Term>
constexpr Kind kindOf = sizeof(Sum) == 8    ? Kind::Double
                        : sizeof(Term) == 4 ? Kind::Float
                                            : Kind::FloatOfDoubles;

/// One sum, as kernels see it.
struct Memory {
  void *terms;
  std::int64_t count;
  /// For each tile: its runs for the two likeliest binades, and the steps of its plan.
  void *likely;
  void *other;
  int *stepCounts;
  void *steps;
  /// Likewise for each window of tiles: see backend/sum_windows.h.
  int *windowStepCounts;
  void *windowSteps;
  /// See templates/look_back.h. Zero between sums.
  void *board;
  /// The sum before the first term, unless it is at `startAt`.
  double start;
  Address startAt;
  Address total;

  template <class Sum> [[nodiscard]] __device__ Sum first() const {
    return startAt != 0 ? *reinterpret_cast<const Sum *>(startAt) : static_cast<Sum>(start);
  }
  template <class Sum, class Term>
  [[nodiscard]] __device__ Step<Sum, Term> *planOf(int tile) const {
    return static_cast<Step<Sum, Term> *>(steps) + (std::int64_t{tile} * mostSteps);
  }
};

/// Segments (templates/sum_segments.h) that are all stored, or all shortened for one binade.
struct Zone {
  unsigned firstSegment;
  unsigned firstTile;
  /// Zero: their terms are stored.
  unsigned binade;
};

/// In order. Those that are not used start at the greatest segment and tile.
struct Zones {
  static constexpr int capacity = 64;
  Zone all[capacity];

  /// The last whose member is at most this.
  [[nodiscard]] __device__ int find(unsigned Zone::*member, unsigned value) const {
    int at = 0;
    LOOPLIFT_UNROLL
    for (int half = capacity / 2; half > 0; half /= 2)
      at += all[at + half].*member <= value ? half : 0;
    return at;
  }
};

/// How far the device has come.
struct Outcome {
  double sum;
  std::int64_t tiles;
};

} // namespace sums

/// A kernel's parameter.
template <class Sum, class Term = Sum> struct Terms : sums::Memory {
  /// That of the first term that has room.
  std::int64_t firstRank;

  __device__ void put(std::int64_t rank, Term value) const {
    detail::checkSlot(rank - firstRank, count);
    static_cast<Term *>(terms)[rank - firstRank] = value;
  }
};

/// That of a kernel with a SegmentTile.
template <class Sum, class Term = Sum> struct SegmentTerms {
  Term *terms;
  std::int64_t count;
  sums::Zones zones;
};

} // namespace looplift

#endif
