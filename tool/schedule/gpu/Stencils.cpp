// Finds the launches that are stencils, and puts their code in terms of fields.
//   v[i][j] = u[i - 1][j] + u[i + 1][j] * w[i];       fields v, u and w, the last constant along x
// A flat array gives the same fields as one behind tables, and so does one in scratch memory.
#include "analysis/Work.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <algorithm>
#include <cmath>

namespace looplift::gpu {
namespace {

using namespace ir;
using transform::Context;
using transform::Outcome;
using Kind = Stmt::Kind;

constexpr int FurthestOffset = 8;
/// Each is a parameter of the kernel.
constexpr std::size_t MostFields = 64;

bool loadsUnderCondition(Expr expr) {
  return anyOf(expr, [](Expr part) {
    const bool isLazy = part->op == Op::Select || part->op == Op::And || part->op == Op::Or;
    return isLazy && std::any_of(part->operands.begin() + 1, part->operands.end(), hasLoad);
  });
}

/// Cells outside the box are computed too, from any values, and that must do no harm.
bool isStraight(const Body &body, bool isConditional) {
  return std::ranges::all_of(body, [&](const Stmt &stmt) {
    const auto suits = [&](Expr operand) {
      return analysis::takesAnyValues(operand) &&
             !(isConditional ? hasLoad(operand) : loadsUnderCondition(operand));
    };
    return (stmt.kind == Kind::Assign || isOrderedSum(stmt) || stmt.kind == Kind::Declare ||
            stmt.kind == Kind::If) &&
           (!stmt.target || stmt.target->op == Op::Variable || (isStore(stmt) && !isConditional)) &&
           std::ranges::all_of(operandsOf(stmt), suits) && isStraight(stmt.body, true) &&
           isStraight(stmt.otherwise, true);
  });
}

/// Takes whole strides out of `rest`, the outermost first.
Offset takeOffset(Polynomial &rest, const std::vector<Polynomial> &strides) {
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
  explicit StencilFinder(const SiteIR &site) : site(site) {}

  bool add(const Box &box) {
    if (std::ranges::any_of(box.axes, [](const Axis &axis) { return axis.step != 1; }))
      return false;
    Stencil::Pattern &pattern = stencil.patterns.emplace_back(box.code);
    for (Section &section : pattern.code) {
      if (!isStraight(section.body, false) || !rewriteCells(section.body, box))
        return false;
      noteUses(section.body, pattern);
    }
    return stencil.fields.size() <= MostFields && writesAtOneOffset(pattern);
  }

  Stencil stencil;

private:
  bool rewriteCells(Body &body, const Box &box) {
    const analysis::Variance variance(body);
    bool fits = true;
    transform::replaceLoads(body, [&](Expr load) {
      const Expr tap = fits && arrayOf(load) != site.draws ? tapOf(load, box, variance) : Expr();
      fits = static_cast<bool>(tap);
      return tap;
    });
    return fits;
  }

  void noteUses(const Body &body, Stencil::Pattern &pattern) const {
    const auto note = [&](Expr cell, bool writes) {
      Stencil::Use &use = pattern.uses[stencil.fieldOf(cell)];
      use.offsets.insert(offsetOf(cell));
      (writes ? use.written : use.read) = true;
    };
    forEachStmt(body, [&](const Stmt &stmt) {
      if (stmt.value)
        explore(stmt.value, [&](Expr part) {
          if (part->op == Op::Load)
            note(part, false);
          return true;
        });
      if (isStore(stmt))
        note(stmt.target, true);
    });
  }

  [[nodiscard]] bool writesAtOneOffset(const Stencil::Pattern &pattern) const {
    for (const auto &[field, use] : pattern.uses)
      for (const auto &[other, otherUse] : pattern.uses)
        if (use.written &&
            stencil.fields[other].buffer.array == stencil.fields[field].buffer.array &&
            (other != field || use.offsets.size() > 1))
          return false;
    return true;
  }

  /// Nothing unless the cell's place on the device is linear in the thread's counters.
  [[nodiscard]] std::optional<Buffer> fieldAt(Expr load, const Box &box,
                                              const analysis::Variance &variance) const {
    const Layout &layout = site.arrays.at(arrayOf(load));
    if (!layout.cell || layout.unit != sizeOf(load->type) || layout.structs ||
        !provenanceOf(load).loads.empty())
      return std::nullopt;
    Buffer field{arrayOf(load), 0, std::vector<Polynomial>(3), byteOf(load)};
    for (std::size_t row = 0; row < layout.rowStrides.size(); ++row)
      field.origin +=
          polynomialOf(load[0][row]) * Polynomial::atom(layout.rowStrides[row]) * layout.unit;
    for (std::size_t axis = 0; axis < box.axes.size(); ++axis) {
      const Expr counter = box.axes[axis].counter;
      Polynomial &stride = field.strides[slotOfAxis(axis, box.axes.size())];
      for (const auto &[monomial, coefficient] : field.origin.terms())
        if (Monomial rest = monomial; std::erase(rest, counter) == 1)
          stride += Polynomial(rest, coefficient);
      field.origin = field.origin - (stride * Polynomial::atom(counter));
    }
    const auto isFixed = [&](const Polynomial &value) {
      return !variance.varies(value) && std::ranges::none_of(box.axes, [&](const Axis &axis) {
        return analysis::uses(value, axis.counter);
      });
    };
    return isFixed(field.origin) && std::ranges::all_of(field.strides, isFixed)
               ? std::optional(field)
               : std::nullopt;
  }

  /// The Load of the same cell in a field, or null.
  Expr tapOf(Expr original, const Box &box, const analysis::Variance &variance) {
    std::optional<Buffer> field = fieldAt(original, box, variance);
    if (!field)
      return {};
    Offset offset{};
    const auto known = std::ranges::find_if(stencil.fields, [&](const Stencil::Field &other) {
      if (other.buffer.array != field->array || other.buffer.strides != field->strides)
        return false;
      Polynomial rest = field->origin - other.buffer.origin;
      offset = takeOffset(rest, field->strides);
      return rest.isZero();
    });
    if (known != stencil.fields.end()) {
      field = known->buffer;
    } else {
      offset = takeOffset(field->origin, field->strides);
      stencil.fields.push_back({*field, original->type});
    }
    std::vector<Polynomial> subscripts(offset.begin(), offset.end());
    for (std::size_t axis = 0; axis < box.axes.size(); ++axis)
      subscripts[slotOfAxis(axis, box.axes.size())] += Polynomial::atom(box.axes[axis].counter);
    return load(original->type, cell(*field, subscripts));
  }

  const SiteIR &site;
};

} // namespace

Outcome findStencils(SiteIR site, Context & /*context*/) {
  for (Launch &launch : site.launches) {
    StencilFinder finder(site);
    if (!launch.waves &&
        std::ranges::all_of(launch.boxes, [&](const Box &box) { return finder.add(box); }))
      launch.stencil = std::move(finder.stencil);
  }
  return site;
}

} // namespace looplift::gpu
