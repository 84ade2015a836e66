#include "launch/footprint.h"

#include "launch/reasons.h"
#include "memory/coherence.h"
#include "support/entry.h"
#include "support/probe.h"

#include <cstring>

namespace looplift {
namespace {

constexpr std::int64_t maxOffset = std::int64_t{1} << 56;
constexpr double maxTableEntries = 1 << 26;
constexpr double maxBoxVolume = 1e15;
constexpr double maxReservedRows = 1 << 20;

/// The part of `pointer + offsets` at which objects can lie.
Span spanAt(Address pointer, Range offsets) {
  if (offsets.empty() || pointer == 0 || pointer >= userMemory.end)
    return {};
  const auto at = [&](std::int64_t offset) {
    const std::int64_t address =
        static_cast<std::int64_t>(pointer) + std::clamp(offset, -maxOffset, maxOffset);
    return static_cast<Address>(std::max<std::int64_t>(address, -1) + 1);
  };
  const Span span{std::max<Address>(at(offsets.first), 1) - 1, at(offsets.last)};
  return span & userMemory;
}

/// In a flat array: whether a certain touch does all that this one may.
bool isCovered(const Touch &touch, const std::vector<Touch> &all) {
  return std::ranges::any_of(all, [&](const Touch &other) {
    return other.certain() && (other.writes() || !touch.writes()) &&
           other.bytes().first <= touch.bytes().first && touch.bytes().last <= other.bytes().last;
  });
}

/// What the touches of one row come to.
struct RowExtents {
  Range all;
  Range written;
  Range certain;
  Range overwritten;
  /// Whether `written` takes in bytes that the program may leave alone.
  bool writesMore = false;

  /// Touches must come in the order of their first bytes.
  void add(const Touch &touch) {
    const Range bytes = touch.bytes();
    all = hull(all, bytes);
    if (touch.writes()) {
      writesMore |= !touch.storesAll() || (!written.empty() && bytes.first - 1 > written.last);
      written = hull(written, bytes);
    }
    if (touch.certain())
      certain = hull(certain, bytes);
    if (!touch.overwrites())
      return;
    if (overwritten.empty() || bytes.first <= overwritten.last + 1)
      overwritten = hull(overwritten, bytes);
    else if (bytes.size() > overwritten.size())
      overwritten = bytes;
  }
};

class Walker {
public:
  Walker(const Request &request, bool besideOthers)
      : request(request), besideOthers(besideOthers) {}

  std::optional<Walk> run() {
    std::vector<Touch> touches = request.allTouches();
    footprint.hasPossible = std::ranges::any_of(touches, [&](const Touch &touch) {
      return !touch.certain() && (request.rank > 0 || !isCovered(touch, touches));
    });
    if (request.rank == 0)
      walkFlat(touches);
    else if (!touches.empty())
      walkTables(touches);
    if (gaveUp)
      return std::nullopt;
    finishSets();
    Walk result{std::move(footprint), {}};
    const Footprint &found = result.footprint;
    if (!request.hostOnly && found.failure == nullptr && !found.all.empty())
      result.layout = request.rank == 0 ? Layout::flat(request.root, found.all.hull(), request.unit)
                                        : Layout(box, std::move(rows), request.unit);
    return result;
  }

private:
  [[nodiscard]] bool stopped() const { return gaveUp || footprint.failure != nullptr; }
  [[nodiscard]] bool speculates() const { return request.exits != Exits::None; }
  /// Of a flat array, the gaps between its boxes are certain too.
  [[nodiscard]] bool isAllCertain() const { return request.rank > 0 && !footprint.hasPossible; }

  void walkFlat(const std::vector<Touch> &touches) {
    RowExtents whole;
    for (const Touch &touch : touches)
      if (touch.certain())
        whole.certain = hull(whole.certain, touch.bytes());
    // A limit far beyond the array's end shows here, before it costs a mirror.
    if (const Span end = spanAt(request.root, whole.certain.last);
        speculates() && !whole.certain.empty() && readablePart(end).empty())
      footprint.failure = reason::unknownExtent;
    for (const Touch &touch : touches) {
      whole.all = touch.bytes();
      whole.written = touch.writes() ? whole.all : Range{};
      whole.overwritten = touch.overwrites() ? whole.all : Range{};
      whole.writesMore = touch.writes() && !touch.storesAll();
      addRow(request.root, whole);
    }
    addLattices(request.touches);
    for (const auto &list : request.shared)
      addLattices(*list);
  }

