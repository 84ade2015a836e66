#include "launch/claims.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace looplift {
namespace {

constexpr std::size_t mostClaimed = std::size_t{1} << 24;

std::uint64_t mixed(std::uint64_t hash, std::int64_t value) {
  return (std::rotl(hash, 29) + static_cast<std::uint64_t>(value)) * 0x9E3779B97F4A7C15;
}

} // namespace

Claims::Cell &Claims::find(std::uint64_t key) {
  for (std::size_t at = key >> std::countl_zero(cells.size() - 1);; ++at)
    if (Cell &cell = cells[at & (cells.size() - 1)]; !cell.isUsed || cell.key == key)
      return cell;
}

void Claims::grow() {
  std::vector<Cell> larger(std::max<std::size_t>(64, 2 * cells.size()));
  for (const std::vector<Cell> old = std::exchange(cells, std::move(larger));
       const Cell &cell : old)
    if (cell.isUsed)
      find(cell.key) = cell;
}

void Claims::add(bool writes, std::span<const std::int64_t> indices, std::int64_t byte,
                 std::int64_t iteration) {
  clashed = clashed || used == mostClaimed;
  if (clashed)
    return;
  if (cells.size() <= 2 * used)
    grow();
  std::uint64_t key = 0;
  for (const std::int64_t index : indices)
    key = mixed(key, index);
  key = mixed(key, byte);
  Cell &cell = find(key);
  if (!cell.isUsed) {
    cell = {.key = key, .firstUser = iteration, .isUsed = true};
    ++used;
  }
  cell.isShared = cell.isShared || cell.firstUser != iteration;
  cell.isWritten = cell.isWritten || writes;
  clashed = cell.isShared && cell.isWritten;
}

} // namespace looplift
