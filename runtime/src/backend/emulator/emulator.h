// What tests can do to the emulated device.
#ifndef LOOPLIFT_BACKEND_EMULATOR_EMULATOR_H
#define LOOPLIFT_BACKEND_EMULATOR_EMULATOR_H

#include "looplift/device/grid.h"

#include <cstddef>
#include <cstdint>

namespace looplift::emulator {

/// Few processors, so that small arrays are cut as large ones are on a GPU.
constexpr DeviceShape shape{4, 163 * 1024};

/// Fills memory with what is a NaN as a float or a double, and far out of bounds as an index.
void poison(char *memory, std::size_t size);

struct Controls {
  /// This many allocations succeed, then one fails. Negative: none fails.
  std::int64_t allocationsBeforeFailure = -1;
  /// No kernel can be loaded, as when a program was built for another GPU.
  bool refusesKernels = false;
  std::size_t allocations = 0;
  std::size_t bytesHeld = 0;
};

inline constinit Controls controls;

} // namespace looplift::emulator

#endif
