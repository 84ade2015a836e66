#include "launch/operand.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <optional>
#include <span>
#include <utility>

namespace looplift {
namespace {

/// Whether the cells of a box with these strides adjoin, from the last subscript outwards.
bool leaveNoGap(std::span<const Range> box, const std::int64_t *steps) {
  std::int64_t span = 1;
  for (std::size_t at = box.size(); at-- > 0;) {
    if (box[at].size() > 1 && steps[at] != span)
      return false;
    span = detail::product(span, box[at].size());
  }
  return true;
}

/// For a box whose last subscript has the stride 1. None if it has too many rows to list.
std::optional<Lattice> latticeOf(std::span<const Range> box, const std::int64_t *steps, Range hull,
                                 int unit) {
  constexpr std::int64_t mostRows = 1 << 22;
  if (box.size() > Lattice::mostAxes + 1 || steps[box.size() - 1] != 1 || hull.empty() ||
      !detail::isBounded(hull))
    return std::nullopt;
  Lattice lattice{hull.first, box.back().size() * unit};
  std::int64_t rows = 1;
  for (std::size_t at = 0; at + 1 < box.size(); ++at) {
    lattice.counts[at] = box[at].size();
    lattice.strides[at] = box[at].size() > 1 ? std::abs(steps[at]) * unit : 0;
    rows = detail::product(rows, box[at].size());
  }
  return rows <= mostRows ? std::optional(lattice) : std::nullopt;
}

} // namespace

void Array::touch(Use use, Certainty certainty, std::initializer_list<Range> indices, Range bytes) {
  auto &operand = *static_cast<Operand *>(this);
  (certainty == Guessed ? operand.guessed : operand.request.touches)
      .add(use, certainty, indices, bytes);
}

void Array::giveWindow(std::int64_t *first, std::int64_t *last, Misses *&misses,
                       int *&missed) const {
  const auto &operand = *static_cast<const Operand *>(this);
  for (int level = 0; level <= operand.request.rank; ++level) {
    const Range range = operand.guess != nullptr ? operand.window[level] : anything();
    first[level] = range.first;
    last[level] = range.last;
  }
  misses = operand.misses;
  missed = operand.missed;
}

void Array::touchCells(Use use, const Range *box, int rank, const std::int64_t *steps,
                       const int *offsets, std::size_t count) {
  auto &operand = *static_cast<Operand *>(this);
  const int tables = operand.request.rank;
  const std::span<const Range> inRow(box + tables, box + rank);
  const bool adjoin = use != Read && leaveNoGap(inRow, steps);
  if (use == Overwrite && !adjoin)
    use = Write;
  // Other threads may store to the bytes between the cells, so those must not count as written.
  const bool listsRows =
      use == Write && !adjoin && count <= 1 && tables == 0 && operand.request.thread != 0;
  const auto offset = [&](std::size_t list, int at) {
    return count == 0 ? 0 : offsets[(list * rank) + at];
  };
  for (std::size_t first = 0, last = 0; first < std::max<std::size_t>(count, 1); first = ++last) {
    // Neighbours in one row are one touch.
    while (last + 1 < count &&
           std::equal(offsets + (first * rank), offsets + ((first + 1) * rank) - 1,
                      offsets + ((last + 1) * rank)))
      ++last;
    Range rows[maxTables];
    Range cells = 0;
    for (int at = 0; at < rank; ++at) {
      const Range indices = box[at] + Range(offset(first, at), offset(last, at));
      if (at < tables)
        rows[at] = indices;
      else
        cells = cells + (indices * steps[at - tables]);
    }
    const Range hull = bytes(cells * operand.unit, operand.unit);
    const auto lattice = listsRows ? latticeOf(inRow, steps, hull, operand.unit) : std::nullopt;
    TouchList &touches = operand.request.touches;
    touches.add(lattice ? Read : use, Certain, std::span(rows, tables), hull,
                adjoin && first == last);
    if (lattice)
      touches.lattices.push_back(*lattice);
  }
}

bool Array::recall(std::initializer_list<std::int64_t> key) {
  auto &operand = *static_cast<Operand *>(this);
  for (const KeyedTouches &known : operand.state->keyed)
    if (std::ranges::equal(known.key, key, std::equal_to())) {
      operand.share(known.touches);
      return true;
    }
  operand.keyed = true;
  operand.key = key;
  return false;
}

void Array::visitRow(Use use, std::initializer_list<std::int64_t> indices, Range bytes) {
  static_cast<Operand *>(this)->visits.add(use, indices, bytes);
}

void Array::claim(Use use, std::initializer_list<std::int64_t> indices, std::int64_t byte,
                  std::int64_t iteration) {
  if (auto &operand = *static_cast<Operand *>(this); operand.followsClaims)
    operand.claims.add(use == Write, indices, byte, iteration);
  else
    operand.skippedClaims = true;
}

void Array::steersInspector() { static_cast<Operand *>(this)->steers = true; }

void Array::steersBySparedMembers() {
  steersInspector();
  static_cast<Operand *>(this)->spares = true;
}

void Array::mayCoincide(int group) { static_cast<Operand *>(this)->group = group; }

void Array::holdsStructs(int words, int wordSize) {
  static_cast<Operand *>(this)->structs = {words, wordSize};
}

void Array::staysOnHost() { static_cast<Operand *>(this)->needsMirror = false; }

void Array::mayBePacked() { static_cast<Operand *>(this)->request.mayBePacked = true; }

Range Array::transposed() const {
  const View &view = static_cast<const Operand *>(this)->placed();
  return view.mirror ? view.mirror->form.transposedFrom(view.place.origin) : Range();
}

std::shared_ptr<const TouchList> Operand::takeVisits() {
  for (const Use use : {Read, Write})
    if (const Range bytes = std::exchange(flatVisits[use == Write ? 1 : 0], {}); !bytes.empty())
      visits.add(use, {}, bytes);
  return visits.finish();
}

void Operand::share(const std::shared_ptr<const TouchList> &list) {
  if (sharedCount == request.shared.size())
    request.shared.push_back(list);
  else if (request.shared[sharedCount] != list)
    request.shared[sharedCount] = list;
  ++sharedCount;
}

void Operand::point() {
  const View &placed = this->placed();
  char *cells = placed.mirror ? placed.mirror->cells.get() : nullptr;
  allocationBegin = cells;
  allocationEnd = cells != nullptr ? cells + placed.mirrorSize : nullptr;
  if (placed.mirror && placed.place.countsSlots) {
    origin = cells;
    rowStarts = reinterpret_cast<Address>(placed.mirror->starts.get()) +
                (placed.place.origin * sizeof(std::int64_t));
    std::ranges::copy(placed.place.strides, strides);
    return;
  }
  origin = reinterpret_cast<char *>(reinterpret_cast<Address>(cells) + placed.place.origin);
  rowStarts = 0;
  for (int level = 0; level < request.rank; ++level)
    strides[level] = placed.place.strides[level] >> std::countr_zero(static_cast<unsigned>(unit));
}

bool Operand::isNarrow() const {
  const View &view = placed();
  if (view.place.countsSlots)
    return false;
  if (structs.words == 0 || !view.mirror)
    return view.reach < double{INT32_MAX} * unit;
  const Span bytes = view.footprint.all.hull();
  const Range whole = transposed();
  return view.reach + Form::mostBlockBytes < double{INT32_MAX} * unit &&
         static_cast<std::int64_t>(bytes.begin - request.root) >= whole.first * structs.bytes() &&
         static_cast<std::int64_t>(bytes.end - request.root) <= (whole.last + 1) * structs.bytes();
}

} // namespace looplift
