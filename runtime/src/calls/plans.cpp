#include "calls/plans.h"

#include "host/process.h"
#include "support/hooks.h"

#include <cstring>
#include <map>
#include <numeric>
#include <set>
#include <utility>

namespace looplift {
namespace {

using routines::Transform;

struct Plans : std::map<const void *, Plan> {};
/// The calls that have had a `host_plan`. While they have none, it is their own address.
struct Skippers : std::set<looplift_call *> {};
/// Grows whenever a plan ends.
constinit std::atomic<std::uint64_t> endedPlans = 1;

/// Code without relays may end a plan, and make another at the same address.
void onDestroy(void (*real)(void *), void *handle) {
  forget(handle);
  real(handle);
}

void hearOfEndedPlans() {
  static std::uint64_t objectsSeen = 0;
  if (const std::uint64_t count = objectsLoaded(); std::exchange(objectsSeen, count) != count)
    installHooks(std::array{hook<onDestroy>("fftw_destroy_plan", Callers::All),
                            hook<onDestroy>("fftwf_destroy_plan", Callers::All),
                            hook<onDestroy>("fftwl_destroy_plan", Callers::All)});
}

/// A planner's arguments, as they were given.
struct Given {
  struct Layout {
    const char *embedding = nullptr;
    std::int64_t stride = 1;
    std::int64_t distance = 0;
  };

  /// The lengths, or the guru's dimensions, which have three numbers each.
  const char *dimensions = nullptr;
  const char *loops = nullptr;
  std::int64_t rank = 0;
  std::int64_t loopRank = 1;
  std::array<std::int64_t, 3> lengths = {};
  std::int64_t count = 1;
  std::array<Layout, 2> layouts;
  const char *kinds = nullptr;
};

class PlanReader {
public:
  PlanReader(const routines::FftwRoutine &planner, const char *cause)
      : letters(planner.function->parameters), cause(cause),
        plan{.transform = *planner.function->transform, .realSize = planner.realSize} {}

  std::optional<Plan> read(Arguments &arguments) {
    for (const char letter : letters)
      take(letter, arguments);
    if (given.rank < 0 || given.loopRank < 0 ||
        static_cast<std::size_t>(given.rank + given.loopRank) > Plan::mostAxes)
      return std::nullopt;
    plan.rank = given.rank;
    plan.loops = given.loopRank;
    if (given.kinds != nullptr)
      looplift_read_for(cause, given.kinds, plan.rank * sizeof(int));
    if (has('R'))
      readGuru();
    else
      readRows();
    for (const End end : {Input, Output}) {
      if (!plan.isComplex(end) || plan.isSplit[end])
        continue;
      plan.arrays[end][1] = plan.arrays[end][0] + plan.realSize;
      for (Plan::Axis &axis : plan.axes)
        axis.strides[end] *= 2;
    }
    const auto isValid = [](const Plan::Axis &axis) { return axis.length >= 0; };
    return std::ranges::all_of(plan.allAxes(), isValid) ? std::optional(plan) : std::nullopt;
  }

private:
  [[nodiscard]] bool has(char letter) const {
    return letters.find(letter) != std::string_view::npos;
  }

  void take(char letter, Arguments &arguments) {
    switch (letter) {
    case 'n':
      given.lengths.at(given.rank++) = arguments.integer();
      break;
    case 'r':
      given.rank = arguments.integer();
      break;
    case 'R':
      given.loopRank = arguments.integer();
      break;
    case 'h':
      given.count = arguments.integer();
      break;
    case 'N':
    case 'D':
    case 'W':
      given.dimensions = arguments.pointer();
      break;
    case 'H':
    case 'X':
      given.loops = arguments.pointer();
      break;
    case 'i':
    case 'o':
      latest = letter == 'i' ? Input : Output;
      plan.arrays[latest][0] = arguments.pointer();
      break;
    case 'j':
    case 'q':
      plan.arrays[latest][1] = arguments.pointer();
      plan.isSplit[latest] = true;
      break;
    case 'e':
      given.layouts[latest].embedding = arguments.pointer();
      break;
    case 's':
      given.layouts[latest].stride = arguments.integer();
      break;
    case 'd':
      given.layouts[latest].distance = arguments.integer();
      break;
    case 'g':
      plan.sign = arguments.integer() == -1 ? -1 : 1;
      break;
    case 'f':
      plan.flags = arguments.integer();
      break;
    case 'K':
      given.kinds = arguments.pointer();
      break;
    default:
      arguments.integer();
    }
  }

