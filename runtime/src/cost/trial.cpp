#include "cost/trial.h"

#include <algorithm>
#include <utility>

namespace looplift {
namespace {

/// What a trial may lose in its stride, and what it may stake on gains to come. Both are on top of
/// its copies, and the second also of a share of the whole run.
constexpr double tolerableLoss = 0.04;
constexpr double tolerableInvestment = 0.2;
constexpr double shareOfRun = 0.02;
/// It may also stake this share of the gain ahead, as far as its own runs bear that out.
constexpr double shareOfGain = 0.5;
/// A guard on each access makes a loop at most so much slower, without calling the runtime.
constexpr double dearestGuards = 3;
constexpr double fadingTime = 10;
/// A speed-up below this is checked, once the trial has lasted so many times what that costs.
constexpr double narrowWin = 1.5;
constexpr double checksApart = 100;

} // namespace

Trial::Trial(double time, double elapsed, double ahead)
    : began(time), chargedUntil(time),
      mostInvested(tolerableInvestment + (shareOfRun * (elapsed + ahead))), ahead(ahead) {}

bool Trial::growsTo(std::size_t bytes) {
  return std::exchange(mostBytes, std::max(mostBytes, bytes)) < bytes;
}

void Trial::credit(double seconds) {
  credited += seconds;
  balance += seconds;
}

void Trial::expectCopies(double seconds) { copies = std::max(copies, seconds); }

void Trial::beginGap(double expected) {
  gapIsKnown = expected >= 0;
  advance = std::max(expected, 0.0);
  ownTime = 0;
  gapEnds = chargedUntil + (dearestGuards * advance);
}

void Trial::charge(double time) {
  const double seconds = time - chargedUntil;
  chargedUntil = time;
  balance -= seconds;
  ownTime += seconds;
  doubtful += gapIsKnown ? 0 : seconds;
  if (balance > 0) {
    const double kept = fadingTime / (fadingTime + seconds);
    balance *= kept;
    doubtful *= kept;
    spare *= kept;
  }
}

void Trial::chargeProgram(double time) {
  if (gapEnds > 0 && time > std::max(gapEnds, chargedUntil)) {
    const double idle = time - std::max(gapEnds, chargedUntil);
    credited += idle;
    chargedUntil += idle;
  }
  charge(time);
}

void Trial::chargeRuntime(double time) {
  const double own = ownTime;
  charge(time);
  ownTime = own;
}

void Trial::endGap(double time) {
  chargeProgram(time);
  if (gapEnds > 0) {
    const double used = std::min(ownTime, advance + spare);
    credit(used - advance);
    spare += advance - used;
  }
  gapEnds = advance = 0;
  gapIsKnown = true;
}

double Trial::forgiven() const {
  const double saved = credited > 0 ? std::clamp((balance + invested) / credited, 0.0, 1.0) : 0;
  return std::min(invested, mostInvested + copies + (shareOfGain * saved * ahead));
}

bool Trial::isLosing() const { return balance + forgiven() < -tolerableLoss - copies; }

double Trial::loss() const {
  const double lost = -balance - doubtful;
  // It ends as soon as it is seen to lose. Any more than that was a pause, or one site's own loss.
  return lost > forgiven() ? std::min(lost, 2 * (tolerableLoss + copies + invested)) + advance : 0;
}

bool Trial::needsFreshTimes() const {
  const double lasted = chargedUntil - began;
  return credited < narrowWin * lasted &&
         lasted > checksApart * (tolerableLoss + copies + invested);
}

} // namespace looplift
