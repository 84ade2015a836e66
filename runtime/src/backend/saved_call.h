// A kernel's launch, kept to be made later.
#ifndef LOOPLIFT_BACKEND_SAVED_CALL_H
#define LOOPLIFT_BACKEND_SAVED_CALL_H

#include "looplift/device/grid.h"

#include <cstddef>
#include <vector>

namespace looplift::backend {

/// A call with its own copy of the arguments.
class SavedCall {
public:
  explicit SavedCall(const KernelCall &given);
  SavedCall(SavedCall &&) = default;
  SavedCall &operator=(SavedCall &&) = default;

  /// Whether the other is the same but for its arguments.
  [[nodiscard]] bool isLike(const KernelCall &other) const;
  /// These two are for such a call.
  [[nodiscard]] bool hasArgumentsOf(const KernelCall &other) const;
  void takeArgumentsOf(const KernelCall &other);

  KernelCall call;

private:
  std::vector<std::max_align_t> bytes;
  std::vector<void *> arguments;
};

} // namespace looplift::backend

#endif
