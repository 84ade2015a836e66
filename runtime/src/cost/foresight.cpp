#include "cost/foresight.h"

#include <algorithm>
#include <cmath>
#include <span>

__thread unsigned long looplift_due_tests = ~0UL;

namespace looplift {
namespace {

/// Strides that differ by less than this part are taken to go on as they are.
constexpr double steady = 0.01;
/// Any other trend is trusted for only so many times the steps that it has lasted.
constexpr double trustedAhead = 7;
/// A loop's first trip that gains so many seconds is expected to be like the others.
constexpr double steadyTrip = 0.01;

} // namespace

bool Foresight::Test::report(looplift_side side, double value, double gain) {
  reported[side == looplift_upper ? 1 : 0] = value;
  if (side != looplift_upper)
    counts = side == looplift_counter;
  const auto [lower, upper] = reported;
  if (!lower || !upper)
    return false;
  reported = {};
  if (*lower != lastLower || *upper != lastUpper)
    advance(*lower, *upper, gain);
  return true;
}

void Foresight::Test::advance(double lower, double upper, double gain) {
  const double stride = (lastUpper - lastLower) - (upper - lower);
  const bool narrows = stride > 0 && lower < upper;
  const double gained = narrows ? gain - gainThen : 0;
  steps = narrows ? steps + 1 : 0;
  ahead = narrows ? std::min(gained, gainOfStep) * (stepsLeft(lower, upper) - 1) : 0;
  lastLower = lower;
  lastUpper = upper;
  lastStride = stride;
  gainThen = gain;
  gainOfStep = gained;
}

double Foresight::Test::stepsLeft(double lower, double upper) const {
  const double stride = (lastUpper - lastLower) - (upper - lower);
  const double byStrides = (upper - lower) / stride;
  const bool decays = lower == lastLower && lower > 0 && stride < lastStride;
  const double guess = decays ? std::log(upper / lower) / std::log(lastUpper / upper) : byStrides;
  return std::max(std::abs(stride - lastStride) <= steady * stride ? byStrides : 0,
                  std::min(guess, trustedAhead * steps));
}

void Foresight::add(double gain) {
  if (gain <= 0)
    return;
  gained += gain;
  looplift_due_tests = due = ~0UL;
}

void Foresight::report(unsigned test, unsigned tests, looplift_side side, double value) {
  const unsigned long bit = 1UL << test % allTests;
  Loop &loop = loops[test % allTests / testsOfALoop];
  if ((due & bit) == 0 || !loop.tests[test % testsOfALoop].report(side, value, gained))
    return;
  const auto all = std::span(loop.tests).first(std::clamp(tests, 1U, testsOfALoop));
  loop.ahead = std::ranges::min_element(all, {}, &Test::gainAhead)->gainAhead();
  loop.tripsAfterFirst = tests == 1 ? loop.tests[0].tripsAfterFirst() : 0;
  // The end of the first trip must be heard of, even if it gains nothing.
  if (!(loop.tripsAfterFirst > 0))
    due &= ~bit;
}

double Foresight::gainAhead(double gain) const {
  double most = 0;
  for (const Loop &loop : loops) {
    const double ofTrip = gained + gain - loop.tests[0].gainAtLastStep();
    most = std::max({most, loop.ahead, ofTrip >= steadyTrip ? loop.tripsAfterFirst * ofTrip : 0});
  }
  return most;
}

} // namespace looplift
