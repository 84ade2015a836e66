// Finds the launches that are stencils, and puts their code in terms of fields.
//   v[i][j] = u[i - 1][j] + u[i + 1][j] * w[i];       fields v, u and w, the last constant along x
// A flat array gives the same fields as one behind tables, and so does one in scratch memory.
#include "analysis/Work.h"
#include "schedule/gpu/Fields.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <algorithm>

namespace looplift::gpu {
namespace {

using namespace ir;
using transform::Context;
using transform::Outcome;
using Kind = Stmt::Kind;

/// Each is a parameter of the kernel.
constexpr std::size_t MostFields = 64;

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

  /// The Load of the same cell in a field, or null.
  Expr tapOf(Expr original, const Box &box, const analysis::Variance &variance) {
    const Layout &layout = site.arrays.at(arrayOf(original));
    const std::optional<Buffer> place = linearPlaceOf(original, layout, countersOf(box), variance);
    if (!place || !layout.cell || layout.unit != sizeOf(original->type))
      return {};
    const auto [field, offset] = locate(*place, original->type, stencil.fields);
    std::vector<Polynomial> subscripts(offset.begin(), offset.end());
    for (std::size_t axis = 0; axis < box.axes.size(); ++axis)
      subscripts[slotOfAxis(axis, box.axes.size())] += Polynomial::atom(box.axes[axis].counter);
    return load(original->type, cell(stencil.fields[field].buffer, subscripts));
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
