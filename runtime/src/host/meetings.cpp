#include "host/meetings.h"

#include "cost/estimates.h"
#include "cost/timed_choice.h"
#include "host/scopes.h"
#include "host/stacks.h"
#include "host/teams.h"
#include "memory/coherence.h"
#include "support/clock.h"
#include "support/entry.h"
#include "support/floating_point.h"
#include "support/rendezvous.h"
#include "support/settings.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <climits>
#include <set>
#include <span>
#include <utility>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
__attribute__((weak, visibility("default"))) int omp_get_thread_num();
__attribute__((weak, visibility("default"))) int omp_get_num_threads();
__attribute__((weak, visibility("default"))) int omp_get_level();
__attribute__((weak, visibility("default"))) int omp_in_parallel();
}
// NOLINTEND(readability-identifier-naming)

using namespace looplift;

namespace {

/// A meeting costs as much as two barriers. While the host does all the work, the team leaves out
/// so many that the rest take a small share of its time. It holds some in a row, to show the cost
/// model a step.
class Pace {
public:
  /// Whether the meeting that has just begun is to weigh its site.
  bool begin() {
    began = now();
    if (began < quietUntil)
      return false;
    if (inRow++ == 0)
      rowBegan = began;
    return true;
  }
  void end() { spent += std::clamp(2 * (now() - began), leastMeeting, mostMeeting); }

  /// How many to leave out after this one.
  unsigned pause() {
    if (inRow >= meetingsOfRow) {
      interval = (began - rowBegan) / std::exchange(inRow, 0);
      quietUntil = rowBegan + (std::exchange(spent, 0) / shareOfMeetings);
    }
    // The loops may grow longer at any time.
    return began < quietUntil ? std::min((quietUntil - began) / interval, longestPause) : 0;
  }

private:
  static constexpr int meetingsOfRow = 64;
  static constexpr double leastMeeting = 4e-6;
  /// What takes longer, such as starting the device, does not come again.
  static constexpr double mostMeeting = 200e-6;
  static constexpr double shareOfMeetings = 0.02;
  static constexpr double longestPause = 255;

  double began = 0;
  double rowBegan = 0;
  double quietUntil = 0;
  double interval = 0;
  double spent = 0;
  int inRow = 0;
};

/// No device will be used, so not even a site whose bits depend on the side has to ask.
constexpr unsigned endlessPause = UINT_MAX;

enum class Turn : std::uint8_t {
  None,
  Waits,    ///< Also one that neither meets nor asks.
  Attempts, ///< For the whole team, or alone.
  Counts,   ///< It asks only to be declined: for the statistics, or for its footprints.
};

/// A thread's part in its team.
struct Member {
  /// Regions that it has joined, each within the last. Only the first may have a `team`.
  int regions = 0;
  looplift_team *team = nullptr;
  int level = 0;
  unsigned pause = 0;
  long leastWork = 0;
  std::uint64_t meetings = 0;
  /// A hash of the sites that it has come to.
  std::uint64_t path = 0;
  /// Runs of sites whose bits depend on the side, since one of them was launched.
  std::uint64_t declined = 0;

  // Of the site in hand.
  bool dependsOnSide = false;
  bool staysOnHost = false;
  Turn turn = Turn::None;
  bool meets = false;
  bool isTimed = false;
  bool launched = false;
  bool isHostOnly = false;
  std::span<const std::size_t> values;
};

constinit thread_local Member member;

} // namespace

/// The master's. It changes only while the other threads wait, or before they start.
struct looplift_team {
  std::array<const Member *, Rendezvous::mostThreads> members;
  Rendezvous rendezvous;
  /// Each thread adds its path as it leaves.
  std::atomic<std::uint64_t> paths = 0;
  unsigned firstPause = 0;
  unsigned pause = 0;
  bool launched = false;
};

