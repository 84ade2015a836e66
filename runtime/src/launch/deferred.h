// Kernels that are held back, in case the next launch makes them needless. Anything else that is
// asked of the device runs them first, so the program cannot tell.
//
//   step(v, u); step(u, v); step(v, u); step(u, v);     The first three become one time tile
//                                                       (looplift/templates/time_tiles.h).
//   copy(u, next); step(next, u);                       The copy becomes a swap of the two mirrors'
//                                                       memory, as the step overwrites its source.
#ifndef LOOPLIFT_LAUNCH_DEFERRED_H
#define LOOPLIFT_LAUNCH_DEFERRED_H

#include "memory/mirror.h"

#include <optional>

namespace looplift {

/// A call with its own copy of the arguments.
class SavedCall {
public:
  explicit SavedCall(const KernelCall &given);
  SavedCall(SavedCall &&) = default;
  SavedCall &operator=(SavedCall &&) = default;

  /// Whether it is the same but for its second and third arguments, which have changed places.
  [[nodiscard]] bool reverses(const SavedCall &other) const;

  KernelCall call;

private:
  std::vector<std::max_align_t> bytes;
  std::vector<void *> arguments;
};

/// Some cells of a mirror.
struct MirrorCells {
  std::shared_ptr<Mirror> mirror;
  CellBlock cells;
};

class DeferredLaunches {
public:
  /// The next kernel is the first step of this time tile.
  void hintTimeTile(const KernelCall &call) { hintedTimeTile.emplace(call); }
  /// All that the next kernel does is this copy.
  void hintCopy(const MirrorCells &to, const MirrorCells &from);
  void withdrawHints();
  /// The next kernel stores to all these cells, and reads none. True if mirrors have moved.
  bool willOverwrite(const MirrorCells &some);

  void launch(const KernelCall &call, const char *site);

private:
  struct Held {
    SavedCall single;
    const char *site;
    std::optional<SavedCall> timeTile;
  };
  struct Copy {
    MirrorCells to;
    MirrorCells from;
  };

  void runHeld();

  std::optional<SavedCall> hintedTimeTile;
  std::optional<Copy> hintedCopy;
  /// Steps that follow each other, or one copy.
  std::vector<Held> held;
  /// Its mirrors keep their memory meanwhile: to drop one runs the held launches first.
  std::optional<Copy> heldCopy;
};

} // namespace looplift

#endif
