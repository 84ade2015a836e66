// The user's compiler may work out a call to libm that the launch code makes, and round otherwise.
//   pow(x, p)       gcc multiplies if it finds that p is 2
//   sinh(beta)      gcc rounds correctly if it finds beta's value, and glibc may not
// Only the compiler knows what it found. So a launch checks that it makes no difference.
#include "ir/Intrinsic.h"
#include "transform/Pass.h"

namespace looplift::transform {
namespace {

using namespace ir;

bool mayBeMultiplied(Expr called, const IntrinsicFacts &facts) {
  return facts.library == factsOf(Intrinsic::Pow).library &&
         (called[1]->op != Op::Constant || called[1]->real == 2 || called[1]->real == -1);
}

bool isInexactInLibm(const IntrinsicFacts &facts) {
  return facts.form == IntrinsicFacts::Form::Libm && facts.accuracy != Accuracy::Exact;
}

} // namespace

Outcome checkFoldedCalls(SiteIR site, Context &context) {
  const Arithmetic arithmetic = context.options.arithmetic;
  if (arithmetic == Arithmetic::Fast)
    return site;
  std::vector<Expr> conditions;
  for (const Definition &definition : site.before)
    explore(definition.value, [&](Expr part) {
      if (const std::optional<Intrinsic> callee = calleeOf(part)) {
        if (mayBeMultiplied(part, factsOf(*callee)))
          conditions.push_back(call(Intrinsic::FoldsAlike, Type::Bool, part->operands));
        if (arithmetic == Arithmetic::Exact && isInexactInLibm(factsOf(*callee)))
          conditions.push_back(call(Intrinsic::IsNearest, Type::Bool, {part}));
      }
      return true;
    });
  // They may load, which only a definition can.
  Premises premises;
  for (const Expr condition : conditions) {
    site.before.push_back({variable("agrees", Type::Bool), condition});
    premises.require(site.before.back().variable, Check::Risk::Unbounded);
  }
  return Proved(std::move(site), std::move(premises));
}

} // namespace looplift::transform