  template <class Integer> std::int64_t load(const char *array, std::size_t index) const {
    Integer value = 0;
    looplift_read_for(cause, array + (index * sizeof value), sizeof value);
    std::memcpy(&value, array + (index * sizeof value), sizeof value);
    return value;
  }

  void readGuru() {
    const auto number = has('W') ? &PlanReader::load<std::int64_t> : &PlanReader::load<int>;
    for (std::size_t axis = 0; axis < plan.loops + plan.rank; ++axis) {
      const char *array = axis < plan.loops ? given.loops : given.dimensions;
      const std::size_t first = 3 * (axis < plan.loops ? axis : axis - plan.loops);
      plan.axes[axis] = {(this->*number)(array, first),
                         {(this->*number)(array, first + 1), (this->*number)(array, first + 2)}};
    }
  }

  /// The basic and the advanced interface.
  void readRows() {
    plan.axes[0] = {given.count, {given.layouts[Input].distance, given.layouts[Output].distance}};
    for (std::size_t axis = 0; axis < plan.rank; ++axis)
      plan.axes[axis + 1].length =
          has('N') ? load<int>(given.dimensions, axis) : given.lengths[axis];
    const bool hasSpectrum = plan.isComplex(Input) != plan.isComplex(Output);
    const bool isInPlace = plan.arrays[Input][0] == plan.arrays[Output][0];
    for (const End end : {Input, Output}) {
      const auto &[embedding, stride, distance] = given.layouts[end];
      std::int64_t step = stride;
      for (std::size_t axis = plan.rank; axis > 0; --axis) {
        plan.axes[axis].strides[end] = step;
        // In place, a row of reals has room for its spectrum.
        const bool isPadded = hasSpectrum && isInPlace && !plan.isComplex(end) && axis == plan.rank;
        const std::int64_t room =
            isPadded ? 2 * ((plan.axes[axis].length / 2) + 1) : plan.countOf(end, axis);
        step *= embedding != nullptr ? load<int>(embedding, axis - 1) : room;
      }
    }
  }

