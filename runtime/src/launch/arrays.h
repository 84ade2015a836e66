// The arrays of the launch in hand: gathers their requests, finds their footprints, and checks that
// nothing written is reached in two ways.
//   blur(b, b);       // out[i] and in[i - 1] are one array, so the host runs it
#ifndef LOOPLIFT_LAUNCH_ARRAYS_H
#define LOOPLIFT_LAUNCH_ARRAYS_H

#include "launch/operand.h"

#include <unordered_map>

namespace looplift {

/// A value that the launch code reads, or stores, on the host.
struct HostValue {
  Span bytes;
  bool stored;

  bool operator==(const HostValue &) const = default;
};

struct Obstacle {
  const char *reason = nullptr;
  /// The host's run may touch more than the footprints.
  bool voidsFootprints = false;
  /// Exact extents might remove it.
  bool isOnlyPossible = false;
};

class Arrays {
public:
  void begin(SiteState &state, bool hostOnly, int thread, Exits kind);
  Operand &add(const char *name, const void *root, int unit, std::span<const Table> tables);

  bool beginInspection(std::span<const std::int64_t> key, bool mayLaunch);
  Range &inspected(int index);

  /// Finds the footprints, and what forbids a launch.
  Obstacle resolve(std::span<const HostValue> values);
  [[nodiscard]] std::span<const std::unique_ptr<Operand>> all() const {
    return std::span(kept->operands).first(count);
  }
  /// After resolve(): those with a footprint of their own.
  [[nodiscard]] std::span<Operand *const> distinct() const { return owners; }
  /// Those of them that are not steady, and so may need work.
  [[nodiscard]] std::span<Operand *const> unsteady() const { return changed; }
  /// True if work on those has disturbed the rest, which are then unsteady too.
  bool reconsider();
  /// Before the first kernel.
  void commit();
  /// Once the kernels' stores are accounted for: those beside spared members outdate nothing.
  void renewInspections();
  /// Once they are placed: puts each mirror in the form that the kernels want, or can take, and
  /// tells the launch code where it is.
  void present();
  [[nodiscard]] bool areNarrow() const { return narrow; }
  /// Stops mirroring and watching what is shared, and stack memory that may end unannounced.
  void leave() const;

private:
  /// What stays from one launch of a site to its next.
  struct Kept {
    std::vector<std::unique_ptr<Operand>> operands;
    std::vector<HostValue> values;
    std::vector<std::shared_ptr<Inspection>> inspections;
    /// As of the last attempt, if that launched.
    std::uint64_t disturbances = 0;
    std::uint64_t sharingEpoch = 0;
  };

  void endInspection();
  void chooseForm(const Operand &operand) const;
  void joinCoinciding();
  /// For each array that it changes: the touches as they were.
  std::vector<std::pair<Operand *, TouchList>> widenMovingBoxes();
  Obstacle examine(std::span<const HostValue> values, bool calm);
  void findViews(bool calm);
  void watchInspections();
  [[nodiscard]] Obstacle checkOne(const Operand &operand, std::span<const HostValue> values,
                                  Span hullOfValues) const;
  [[nodiscard]] Obstacle checkPairs();

  SiteState *site = nullptr;
  bool neverLaunches = false;
  int thread = 0;
  Exits exits = Exits::None;
  std::unordered_map<const SiteState *, Kept> sites;
  Kept *kept = nullptr;
  /// What the steady arrays rely on.
  std::uint64_t calmAt = 0;
  std::uint64_t presentedAt = 0;
  std::size_t count = 0;
  std::vector<Operand *> owners;
  std::vector<Operand *> changed;
  std::vector<View *> newViews;
  std::vector<std::shared_ptr<Inspection>> inspections;
  std::vector<std::int64_t> inspectionKey;
  bool inspecting = false;
  bool narrow = false;
};

} // namespace looplift

#endif
