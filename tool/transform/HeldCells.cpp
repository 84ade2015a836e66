#include "transform/HeldCells.h"

#include "analysis/IndexLists.h"
#include "analysis/Overlap.h"
#include "transform/Invariants.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Access;
using analysis::CellPlace;

class Holder {
public:
  explicit Holder(const Body &body) : accesses(body) {}

  /// Each array's cells are held across the outermost loops that allow it.
  void choose(const Body &list, const std::set<Array> &arrays) {
    for (const Stmt &stmt : list) {
      std::set<Array> left = arrays;
      if (isLoop(stmt) && effectsOf(stmt).left.empty())
        std::erase_if(left, [&](const Array &array) { return hold(stmt, array); });
      choose(stmt.body, left);
      choose(stmt.otherwise, left);
    }
  }

  [[nodiscard]] Body rewrite(const Stmt &original, Stmt stmt) const {
    Body before;
    Body after;
    ExprMap values;
    const Location &where = original.where;
    for (const Held &one : all) {
      const Expr cell = one.uses[0]->load;
      if (one.loop == &original) {
        append(before, {assign(one.value, zero(one.value->type), where),
                        assign(one.isHeld, boolean(false), where)});
        if (llvm::any_of(one.uses, [](const Access *use) { return use->writes; }))
          after.push_back(branch(one.isHeld, {assign(cell, one.value, where)}, {}, where));
      }
      // Whether the statement is sure to use the cell, if it does so at all.
      Expr isUsed;
      for (const Access *use : one.uses) {
        if (use->stmt == &original)
          values[use->load] = one.value;
        const Stmt *opened = loopOpenedBy(*use);
        if (opened == &original && !isUsed)
          isUsed = withinLimit(original, original.value);
        else if (!opened && use->stmt == &original)
          isUsed = boolean(true);
      }
      if (isUsed)
        before.push_back(branch(
            binary(Op::And, unary(Op::Not, one.isHeld), isUsed),
            {assign(one.value, cell, where), assign(one.isHeld, boolean(true), where)}, {}, where));
    }
    for (Expr *part : {&stmt.target, &stmt.value, &stmt.limit})
      *part = *part ? substitute(*part, values) : Expr();
    before.push_back(std::move(stmt));
    append(before, std::move(after));
    return before;
  }

  [[nodiscard]] ExprMap cells() const {
    ExprMap found;
    for (const Held &one : all)
      found[one.value] = one.uses[0]->load;
    return found;
  }

private:
  struct Held {
    const Stmt *loop;
    CellPlace place;
    Expr value;
    Expr isHeld;
    std::vector<const Access *> uses;
  };

  /// The loop in front of which the cell can be loaded, as it is among the first things that it
  /// uses.
  [[nodiscard]] const Stmt *loopOpenedBy(const Access &use) const {
    const Stmt *loop = use.context.loops.back();
    const auto isTouched = [&](Expr part) {
      return part->op == Op::Load && !analysis::isUntouched(accesses.of(part), accesses);
    };
    const bool opens =
        llvm::any_of(openingOf(*loop), [&](const Stmt &stmt) { return &stmt == use.stmt; });
    return opens && !anyOf(withinLimit(*loop, loop->value), isTouched) ? loop : nullptr;
  }

  /// False unless all that the loop may write of the array are a few cells that stay in place.
  bool hold(const Stmt &loop, const Array &array) {
    std::set<const Stmt *> inside;
    forEachStmt(loop.body, [&](const Stmt &stmt) { inside.insert(&stmt); });
    const ExprSet assigned = effectsOf(loop).assigned;
    const auto changes = [&](Expr part) {
      return assigned.contains(part) ||
             (part->op == Op::Load && !analysis::isUntouched(accesses.of(part), accesses));
    };
    std::vector<Held> cells;
    for (const Access *use : accesses.to(array)) {
      if (!inside.contains(use->stmt) || analysis::isUntouched(*use, accesses))
        continue;
      const CellPlace place(use->load);
      if (!use->guards.empty() || anyOf(use->load[0], changes) ||
          llvm::any_of(cells, [&](const Held &other) {
            return other.place != place && !other.place.liesApartFrom(place);
          }))
        return false;
      const auto known = std::ranges::find(cells, place, &Held::place);
      (known != cells.end() ? *known
                            : cells.emplace_back(&loop, place, variable(array.name(), place.type),
                                                 variable(array.name() + "_held", Type::Bool)))
          .uses.push_back(use);
    }
    llvm::append_range(all, cells);
    return true;
  }

  analysis::Accesses accesses;
  std::vector<Held> all;
};

} // namespace

ExprMap holdCells(Body &body, const Stmt &scope, const std::set<Array> &arrays) {
  Holder holder(body);
  holder.choose(scope.body, arrays);
  ExprMap cells = holder.cells();
  body = expanded(body, [&](const Stmt &original, Stmt stmt) {
    return holder.rewrite(original, std::move(stmt));
  });
  return cells;
}

} // namespace looplift::transform
