// Gives loops one name for sizes that must be equal, so that they fuse and share their strides.
//   require a.rows == b.rows; for i in [0, a.rows) ...; for i in [0, b.rows) ...
// Both loops then count to a.rows. A site whose Requires fail runs none of its loops.
#include "normalize/Passes.h"
#include "normalize/Signs.h"

namespace looplift::normalize {
namespace {

using namespace ir;

/// What stands outside loops is left alone: the launch code may take it to be safe to load.
void substituteInLoops(Body &body, const ExprMap &sizes) {
  for (Stmt &stmt : body) {
    if (stmt.kind == Stmt::Kind::For) {
      rewriteOperands(stmt, [&](Expr operand) { return substitute(operand, sizes); });
      substitute(stmt.body, sizes);
    } else if (stmt.kind == Stmt::Kind::If) {
      substituteInLoops(stmt.body, sizes);
      substituteInLoops(stmt.otherwise, sizes);
    }
  }
}

} // namespace

void shareEqualSizes(Body &body) {
  const Signs signs(body);
  const auto isSize = [&](Expr value) {
    return value->op == Op::Load && isInteger(value->type) && signs.isSteady(value);
  };
  ExprMap sizes;
  const auto firstOf = [&](Expr size) { return sizes.contains(size) ? sizes.at(size) : size; };
  for (const Stmt &stmt : body) {
    if (stmt.kind != Stmt::Kind::Require)
      continue;
    for (const Expr test : conjunctsOf(stmt.value)) {
      if (test->op != Op::Equal || !isSize(test[0]) || !isSize(test[1]))
        continue;
      const Expr kept = firstOf(test[0]);
      const Expr dropped = firstOf(test[1]);
      for (auto &[size, first] : sizes)
        first = first == dropped ? kept : first;
      sizes[dropped] = kept;
    }
  }
  substituteInLoops(body, sizes);
}

} // namespace looplift::normalize
