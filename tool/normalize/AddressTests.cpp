// Takes tests of addresses out of the Requires in loops, which the launch can then establish.
//   for j ... require &a[j * n] == 0 || n >= 0      for j ... require n >= 0
#include "ir/Address.h"
#include "normalize/Passes.h"

namespace looplift::normalize {
namespace {

using namespace ir;

/// The same as the condition, or stricter.
Expr withoutTests(Expr condition) {
  if (condition->op != Op::Or)
    return condition;
  const Expr first = condition[0];
  const Expr rest = withoutTests(condition[1]);
  const bool testsForNull = first->op == Op::Equal && first[1] == zero(Type::Pointer) &&
                            hasSubscript(first[0]) && !mentions(rest, baseOf(first[0]));
  const bool testsAlignment = anyOf(first, [](Expr part) {
    return (part->op == Op::Remainder || part->op == Op::BitAnd) && part[0]->op == Op::Convert &&
           part[0][0]->type == Type::Pointer;
  });
  return testsForNull || testsAlignment ? rest : binary(Op::Or, first, rest);
}

} // namespace

void dropAddressTests(Body &body) {
  changeEachStmt(body, [](Stmt &loop) {
    if (isLoop(loop))
      changeEachStmt(loop.body, [](Stmt &stmt) {
        if (stmt.kind == Stmt::Kind::Require && !stmt.limit)
          stmt.value = withoutTests(stmt.value);
      });
  });
}

} // namespace looplift::normalize
