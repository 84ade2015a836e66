// What FFTW's plans do, as their planners were told. Every interface comes down to the guru's.
//   fftw_plan_dft_r2c_2d(4, 6, in, out, flags)     4 steps of 6 and 8 reals; 6 steps of 1 and 2
#ifndef LOOPLIFT_CALLS_PLANS_H
#define LOOPLIFT_CALLS_PLANS_H

#include "calls/call.h"

namespace looplift {

enum End : std::uint8_t { Input, Output };

/// The real parts and the imaginary ones, which are null for an array of reals.
using Parts = std::array<char *, 2>;
/// By End.
using Ends = std::array<Parts, 2>;

struct Plan {
  struct Axis {
    std::int64_t length;
    /// By End, in reals.
    std::array<std::int64_t, 2> strides;
  };
  static constexpr std::size_t mostAxes = 16;

  [[nodiscard]] std::span<const Axis> allAxes() const { return {axes.data(), loops + rank}; }
  [[nodiscard]] bool isComplex(End end) const;
  /// Along an axis. Half a spectrum has fewer than the length.
  [[nodiscard]] std::int64_t countOf(End end, std::size_t axis) const;
  [[nodiscard]] std::int64_t numbers(End end) const;
  /// Whether the numbers follow each other in the order of the axes, so that they need no
  /// regrouping.
  [[nodiscard]] bool isDense(End end, const Parts &parts) const;
  /// Whether two of the numbers may be one.
  [[nodiscard]] bool mayRepeat(End end) const;
  [[nodiscard]] Span hullOf(End end, const char *part) const;
  void addRegions(End end, const Parts &parts, Use use, Use useOnHost, Call &call) const;

  routines::Transform transform = {};
  int realSize = 0;
  int sign = -1;
  unsigned flags = 0;
  /// By End: whether the imaginary parts are given apart.
  std::array<bool, 2> isSplit = {};
  Ends arrays = {};
  /// The loops over transforms come first.
  std::array<Axis, mostAxes> axes = {};
  std::size_t loops = 0;
  std::size_t rank = 0;
  int hostThreads = 1;
};

/// Empty if the planner will reject its arguments, or there are too many axes.
std::optional<Plan> readPlan(const routines::FftwRoutine &planner, Arguments &arguments,
                             const char *cause);
/// The arrays that follow a plan. Empty if the function is not for such a plan.
std::optional<Ends> readArrays(const routines::FftwRoutine &executor, const Plan &plan,
                               Arguments &arguments);

void remember(const void *handle, const Plan &plan);
void forget(const void *handle);
/// Until the plan ends, that call's relay need not offer it.
void noteHostPlan(looplift_call &text, void *handle);
/// Null if it was made where no relay saw it. It lasts as long as the plan does.
const Plan *recall(const void *handle);

} // namespace looplift

#endif
