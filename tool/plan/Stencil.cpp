#include "plan/Stencil.h"

#include "plan/SitePlan.h"

#include <algorithm>
#include <cmath>

namespace looplift::plan {
namespace {

using namespace ir;
using analysis::Access;

constexpr int FurthestOffset = 8;
/// Each is a parameter of the kernel.
constexpr std::size_t MostFields = 64;

/// Cells outside the box are computed too, from any values, and that must do no harm.
bool isStraight(const Piece &piece) {
  bool straight = piece.isPlain();
  forEachStmt(piece.part.body, [&](const Stmt &stmt) {
    straight = straight && (!isLoop(stmt) || (piece.isThread(stmt) && stmt.step == 1)) &&
               stmt.kind != Stmt::Kind::Block && (!stmt.target || stmt.target->op != Op::Element) &&
               (isLoop(stmt) || std::ranges::all_of(operandsOf(stmt), takesAnyValues));
  });
  return straight && std::ranges::all_of(piece.accesses.all, [](const Access &access) {
           return access.context.exact && access.context.conditions.empty() &&
                  access.guards.empty();
         });
}

/// Takes whole strides out of `rest`, the outermost first.
Offset takeOffset(Polynomial &rest, const PerAxis<Polynomial> &strides) {
  Offset offset{};
  for (int axis = 2; axis >= 0; --axis) {
    if (strides[axis].isZero())
      continue;
    const auto &[leading, size] = *std::ranges::max_element(
        strides[axis].terms(), {}, [](const auto &term) { return term.first.size(); });
    const double count =
        std::round(static_cast<double>(rest.coefficient(leading)) / static_cast<double>(size));
    offset[axis] = std::abs(count) <= FurthestOffset ? static_cast<int>(count) : 0;
    rest = rest - (strides[axis] * offset[axis]);
  }
  return offset;
}

class StencilFinder {
public:
  explicit StencilFinder(const SitePlan &plan) : plan(plan) {}

  bool add(const Group &group) {
    Footwork &work = stencil.groups.emplace_back();
    for (const Piece *piece : group.pieces) {
      if (!isStraight(*piece))
        return false;
      work.taps.emplace_back();
      for (const Access &access : piece->accesses.all) {
        const std::optional<Tap> tap = tapOf(*piece, access);
        if (!tap)
          return false;
        work.taps.back()[access.load] = *tap;
        FieldUse &use = work.uses[tap->field];
        use.offsets.insert(tap->offset);
        (access.writes ? use.written : use.read) = true;
      }
    }
    return stencil.fields.size() <= MostFields && writesAtOneOffset(work);
  }

  Stencil stencil;

private:
  [[nodiscard]] bool writesAtOneOffset(const Footwork &work) const {
    for (const auto &[field, use] : work.uses)
      for (const auto &[other, otherUse] : work.uses)
        if (use.written && stencil.fields[other].array == stencil.fields[field].array &&
            (other != field || use.offsets.size() > 1))
          return false;
    return true;
  }

  Polynomial indexOf(const Access &access) {
    std::vector<Expr> &strides = stencil.tableStrides[access.array];
    Polynomial index = access.byte.dividedBy(access.width());
    for (std::size_t table = 0; table < access.rows.size(); ++table) {
      if (table == strides.size())
        strides.push_back(variable("", Type::I64));
      index += access.rows[table] * Polynomial::atom(strides[table]);
    }
    return index;
  }

  /// Nothing unless the index is linear in the thread's counters.
  std::optional<Field> fieldAt(const Piece &piece, const Access &access) {
    Field field{access.array, access.load->type, indexOf(access)};
    for (std::size_t axis = 0; axis < piece.axes.size(); ++axis) {
      const Expr counter = piece.axes[axis]->target;
      Polynomial &stride = field.strides[slotOfAxis(piece, axis)];
      for (const auto &[monomial, coefficient] : field.origin.terms())
        if (Monomial rest = monomial; std::erase(rest, counter) == 1)
          stride += Polynomial(rest, coefficient);
      field.origin = field.origin - (stride * Polynomial::atom(counter));
      if (piece.accesses.varies(stride))
        return std::nullopt;
    }
    return piece.accesses.varies(field.origin) ? std::nullopt : std::optional(field);
  }

  std::optional<Tap> tapOf(const Piece &piece, const Access &access) {
    const ArrayUse &use = plan.arrays.at(access.array);
    if (!use.cell || use.unit != access.width() || use.records)
      return std::nullopt;
    std::optional<Field> field = fieldAt(piece, access);
    if (!field || field->origin.hasAtom(hasLoad))
      return std::nullopt;
    for (std::size_t at = 0; at < stencil.fields.size(); ++at) {
      const Field &known = stencil.fields[at];
      if (known.array != field->array || known.strides != field->strides)
        continue;
      Polynomial rest = field->origin - known.origin;
      if (const Offset offset = takeOffset(rest, known.strides); rest.isZero())
        return Tap{at, offset};
    }
    const Offset offset = takeOffset(field->origin, field->strides);
    stencil.fields.push_back(std::move(*field));
    return Tap{stencil.fields.size() - 1, offset};
  }

  const SitePlan &plan;
};

} // namespace

std::size_t slotOfAxis(const Piece &piece, std::size_t axis) {
  return piece.axes.size() == 2 ? 2 * axis : axis;
}

std::optional<Stencil> stencilOf(const SitePlan &plan, const Phase &phase) {
  StencilFinder finder(plan);
  for (const Group &group : phase.groups)
    if (!finder.add(group))
      return std::nullopt;
  return std::move(finder.stencil);
}

} // namespace looplift::plan
