#include "memory/packing.h"

#include "support/settings.h"

namespace looplift {
namespace {

/// A dense box may be this many times as large as the packed rows, and this many bytes more.
constexpr double mostWaste = 1.25;
constexpr double allowance = 16 << 20;
/// Keeps the table of starts in proportion to the rows.
constexpr double mostSlotsOfRow = 64;

/// Whether the host has no room for a box of these rows: two are too close, or all of them are.
bool isRagged(const Layout &layout) {
  const auto width = static_cast<Address>(layout.columns.size());
  const auto tooClose = [&](const Row &row, const Row &next) {
    return row.pointer < next.pointer && next.pointer - row.pointer < width;
  };
  return std::ranges::adjacent_find(layout.rows, tooClose) != layout.rows.end() ||
         layout.size() > mostWaste * static_cast<double>(layout.bytes.hull().size());
}

/// In the order of the slots, so that neighbouring threads have neighbouring rows.
Packing packingOf(const Layout &layout) {
  std::vector<Range> columns(static_cast<std::size_t>(layout.box.volume()));
  for (const Row &row : layout.rows)
    columns[row.slot] = row.columns();
  Packing packing{{}, vectorMargin};
  packing.starts.reserve(columns.size());
  for (const Range used : columns) {
    const std::int64_t start =
        used.empty() ? 0 : (packing.size - used.first + vectorBytes - 1) & -vectorBytes;
    packing.starts.push_back(start);
    if (!used.empty())
      packing.size = start + used.last + 1;
  }
  packing.size += vectorMargin;
  return packing;
}

} // namespace

bool packIfRagged(Layout &layout) {
  const double tolerated = settings.eager ? 0 : allowance;
  if (layout.box.rank == 0 || layout.size() <= tolerated || !isRagged(layout) ||
      layout.box.volume() > mostSlotsOfRow * static_cast<double>(layout.rows.size()))
    return false;
  Packing packing = packingOf(layout);
  const auto packed = static_cast<double>(packing.size + std::span(packing.starts).size_bytes());
  if (layout.size() <= (mostWaste * packed) + tolerated)
    return false;
  layout.packing = std::move(packing);
  return true;
}

} // namespace looplift
