#include "memory/layout.h"

#include "memory/struct_of_arrays.h"

#include <bit>
#include <iterator>

namespace looplift {
namespace {

/// Device allocations are aligned to this, and so is byte offset 0 of a layout's first slot.
constexpr std::int64_t allocationAlignment = 256;
constexpr std::int64_t widestMember = 8;
constexpr double maxSlots = 1U << 31;

/// Rows are aligned as well as costs no more than a seventh of their bytes, and for vector loads
/// unless they are very short. Those are still aligned for any member that a struct in them may
/// have.
std::int64_t pitchFor(std::int64_t width, int unit) {
  const auto member =
      static_cast<int>(std::bit_floor<std::uint64_t>(std::min(width, widestMember)));
  const std::int64_t least = width >= 40 ? vectorBytes : std::max(unit, member);
  for (std::int64_t alignment = 128;; alignment /= 2) {
    const std::int64_t pitch = (width + alignment - 1) & -alignment;
    if (alignment <= least || (pitch - width) * 7 <= width)
      return pitch;
  }
}

Range grown(Range room, Range needed, std::int64_t slack) {
  return {needed.first < room.first ? needed.first - slack : room.first,
          needed.last > room.last ? needed.last + slack : room.last};
}

/// The row of a layout without doubled bytes in which `bytes` begin to overlap it.
const Row *rowOverlapping(const Layout &layout, Span bytes) {
  const auto row = std::ranges::partition_point(
      layout.rows, [&](const Row &each) { return each.bytes.end <= bytes.begin; });
  return row != layout.rows.end() && row->bytes.overlaps(bytes) ? &*row : nullptr;
}

/// Takes the indices of one layout to those of another, of which they are the last.
class Embedding {
public:
  /// Goes by the first row that the two have in common.
  static std::optional<Embedding> find(const Layout &inner, const Layout &outer) {
    if (inner.box.rank > outer.box.rank || !inner.doubled.empty() || !outer.doubled.empty())
      return std::nullopt;
    for (const Row &row : inner.rows) {
      const Row *same = outer.box.rank == 0 ? outer.rows.data() : rowOverlapping(outer, row.bytes);
      if (same != nullptr && (inner.box.rank == 0 || same->pointer == row.pointer))
        return Embedding(inner, row, outer, *same);
    }
    return std::nullopt;
  }

  [[nodiscard]] Indices indicesOf(const Indices &inner) const {
    Indices outer = shift;
    for (int level = 0; level < innerBox.rank; ++level)
      outer[extraLevels + level] += inner[level];
    return outer;
  }
  [[nodiscard]] Indices indicesOf(const Row &row) const {
    return indicesOf(innerBox.indicesOf(row.slot));
  }
  [[nodiscard]] Address pointerOf(const Row &row) const { return row.pointer - pointerShift; }

  [[nodiscard]] Affine affineIn(const Layout &outer) const {
    if (innerBox.rank == 0)
      return {outer.offsetOf(outer.box.slotOf(shift)) + pointerShift};
    const Affine own = identityIn(outer);
    Affine result{own.origin, {}, own.countsSlots};
    for (int level = 0; level < outer.box.rank; ++level)
      result.origin += shift[level] * own.strides[level];
    std::copy_n(own.strides.begin() + extraLevels, innerBox.rank, result.strides.begin());
    return result;
  }

private:
  Embedding(const Layout &inner, const Row &row, const Layout &outer, const Row &same)
      : innerBox(inner.box), extraLevels(outer.box.rank - inner.box.rank),
        shift(outer.box.indicesOf(same.slot)),
        pointerShift(static_cast<std::int64_t>(row.pointer - same.pointer)) {
    const Indices indices = inner.box.indicesOf(row.slot);
    for (int level = 0; level < inner.box.rank; ++level)
      shift[extraLevels + level] -= indices[level];
  }

