// Device memory, pooled and kept within LOOPLIFT_MEMORY.
//   for (n...) { double *mu = malloc(...); ...; free(mu); }       // asks the device only once
#ifndef LOOPLIFT_MEMORY_HEAP_H
#define LOOPLIFT_MEMORY_HEAP_H

#include <cstddef>
#include <memory>
#include <set>
#include <vector>

namespace looplift {

struct ReturnToHeap {
  std::size_t size = 0;
  void operator()(char *memory) const;
};

/// Queued work may still use a block that is given up: its next owner's work comes later.
using DeviceBlock = std::unique_ptr<char, ReturnToHeap>;

class Heap {
public:
  /// Null if the device, or the limit, has no room.
  DeviceBlock allocate(std::size_t size);
  /// Null unless the pool has a block of such a size.
  DeviceBlock reuse(std::size_t least, std::size_t most);
  /// For what can be made again. The heap keeps a share in the block, which it gives up when memory
  /// is short. Null if there is no room, or if such blocks would come to more than `most`.
  std::shared_ptr<DeviceBlock> lend(std::size_t size, std::size_t most);
  void takeBack(const std::weak_ptr<DeviceBlock> &block);
  /// Gives the pooled blocks back to the device.
  void trim();
  [[nodiscard]] std::size_t size() const { return held; }
  [[nodiscard]] std::size_t inUse() const { return held - pooled; }

  /// What it has taken to ask the device for memory.
  double secondsAllocating = 0;

private:
  friend struct ReturnToHeap;

  char *allocateFresh(std::size_t size);
  void shrinkPool();

  struct Spare {
    std::size_t size;
    char *memory;
  };

  /// By size, and then the latest last.
  std::vector<Spare> pool;
  std::size_t pooled = 0;
  /// In use or pooled.
  std::size_t held = 0;
  /// The sizes of the blocks that shrinkPool() gave back, and the sum of those that were wanted
  /// again. The pool may keep that much more.
  std::multiset<std::size_t> shed;
  std::size_t regretted = 0;
  std::vector<std::shared_ptr<DeviceBlock>> lent;
};

} // namespace looplift

#endif
