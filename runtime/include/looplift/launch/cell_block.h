// The cells that a box has in a mirror, without their type, and how many a dictionary can stand
// for.
#ifndef LOOPLIFT_CELL_BLOCK_H
#define LOOPLIFT_CELL_BLOCK_H

#include <cstdint>

namespace looplift {

constexpr int dictionaryRows = 256;
constexpr int mostDictionaryColumns = 24;

struct CellBlock {
  /// The device address of the first.
  unsigned long first;
  std::int64_t width;
  /// Along x, y and z. Strides are in bytes.
  std::int64_t counts[3];
  std::int64_t strides[3];

  [[nodiscard]] constexpr std::int64_t cells() const { return counts[0] * counts[1] * counts[2]; }
  /// The bytes from the first cell to the end of the first `axes` axes.
  [[nodiscard]] constexpr std::int64_t span(int axes = 3) const {
    std::int64_t bytes = width;
    for (int axis = 0; axis < axes; ++axis)
      bytes += (counts[axis] - 1) * strides[axis];
    return bytes;
  }
  /// Whether its rows are dense and its cells come in the order of their addresses.
  [[nodiscard]] constexpr bool isOrdered() const {
    return strides[0] == width && (counts[1] == 1 || strides[1] >= span(1)) &&
           (counts[2] == 1 || strides[2] >= span(2));
  }
  /// For an ordered block: how far an address at or after the first lies into its row, its plane or
  /// the whole.
  [[nodiscard]] constexpr std::int64_t offsetWithin(int axes, unsigned long address) const {
    auto rest = static_cast<std::int64_t>(address - first);
    for (int axis = 2; axis >= axes; --axis)
      rest = counts[axis] > 1 ? rest % strides[axis] : rest;
    return rest;
  }
  /// For an ordered block.
  [[nodiscard]] constexpr bool contains(unsigned long address) const {
    return address >= first && offsetWithin(3, address) < span(3) &&
           offsetWithin(2, address) < span(2) && offsetWithin(1, address) < span(1);
  }
  [[nodiscard]] constexpr bool hasShapeOf(const CellBlock &other) const {
    bool same = width == other.width;
    for (int axis = 0; axis < 3; ++axis)
      same = same && counts[axis] == other.counts[axis] && strides[axis] == other.strides[axis];
    return same;
  }
  constexpr bool operator==(const CellBlock &other) const {
    return first == other.first && hasShapeOf(other);
  }
};

} // namespace looplift

#endif
