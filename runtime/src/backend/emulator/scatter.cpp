// Ordered scatters on the emulator, as plain loops.
#include "backend/scatter.h"

#include "backend/common.h"
#include "backend/emulator/emulator.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>

namespace looplift::backend {
namespace {

template <class Cell, class Value>
void add(const Groups &groups, const char *values, const Targets &targets) {
  const std::span firstKeys(targets.firstKey, targets.count);
  for (unsigned group = 0; group < *groups.count; ++group) {
    const unsigned key = groups.keys[group];
    if (key == 0)
      continue;
    const auto target = std::ranges::upper_bound(firstKeys, key) - firstKeys.begin() - 1;
    Cell &cell = reinterpret_cast<Cell *>(targets.firstCell[target])[key - firstKeys[target]];
    const unsigned end = group + 1 < *groups.count ? groups.starts[group + 1] : groups.slots;
    for (unsigned at = groups.starts[group]; at < end; ++at)
      cell = static_cast<Cell>(cell + reinterpret_cast<const Value *>(values)[groups.order[at]]);
  }
}

void findStarts(const unsigned *keys, const Groups &groups) {
  const std::span order(groups.order, groups.slots);
  unsigned count = 0;
  for (unsigned at = 0; at < order.size(); ++at)
    if (at == 0 || keys[order[at]] != keys[order[at - 1]]) {
      groups.keys[count] = keys[order[at]];
      groups.starts[count++] = at;
    }
  *groups.count = count;
}

} // namespace

std::size_t roomForGrouping(int slots) { return sizeof(unsigned) * slots; }

void group(const unsigned *keys, int bits, const Groups &groups, char *room) {
  catchUp();
  const std::span order(groups.order, groups.slots);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](unsigned slot) {
    return std::pair(keys[slot] % (std::uint64_t{1} << bits), slot);
  });
  findStarts(keys, groups);
  emulator::poison(room, roomForGrouping(groups.slots));
}

void regroup(const unsigned *keys, const Groups &groups, unsigned * /*sorted*/, char * /*room*/,
             unsigned *fails) {
  catchUp();
  if (std::ranges::is_sorted(std::span(groups.order, groups.slots), {},
                             [&](unsigned slot) { return std::pair(keys[slot], slot); }))
    findStarts(keys, groups);
  else
    *fails = 1;
}

void addGroups(const Groups &groups, const char *values, const Targets &targets, int cellSize,
               int valueSize) {
  catchUp();
  if (cellSize == sizeof(double))
    add<double, double>(groups, values, targets);
  else if (valueSize == sizeof(double))
    add<float, double>(groups, values, targets);
  else
    add<float, float>(groups, values, targets);
}

} // namespace looplift::backend