  std::string_view letters;
  const char *cause;
  Plan plan;
  Given given;
  End latest = Input;
};

bool isInterleaved(const Parts &parts, int realSize) { return parts[1] == parts[0] + realSize; }

} // namespace

bool Plan::isComplex(End end) const {
  return transform == Transform::Complex ||
         transform == (end == Input ? Transform::ToReal : Transform::FromReal);
}

std::int64_t Plan::countOf(End end, std::size_t axis) const {
  const bool isHalf =
      transform != Transform::Complex && isComplex(end) && rank > 0 && axis + 1 == loops + rank;
  return isHalf ? (axes[axis].length / 2) + 1 : axes[axis].length;
}

std::int64_t Plan::numbers(End end) const {
  std::int64_t product = 1;
  for (std::size_t axis = 0; axis < loops + rank; ++axis)
    product = detail::product(product, countOf(end, axis));
  return product;
}

bool Plan::isDense(End end, const Parts &parts) const {
  std::int64_t step = isComplex(end) ? 2 : 1;
  for (std::size_t axis = loops + rank; axis-- > 0;
       step = detail::product(step, countOf(end, axis)))
    if (countOf(end, axis) > 1 && axes[axis].strides[end] != step)
      return false;
  return !isComplex(end) || isInterleaved(parts, realSize);
}

bool Plan::mayRepeat(End end) const {
  std::array<std::size_t, mostAxes> order{};
  const auto finest = std::span(order).first(loops + rank);
  std::iota(finest.begin(), finest.end(), 0);
  std::ranges::sort(finest, {},
                    [&](std::size_t axis) { return std::abs(axes[axis].strides[end]); });
  std::int64_t reach = 0;
  for (const std::size_t axis : finest) {
    const std::int64_t stride = std::abs(axes[axis].strides[end]);
    if (countOf(end, axis) > 1 && stride <= reach)
      return true;
    reach += stride * (countOf(end, axis) - 1);
  }
  return false;
}

Span Plan::hullOf(End end, const char *part) const {
  if (part == nullptr || numbers(end) == 0)
    return {};
  Span hull = Span::of(part, realSize);
  for (std::size_t axis = 0; axis < loops + rank; ++axis) {
    const std::int64_t reach = axes[axis].strides[end] * (countOf(end, axis) - 1) * realSize;
    (reach < 0 ? hull.begin : hull.end) += reach;
  }
  return hull;
}

void Plan::addRegions(End end, const Parts &parts, Use use, Use useOnHost, Call &call) const {
  const auto add = [&](Span hull, int numberSize) {
    // The gaps may be any other object's: one plan can reach from one array to the next.
    const bool isFull = hull.size() == static_cast<std::size_t>(numbers(end)) * numberSize &&
                        (isDense(end, parts) || !mayRepeat(end));
    const auto within = [&](Use given) { return given == Overwrite && !isFull ? Write : given; };
    call.touches({.name = end == Input ? "in" : "out",
                  .hull = hull,
                  .use = within(use),
                  .useOnHost = within(useOnHost),
                  .alignment = hull.begin % (2 * realSize) == 0 ? 2 * realSize : realSize,
                  .certainty = isFull ? Certain : Possible});
  };
  if (isInterleaved(parts, realSize))
    add(looplift::hullOf(hullOf(end, parts[0]), hullOf(end, parts[1])), 2 * realSize);
  else
    for (const char *part : parts)
      add(hullOf(end, part), realSize);
}

std::optional<Plan> readPlan(const routines::FftwRoutine &planner, Arguments &arguments,
                             const char *cause) {
  return PlanReader(planner, cause).read(arguments);
}

std::optional<Ends> readArrays(const routines::FftwRoutine &executor, const Plan &plan,
                               Arguments &arguments) {
  const routines::FftwFunction &function = *executor.function;
  if (executor.realSize != plan.realSize ||
      function.transform.value_or(plan.transform) != plan.transform)
    return std::nullopt;
  if (!function.transform)
    return plan.arrays;
  Ends arrays{};
  for (const End end : {Input, Output}) {
    const bool isSplit = function.parameters.find("jq"[end]) != std::string_view::npos;
    if (isSplit != plan.isSplit[end])
      return std::nullopt;
    arrays[end][0] = arguments.pointer();
    if (plan.isComplex(end))
      arrays[end][1] = isSplit ? arguments.pointer() : arrays[end][0] + plan.realSize;
  }
  return arrays;
}

void remember(const void *handle, const Plan &plan) {
  // In a forked child, a thread that no longer exists may hold the dynamic linker's lock.
  if (deviceIsGone())
    return;
  const Entry entry;
  hearOfEndedPlans();
  forget(handle);
  instance<Plans>()[handle] = plan;
}

void forget(const void *handle) {
  const Entry entry;
  endedPlans += instance<Plans>().erase(handle);
  for (looplift_call *text : instance<Skippers>())
    if (const std::atomic_ref skipped(text->host_plan); skipped == handle)
      skipped = text;
}

void noteHostPlan(looplift_call &text, void *handle) {
  const std::atomic_ref skipped(text.host_plan);
  const void *before = skipped.load(std::memory_order_relaxed);
  if (before == nullptr) {
    const Entry entry;
    instance<Skippers>().insert(&text);
  }
  // Threads with plans of their own would fight over it.
  if (before == nullptr || before == &text)
    skipped = handle;
}

const Plan *recall(const void *handle) {
  struct Recent {
    const void *handle;
    const Plan *plan;
    std::uint64_t ended;
  };
  constexpr std::size_t slots = 13;
  static constinit thread_local std::array<Recent, slots> recent{};
  Recent &slot = recent[reinterpret_cast<Address>(handle) % slots];
  if (slot.handle == handle && slot.ended == endedPlans)
    return slot.plan;
  const Entry entry;
  const auto found = instance<Plans>().find(handle);
  if (found == instance<Plans>().end())
    return nullptr;
  slot = {handle, &found->second, endedPlans};
  return slot.plan;
}

} // namespace looplift
