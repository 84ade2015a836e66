// p = grid[n]; while (*p < x) p++;      row = n; p = 0; while (grid[row][p] < x) p = p + 1;
// It comes last, for the pointers that neither a counted loop nor a choice has explained.
#include "ir/Address.h"
#include "ir/Liveness.h"
#include "ir/Polynomial.h"
#include "normalize/Passes.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>
#include <utility>

namespace looplift::normalize {
namespace {

using namespace ir;

/// The way to a row, with `change` applied to its subscripts from the root on.
Expr withSubscripts(Expr way, llvm::function_ref<Expr(Expr)> change) {
  if (!isStep(way) && way->op != Op::Load)
    return way;
  std::vector<Expr> operands = way->operands;
  operands[0] = withSubscripts(way[0], change);
  if (way->op == Op::Index)
    operands[1] = change(way[1]);
  return withOperands(way, std::move(operands));
}

/// What the steps from each base have as their common divisor, in bytes.
std::int64_t unitOf(Expr pointer) {
  const Expr base = baseOf(pointer);
  const std::int64_t own = (polynomialOf(pointer) - polynomialOf(base)).content();
  return base->op == Op::Select ? std::gcd(own, std::gcd(unitOf(base[1]), unitOf(base[2]))) : own;
}

/// The pointer variables that a loop both sets and reads.
ExprSet movingIn(const Body &body) {
  ExprSet moving;
  for (const Stmt &stmt : body) {
    if (!isLoop(stmt)) {
      moving.merge(movingIn(stmt.body));
      moving.merge(movingIn(stmt.otherwise));
      continue;
    }
    const Effects effects = effectsOf(stmt);
    for (const Expr storage : effects.assigned)
      if (storage->op == Op::Variable && storage->type == Type::Pointer &&
          effects.read.contains(storage))
        moving.insert(storage);
  }
  return moving;
}

class Offsetter {
public:
  Offsetter(const Body &body, const ExprSet &live)
      : live(live), given(Liveness(body, live).atStart()), assigned(effectsOf(body).assigned) {
    forEachStmt(body, [&](const Stmt &stmt) {
      if (stmt.kind == Stmt::Kind::Assign && stmt.target->op == Op::Variable &&
          stmt.target->type == Type::Pointer)
        values[stmt.target].push_back(stmt.value);
    });
    findWays();
  }

  bool run(Body &body, const ExprSet &moving) {
    for (const auto &[pointer, found] : ways)
      if (isSteady(found) && llvm::any_of(moving, [&](Expr one) {
            return ways.contains(one) && ways.at(one) == found;
          }))
        add(pointer, *found.begin());
    if (forms.empty())
      return false;
    forEachBody(body, [&](Body &list) {
      Body changed;
      for (Stmt &stmt : list)
        append(changed, forms.contains(stmt.target) ? replace(stmt) : Body{std::move(stmt)});
      list = std::move(changed);
    });
    ExprMap spelled;
    for (const auto &[pointer, form] : forms)
      spelled[pointer] = spell(form);
    substitute(body, spelled);
    // One that is given keeps its value on entry, from which the others count, to the very end.
    Body last;
    for (const auto &[pointer, form] : forms) {
      if (given.contains(pointer))
        body.insert(body.begin(), assign(form.parts.back(), constant(0), body.front().where));
      if (live.contains(pointer))
        (given.contains(pointer) ? last : body)
            .push_back(assign(pointer, spelled.at(pointer), body.back().where));
    }
    append(body, std::move(last));
    return true;
  }

private:
  struct Form {
    /// With `hole` for each subscript.
    Expr way;
    /// Variables for those, and last for the offset within the row.
    std::vector<Expr> parts;
  };

  void findWays() {
    for (const auto &[pointer, own] : values)
      ways[pointer] = given.contains(pointer) ? ExprSet{pointer} : ExprSet();
    for (bool grew = true; std::exchange(grew, false);)
      for (const auto &[pointer, own] : values)
        for (const Expr value : own)
          for (const Expr base : basesOf(value))
            for (const Expr way : values.contains(base)
                                      ? ways[base]
                                      : ExprSet{withSubscripts(base, [&](Expr) { return hole; })})
              grew |= ways[pointer].insert(way).second;
  }