  void addLattices(const TouchList &list) {
    if (stopped())
      return;
    for (const auto &[first, size, counts, strides] : list.lattices)
      for (std::int64_t i = 0; i < counts[0]; ++i)
        for (std::int64_t j = 0; j < counts[1]; ++j)
          for (std::int64_t k = 0; k < counts[2]; ++k) {
            const std::int64_t row = first + (i * strides[0]) + (j * strides[1]) + (k * strides[2]);
            written.add(spanAt(request.root, {row, row + size - 1}));
          }
  }

  void walkTables(std::vector<Touch> &touches) {
    std::ranges::sort(touches, {}, [](const Touch &touch) { return touch.bytes().first; });
    box.rank = request.rank;
    for (int level = 0; level < box.rank; ++level)
      box.ranges[level] = indicesOf(touches, level);
    if (box.volume() > maxBoxVolume) {
      footprint.failure = reason::unknownExtent;
      return;
    }
    const auto expected = static_cast<std::size_t>(std::min(box.volume(), maxReservedRows));
    rows.reserve(request.hostOnly ? 0 : expected);
    for (ByteSetBuilder *spans : {&all, &written, &overwritten, &tables[box.rank - 1]})
      spans->reserve(expected);
    descend(0, request.root, touches);
  }

  static Range indicesOf(const std::vector<Touch> &touches, int level) {
    Range range;
    for (const Touch &touch : touches)
      range = hull(range, touch.indices(level));
    return range;
  }

  void descend(int level, Address table, const std::vector<Touch> &touches) {
    const Range range = indicesOf(touches, level);
    if (static_cast<double>(range.last) - static_cast<double>(range.first) > maxTableEntries) {
      footprint.failure = reason::unknownExtent;
      return;
    }
    makeCurrent(hullOf(entryAt(level, table, range.first), entryAt(level, table, range.last)));
    if (level + 1 == request.rank)
      visitRows(level, table, range, touches);
    else
      visitTables(level, table, range, touches);
  }

  void visitTables(int level, Address table, Range range, const std::vector<Touch> &touches) {
    auto &byEntry = touchesByEntry[level];
    byEntry.resize(std::max<std::size_t>(byEntry.size(), range.size()));
    for (const Touch &touch : touches)
      for (auto index = touch.indices(level).first; index <= touch.indices(level).last; ++index)
        byEntry[index - range.first].push_back(touch);
    for (auto index = range.first; index <= range.last && !stopped(); ++index) {
      std::vector<Touch> &inner = byEntry[index - range.first];
      indices[level] = index;
      if (!inner.empty())
        descend(level + 1, follow(level, table, std::ranges::any_of(inner, &Touch::certain)),
                inner);
      inner.clear();
    }
  }

  void visitRows(int level, Address table, Range range, const std::vector<Touch> &touches) {
    extents.assign(range.size(), {});
    for (const Touch &touch : touches)
      for (auto index = touch.indices(level).first; index <= touch.indices(level).last; ++index)
        extents[index - range.first].add(touch);
    for (auto index = range.first; index <= range.last && !stopped(); ++index) {
      const RowExtents &row = extents[index - range.first];
      if (row.all.empty())
        continue;
      indices[level] = index;
      const Address pointer = follow(level, table, !row.certain.empty());
      const Span bytes = addRow(pointer, row);
      if (!bytes.empty() && !request.hostOnly)
        rows.push_back({bytes, pointer, box.slotOf(indices)});
    }
  }

  [[nodiscard]] Span entryAt(int level, Address table, std::int64_t index) const {
    const Table &hop = request.tables[level];
    const Address entry = table + static_cast<Address>(index) * hop.stride + hop.offset;
    return table != 0 && entry < userMemory.end ? Span{entry, entry + sizeof(Address)} & userMemory
                                                : Span{};
  }

