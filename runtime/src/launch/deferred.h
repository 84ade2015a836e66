// Kernels that are held back, in case the next launch makes them needless. Anything else that is
// asked of the device runs them first, so the program cannot tell.
//
//   step(v, u); step(u, v); step(v, u); step(u, v);     The first three become one pipeline: see
//                                                       step_queue.h.
//   copy(u, next); step(next, u);                       The copy becomes a swap of the two mirrors'
//                                                       memory, as the step overwrites its source.
#ifndef LOOPLIFT_LAUNCH_DEFERRED_H
#define LOOPLIFT_LAUNCH_DEFERRED_H

#include "launch/step_queue.h"
#include "memory/mirror.h"

#include <optional>

namespace looplift {

/// Some cells of a mirror.
struct MirrorCells {
  std::shared_ptr<Mirror> mirror;
  CellBlock cells;
};

class DeferredLaunches {
public:
  /// As in Launch.
  bool beginStep(const StencilStep &step, const char *site);
  void keepPipelineArguments(const KernelCall &call) { openStep->pipeline.emplace(call); }
  void endStep();
  [[nodiscard]] bool isWithinStep() const { return openStep.has_value(); }

  /// All that the next kernel does is this copy.
  void hintCopy(const MirrorCells &to, const MirrorCells &from);
  void withdrawHints();
  /// The next kernel stores to all these cells, and reads none. True if mirrors have moved.
  bool willOverwrite(const MirrorCells &some);

  void launch(const KernelCall &call, const char *site);

private:
  struct Copy {
    MirrorCells to;
    MirrorCells from;
  };

  struct HeldCopy : Copy {
    SavedCall kernel;
    const char *site;
  };

  static void postpone();
  void runHeld();

  StepQueue steps;
  /// It comes after those.
  std::optional<HeldStep> openStep;
  std::optional<Copy> hintedCopy;
  /// Never beside steps. Its mirrors keep their memory meanwhile: to drop one runs it first.
  std::optional<HeldCopy> heldCopy;
};

} // namespace looplift

#endif