  RowBox innerBox;
  int extraLevels;
  Indices shift;
  /// Zero unless the inner layout is flat: then it may begin anywhere in a row.
  std::int64_t pointerShift;
};

RowBox boxForBoth(const Layout &outer, const Layout &inner, const Embedding &embedding,
                  bool slack) {
  RowBox box = outer.box;
  for (const std::int64_t corner :
       {std::int64_t{0}, static_cast<std::int64_t>(inner.box.volume()) - 1}) {
    const Indices indices = embedding.indicesOf(inner.box.indicesOf(corner));
    for (int level = 0; level < box.rank; ++level) {
      Range &range = box.ranges[level];
      range = grown(range, indices[level], slack ? range.size() / 4 : 0);
    }
  }
  return box;
}

/// Nothing if the two put different rows in one slot.
std::optional<std::vector<Row>> rowsOfBoth(const Layout &outer, const Layout &inner,
                                           const Embedding &embedding, const RowBox &box) {
  std::vector<Row> rows = outer.rows;
  std::vector<std::int32_t> rowInSlot(static_cast<std::size_t>(box.volume()), -1);
  for (std::size_t index = 0; index < rows.size(); ++index) {
    rows[index].slot = box.slotOf(outer.box.indicesOf(rows[index].slot));
    rowInSlot[rows[index].slot] = static_cast<std::int32_t>(index);
  }
  for (const Row &row : inner.rows) {
    const Row moved{row.bytes, embedding.pointerOf(row), box.slotOf(embedding.indicesOf(row))};
    const std::int32_t index = rowInSlot[moved.slot];
    if (index < 0)
      rows.push_back(moved);
    else if (rows[index].pointer == moved.pointer)
      rows[index].bytes = hullOf(rows[index].bytes, moved.bytes);
    else
      return std::nullopt;
  }
  return rows;
}

} // namespace

double RowBox::volume() const {
  double slots = 1;
  for (int level = 0; level < rank; ++level)
    slots *= static_cast<double>(ranges[level].last) - static_cast<double>(ranges[level].first) + 1;
  return slots;
}

std::int64_t RowBox::slotOf(const Indices &indices) const {
  std::int64_t slot = 0;
  for (int level = 0; level < rank; ++level)
    slot = slot * ranges[level].size() + (indices[level] - ranges[level].first);
  return slot;
}

Indices RowBox::indicesOf(std::int64_t slot) const {
  Indices indices{};
  for (int level = rank - 1; level >= 0; --level) {
    const std::int64_t size = std::max<std::int64_t>(ranges[level].size(), 1);
    indices[level] = ranges[level].first + slot % size;
    slot /= size;
  }
  return indices;
}

Layout::Layout(const RowBox &box, std::vector<Row> unsorted, int unit)
    : box(box), unit(unit), rows(std::move(unsorted)) {
  sortByAddress(rows, [](const Row &row) { return row.bytes.begin; });
  ByteSetBuilder once;
  once.reserve(box.rank > 0 ? rows.size() : 0);
  ByteSetBuilder twice;
  Address reached = 0;
  for (const Row &row : rows) {
    columns = hull(columns, row.columns());
    once.add(row.bytes);
    twice.add({row.bytes.begin, std::min(row.bytes.end, reached)});
    reached = std::max(reached, row.bytes.end);
  }
  bytes = once.finish();
  doubled = twice.finish();
  pitch = pitchFor(columns.size(), unit);
}

Layout Layout::flat(Address root, Span bytes, int unit) {
  // The root is aligned well on the device, whatever malloc gave. Other views of the same block
  // stay aligned if every address keeps its offset within 16 bytes.
  const Address anchor = root % unit == 0 ? root & -Address{16} : root;
  return {RowBox{}, {Row{bytes, anchor, 0}}, unit};
}

void Layout::makeRoomForWalls() {
  const auto widened = [](Range range, std::int64_t cell) {
    const bool near =
        range.first * 16 <= range.size() || (range.first == cell && range.size() >= 8 * cell);
    return range.first > 0 && near ? Range(0, range.last + range.first) : range;
  };
  const RowBox before = box;
  for (Range &range : box.ranges)
    range = widened(range, 1);
  for (Row &row : rows)
    row.slot = box.slotOf(before.indicesOf(row.slot));
  columns = widened(columns, unit);
  pitch = pitchFor(columns.size(), unit);
}

double Layout::size() const {
  if (packing)
    return static_cast<double>(packing->size);
  const double cells = box.volume() * static_cast<double>(pitch);
  const std::int64_t tail =
      box.rank == 0 && Form::mayPay(cells) ? Form::mostBlockBytes : vectorMargin;
  return static_cast<double>(offsetOf(0) + columns.first + tail) + cells;
}

std::int64_t Layout::offsetOf(std::int64_t slot) const {
  if (packing)
    return packing->starts[slot];
  return slot * pitch - ((columns.first - vectorMargin) & -allocationAlignment);
}

bool Layout::hasSameFrame(const Layout &other) const {
  const auto same = [](Range a, Range b) { return a.first == b.first && a.last == b.last; };
  return !packing && !other.packing && box.rank == other.box.rank && pitch == other.pitch &&
         same(columns, other.columns) && std::ranges::equal(box.ranges, other.box.ranges, same);
}

Affine identityIn(const Layout &layout) {
  const bool packed = layout.packing.has_value();
  Affine affine{packed ? 0 : layout.offsetOf(0), {}, packed};
  std::int64_t stride = packed ? 1 : layout.pitch;
  for (int level = layout.box.rank - 1; level >= 0; --level) {
    affine.strides[level] = stride;
    affine.origin -= layout.box.ranges[level].first * stride;
    stride *= layout.box.ranges[level].size();
  }
  return affine;
}

std::optional<Affine> locate(const Layout &inner, const Layout &outer) {
  if (!outer.bytes.contains(inner.bytes))
    return std::nullopt;
  const auto embedding = Embedding::find(inner, outer);
  if (!embedding)
    return std::nullopt;
  std::span<const Row> rest = outer.rows;
  for (const Row &row : inner.rows) {
    skipWhile(rest, [&](const Row &each) { return each.bytes.end <= row.bytes.begin; });
    const Row &same = rest.front();
    if (!same.bytes.contains(row.bytes) || same.pointer != embedding->pointerOf(row) ||
        outer.box.indicesOf(same.slot) != embedding->indicesOf(row))
      return std::nullopt;
  }
  return embedding->affineIn(outer);
}

std::optional<Layout> unite(const Layout &a, const Layout &b, bool slack) {
  const Layout &outer = a.box.rank >= b.box.rank ? a : b;
  const Layout &inner = a.box.rank >= b.box.rank ? b : a;
  const auto embedding = Embedding::find(inner, outer);
  if (!embedding)
    return std::nullopt;
  const RowBox box = boxForBoth(outer, inner, *embedding, slack);
  if (box.volume() > maxSlots)
    return std::nullopt;
  auto rows = rowsOfBoth(outer, inner, *embedding, box);
  if (!rows)
    return std::nullopt;
  Layout both(box, std::move(*rows), std::max(a.unit, b.unit));
  const std::int64_t leastSlack = box.rank == 0 ? 4096 : 0;
  both.columns = grown(outer.columns, both.columns,
                       slack ? std::max(outer.columns.size() / 4, leastSlack) : 0);
  both.pitch = pitchFor(both.columns.size(), both.unit);
  const bool stretchesOneRow = inner.box.rank == 0 && both.size() > 4 * (a.size() + b.size()) &&
                               both.size() > 1e6 && inner.columns.size() > 1 << 16;
  if (!both.doubled.empty() || stretchesOneRow)
    return std::nullopt;
  return both;
}

std::optional<Affine> hostSpacing(const Layout &layout) {
  std::vector<Row> rows = layout.rows;
  std::ranges::sort(rows, {}, &Row::slot);
  Affine spacing;
  const auto originOf = [&](const Row &row) {
    const Indices indices = layout.box.indicesOf(row.slot);
    Address origin = row.pointer;
    for (int level = 0; level < layout.box.rank; ++level)
      origin -= static_cast<Address>(indices[level]) * spacing.strides[level];
    return static_cast<std::int64_t>(origin);
  };
  for (int level = layout.box.rank - 1; level >= 0; --level)
    for (std::size_t next = 1; next < rows.size(); ++next) {
      const Indices from = layout.box.indicesOf(rows[next - 1].slot);
      const Indices to = layout.box.indicesOf(rows[next].slot);
      if (std::ranges::mismatch(from, to).in1 - from.begin() != level)
        continue;
      spacing.strides[level] =
          (originOf(rows[next]) - originOf(rows[next - 1])) / (to[level] - from[level]);
      break;
    }
  spacing.origin = originOf(rows.front());
  if (!std::ranges::all_of(rows, [&](const Row &row) { return originOf(row) == spacing.origin; }))
    return std::nullopt;
  return spacing;
}

} // namespace looplift