  /// The pointer at the current index, or 0 if there is none.
  Address follow(int level, Address table, bool certain) {
    const Span entry = entryAt(level, table, indices[level]);
    if (entry.size() != sizeof(Address) ||
        ((!certain || speculates()) && readablePart(entry) != ByteSet(entry)))
      return 0;
    Address pointer = 0;
    std::memcpy(&pointer, reinterpret_cast<const void *>(entry.begin), sizeof pointer);
    tables[level].add(entry);
    return pointer;
  }

  void makeCurrent(Span entries) {
    auto &coherence = instance<Coherence>();
    if (besideOthers)
      gaveUp = gaveUp || coherence.anyDirty(entries);
    else
      coherence.hostReads(entries);
  }

  /// Whether it is all a part of some array that has not been freed.
  [[nodiscard]] bool isMirrored(Span span) const {
    bool found = false;
    if (!besideOthers && request.rank == 0)
      instance<Coherence>().mirrors.forEachOverlapping(span, [&](const auto &mirror) {
        found = found || mirror->certain.lacking(span, 0).empty();
      });
    return found;
  }

  ByteSet readablePart(Span span) {
    if (isMirrored(span))
      return span;
    auto readable = probe.readablePart(span);
    if (!readable)
      footprint.failure = reason::unknownExtent;
    return readable ? std::move(*readable) : ByteSet();
  }

  /// Returns the hull of what was added.
  Span addRow(Address pointer, const RowExtents &row) {
    const Span sure = spanAt(pointer, row.certain);
    if (!row.certain.empty() &&
        sure.size() != static_cast<Address>(row.certain.last) - row.certain.first + 1)
      footprint.failure = reason::nullPointer;
    footprint.storesAll = footprint.storesAll && !row.writesMore && !speculates();
    if (!isAllCertain())
      certain.add(sure);
    overwritten.add(spanAt(pointer, row.overwritten));
    const Span wanted = spanAt(pointer, row.all);
    const Span stored = spanAt(pointer, row.written);
    // Threads past an exit may touch any of it. Binding probes what only seems to be certain.
    if (speculates() && wanted.size() != static_cast<Address>(row.all.last) - row.all.first + 1)
      footprint.failure = reason::nullPointer;
    Span hull;
    const auto add = [&](Span part) {
      all.add(part);
      written.add(part & stored);
      hull = hullOf(hull, part);
    };
    const Span known = sure.empty() ? Span{} : pagesOf(sure);
    if (request.hostOnly || wanted.empty() || known.contains(wanted)) {
      add(wanted);
      return hull;
    }
    add(wanted & known);
    for (const Span doubt : {wanted & Span{0, known.begin}, wanted & Span{known.end, wanted.end}}) {
      const ByteSet readable = readablePart(doubt);
      if (speculates() && readable != ByteSet(doubt))
        footprint.failure = reason::unknownExtent;
      for (const Span part : readable.spans())
        add(part);
    }
    return hull;
  }

  void finishSets() {
    footprint.all = all.finish();
    const auto shared = [&](const ByteSet &set) {
      return set == footprint.all ? footprint.all : set;
    };
    footprint.written = shared(written.finish());
    if (!request.joint)
      footprint.overwritten = shared(overwritten.finish());
    footprint.certain = isAllCertain() ? footprint.all : shared(certain.finish());
    footprint.needed = footprint.all - footprint.overwritten;
    for (int level = 0; level < request.rank; ++level)
      footprint.tables |= tables[level].finish();
    footprint.hull = hullOf(footprint.all.hull(), footprint.tables.hull());
  }

  const Request &request;
  bool besideOthers;
  Footprint footprint;
  bool gaveUp = false;
  Probe probe;
  RowBox box;
  Indices indices{};
  std::vector<Row> rows;
  std::array<std::vector<std::vector<Touch>>, maxTables> touchesByEntry;
  std::vector<RowExtents> extents;
  ByteSetBuilder all, written, overwritten, certain;
  std::array<ByteSetBuilder, maxTables> tables;
};

} // namespace

std::optional<Walk> walk(const Request &request, bool besideOthers) {
  return Walker(request, besideOthers).run();
}

} // namespace looplift
