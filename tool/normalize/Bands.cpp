// for r: for c in [r - 3, r + 4) band[r][c - r + 3] = x[c];
// for r: for c_offset in [-3, 4) band[r][c_offset + 3] = x[r + c_offset];
// The subscript then stays within its row whatever `r` is, and the rows have their declared size.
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

} // namespace

void straightenBands(Body &body) {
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
