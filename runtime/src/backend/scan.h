// The device's part of a scan. nvcc compiles this, as C++17.
#ifndef LOOPLIFT_BACKEND_SCAN_H
#define LOOPLIFT_BACKEND_SCAN_H

#include "backend/rearranging.h"
#include "backend/scatter.h"
#include "looplift/launch/join.h"

#include <cstring>
#include <type_traits>

namespace looplift::backend {

/// One for all joins and types of a size, since each instance of a scan takes long to compile.
template <class Word> struct Joiner {
  Join join;
  Numbers numbers;

  LOOPLIFT_ON_DEVICE Word operator()(Word earlier, Word later) const {
    switch (join) {
    case Join::Add:
      return earlier + later;
    case Join::Multiply:
      return earlier * later;
    case Join::BitAnd:
      return earlier & later;
    case Join::BitOr:
      return earlier | later;
    case Join::BitXor:
      return earlier ^ later;
    default:
      using Real = std::conditional_t<sizeof(Word) == sizeof(float), float, double>;
      return numbers == Numbers::Real     ? winner<Real>(earlier, later)
             : numbers == Numbers::Signed ? winner<std::make_signed_t<Word>>(earlier, later)
                                          : winner<Word>(earlier, later);
    }
  }

  template <class T> [[nodiscard]] LOOPLIFT_ON_DEVICE Word winner(Word earlier, Word later) const {
    T old;
    T next;
    memcpy(&old, &earlier, sizeof old);
    memcpy(&next, &later, sizeof next);
    const bool beats = join <= Join::LessEqual ? next < old : next > old;
    const bool ties = next == old && (join == Join::LessEqual || join == Join::GreaterEqual);
    // NOLINTNEXTLINE(misc-redundant-expression): it finds a NaN.
    return beats || ties || old != old ? later : earlier;
  }
};

/// The steps of sums within classes. Each is made for all slots, in any order.
struct ClassSums {
  enum class Step : std::uint8_t { Number, Gather, Scatter };

  /// Bytes of the counters, from `firstByte` on. They end as flags for the last slot of each class.
  std::int64_t *keys;
  std::int64_t firstByte;
  std::int64_t classes;
  int counterSize;
  /// From 1 on, or 0 for a slot of no class.
  unsigned *numbers;
  Groups groups;
  char *values;
  /// The values in the order of the groups, and then their scan.
  char *sums;
  int size;

  LOOPLIFT_ON_DEVICE void take(Step step, unsigned slot) const {
    if (step == Step::Number) {
      const std::uint64_t index =
          (static_cast<std::uint64_t>(keys[slot]) - firstByte) / counterSize;
      numbers[slot] = index < static_cast<std::uint64_t>(classes) ? index + 1 : 0;
    } else if (size == sizeof(std::uint32_t)) {
      move<std::uint32_t>(step, slot);
    } else {
      move<std::uint64_t>(step, slot);
    }
  }

  template <class Word> LOOPLIFT_ON_DEVICE void move(Step step, unsigned place) const {
    const unsigned slot = groups.order[place];
    Word &value = reinterpret_cast<Word *>(values)[slot];
    auto *sorted = reinterpret_cast<Word *>(sums);
    if (step == Step::Gather) {
      sorted[place] = value;
      return;
    }
    unsigned group = 0;
    unsigned after = *groups.count;
    while (after - group > 1) {
      const unsigned middle = group + ((after - group) / 2);
      (groups.starts[middle] <= place ? group : after) = middle;
    }
    const unsigned end = after < *groups.count ? groups.starts[after] : groups.slots;
    value = sorted[place] - sorted[groups.starts[group]];
    keys[slot] = place + 1 == end ? 1 : 0;
  }
};

std::size_t roomForScan(int count);
/// In place. Each value is left out of its own result.
void scan(char *values, int count, const Joining &joining, char *room);
void takeStep(const ClassSums &sums, ClassSums::Step step);

} // namespace looplift::backend

#endif