  /// Whether it is one way that never changes. No code stores pointers.
  [[nodiscard]] bool isSteady(const ExprSet &found) const {
    if (found.size() != 1)
      return false;
    const Expr way = *found.begin();
    if (values.contains(way))
      return ways.at(way) == found;
    return !anyOf(way, [&](Expr part) {
      return assigned.contains(part) || (part->op == Op::Load && part->type != Type::Pointer);
    });
  }

  void add(Expr pointer, Expr way) {
    Form &form = forms[pointer] = {way};
    withSubscripts(way, [&](Expr subscript) {
      form.parts.push_back(variable(pointer->name + "_row", Type::I64));
      return subscript;
    });
    form.parts.push_back(variable(pointer->name, Type::I64));
    for (const Expr value : values.at(pointer))
      units[way] = std::gcd(units[way], unitOf(value));
  }

  [[nodiscard]] std::int64_t unitIn(const Form &form) const {
    return std::max<std::int64_t>(units.at(form.way), 1);
  }

  [[nodiscard]] Expr spell(const Form &form) const {
    auto part = form.parts.begin();
    return index(withSubscripts(form.way, [&](Expr) { return *part++; }), form.parts.back(),
                 constant(unitIn(form)));
  }

  [[nodiscard]] std::vector<Expr> partsOf(Expr pointer, std::int64_t unit) const {
    const Expr base = baseOf(pointer);
    std::vector<Expr> parts;
    if (base->op == Op::Select) {
      const std::vector<Expr> otherwise = partsOf(base[2], unit);
      for (const Expr then : partsOf(base[1], unit))
        parts.push_back(select(base[0], then, otherwise[parts.size()]));
    } else if (const auto form = forms.find(base); form != forms.end()) {
      parts = form->second.parts;
    } else {
      withSubscripts(base, [&](Expr subscript) { return parts.emplace_back(subscript); });
      parts.push_back(constant(0));
    }
    const Polynomial steps = polynomialOf(pointer) - polynomialOf(base);
    parts.back() = binary(Op::Add, parts.back(), steps.dividedBy(unit).toExpr());
    return parts;
  }

  /// All parts of the new value are taken before any is set.
  [[nodiscard]] Body replace(const Stmt &stmt) const {
    const Form &form = forms.at(stmt.target);
    Body taken;
    Body set;
    if (stmt.kind == Stmt::Kind::Declare) {
      for (const Expr part : form.parts)
        set.push_back(declare(part, stmt.where));
      return set;
    }
    for (const auto [part, value] : llvm::zip(form.parts, partsOf(stmt.value, unitIn(form)))) {
      if (part == value)
        continue;
      const Expr temporary = variable("", Type::I64);
      taken.push_back(assign(temporary, value, stmt.where));
      set.push_back(assign(part, temporary, stmt.where));
    }
    append(taken, std::move(set));
    return taken;
  }

  const ExprSet &live;
  /// What brings a value in.
  ExprSet given;
  ExprSet assigned;
  Expr hole = variable("", Type::I64);
  /// Of each pointer variable: what is assigned to it, and the rows that it may point into.
  std::map<Expr, std::vector<Expr>> values;
  std::map<Expr, ExprSet> ways;
  std::map<Expr, Form> forms;
  /// For each way: the bytes that its offsets count in.
  std::map<Expr, std::int64_t> units;
};

} // namespace

ExprSet basesOf(Expr pointer) {
  const Expr base = baseOf(pointer);
  if (base->op != Op::Select)
    return {base};
  ExprSet bases = basesOf(base[1]);
  bases.merge(basesOf(base[2]));
  return bases;
}

bool offsetPointers(Body &body, const ExprSet &live) {
  const ExprSet moving = movingIn(body);
  return !moving.empty() && Offsetter(body, live).run(body, moving);
}

} // namespace looplift::normalize
