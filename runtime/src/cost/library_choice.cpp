#include "cost/library_choice.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace looplift {
namespace {

/// Beyond the device's own start.
constexpr double loadingLibrary = 0.1;
/// A spell may lose this much, and old gains count up to that much.
constexpr double bearableLoss = 0.04;
constexpr double mostSaved = 0.5;
/// What a brief call spends in the runtime while anything is resident.
constexpr double briefCall = 1e-7;
/// The same of a guard that misses its window.
constexpr double guardCall = 2e-8;
/// Less than this is only scalar results.
constexpr double leastCopy = 256;

/// What sites have learnt while the clock chose their side may still change a copy by a few bytes.
double roughly(double bytes) { return bytes > 0 ? std::exp2(std::round(std::log2(bytes))) : 0; }

} // namespace

bool LibraryChoice::promisesEnough(const Work &work) {
  const double own = gain - estimate::roundTrip(work.bytes);
  const double past = own + foresight.gainSoFar() - gainedThen;
  const double ahead = own + foresight.gainAhead(gain);
  wanted = wanted || (gain > 0 && ahead >= estimate::shortRun());
  return gain > 0 &&
         (past >= estimate::shortRun() || ahead >= estimate::startUp() + loadingLibrary);
}

void LibraryChoice::endIfLosing() {
  if (!inSpell || balance + invested + bearableLoss >= 0)
    return;
  inSpell = false;
  rest = -balance * std::exchange(restOfLoss, 2 * restOfLoss);
  gainedThen = foresight.gainSoFar();
}

std::optional<Side> LibraryChoice::weighCall(const Work &work) {
  // Outside a spell, the clock has a say in whether such a call asks at all.
  if (estimate::isBrief(work)) {
    charge(briefCall);
    endIfLosing();
    return Side::Host;
  }
  endIfLosing();
  const double host = estimate::onHost(work);
  gain = host - estimate::onDevice(work);
  if (hasLost()) {
    rest -= host;
    return std::nullopt;
  }
  if (!inSpell && promisesEnough(work)) {
    inSpell = true;
    balance = invested = 0;
  }
  foresight.add(gain);
  sinceCall = 0;
  return inSpell && gain + estimate::roundTrip(work.bytes) > 0 ? Side::Device : Side::Host;
}

bool LibraryChoice::endIfCallsHaveCeased() {
  if (!inSpell || sinceCall <= patience)
    return false;
  inSpell = false;
  patience *= 4;
  return true;
}

bool LibraryChoice::noteGuards(unsigned count) {
  sinceCall += count * guardCall;
  return endIfCallsHaveCeased();
}

std::optional<Side> LibraryChoice::weighNest(const Work &work) {
  endIfCallsHaveCeased();
  if (!inSpell)
    return std::nullopt;
  const double host = estimate::onHost(work);
  gain = host - estimate::onDevice(work);
  sinceCall += host;
  // The host may leave such a loop at once.
  if (work.exits >= Exits::Likely)
    gain = std::min(gain, 0.0);
  if (gain > 0)
    return Side::Device;
  return gain + estimate::roundTrip(work.bytes) > 0 ? Side::WithData : Side::Host;
}

void LibraryChoice::noteLaunched() {
  balance = std::min(balance + std::exchange(gain, 0), mostSaved);
}

void LibraryChoice::noteTraffic(double copied, double held) {
  invested = std::max(invested, estimate::roundTrip(roughly(held)));
  if (copied >= leastCopy)
    charge(estimate::roundTrip(roughly(copied)) / 2);
}

} // namespace looplift
