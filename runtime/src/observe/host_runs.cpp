#include "observe/host_runs.h"

#include "cost/timed_choice.h"
#include "support/clock.h"
#include "support/entry.h"

#include <memory>

namespace looplift {
namespace {

struct HostRun {
  SiteFigures &site;
  std::function<void()> atEnd;
  HostRun *outer;
  int depth;
};

thread_local HostRun *innermost = nullptr;
thread_local double chargedUntil = 0;

void chargeInnermost() {
  const double time = now();
  if (innermost != nullptr)
    innermost->site.addHostTime(time - chargedUntil);
  chargedUntil = time;
}

} // namespace

void beginHostRun(SiteFigures &site, std::function<void()> atEnd) {
  chargeInnermost();
  innermost = new HostRun{site, std::move(atEnd), innermost, ++looplift_site_depth};
}

} // namespace looplift

using namespace looplift;

void looplift_end_site(int token) {
  looplift_site_depth = token;
  if (enabledTraps() == 0)
    timedChoice.noteEnd(token);
  while (innermost != nullptr && innermost->depth > token) {
    const Entry entry;
    chargeInnermost();
    const std::unique_ptr<HostRun> run(innermost);
    innermost = run->outer;
    if (run->atEnd)
      run->atEnd();
  }
}
