#include "host/rest.h"

#include "looplift/host/host.h"
#include "support/clock.h"
#include "support/floating_point.h"
#include "support/settings.h"

#include <climits>

using namespace looplift;

__thread enum looplift_rest looplift_rest = looplift_no_rest;
__thread unsigned looplift_heard[looplift_heard_count];

namespace {

constinit thread_local double endOfRest = 0;

bool mayRest() { return !settings.counts() && !settings.check; }

} // namespace

void looplift::restUntil(double time) {
  if (!mayRest() || looplift_rest == looplift_rest_for_good)
    return;
  endOfRest = time;
  looplift_rest = looplift_rest_for_now;
}

void looplift::restForGood() {
  if (!mayRest())
    return;
  looplift_rest = looplift_rest_for_good;
  looplift_least_work = LONG_MAX;
}

int looplift_goes_on_resting() {
  // Reading the clock is inexact arithmetic.
  if (enabledTraps() != 0 || now() >= endOfRest)
    looplift_rest = looplift_no_rest;
  return looplift_rest;
}
