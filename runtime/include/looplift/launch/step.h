// Launches of one site that a pipeline can do in one pass over memory: see templates/pipelines.h.
//
//   if (launch.beginStep({form, stages, fields}))
//     launch.givePipelineArguments(kernel, PipelineTable{}, r);
//   ...the launches, as ever...
//   launch.endStep();
//
// The runtime may then hold their kernels back, and run a pipeline in place of one step or several.
#ifndef LOOPLIFT_LAUNCH_STEP_H
#define LOOPLIFT_LAUNCH_STEP_H

#include "looplift/launch/launch.h"

namespace looplift {

constexpr int mostStages = 8;
constexpr int mostStepFields = 20;
constexpr int mostJoinedSteps = 8;

/// Cells before and after a cell or a box, along x, y and z.
struct Margins {
  int before[3];
  int after[3];
};

/// An array of the launch code.
template <class T> struct Listed {
  const T *first;
  std::size_t count;

  template <std::size_t Count> constexpr Listed(const T (&all)[Count]) : first(all), count(Count) {}
  [[nodiscard]] const T *begin() const { return first; }
  [[nodiscard]] const T *end() const { return first + count; }
};

struct FieldUse {
  int stage;
  int field;
  bool writes;
  Margins reach;
};

/// The cells of a plane that a block works on, and what the block takes of a processor.
struct PipelineShape {
  int width;
  int height;
  int threads;
  int residentBlocks;
  unsigned sharedBytes;
};

/// One kernel for some steps. An array is numbered by the field that it is in the first of them.
struct PipelinePlan {
  const void *kernel;
  int steps;
  PipelineShape shape;
  /// What a block loads round the cells that it stores.
  Margins halo;
  /// The turns that it takes beyond one for each plane.
  int filling;
  /// A bit for each array that one block loads where another stores, so that it goes to a spare.
  unsigned spared;
  /// It leaves out stores that the next step would overwrite, so that step must be known.
  bool looksAhead;
  /// Which cells it stores to depends on scalars, which must be the same in all those steps.
  bool needsEqualValues;
  /// For each field, the one that its array was in the step before.
  unsigned char sources[mostStepFields];
};

template <class... Parameters> const void *addressOfKernel(void (*kernel)(Parameters...)) {
  return reinterpret_cast<const void *>(kernel);
}

/// What all steps of a site have in common. Static.
struct StepForm {
  /// A bit for each axis along which the last cell neighbours the first.
  unsigned wraps;
  /// How many of the kernels' parameters, after the table, are PerStep.
  unsigned values;
  Listed<FieldUse> uses;
  Listed<PipelinePlan> plans;
};

/// Cell (z, y, x) has the bytes from `origin + x * strides[0] + ...` on.
struct StepField {
  const Array &array;
  std::int64_t width;
  std::int64_t origin;
  std::int64_t strides[3];
};

struct StencilStep {
  const StepForm &form;
  /// Along x, y and z.
  Listed<Box<3>> stages;
  Listed<StepField> fields;
  /// For how many there is room to hand in results.
  std::int64_t mostBlocks = INT32_MAX;
};

/// Whether a subscript is so many cells from its counter, going round the counter's range.
template <class Subscript> bool wrapsRound(Range range, int by, Subscript subscript) {
  const std::int64_t count = range.size();
  bool wraps = true;
  for (std::int64_t at = 0; wraps && at < count; ++at)
    wraps = subscript(range.first + at) == range.first + ((at + by + count) % count);
  return wraps;
}

} // namespace looplift

#endif
