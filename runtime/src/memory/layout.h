// Where rows of host memory lie in one device array, which is dense unless packing.h packs it.
//   a[i][j] = malloc(n * sizeof(float));       // row (i, j) goes to slot i * ny + j
// A flat array is a layout of rank 0, with one row. Layouts are matched by their rows' pointers and
// never by a root, so `a`, `a + 1`, `a[3]` and `a[3][5]` all find the same one.
#ifndef LOOPLIFT_MEMORY_LAYOUT_H
#define LOOPLIFT_MEMORY_LAYOUT_H

#include "looplift/launch/launch.h"
#include "support/byte_set.h"

#include <array>
#include <optional>

namespace looplift {

constexpr std::int64_t vectorBytes = 16;
/// At both ends of a mirror, for the idle lanes of vector loads.
constexpr std::int64_t vectorMargin = 2 * vectorBytes;

using Indices = std::array<std::int64_t, maxTables>;

struct RowBox {
  int rank = 0;
  std::array<Range, maxTables> ranges;

  /// As a double, since a box of sparse rows may have any size.
  [[nodiscard]] double volume() const;
  [[nodiscard]] std::int64_t slotOf(const Indices &indices) const;
  [[nodiscard]] Indices indicesOf(std::int64_t slot) const;
};

struct Row {
  [[nodiscard]] Range columns() const {
    return {static_cast<std::int64_t>(bytes.begin - pointer),
            static_cast<std::int64_t>(bytes.end - pointer) - 1};
  }

  Span bytes;
  /// What the table holds: the address of byte offset 0.
  Address pointer;
  std::int64_t slot;
};

/// Cell (indices, byte) is at `origin + indices . strides + byte`.
struct Affine {
  std::int64_t origin = 0;
  Indices strides{};
  /// In a packed layout, `origin + indices . strides` is the slot of the cell's row instead.
  bool countsSlots = false;
};

struct Packing {
  /// By slot: the device offset of the row's byte offset 0, a multiple of `vectorBytes`.
  std::vector<std::int64_t> starts;
  std::int64_t size = 0;
};

struct Layout {
  Layout() = default;
  Layout(const RowBox &box, std::vector<Row> unsorted, int unit);
  static Layout flat(Address root, Span bytes, int unit);

  /// A box that starts a little after index 0 is most likely an interior. With room for as much at
  /// both ends, it need not grow when the walls come, and has the frame of the arrays beside it.
  void makeRoomForWalls();

  /// With the margins, and room for the last block of structs.
  [[nodiscard]] double size() const;
  /// The device offset of a row's byte offset 0.
  [[nodiscard]] std::int64_t offsetOf(std::int64_t slot) const;
  [[nodiscard]] bool hasSameFrame(const Layout &other) const;

  /// Calls `visit(span, device offset)` for each place that holds bytes of the set.
  template <class Visit> void forEachPlace(const ByteSet &set, Visit visit) const;

  /// The slots and the byte offsets that there is room for.
  RowBox box;
  Range columns;
  std::int64_t pitch = 0;
  /// If set, there is room only for the rows, and the pitch does not count.
  std::optional<Packing> packing;
  int unit = 1;
  /// Sorted by their first byte.
  std::vector<Row> rows;
  ByteSet bytes;
  /// Bytes that lie in two rows or more.
  ByteSet doubled;
};

/// Device offsets within a layout's own array, for its own indices.
Affine identityIn(const Layout &layout);
/// Device offsets within `outer` for the indices of `inner`, if `outer` holds all its rows so.
std::optional<Affine> locate(const Layout &inner, const Layout &outer);
/// A dense layout with the rows of both, if they are parts of one array. It keeps the frame of `a`
/// where that has room. With `slack`, a frame that must grow is given room to grow further.
std::optional<Layout> unite(const Layout &a, const Layout &b, bool slack);
/// Host addresses for a layout's indices, if its rows are evenly spaced.
std::optional<Affine> hostSpacing(const Layout &layout);

template <class Visit> void Layout::forEachPlace(const ByteSet &set, Visit visit) const {
  const auto visitCommon = [&](const Row &row, Span span) {
    const Span common = row.bytes & span;
    visit(common, offsetOf(row.slot) + static_cast<std::int64_t>(common.begin - row.pointer));
  };
  if (!doubled.empty()) {
    for (const Row &row : rows)
      for (auto spans = set.spansAfter(row.bytes.begin);
           !spans.empty() && spans[0].begin < row.bytes.end; spans = spans.subspan(1))
        visitCommon(row, spans[0]);
    return;
  }
  std::span<const Row> rest = rows;
  for (const Span span : set.spans()) {
    skipWhile(rest, [&](const Row &row) { return row.bytes.end <= span.begin; });
    for (auto row = rest.begin(); row != rest.end() && row->bytes.begin < span.end; ++row)
      visitCommon(*row, span);
  }
}

} // namespace looplift

#endif
