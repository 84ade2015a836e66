#include "plan/Footprints.h"

#include "plan/Tiles.h"

#include <algorithm>
#include <deque>

namespace looplift::plan {
namespace {

using namespace ir;
using analysis::Access;
using analysis::Array;
using analysis::Interval;
using analysis::Ranges;

/// For accesses that differ by constants, and span that many bytes.
bool leaveNoGap(const std::vector<const Access *> &together, std::int64_t width) {
  std::set<std::int64_t> bytes;
  for (const Access *access : together)
    for (int byte = 0; byte < access->width(); ++byte)
      bytes.insert(access->byte.coefficient({}) + byte);
  return std::ssize(bytes) == width;
}

class Builder {
public:
  Builder(const Piece &piece, const Division &division, const std::set<Array> &read)
      : piece(piece), accesses(piece.accesses), division(division), read(read) {}

  Footprint footprint;

  void addTouches() {
    // Accesses a few bytes apart in one row are one box.
    std::map<std::tuple<std::size_t, Array, bool, std::vector<Polynomial>, Polynomial>,
             std::vector<const Access *>>
        neighbours;
    for (const Access &access : accesses.all)
      if (!accesses.rereads(access))
        neighbours[{zoneOf(access.context), access.array, access.writes, access.rows,
                    access.byte - access.byte.coefficient({})}]
            .push_back(&access);
    for (const auto &[key, together] : neighbours)
      addTouch(together);
  }

  void addObligations() {
    for (const analysis::Obligation &obligation : accesses.obligations) {
      const std::size_t zone = zoneOf(obligation.context);
      if (const Expr proof =
              obligation.provable ? ranges[zone].always(obligation.provable) : Expr())
        footprint.zones[zone].checks.push_back(proof);
      else
        footprint.probes.push_back({.at = &obligation, .value = obligation.condition});
    }
  }

  void addExtents() {
    for (const Stmt *loop : piece.threads) {
      if (accesses.isRectangular(*loop))
        continue;
      const Expr tile = tileTrips(accesses, *loop);
      widen(footprint.extents[loop] = newSlot(loop->target->name + "_trips"),
            accesses.loops.at(loop),
            polynomialOf(tile ? binary(Op::Min, tile, tripBound(*loop)) : tripBound(*loop)));
    }
    for (const auto &[array, copy] : piece.privates) {
      if (copy.localBytes)
        continue;
      const Interval slot = footprint.privateBytes[array] = newSlot(array.root->name + "_used");
      for (const Access &access : accesses.all)
        if (access.array == array && access.writes)
          widen(slot, access, access.byte);
    }
  }

  void addStrideChecks() {
    for (const auto &[array, strides] : accesses.strides)
      if (!piece.scatters.contains(array) && !piece.atomics.contains(array) &&
          !piece.privates.contains(array))
        addStrideCheck(array, strides);
  }

private:
  std::size_t zoneOf(const analysis::Context &context) {
    const auto known = std::ranges::find(contexts, context);
    if (known != contexts.end())
      return known - contexts.begin();
    contexts.push_back(context);
    const Ranges &made = ranges.emplace_back(accesses, context);
    Zone &zone = footprint.zones.emplace_back(Zone{made.counters(), made.invariants()});
    if (piece.part.guard != boolean(true))
      zone.conditions.insert(zone.conditions.begin(), piece.part.guard);
    return contexts.size() - 1;
  }

  Interval newSlot(const std::string &name) {
    return footprint.slots.emplace_back(Interval::variable(name));
  }

  void widen(const Interval &slot, const analysis::Occurrence &at, const Polynomial &value) {
    const std::size_t zone = zoneOf(at.context);
    if (const std::optional<Interval> range = ranges[zone].of(value))
      footprint.zones[zone].widenings.push_back({slot, *range});
    else
      footprint.probes.push_back({.at = &at, .slot = slot, .value = value.toExpr()});
  }

  /// The counters of an access that visits every row of its box, and both ends of each.
  [[nodiscard]] std::optional<ExprSet> countersIfExact(const Access &access) const {
    ExprSet used;
    for (const Polynomial &row : access.rows) {
      const Expr counter = accesses.soleCounter(row);
      const bool steady = std::ranges::any_of(access.context.loops, [&](const Stmt *loop) {
        return loop->target == counter && std::abs(loop->step * row.coefficient({counter})) == 1;
      });
      if (accesses.varies(row) && (!steady || !used.insert(counter).second))
        return std::nullopt;
    }
    ExprSet inRow;
    for (const auto &[monomial, coefficient] : access.byte.terms()) {
      int varying = 0;
      for (const Expr atom : monomial) {
        if (!accesses.varies(atom))
          continue;
        if (!accesses.isCounter(atom) || used.contains(atom) || ++varying > 1)
          return std::nullopt;
        inRow.insert(atom);
      }
    }
    return inRow;
  }

