#include "schedule/gpu/Fields.h"

#include <algorithm>
#include <cmath>

namespace looplift::gpu {
namespace {

using namespace ir;

constexpr int FurthestOffset = 8;

/// Takes whole strides out of `rest`, the outermost first. A member's offset stays.
Offset takeOffset(Polynomial &rest, const std::vector<Polynomial> &strides) {
  Offset offset{};
  for (int axis = 2; axis >= 0; --axis) {
    if (strides[axis].isZero())
      continue;
    const auto &[leading, size] = *std::ranges::max_element(
        strides[axis].terms(), {}, [](const auto &term) { return term.first.size(); });
    const double ratio = static_cast<double>(rest.coefficient(leading)) / static_cast<double>(size);
    const double count = axis == 0 ? std::floor(ratio) : std::round(ratio);
    offset[axis] = std::abs(count) <= FurthestOffset ? static_cast<int>(count) : 0;
    rest = rest - (strides[axis] * offset[axis]);
  }
  return offset;
}

} // namespace

PerAxis<Expr> countersOf(const Box &box) {
  PerAxis<Expr> counters;
  for (std::size_t axis = 0; axis < box.axes.size(); ++axis)
    counters[slotOfAxis(axis, box.axes.size())] = box.axes[axis].counter;
  return counters;
}

std::optional<Buffer> linearPlaceOf(Expr load, const Layout &layout, const PerAxis<Expr> &counters,
                                    const analysis::Variance &variance) {
  if (layout.structs || !provenanceOf(load).loads.empty())
    return std::nullopt;
  Buffer place{arrayOf(load), 0, std::vector<Polynomial>(counters.size()), byteOf(load)};
  for (std::size_t row = 0; row < layout.rowStrides.size(); ++row)
    place.origin +=
        polynomialOf(load[0][row]) * Polynomial::atom(layout.rowStrides[row]) * layout.unit;
  for (std::size_t axis = 0; axis < counters.size(); ++axis) {
    if (!counters[axis])
      continue;
    for (const auto &[monomial, coefficient] : place.origin.terms())
      if (Monomial rest = monomial; std::erase(rest, counters[axis]) == 1)
        place.strides[axis] += Polynomial(rest, coefficient);
    place.origin = place.origin - (place.strides[axis] * Polynomial::atom(counters[axis]));
  }
  const auto isFixed = [&](const Polynomial &value) {
    return !variance.varies(value) && std::ranges::none_of(counters, [&](Expr counter) {
      return counter && analysis::uses(value, counter);
    });
  };
  return isFixed(place.origin) && std::ranges::all_of(place.strides, isFixed) ? std::optional(place)
                                                                              : std::nullopt;
}

std::pair<std::size_t, Offset> locate(Buffer place, Type type,
                                      std::vector<Stencil::Field> &fields) {
  for (std::size_t at = 0; at < fields.size(); ++at) {
    const Buffer &known = fields[at].buffer;
    if (known.array != place.array || known.strides != place.strides || fields[at].type != type)
      continue;
    Polynomial rest = place.origin - known.origin;
    if (const Offset offset = takeOffset(rest, place.strides); rest.isZero())
      return {at, offset};
  }
  const Offset offset = takeOffset(place.origin, place.strides);
  fields.push_back({std::move(place), type});
  return {fields.size() - 1, offset};
}

bool loadsUnderCondition(Expr expr) {
  return anyOf(expr, [](Expr part) {
    const bool isLazy = part->op == Op::Select || part->op == Op::And || part->op == Op::Or;
    return isLazy && std::any_of(part->operands.begin() + 1, part->operands.end(), hasLoad);
  });
}

} // namespace looplift::gpu
