#include "observe/host_runs.h"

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
  innermost = new HostRun{site, std::move(atEnd), innermost, looplift_begin_site() + 1};
}

} // namespace looplift

using namespace looplift;

int looplift_begin_site() { return innermost != nullptr ? innermost->depth : 0; }

void looplift_end_site(int token) {
  while (looplift_begin_site() > token) {
    const Entry entry;
    chargeInnermost();
    const std::unique_ptr<HostRun> run(innermost);
    innermost = run->outer;
    if (run->atEnd)
      run->atEnd();
  }
}
