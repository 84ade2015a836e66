// Keeps a nest on the host if the device's libm may be further off than --fp allows.
//   for (i...) y[i] = lgamma(x[i]);      only under --fp=fast
#include "ir/Intrinsic.h"
#include "transform/Pass.h"

#include <fmt/format.h>

namespace looplift::transform {
namespace {

using namespace ir;

std::optional<Refusal> findCall(const Nest &nest, Accuracy accuracy) {
  std::optional<Refusal> found;
  forEachStmt(nest.body, [&](const Stmt &stmt) {
    for (const Expr operand : operandsOf(stmt))
      explore(operand, [&](Expr call) {
        if (found || !calleeOf(call) || factsOf(*calleeOf(call)).accuracy != accuracy)
          return !found;
        const IntrinsicFacts &facts = factsOf(*calleeOf(call));
        found = {Reason::ExactArithmetic, stmt.where,
                 fmt::format("the device's '{}' may {}",
                             facts.form == IntrinsicFacts::Form::Libm ? calleeName(call)
                                                                      : std::string(facts.library),
                             accuracy == Accuracy::Loose
                                 ? "be many ulps off, which only --fp=fast allows"
                                 : "round differently")};
        return false;
      });
  });
  return found;
}

} // namespace

Outcome checkAccuracy(SiteIR site, Context &context) {
  const Arithmetic arithmetic = context.options.arithmetic;
  for (const NestPtr &nest : site.nests()) {
    const std::optional<Refusal> loose = findCall(*nest, Accuracy::Loose);
    if (loose && arithmetic != Arithmetic::Fast)
      return *loose;
    const std::optional<Refusal> rounded = findCall(*nest, Accuracy::Rounded);
    if (rounded && arithmetic == Arithmetic::Exact)
      return *rounded;
    site.rounds = site.rounds || rounded;
  }
  site.rounds = site.rounds || arithmetic == Arithmetic::Fast;
  return site;
}

} // namespace looplift::transform
