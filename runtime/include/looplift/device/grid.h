// The shape of a kernel launch: {{blocks along x, y, z}, {threads of a block along x, y, z}}.
#ifndef LOOPLIFT_GRID_H
#define LOOPLIFT_GRID_H

namespace looplift {

struct Extent {
  unsigned x = 1, y = 1, z = 1;

  [[nodiscard]] constexpr unsigned long volume() const { return 1UL * x * y * z; }
};

struct Grid {
  Extent blocks;
  Extent threads;
  /// The kernel calls __syncthreads().
  bool barriers = false;
  /// For each block: what sharedMemory() gives.
  unsigned sharedBytes = 0;
  /// Its blocks wait for each other, so the device must hold them all at once.
  bool cooperates = false;
};

/// What a launch's shape may depend on.
struct DeviceShape {
  int processors = 1;
  /// The most that a Grid may ask for.
  unsigned sharedBytes = 0;
};

/// A kernel with its arguments.
struct KernelCall {
  const void *kernel;
  Grid grid;
  /// Of each argument: its address, and its size.
  void **arguments;
  const unsigned *sizes;
  unsigned count;
  /// Runs one thread, on the emulator.
  void (*emulate)(const void *kernel, void **arguments);
  /// It may start while the kernel before it ends.
  bool overlaps;
};

} // namespace looplift

#endif