namespace {

struct Master {
  looplift_team team{};
  Pace pace;
  /// What was left of a pause at the end of the last region.
  unsigned pause = 0;
  const char *region = nullptr;
  /// What the paths add up to if all are like the master's.
  std::uint64_t pathsInStep = 0;
  bool hasStrayed = false;
  bool hasPaused = false;
  bool lends = false;
  bool holdsWindows = false;
};

constinit thread_local Master master;

/// Those in which some thread has come to a site without the others. It would wait for them in vain
/// each time, so these hold no more meetings.
struct StrayingRegions : std::set<const char *> {};

bool strays(const char *region) {
  if (!master.hasStrayed)
    return false;
  const Entry entry;
  return instance<StrayingRegions>().contains(region);
}

bool knowsOpenMP() {
  return omp_get_thread_num != nullptr && omp_get_num_threads != nullptr &&
         omp_get_level != nullptr && omp_in_parallel != nullptr;
}

bool isMemberAmongOthers() { return member.regions > 0 && omp_in_parallel() != 0; }

/// A launch leaves out the loop's barrier, at which a region that has not been joined may have
/// tasks to finish.
bool isAlone() {
  return knowsOpenMP() && omp_get_num_threads() == 1 && !isMemberAmongOthers() &&
         omp_get_level() == (member.regions > 0 ? member.level : 0);
}

bool hearsOfEverySite() { return settings.counts() || settings.check; }

/// Sites other than the team's would be declined, so most need not ask.
void silenceSites() {
  member.leastWork = looplift_least_work;
  if (!hearsOfEverySite() && omp_in_parallel() != 0)
    looplift_least_work = LONG_MAX;
}

void returnAllForTeam() { returnAllToHost("an OpenMP loop that its team runs"); }

/// Without a meeting nobody knows what the threads touch.
void stayApart() {
  returnAllForTeam();
  if (settings.counts() && knowsOpenMP() && omp_get_thread_num() == 0)
    member.turn = Turn::Counts;
}

auto members() { return std::span(member.team->members).first(omp_get_num_threads()); }

/// They need not be, if only some of them run a loop whose calls turn out to share nothing.
bool threadsAreInStep() {
  return std::ranges::all_of(members(),
                             [](const Member *other) { return other->path == member.path; });
}

bool threadsAgree() {
  return threadsAreInStep() && std::ranges::all_of(members(), [](const Member *other) {
           return !other->isHostOnly && std::ranges::equal(other->values, member.values);
         });
}

bool mayPause() {
  return settings.offload == Offload::Auto && !hearsOfEverySite() && settings.randomClock == 0 &&
         enabledTraps() == 0 && !settings.testsExceptions && !anythingResident();
}

unsigned choosePause() {
  if (anythingResident())
    return 0;
  if (looplift_rest == looplift_rest_for_good)
    return endlessPause;
  return member.isTimed ? master.pace.pause() : 0;
}

/// No clock may keep such a site from asking, but a count may, as it is the same in each run.
void noteBits(looplift_bits bits) {
  constexpr std::uint64_t manyDeclined = 4096;
  constexpr std::uint64_t runsOfRetry = 251;
  member.dependsOnSide = bits == looplift_bits_of_side ||
                         (bits == looplift_bits_of_order && omp_get_num_threads() <= 2);
  member.declined += member.dependsOnSide;
  member.staysOnHost = member.dependsOnSide && settings.offload == Offload::Auto &&
                       member.declined > manyDeclined && member.declined % runsOfRetry != 0;
}

bool mustAsk() { return member.dependsOnSide && !member.staysOnHost; }

Turn turnOfMaster() {
  resetMissesInTeam();
  if (std::exchange(master.hasPaused, false) && mayPause())
    timedChoice.noteSitesLeftOut();
  member.isTimed = mayPause();
  if (!member.isTimed)
    master.pace = {};
  else if (!master.pace.begin() && !mustAsk())
    return Turn::Waits;
  if (threadsAgree())
    return member.staysOnHost ? Turn::Counts : Turn::Attempts;
  returnAllForTeam();
  return settings.counts() ? Turn::Counts : Turn::Waits;
}

} // namespace

bool looplift::isHeldByTeam() {
  return member.turn == Turn::Counts || (member.turn != Turn::Attempts && isMemberAmongOthers());
}