  /// Distinct threads write distinct cells, so as many threads as cells leave no gap.
  [[nodiscard]] Expr fills(const Access &write, std::int64_t width, const ExprSet &inRow,
                           const Interval &bytes, const Ranges &range) const {
    Expr count = constant(width);
    for (std::size_t at = 0; at < write.context.loops.size(); ++at) {
      const Stmt &loop = *write.context.loops[at];
      if (!inRow.contains(loop.target))
        continue;
      if (!piece.isThread(loop) || std::abs(loop.step) != 1)
        return {};
      count = binary(Op::Multiply, count, range.counters()[at].name.size());
    }
    return binary(Op::Equal, count, bytes.size());
  }

  /// Null if it is not known. All of a vector is too much for a few cells that a survey can find.
  [[nodiscard]] Expr sizeOfObject(const Access &access, bool bounded) const {
    if (!access.rows.empty())
      return {};
    if (const auto declared = division.objectBytes.find(access.array.root);
        declared != division.objectBytes.end())
      return constant(declared->second);
    const auto vector = division.capacities.find(access.array.root);
    return bounded && vector != division.capacities.end() ? vector->second : Expr();
  }

  void addTouch(const std::vector<const Access *> &together) {
    const Access &first = **std::ranges::min_element(
        together, {}, [](const Access *access) { return access->byte.coefficient({}); });
    std::int64_t width = 0;
    for (const Access *access : together)
      width = std::max(width, (access->byte - first.byte).coefficient({}) + access->width());
    const std::size_t zone = zoneOf(first.context);
    const Ranges &range = ranges[zone];
    const std::optional<ExprSet> inRow = range.isBox() ? countersIfExact(first) : std::nullopt;
    CellBox touch{first.array, first.writes, inRow.has_value()};
    const std::optional<Interval> starts = range.of(first.byte);
    bool bounded = starts.has_value();
    touch.bytes = starts.value_or(Interval()).bytes(width);
    for (const Polynomial &row : first.rows) {
      const std::optional<Interval> indices = range.of(row);
      bounded = bounded && indices;
      touch.rows.push_back(indices.value_or(Interval()));
    }

    if (const Expr size = sizeOfObject(first, bounded); size && !touch.certain) {
      const Interval whole =
          Interval::between(constant(0), binary(Op::Subtract, size, constant(1)));
      touch.bytes = bounded ? touch.bytes.overlap(whole) : whole;
      touch.certain = bounded = true;
    }
    if (inRow && touch.writes && leaveNoGap(together, width) && piece.isPlain() &&
        !read.contains(first.array))
      touch.fills = fills(first, width, *inRow, touch.bytes, range);
    touch.coarse = !touch.certain;
    if (touch.coarse)
      for (const Access *access : together)
        footprint.probes.push_back({.at = access, .access = access, .optional = bounded});
    if (bounded)
      footprint.zones[zone].touches.push_back(std::move(touch));
  }

  void addStrideCheck(const Array &array, const std::vector<Polynomial> &strides) {
    std::vector<const Access *> all;
    for (const Access &access : accesses.all)
      if (access.array == array)
        all.push_back(&access);
    const std::size_t tables = array.tables.size();
    const bool membersFit = std::ranges::all_of(all, [&](const Access *access) {
      const std::int64_t member = access->subscripts.back().asConstant().value_or(-1);
      return member >= 0 && member + access->width() <= strides[0].asConstant().value_or(0);
    });
    if (strides.size() == 1 || (strides.size() == 2 && membersFit))
      return;
    std::vector<analysis::Dimension> dimensions;
    for (std::size_t at = 0; at < strides.size(); ++at) {
      // Nothing lies outside the outermost subscript, so it need not be known.
      const bool open = at == 0 && std::ranges::any_of(all, [&](const Access *access) {
                          return !ranges[zoneOf(access->context)].of(access->subscripts[tables]);
                        });
      const Interval slot = open ? Interval() : newSlot(array.root->name + "_span");
      for (const Access *access : open ? std::vector<const Access *>() : all) {
        widen(slot, *access, access->subscripts[tables + at]);
        if (at + 1 == strides.size())
          widen(slot, *access, access->subscripts.back() + (access->width() - 1));
      }
      dimensions.push_back({slot, strides[at].toExpr()});
    }
    footprint.conditions.push_back(analysis::areNested(dimensions));
  }

  const Piece &piece;
  const analysis::Accesses &accesses;
  const Division &division;
  const std::set<Array> &read;
  std::vector<analysis::Context> contexts;
  std::deque<Ranges> ranges;
};

} // namespace

Footprint footprintOf(const Piece &piece, const Division &division, const std::set<Array> &read,
                      bool reordered) {
  Builder builder(piece, division, read);
  builder.addTouches();
  builder.addObligations();
  builder.addExtents();
  if (reordered)
    builder.addStrideChecks();
  return std::move(builder.footprint);
}

} // namespace looplift::plan
