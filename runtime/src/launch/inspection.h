// What one run of an inspector found. It runs a nest's subscripts on the host, for the cells that
// no box bounds well.
//   for (m = 0; m < length[i][j]; m++) a[i][j][m] *= 2;       // one extent a row
// The result stands until its key, a root, a table or an array that steers it changes.
#ifndef LOOPLIFT_LAUNCH_INSPECTION_H
#define LOOPLIFT_LAUNCH_INSPECTION_H

#include "launch/request.h"
#include "memory/mirror.h"
#include "memory/watches.h"

#include <deque>

namespace looplift {

/// Gathers the visits to one array, row by row.
class Visits {
public:
  void add(Use use, std::span<const std::int64_t> indices, Range bytes);
  /// Null if there were none. Begins afresh.
  std::shared_ptr<const TouchList> finish();

private:
  struct Extents {
    Range read;
    Range written;
  };

  [[nodiscard]] std::span<const std::int64_t> indicesOf(std::size_t row) const {
    return std::span(keys).subspan(row * rank, rank);
  }
  std::uint32_t &bucketOf(std::span<const std::int64_t> indices);
  std::size_t rowOf(std::span<const std::int64_t> indices);

  std::size_t rank = 0;
  std::vector<std::int64_t> keys;
  std::vector<Extents> rows;
  /// Open addressing: a row's number plus one, or zero.
  std::vector<std::uint32_t> buckets;
  std::size_t lastRow = 0;
};

/// That a site keeps.
constexpr std::size_t maxInspections = 32;

struct Inspection {
  [[nodiscard]] bool isCurrent() const;

  /// The caller's key, and then the roots.
  std::vector<std::int64_t> key;
  /// By array.
  std::vector<std::shared_ptr<const TouchList>> visits;
  std::deque<Range> ranges;
  /// The values that it read, but for spared members.
  ByteSet steering;
  std::shared_ptr<const Watch> watch;
  /// The mirrors with spared members, each as the site's own kernels left it. A watch does not see
  /// a store to bytes that are dirty already.
  std::vector<std::pair<std::shared_ptr<const Mirror>, std::uint64_t>> versions;
  bool complete = false;
  bool skippedClaims = false;
  bool claimsClash = false;
};

/// Whether a site's preferred inspector is worth its while: not if its findings are soon outdated,
/// or never used again. Guesses then take over, for ever longer each time.
class Preference {
public:
  [[nodiscard]] bool holds() const { return isPreferred && pause == 0; }
  /// Before each run. Drops the inspections that are outdated.
  void review(std::vector<std::shared_ptr<Inspection>> &inspections);
  void noteUse(bool isNew);
  void beginPause();

private:
  bool isPreferred = false;
  std::int64_t runsSinceInspection = 0;
  std::size_t newInARow = 0;
  int disappointments = 0;
  /// In runs.
  std::int64_t pause = 0;
  std::int64_t lastPause = 0;
};

} // namespace looplift

#endif
