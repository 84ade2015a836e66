#include "host/teams.h"

#include "host/scopes.h"
#include "memory/coherence.h"
#include "support/entry.h"

#include <set>

using namespace looplift;

namespace {

/// A miss takes about as long as sending this many bytes there and back.
constexpr double bytesOfMiss = 64;
constexpr long missesBetweenReviews = 4096;

/// The outermost construct that this thread has begun.
constinit thread_local const char *construct = nullptr;
constinit thread_local long missesInTeam = 0;

struct CostlyConstructs : std::set<const char *> {};

void reviewTeam() {
  const Entry entry;
  double bytes = 0;
  instance<Coherence>().mirrors.forEachOverlapping(
      allMemory, [&](const auto &mirror) { bytes += mirror->layout.size(); });
  if (static_cast<double>(missesInTeam) * bytesOfMiss < bytes)
    return;
  instance<CostlyConstructs>().insert(construct);
  returnAllToHost(construct);
}

} // namespace

bool looplift::noteMissInTeam() {
  if (construct != nullptr && ++missesInTeam % missesBetweenReviews == 0)
    reviewTeam();
  return construct != nullptr;
}

bool looplift::holdWindows(const char *cause) {
  if (construct != nullptr || Entry::isInside())
    return false;
  construct = cause;
  missesInTeam = 0;
  return true;
}

void looplift::resetMissesInTeam() { missesInTeam = 0; }

int looplift_begin_team(const char *cause) {
  if (!holdWindows(cause))
    return 0;
  const Entry entry;
  if (instance<CostlyConstructs>().contains(cause))
    returnAllToHost(cause);
  return 1;
}

void looplift_end_team() { construct = nullptr; }
