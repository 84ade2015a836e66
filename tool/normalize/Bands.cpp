// for r: for c in [r - 3, r + 4) band[r][c - r + 3] = x[c];
// for r: for c_offset in [-3, 4) band[r][c_offset + 3] = x[r + c_offset];
// The subscript then stays within its row whatever `r` is, and the rows have their declared size.
// So does a window round a centre that is worked out, if its loop fills a list:
// for x in [cx - 1, cx + 2) near[x - (cx - 1)] = x;      for x_offset in [0, 3) near[x_offset] =
// ...
#include "ir/Address.h"
#include "normalize/Bounds.h"
#include "normalize/Passes.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::normalize {
namespace {

using namespace ir;

/// Whether the bound moves with the diagonal, where it is not clipped.
bool follows(Expr bound, Expr diagonal) {
  if (bound->op == Op::Min || bound->op == Op::Max || bound->op == Op::Select)
    return llvm::any_of(bound->operands, [&](Expr side) { return follows(side, diagonal); });
  if (bound->op == Op::Add && asInteger(bound[1]))
    return follows(bound[0], diagonal);
  return polynomialOf(bound).coefficient({diagonal}) == 1;
}

/// Whether it stores to a cell whose address takes one of the two counters from the other.
bool storesByDistance(const Stmt &loop, Expr diagonal) {
  const auto isDistance = [&](Expr part) {
    const auto takes = [&](Expr taken, Expr from) {
      return mentions(part[0], from) && !mentions(part[1], from) &&
             polynomialOf(part[1]).coefficient({taken}) == 1;
    };
    return part->op == Op::Subtract && isInteger(part->type) &&
           (takes(diagonal, loop.target) || takes(loop.target, diagonal));
  };
  bool found = false;
  forEachStmt(loop.body, [&](const Stmt &stmt) {
    found = found || (isStore(stmt) && anyOf(stmt.target, isDistance));
  });
  return found;
}

void straighten(Stmt &loop, Expr diagonal) {
  const Type type = loop.target->type;
  const Expr offset = variable(loop.target->name + "_offset", type);
  substitute(loop.body, {{loop.target, binary(Op::Add, convert(type, diagonal), offset)}});
  loop.target = offset;
  for (Expr *bound : {&loop.value, &loop.limit})
    *bound = boundLess(*bound, Polynomial::atom(diagonal));
}

/// Whether it is a short loop that starts at what the nest works out, and stores by its distance
/// from there.
bool fillsWindow(const Stmt &loop, const ExprSet &changing, const ExprSet &counters) {
  constexpr std::int64_t Widest = 16;
  if (loop.kind != Stmt::Kind::For || asInteger(tripCount(loop)).value_or(INT64_MAX) > Widest ||
      asInteger(loop.value) || mentionsAny(loop.value, effectsOf(loop).assigned))
    return false;
  const Polynomial start = polynomialOf(loop.value).termsWith([&](Expr atom) {
    return !counters.contains(atom) && mentionsAny(atom, changing);
  });
  const auto goesByDistance = [&](Expr part) {
    if (part->op != Op::Index)
      return false;
    const Polynomial index = polynomialOf(part[1]);
    const std::int64_t factor = index.coefficient({loop.target});
    return factor != 0 && llvm::all_of(start.terms(), [&](const auto &term) {
             return index.coefficient(term.first) == -factor * term.second;
           });
  };
  bool found = false;
  if (!start.isZero())
    forEachStmt(loop.body, [&](const Stmt &stmt) {
      found = found || (isStore(stmt) && anyOf(stmt.target, goesByDistance));
    });
  return found && !Stores(loop, changing).disturb(loop.value);
}

void countFromStart(Stmt &loop) {
  const Type type = loop.target->type;
  const Expr offset = variable(loop.target->name + "_offset", type);
  const Expr value = binary(Op::Add, loop.value, offset);
  changeEachStmt(loop.body, [&](Stmt &stmt) {
    for (Expr *part : {&stmt.target, &stmt.value, &stmt.limit})
      if (*part)
        *part = rewrite(*part, [&](Expr each) {
          return each->op == Op::Load ? substitute(each, {{loop.target, value}}) : Expr();
        });
  });
  const Expr own = variable(loop.target->name, type);
  substitute(loop.body, {{loop.target, own}});
  loop.body.insert(loop.body.begin(), {declare(own, loop.where), assign(own, value, loop.where)});
  loop.limit = boundLess(loop.limit, polynomialOf(loop.value));
  loop.value = zero(type);
  loop.target = offset;
}

void straightenWindows(Body &body) {
  const ExprSet changing = effectsOf(body).assigned;
  ExprSet counters;
  forEachStmt(body, [&](const Stmt &stmt) {
    if (stmt.kind == Stmt::Kind::For)
      counters.insert(stmt.target);
  });
  changeEachStmt(body, [&](Stmt &loop) {
    if (fillsWindow(loop, changing, counters))
      countFromStart(loop);
  });
}

} // namespace

void straightenBands(Body &body) {
  straightenWindows(body);
  changeEachStmt(body, [](Stmt &rows) {
    // The start of a tile is no diagonal.
    if (rows.kind != Stmt::Kind::For || std::abs(rows.step) != 1)
      return;
    changeEachStmt(rows.body, [&](Stmt &loop) {
      if (loop.kind == Stmt::Kind::For && follows(loop.value, rows.target) &&
          follows(loop.limit, rows.target) && storesByDistance(loop, rows.target))
        straighten(loop, rows.target);
    });
  });
}

} // namespace looplift::normalize
