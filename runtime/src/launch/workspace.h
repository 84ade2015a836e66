// Device memory that a launch needs beside its arrays: scratch, and where reductions end.
#ifndef LOOPLIFT_LAUNCH_WORKSPACE_H
#define LOOPLIFT_LAUNCH_WORKSPACE_H

#include "memory/heap.h"

#include <cstdint>
#include <vector>

namespace looplift {

class Workspace {
public:
  struct ResultCell {
    /// Kernels leave these counters at zero, so they are cleared only when they are allocated.
    DeviceBlock arrivals;
    std::size_t arrivalsSize = 0;
    char *total = nullptr;
    std::size_t totalSize = 0;
  };

  /// Each gives null if there is no room.
  char *scratch(double size);
  /// Likewise, but no mirror gives way to it.
  char *spareScratch(std::size_t size);
  const ResultCell *resultCell(std::size_t groups, std::size_t totalSize);

  [[nodiscard]] bool hasResults() const { return cellsInUse > 0; }
  [[nodiscard]] std::size_t resultCount() const { return cellsInUse; }
  void expectFetch() { fetches = true; }
  void noteKernel() { resultsAreDue = fetches; }
  /// The same for a total of combine(), whose kernel has that many blocks.
  void expectTotal(char *total, std::int64_t blocks);
  void awaitTotal(const void *total);
  void awaitResults();
  /// The same, also if there are none.
  void awaitKernels();
  /// At the end of the launch.
  void release();

private:
  [[nodiscard]] bool areAllFlagged() const { return flags.size() == cellsInUse; }

  std::vector<DeviceBlock> blocks;
  std::vector<ResultCell> cells;
  /// Every total, outgrown ones too: the back end cannot take shared memory back.
  std::vector<char *> shared;
  /// The word in front of each expected total, or null once that has been fetched.
  std::vector<unsigned *> flags;
  std::size_t cellsInUse = 0;
  bool fetches = false;
  bool resultsAreDue = false;
};

} // namespace looplift

#endif
