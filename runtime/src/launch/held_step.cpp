#include "launch/held_step.h"

#include "backend/backend.h"
#include "backend/common.h"
#include "observe/statistics.h"
#include "support/entry.h"

#include <algorithm>
#include <cstring>

namespace looplift {

void startKernel(const KernelCall &call, const char *site) {
  backend::noteLaunching(site);
  backend::launch(call);
  ++instance<Statistics>().launches;
}

HeldStep::HeldStep(const StencilStep &step, const char *site)
    : form(&step.form), site(site), mostBlocks(step.mostBlocks) {
  for (const Box<3> &box : step.stages)
    stages.push_back(std::to_array(box.ranges));
  for (const StepField &field : step.fields) {
    const Address base = field.array.address();
    const Range room = field.array.room();
    fields.push_back({base + field.origin,
                      field.width,
                      std::to_array(field.strides),
                      {base + room.first, base + room.last + 1}});
  }
}

bool HeldStep::isLike(const HeldStep &other) const {
  const auto areEqual = [](const auto &a, const auto &b) {
    return std::ranges::equal(a, b, {}, &Range::first, &Range::first) &&
           std::ranges::equal(a, b, {}, &Range::last, &Range::last);
  };
  return form == other.form && std::ranges::equal(stages, other.stages, areEqual);
}

bool HeldStep::follows(const HeldStep &before, const PipelinePlan &plan) const {
  for (std::size_t field = 0; field < fields.size(); ++field)
    if (!fields[field].isSameAs(before.fields[plan.sources[field]]))
      return false;
  const KernelCall &call = pipeline->call;
  for (unsigned at = 1 + (plan.needsEqualValues ? 0 : form->values); at < call.count; ++at)
    if (std::memcmp(call.arguments[at], before.pipeline->call.arguments[at], call.sizes[at]) != 0)
      return false;
  return true;
}

void HeldStep::startKernels() const {
  for (const SavedCall &kernel : kernels)
    startKernel(kernel.call, site);
}

} // namespace looplift
