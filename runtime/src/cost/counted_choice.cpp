#include "cost/counted_choice.h"

#include <algorithm>
#include <unistd.h>

namespace looplift {
namespace {

/// The host works on for this long while the device starts, unless much more work is foreseen.
constexpr double headStart = 0.1;

/// Nobody will see whether its arrays stay on the device, so a nest must pay for their copies. A
/// sum could never do that, and brings only one number back.
double gainWithCopies(const Site &site, const Work &work) {
  const double copies = work.reorders ? 0 : estimate::roundTrip(work.bytes);
  return estimate::onHost(work) - estimate::onDevice(work) - (copies / std::max(site.nestCount, 1));
}

} // namespace

bool isMainThread() {
  thread_local const bool first = gettid() == getpid();
  return first;
}

bool needsCountedChoice(const Site &site, const Work &work) {
  // Three threads or more add their shares of a reduction in whatever order they finish.
  const bool variesOnHost = work.reorders && work.team && estimate::hostThreads() > 2;
  return site.tolerance > 0 && !variesOnHost;
}

/// The sites within an enclosing one may leave some of its work over, or all of it.
bool CountedChoice::isNew(const Site &site, const Work &work) {
  const bool enclosing = site.kind == Site::Enclosing;
  const bool fresh = counted < work.operations / 2 || (enclosing && work.operations >= enclosed);
  counted = std::max(counted - work.operations, 0.0);
  if (enclosing && fresh)
    counted = enclosed = work.operations;
  else if (enclosing)
    counted += work.operations;
  return fresh;
}

Side CountedChoice::weigh(const Site &site, const Work &work) {
  const double gain = gainWithCopies(site, work);
  if (estimate::isBrief(work) || gain <= 0)
    return Side::Host;
  // Which tasks a worker has had before this one may differ from run to run.
  if (!isMainThread())
    return gain >= estimate::startUp() ? Side::Device : Side::Host;
  if (started)
    return Side::Device;
  const double ahead =
      foresight.gainAhead(gain) - estimate::inspection(work, estimate::onHost(work));
  if (isNew(site, work))
    foresight.add(gain);
  wanted = wanted || foresight.gainSoFar() + ahead >= estimate::shortRun();
  started = foresight.gainSoFar() + std::min(ahead, 0.0) >= estimate::shortRun() + headStart ||
            gain + ahead >= estimate::startUp();
  return started ? Side::Device : Side::Host;
}

} // namespace looplift
