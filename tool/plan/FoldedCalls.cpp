#include "plan/FoldedCalls.h"

#include "ir/Math.h"

namespace looplift::plan {
namespace {

using namespace ir;

bool mayBeMultiplied(Expr called) {
  return (libraryName(called->name) == "pow" || called->name == "powf") &&
         (called[1]->op != Op::Constant || called[1]->real == 2 || called[1]->real == -1);
}

bool isInexactInLibm(Expr called) {
  return libraryName(called->name) == called->name &&
         mathFunction(called->name).value_or(Accuracy::Exact) != Accuracy::Exact;
}

/// The same call in long double.
Expr finer(Expr called) {
  std::string name = called->name;
  if (called->type == Type::F32 && name.ends_with('f'))
    name.pop_back();
  return call(name + 'l', called->type, called->operands);
}

} // namespace

void assumeFoldingAgrees(Division &division, Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::Fast)
    return;
  std::vector<Expr> conditions;
  for (const Definition &definition : division.before)
    explore(definition.value, [&](Expr part) {
      if (part->op == Op::Call && mayBeMultiplied(part))
        conditions.push_back(call("looplift::foldsAlike", Type::Bool, part->operands));
      if (part->op == Op::Call && arithmetic == Arithmetic::Exact && isInexactInLibm(part))
        conditions.push_back(call("looplift::isNearest", Type::Bool, {part, finer(part)}));
      return true;
    });
  for (const Expr condition : conditions) {
    const Expr agrees = variable("agrees", Type::Bool);
    division.before.push_back({agrees, condition});
    division.assumptions.push_back(agrees);
  }
}

} // namespace looplift::plan
