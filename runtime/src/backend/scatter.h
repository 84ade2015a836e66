// The device's part of an ordered scatter. nvcc compiles this, as C++17.
#ifndef LOOPLIFT_BACKEND_SCATTER_H
#define LOOPLIFT_BACKEND_SCATTER_H

#include <cstddef>

namespace looplift::backend {

/// Slots, grouped by their keys. All of it is in device memory.
struct Groups {
  int slots;
  /// The slots' numbers, by key and then ascending.
  unsigned *order;
  /// How many groups there are, the key of each, and where it starts in `order`.
  unsigned *count;
  unsigned *keys;
  unsigned *starts;
};

/// The cells that keys name. The key zero names none.
struct Targets {
  static constexpr int capacity = 16;

  int count;
  unsigned firstKey[capacity];
  char *firstCell[capacity];
};

std::size_t roomForGrouping(int slots);
/// Keys that differ do so in their lowest `bits` bits. They may be the first words of the room, and
/// are then lost. Each array of the groups must have a word for every slot.
void group(const unsigned *keys, int bits, const Groups &groups, char *room);
/// The same for groups that have their order already, with a word for each slot in `sorted`. Sets a
/// flag in the host's memory if that is not the order of these keys, which then stay as they are.
void regroup(const unsigned *keys, const Groups &groups, unsigned *sorted, char *room,
             unsigned *fails);
/// Adds each group's values to its cell, in order.
void addGroups(const Groups &groups, const char *values, const Targets &targets, int cellSize,
               int valueSize);

} // namespace looplift::backend

#endif
