// What the runtime remembers of a site from one launch to the next. Needs the runtime's lock.
#ifndef LOOPLIFT_LAUNCH_SITE_STATE_H
#define LOOPLIFT_LAUNCH_SITE_STATE_H

#include "launch/inspection.h"
#include "launch/view.h"
#include "observe/statistics.h"
#include "support/entry.h"

namespace looplift {

/// The boxes that a site gave for one array under one key.
struct KeyedTouches {
  std::vector<std::int64_t> key;
  std::shared_ptr<const TouchList> touches;
};

/// A range for each of an array's tables, and then one of bytes.
using Reach = std::array<Range, maxTables + 1>;

/// How far the subscripts from one root are taken to reach.
struct Guess {
  Address root = 0;
  Reach window = {};
  /// What threads have been seen to use.
  Reach needed = {};
  /// Any more than that has been in the way.
  bool isTight = false;
};

struct ArrayState {
  ViewCache views;
  /// The launches in a row that needed a new view of this root. Past a few, its box is moving.
  int misses = 0;
  Address root = 0;
  /// The view that was last found not to clash with those of the site's other arrays.
  std::uint64_t checked = 0;
  /// The latest last.
  std::vector<KeyedTouches> keyed;
  std::vector<Guess> guesses;
};

/// Whether the inspector takes the place of a site's Possible and Guessed boxes.
struct Inspecting {
  [[nodiscard]] bool isOn() const {
    return needed || preference.holds() || (sparesSnapshots && credit > 0);
  }
  void noteInspection() { credit -= sparesSnapshots ? launchesOfInspection : 0; }
  void noteLaunch() { credit += sparesSnapshots && credit > 0 ? 1 : 0; }

  /// The boxes have stood in the site's way.
  bool needed = false;
  /// They would take large snapshots. That is worth an inspection for each of a few arrays that
  /// rotate, and then only a rare one.
  bool sparesSnapshots = false;
  static constexpr std::int64_t launchesOfInspection = 1000;
  std::int64_t credit = 4 * launchesOfInspection;
  Preference preference;
};

struct SiteState {
  static SiteState &of(Site &site) {
    if (site.state == nullptr)
      site.state = &instance<std::deque<SiteState>>().emplace_back(
          SiteState{instance<Statistics>().addSite(site)});
    return *site.state;
  }

  SiteFigures &figures;
  std::vector<std::unique_ptr<ArrayState>> arrays = {};
  /// The most recently used last.
  std::vector<std::shared_ptr<Inspection>> inspections = {};
  Inspecting inspecting = {};
  /// In the run in hand.
  int guessesTried = 0;
  /// By mark: how often a capacity has been too small.
  std::array<std::uint8_t, Checks::marks> growths = {};
  /// The inputs of checks that have passed, the most recently used last.
  std::vector<std::vector<std::int64_t>> passed = {};
};

} // namespace looplift

#endif
