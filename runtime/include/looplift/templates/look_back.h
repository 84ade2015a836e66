// Tells each block of a grid roughly what the blocks before it add up to, in one pass. This is
// Merrill and Garland's decoupled look-back, with a whole block looking.
#ifndef LOOPLIFT_LOOK_BACK_H
#define LOOPLIFT_LOOK_BACK_H

#include "looplift/device/collectives.h"
#include "looplift/device/runs.h"

namespace looplift::sums {

/// Terms added in any order, and their magnitudes.
struct Estimate {
  double sum = -0.0;
  double magnitude = 0;

  __device__ Estimate operator+(const Estimate &other) const {
    return {sum + other.sum, magnitude + other.magnitude};
  }
};

/// Where tiles post their estimates. The two low bits of each word say what it covers.
class Board {
public:
  /// A pair for the drift, and then one for each tile. All start as zero.
  __device__ explicit Board(void *pairs) : pairs(static_cast<WordPair *>(pairs)) {}

  /// What the roundings of the tiles that have ended came to.
  [[nodiscard]] __device__ double drift() const { return fromBits<double>(poll(pairs[0]).first); }
  __device__ void addDrift(double more) const {
    if (more != 0 && magnitudeOf(more) < 0x1p1022)
      atomicAdd(*reinterpret_cast<double *>(pairs), more);
  }

  __device__ void tell(int tile, const Estimate &own) const { tell(tile, own, Tile); }

  /// After tell(): returns the estimate of all tiles before this one, once they have told theirs.
  __device__ __forceinline__ Estimate lookBack(int tile, const Estimate &own, double start) const {
    Entry seen{};
    for (int mine = tile - 1 - static_cast<int>(threadIdx.x); !seen.isWhole; mine -= teamThreads) {
      const Entry entry = mine >= 0 ? await(mine) : Entry{{start, magnitudeOf(start)}, true};
      const Entry more = upToWhole<teamWarps>(ofWarps(upToWhole<warpLanes>(entry)));
      seen = {seen.estimate + more.estimate, more.isWhole};
    }
    tell(tile, seen.estimate + own, AllSoFar);
    return seen.estimate;
  }

  /// Once all tiles have looked back: roughly the sum after this one.
  [[nodiscard]] __device__ double sumAfter(int tile) const {
    return fromBits<double>(pairs[tile + 1].first);
  }
  /// Leaves zeros, once it is called for each tile.
  __device__ void wipe(int tile) const {
    pairs[tile + 1] = {};
    if (tile == 0)
      pairs[0] = {};
  }

private:
  enum Covers : std::uint8_t { Nothing, Tile, AllSoFar };
  static constexpr std::uint64_t tag = 3;

  struct Entry {
    Estimate estimate;
    /// It goes back to the sum's start.
    bool isWhole;
  };

  /// Adds up the entries of a group of lanes, as far as the first that is whole.
  template <int Lanes> __device__ __forceinline__ static Entry upToWhole(Entry mine) {
    const unsigned whole = lanesWhere(mine.isWhole);
    if ((whole & ((1U << (threadIdx.x % Lanes)) - 1)) != 0)
      mine.estimate = {};
    return {sumAcross<Lanes>(mine.estimate), whole != 0};
  }

  __device__ void tell(int tile, const Estimate &estimate, Covers covers) const {
    if (threadIdx.x != 0)
      return;
    const std::uint64_t roundedUp = least(bitsOf(estimate.magnitude), infinityBits<double>) + tag;
    post(pairs[tile + 1], {(bitsOf(estimate.sum) & ~tag) | covers, (roundedUp & ~tag) | covers});
  }

  [[nodiscard]] __device__ __forceinline__ Entry await(int tile) const {
    for (;;) {
      const auto [sum, magnitude] = poll(pairs[tile + 1]);
      if ((sum & tag) != Nothing && (sum & tag) == (magnitude & tag))
        return {{fromBits<double>(sum & ~tag), fromBits<double>(magnitude & ~tag)},
                (sum & tag) == AllSoFar};
    }
  }

  WordPair *pairs;
};

} // namespace looplift::sums

#endif
