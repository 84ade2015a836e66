// Calls to FFTW. Plans are always made on the host, so that either side can execute them.
//   fftw_execute(plan)      gather the input, unless it is dense; transform; scatter the output
#include "calls/plans.h"
#include "cost/library_choice.h"
#include "launch/reasons.h"

#include <cmath>

namespace looplift {
namespace {

using routines::Transform;

// FFTW's flags.
constexpr unsigned destroyInput = 1U << 0U;
constexpr unsigned preserveInput = 1U << 4U;
constexpr unsigned estimateOnly = 1U << 6U;

/// What the device's library takes for a shape that it has not seen.
constexpr double planningSeconds = 5e-3;

struct FftwSite : CallSite {
  explicit FftwSite(looplift_call &text)
      : CallSite(text), routine(*routines::findFftw(text.name)),
        threads{routine.realSize == sizeof(float) ? "fftwf_planner_nthreads"
                                                  : "fftw_planner_nthreads"} {}

  routines::FftwRoutine routine;
  ThreadCount threads;
};

/// Empty unless it is a Fourier transform that a back end takes.
std::optional<backend::FourierShape> shapeOf(const Plan &plan) {
  backend::FourierShape shape{plan.transform, plan.realSize, 0, {}, 1};
  const std::int64_t most = std::max(plan.numbers(Input), plan.numbers(Output));
  if (plan.transform == Transform::RealToReal || plan.realSize > int{sizeof(double)} || most == 0 ||
      most > INT32_MAX / 2 || plan.rank == 0 ||
      (plan.transform != Transform::Complex && plan.allAxes().back().length == 1))
    return std::nullopt;
  int axes = 0;
  for (std::size_t axis = 0; axis < plan.loops + plan.rank; ++axis) {
    const auto length = static_cast<int>(plan.axes[axis].length);
    axes += length > 1 ? 1 : 0;
    if (axis < plan.loops)
      shape.count *= length;
    else if (length > 1 && shape.rank++ < std::ssize(shape.lengths))
      shape.lengths[shape.rank - 1] = length;
  }
  const bool fits = shape.rank > 0 && shape.rank <= std::ssize(shape.lengths) &&
                    axes <= backend::Regrouping::mostAxes;
  return fits ? std::optional(shape) : std::nullopt;
}

class Execution {
public:
  Execution(Call &call, const Plan &plan, const Ends &arrays)
      : call(call), plan(plan), arrays(arrays) {}

  bool run() {
    const bool mayDestroy =
        (plan.flags & preserveInput) == 0 &&
        ((plan.flags & destroyInput) != 0 || plan.transform >= Transform::ToReal);
    plan.addRegions(Input, arrays[Input], Read, mayDestroy ? Write : Read, call);
    plan.addRegions(Output, arrays[Output], Overwrite, Overwrite, call);
    if (!call.mayMove())
      return false;
    const std::optional<backend::FourierShape> shape = shapeOf(plan);
    if (!shape || !isUsual())
      return call.stay(reason::unusualCall);
    if (!call.weigh(effortOf(*shape)))
      return false;
    const std::optional<backend::FourierPlan> made = backend::planFourier(*shape);
    call.require(made.has_value(), reason::unusualCall);
    if (!made)
      return false;
    libraryChoice.charge(made->isNew ? planningSeconds : 0);
    char *work = call.scratch(made->workBytes);
    std::array<char *, 2> dense{};
    for (const End end : {Input, Output})
      dense[end] = isRegrouped(end) ? call.scratch(bytesOf(end)) : nullptr;
    if (!call.bind())
      return false;

    const auto denseOf = [&](End end) {
      return dense[end] != nullptr ? dense[end] : call.onDevice(arrays[end][0]);
    };
    if (dense[Input] != nullptr)
      backend::regroup(regroupingOf(Input, dense[Input]));
    backend::runFourier(*shape, plan.sign, denseOf(Input), denseOf(Output), work);
    if (dense[Output] != nullptr)
      backend::regroup(regroupingOf(Output, dense[Output]));
    call.finish();
    return true;
  }

private:
  [[nodiscard]] std::size_t bytesOf(End end) const {
    return plan.numbers(end) * plan.realSize * (plan.isComplex(end) ? 2 : 1);
  }

  [[nodiscard]] bool isUsual() const {
    const auto isAligned = [&](const Parts &parts) {
      return parts[0] != nullptr && reinterpret_cast<Address>(parts[0]) % plan.realSize == 0 &&
             reinterpret_cast<Address>(parts[1]) % plan.realSize == 0;
    };
    return std::ranges::all_of(arrays, isAligned) &&
           (plan.isDense(Output, arrays[Output]) || !plan.mayRepeat(Output));
  }

