// How much to move when a guard misses: just the cell at first, and more while misses go on.
//   for (i...) print(u[i]);             ever longer stretches
//   for (i...) print(u[i][mid]);        ever more cells, at the same stride
//   print(u[rand() % n]);               ever larger blocks round the cell
#ifndef LOOPLIFT_MEMORY_READ_AHEAD_H
#define LOOPLIFT_MEMORY_READ_AHEAD_H

#include "support/byte_set.h"

#include <array>
#include <utility>

namespace looplift {

class ReadAhead {
public:
  /// Always holds `wanted`.
  ByteSet windowFor(Span wanted);
  /// Counts a host loop with few misses. One alone says nothing of what the host reads next.
  bool isLaterLoop() { return std::exchange(hasSeenLoop, true); }

private:
  /// Misses at equal distances. Several may take turns.
  struct Stream {
    Address next = 0;
    std::int64_t stride = 0;
    std::int64_t cells = 0;

    [[nodiscard]] bool leadsTo(Address miss) const;
  };

  Stream *streamOf(Span wanted);
  [[nodiscard]] Span widened(Span wanted) const;

  Span last;
  int streak = 0;
  int misses = 0;
  bool hasSeenLoop = false;
  /// The latest first.
  std::array<Address, 6> scattered{};
  std::array<Stream, 3> streams;
};

} // namespace looplift

#endif
