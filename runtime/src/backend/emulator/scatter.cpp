// Ordered scatters on the emulator, as plain loops.
#include "backend/scatter.h"

#include "backend/common.h"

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

} // namespace

std::size_t roomForGrouping(int /*slots*/) { return 0; }

void group(const unsigned *keys, int bits, const Groups &groups, char * /*room*/) {
  catchUp();
  const std::span order(groups.order, groups.slots);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](unsigned slot) {
    return std::pair(keys[slot] % (std::uint64_t{1} << bits), slot);
  });
  unsigned count = 0;
  for (unsigned at = 0; at < order.size(); ++at)
    if (at == 0 || keys[order[at]] != keys[order[at - 1]]) {
      groups.keys[count] = keys[order[at]];
      groups.starts[count++] = at;
    }
  *groups.count = count;
}

void compareKeys(const unsigned *some, const unsigned *others, int slots, unsigned *differ) {
  catchUp();
  if (!std::equal(some, some + slots, others))
    *differ = 1;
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
