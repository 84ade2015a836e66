// Which iteration uses each cell of an array, as an inspector finds from a list.
//   for (n = 0; n < count; n++) u[wall[n]] = u[inner[n]];       // no wall cell is listed again
#ifndef LOOPLIFT_LAUNCH_CLAIMS_H
#define LOOPLIFT_LAUNCH_CLAIMS_H

#include <cstdint>
#include <span>
#include <vector>

namespace looplift {

/// Cells go by a hash of their place. Two that share one can only make a clash where none is.
class Claims {
public:
  void add(bool writes, std::span<const std::int64_t> indices, std::int64_t byte,
           std::int64_t iteration);
  /// Whether two iterations use a cell that is written, or there were too many cells to follow.
  [[nodiscard]] bool clash() const { return clashed; }

private:
  struct Cell {
    std::uint64_t key = 0;
    std::int64_t firstUser = 0;
    bool isUsed = false;
    bool isShared = false;
    bool isWritten = false;
  };

  Cell &find(std::uint64_t key);
  void grow();

  /// Open addressing, and at most half full.
  std::vector<Cell> cells;
  std::size_t used = 0;
  bool clashed = false;
};

} // namespace looplift

#endif
