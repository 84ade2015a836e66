// Kernels that have not been started yet, with all that it takes to start them or a pipeline.
#ifndef LOOPLIFT_LAUNCH_HELD_STEP_H
#define LOOPLIFT_LAUNCH_HELD_STEP_H

#include "backend/saved_call.h"
#include "looplift/templates/pipelines.h"
#include "support/byte_set.h"

#include <array>
#include <optional>
#include <span>
#include <vector>

namespace looplift {

void startKernel(const KernelCall &call, const char *site);

using backend::SavedCall;

/// A StepField, by the device address of its origin.
struct PlacedField {
  Address origin;
  std::int64_t width;
  std::array<std::int64_t, mostAxes> strides;
  /// Its mirror's memory.
  Span room;

  [[nodiscard]] bool isSameAs(const PlacedField &other) const {
    return origin == other.origin && width == other.width && strides == other.strides;
  }
};

struct HeldStep {
  HeldStep(const StencilStep &step, const char *site);

  /// Whether the two are of one site, and have the same boxes.
  [[nodiscard]] bool isLike(const HeldStep &other) const;
  /// For such steps: whether the plan can join this one to the one before it.
  [[nodiscard]] bool follows(const HeldStep &before, const PipelinePlan &plan) const;
  void startKernels() const;

  const StepForm *form;
  const char *site;
  std::vector<std::array<Range, mostAxes>> stages;
  std::vector<PlacedField> fields;
  std::int64_t mostBlocks;
  /// The arguments of any of the form's plans.
  std::optional<SavedCall> pipeline;
  std::vector<SavedCall> kernels;
};

} // namespace looplift

#endif