  [[nodiscard]] bool isRegrouped(End end) const {
    char *const start = arrays[end][0];
    if (!plan.isDense(end, arrays[end]) ||
        reinterpret_cast<Address>(start) % (2 * plan.realSize) != 0)
      return true;
    if (end == Output || plan.transform == Transform::ToReal)
      return end == Input;
    char *const output = arrays[Output][0];
    return !isRegrouped(Output) && (plan.transform != Transform::Complex || start != output) &&
           Span::of(start, bytesOf(Input)).overlaps(Span::of(output, bytesOf(Output)));
  }

  [[nodiscard]] Effort effortOf(const backend::FourierShape &shape) const {
    double length = 1;
    for (const int each : std::span(shape.lengths).first(shape.rank))
      length *= each;
    const double size = length * shape.count;
    const double flops =
        size * std::log2(length) * (plan.transform == Transform::Complex ? 5 : 2.5);
    const bool isInPlace = arrays[Input][0] == arrays[Output][0];
    return {.library = backend::Library::Fourier,
            .realSize = plan.realSize,
            .size = size,
            .flops = flops,
            .bytes = static_cast<double>(bytesOf(Input) + (isInPlace ? 0 : bytesOf(Output))),
            .hostThreads = plan.hostThreads,
            .steps = shape.rank + 1.0};
  }

  backend::Regrouping regroupingOf(End end, char *dense) const {
    const auto [reals, imaginaries] = arrays[end];
    backend::Regrouping job{.reals = call.onDevice(reals),
                            .imaginaries =
                                plan.isComplex(end) ? call.onDevice(imaginaries) : nullptr,
                            .dense = dense,
                            .realSize = plan.realSize,
                            .gathers = end == Input};
    for (std::size_t axis = 0; axis < plan.loops + plan.rank; ++axis) {
      if (plan.axes[axis].length == 1)
        continue;
      job.counts[job.axes] = plan.countOf(end, axis);
      job.strides[job.axes++] = plan.axes[axis].strides[end];
      job.firstTransformed += axis < plan.loops ? 1 : 0;
    }
    if (end == Input && plan.transform == Transform::ToReal)
      job.realLength = plan.allAxes().back().length;
    return job;
  }

  Call &call;
  const Plan &plan;
  const Ends &arrays;
};

bool execute(FftwSite &site, Arguments &arguments) {
  void *handle = arguments.pointer();
  const Plan *plan = recall(handle);
  // A short transform is over before it could be weighed.
  const auto least = static_cast<std::int64_t>(std::atomic_ref(looplift_least_call).load());
  if (plan != nullptr && !looplift_resident && least > 0 &&
      (plan->transform == Transform::RealToReal ||
       std::max(plan->numbers(Input), plan->numbers(Output)) < least)) {
    noteHostPlan(site.text, handle);
    return false;
  }
  Call call(site);
  if (const auto arrays =
          plan != nullptr ? readArrays(site.routine, *plan, arguments) : std::nullopt)
    return Execution(call, *plan, *arrays).run();
  call.touchesAnything();
  return call.stay(reason::unusualCall);
}

/// A planner that measures uses the arrays.
void guardPlanner(FftwSite &site, Arguments &arguments) {
  Call call(site);
  const std::optional<Plan> plan = readPlan(site.routine, arguments, site.cause.c_str());
  if (!plan)
    call.touchesAnything();
  else if ((plan->flags & estimateOnly) == 0)
    for (const End end : {Input, Output})
      plan->addRegions(end, plan->arrays[end], Write, Write, call);
}

} // namespace
} // namespace looplift

using namespace looplift;

// NOLINTBEGIN(modernize-avoid-variadic-functions)
int looplift_offer_fftw(looplift_call *call, void *result, ...) {
  if (Entry::isInside())
    return 0;
  auto &site = siteOf<FftwSite>(*call);
  std::va_list list;
  va_start(list, result);
  Arguments arguments(*call, list);
  bool isDone = false;
  if (site.routine.function->executes())
    isDone = execute(site, arguments);
  else if (!site.routine.function->makesPlan())
    forget(arguments.pointer());
  else if (looplift_resident)
    guardPlanner(site, arguments);
  va_end(list);
  return isDone ? 1 : 0;
}

void looplift_note_plan(looplift_call *call, void *plan, ...) {
  if (plan == nullptr || Entry::isInside())
    return;
  const auto &site = siteOf<FftwSite>(*call);
  std::va_list list;
  va_start(list, plan);
  Arguments arguments(*call, list);
  if (std::optional<Plan> made = readPlan(site.routine, arguments, site.cause.c_str())) {
    made->hostThreads = site.threads.now();
    remember(plan, *made);
  } else {
    forget(plan);
  }
  va_end(list);
}
// NOLINTEND(modernize-avoid-variadic-functions)