looplift_team *looplift_begin_lending(const char *cause) {
  if (member.regions > 0 || master.lends || Entry::isInside() || !knowsOpenMP() || strays(cause))
    return nullptr;
  master.lends = true;
  master.region = cause;
  master.team.paths = master.pathsInStep = 0;
  master.team.rendezvous.reset();
  master.holdsWindows = holdWindows(cause);
  master.team.firstPause = anythingResident() ? 0 : master.pause;
  return &master.team;
}

looplift_team *looplift_lent_team() {
  return master.lends && member.regions == 0 ? &master.team : nullptr;
}

void looplift_end_lending() {
  master.lends = false;
  if (master.team.paths != master.pathsInStep) {
    const Entry entry;
    master.hasStrayed = true;
    instance<StrayingRegions>().insert(master.region);
  }
  if (master.holdsWindows)
    looplift_end_team();
}

void looplift_join_team(looplift_team *team) {
  if (!knowsOpenMP())
    return;
  // The master's scope is the team's.
  if (omp_get_thread_num() != 0) {
    noteThread();
    ++looplift_scopes;
    if (looplift_rest == looplift_rest_for_now)
      looplift_rest = looplift_no_rest;
  }
  if (member.regions++ > 0)
    return;
  member.team = omp_get_num_threads() <= Rendezvous::mostThreads ? team : nullptr;
  member.level = omp_get_level();
  if (member.team != nullptr) {
    team->members[omp_get_thread_num()] = &member;
    member.pause = team->firstPause;
    member.meetings = member.path = member.declined = 0;
  }
  silenceSites();
}

void looplift_leave_team() {
  if (!knowsOpenMP())
    return;
  if (omp_get_thread_num() != 0)
    --looplift_scopes;
  if (--member.regions > 0)
    return;
  if (omp_in_parallel() != 0)
    looplift_least_work = member.leastWork;
  master.pause = member.pause;
  if (member.team != nullptr) {
    member.team->paths += member.path;
    master.pathsInStep = member.path * omp_get_num_threads();
  }
  member.team = nullptr;
}

int looplift_arrive(const std::size_t *values, int count, looplift_bits bits) {
  member.turn = Turn::Waits;
  member.meets = member.launched = member.isTimed = false;
  if (isAlone()) {
    member.turn = Turn::Attempts;
    return 0;
  }
  if (member.team != nullptr && member.level == omp_get_level() && omp_get_num_threads() > 1) {
    constexpr std::uint64_t oddMultiplier = 0x9E3779B97F4A7C15;
    member.path = (member.path + values[0] + 1) * oddMultiplier;
    noteBits(bits);
    if (member.pause == endlessPause || (member.pause > 0 && !mustAsk())) {
      member.pause -= member.pause != endlessPause;
      master.hasPaused = true;
    } else {
      member.values = {values, static_cast<std::size_t>(count)};
      member.isHostOnly = looplift_host_only >= looplift_counted_period;
      member.meets = member.team->rendezvous.attend(member.meetings++, omp_get_thread_num() == 0,
                                                    omp_get_num_threads());
    }
  }
  if (!member.meets)
    stayApart();
  return member.meets;
}

int looplift_attempts() {
  if (member.meets && omp_get_thread_num() == 0) {
    looplift_least_work = member.leastWork;
    member.turn = turnOfMaster();
  }
  if (member.turn == Turn::Attempts)
    estimate::setTeam(omp_get_num_threads());
  return member.turn != Turn::Waits;
}

void looplift_note_launch() { member.launched = true; }

void looplift_end_attempt() {
  member.turn = Turn::None;
  estimate::setTeam(0);
  if (!member.meets || omp_get_thread_num() != 0)
    return;
  member.team->launched = member.launched;
  member.team->pause = choosePause();
  silenceSites();
  member.team->rendezvous.dismiss(!threadsAreInStep());
}

int looplift_was_launched() {
  if (!member.meets)
    return member.launched;
  if (member.isTimed)
    master.pace.end();
  member.pause = member.team->pause;
  if (member.dependsOnSide && member.team->launched)
    member.declined = 0;
  return member.team->launched;
}
