// Whether a mirror's bytes are in the host's order, or transposed into a struct of arrays
// (looplift/templates/struct_of_arrays.h). A kernel that does not know that layout needs the host's
// order back, and so does a large copy. Where that keeps happening, the mirror waits ever longer
// before it is transposed again.
#ifndef LOOPLIFT_MEMORY_STRUCT_OF_ARRAYS_H
#define LOOPLIFT_MEMORY_STRUCT_OF_ARRAYS_H

#include "looplift/launch/launch.h"

#include <algorithm>

namespace looplift {

struct StructShape {
  int words = 0;
  int wordSize = 0;

  [[nodiscard]] std::int64_t bytes() const { return words * wordSize; }
  bool operator==(const StructShape &) const = default;
};

/// Offsets are in bytes from the start of the mirror's memory.
class Form {
public:
  static constexpr std::int64_t mostBlockBytes = 384 * structsOfBlock;
  /// Whether an array is too large to be read from the cache, in any order.
  static bool mayPay(double bytes);

  [[nodiscard]] bool isTransposed() const { return end > begin; }
  /// The numbers of the transposed structs, if struct 0 is at `origin`.
  [[nodiscard]] Range transposedFrom(std::int64_t origin) const;

  /// `memory` is null if it holds nothing yet.
  void prefer(StructShape wanted, std::int64_t origin, std::int64_t size, char *memory);
  void restore(char *memory);

  /// Calls `visit(bytes done, place, size)` for each stretch of these bytes that is in one piece.
  template <class Visit> void forEachRun(std::int64_t offset, std::size_t size, Visit visit) const {
    for (std::size_t done = 0; done < size;) {
      const std::int64_t at = offset + static_cast<std::int64_t>(done);
      const bool moved = at >= begin && at < end;
      const std::int64_t most = moved        ? shape.wordSize - ((at - begin) % shape.wordSize)
                                : at < begin ? begin - at
                                             : INT64_MAX;
      const std::size_t run = std::min<std::size_t>(size - done, most);
      visit(done, moved ? placeOf(at) : at, run);
      done += run;
    }
  }

private:
  [[nodiscard]] std::int64_t blockBytes() const { return structsOfBlock * shape.bytes(); }
  [[nodiscard]] std::int64_t placeOf(std::int64_t offset) const;
  void transpose(int rows, int columns, char *memory) const;

  StructShape shape;
  std::int64_t begin = 0;
  std::int64_t end = 0;
  /// Launches that have wanted it transposed since the form last changed, and how many it takes.
  std::int64_t launches = 0;
  std::int64_t patience = 1;
};

} // namespace looplift

#endif
