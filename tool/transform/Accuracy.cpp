// Chooses the device's function for each call to libm, or keeps the nest on the host if that may be
// further off than --fp allows.
//   y[i] = exp(x[i]);         glibc's, but under --fp=fast
//   y[i] = tan(x[i]);         CUDA's, but not under --fp=exact
//   y[i] = lgamma(x[i]);      CUDA's, and only under --fp=fast
#include "ir/Intrinsic.h"
#include "looplift/launch/host_libm.h"
#include "transform/Libm.h"
#include "transform/Rewriting.h"

#include <fmt/format.h>

namespace looplift::transform {
namespace {

using namespace ir;

void forEachCall(const Nest &nest, llvm::function_ref<void(const Stmt &, Expr)> visit) {
  forEachStmt(nest.body, [&](const Stmt &stmt) {
    for (const Expr operand : operandsOf(stmt))
      explore(operand, [&](Expr part) {
        if (calleeOf(part))
          visit(stmt, part);
        return true;
      });
  });
}

/// The lesser functions change between releases of glibc. Where this machine has other ones, the
/// program's probably has too, and its nests would never launch.
std::optional<Intrinsic> twinFor(Expr called) {
  // The compiler probably multiplies or divides, as the kernel then does.
  if (calleeOf(called) == Intrinsic::PowFolded && called[1]->op == Op::Constant &&
      (called[1]->real == 2 || called[1]->real == -1))
    return std::nullopt;
  const std::optional<Intrinsic> twin = glibcTwinOf(*calleeOf(called));
  return twin && (alwaysHasHostBits(called) || hostLibmMatches(libraryName(called).c_str()))
             ? twin
             : std::nullopt;
}

Nest withGlibcCalls(const Nest &nest, Optimizer optimizer) {
  // gcc makes one call of sincos for both.
  ExprSet joined;
  forEachCall(nest, [&](const Stmt &, Expr called) {
    if (calleeOf(called) == Intrinsic::Cos && optimizer == Optimizer::Gcc)
      joined.insert(call(Intrinsic::Sin, called->type, called->operands));
  });
  const auto replace = [&](const auto &self, Expr expr) -> Expr {
    return rewrite(expr, [&](Expr part) {
      const std::optional<Intrinsic> twin = calleeOf(part) ? twinFor(part) : std::nullopt;
      if (!twin)
        return Expr();
      std::vector<Expr> operands;
      for (const Expr operand : part->operands)
        operands.push_back(self(self, operand));
      return call(joined.contains(part) ? Intrinsic::GlibcJointSine : *twin, part->type, operands);
    });
  };
  Nest changed = nest;
  rewriteOperands(changed.body, [&](Expr operand) { return replace(replace, operand); });
  return changed;
}

} // namespace

Outcome checkAccuracy(SiteIR site, Context &context) {
  const Arithmetic arithmetic = context.options.arithmetic;
  if (arithmetic == Arithmetic::Fast) {
    site.rounds = true;
    return site;
  }
  return forEachNest(site, [&](const NestPtr &original) -> NestOutcome {
    Nest nest = withGlibcCalls(*original, site.optimizer);
    std::optional<Refusal> loose;
    std::optional<Refusal> rounded;
    std::set<std::string> names;
    forEachCall(nest, [&](const Stmt &stmt, Expr called) {
      const Accuracy accuracy = factsOf(*calleeOf(called)).accuracy;
      const auto refusal = [&](std::string_view fault) {
        return Refusal{Reason::ExactArithmetic, stmt.where,
                       fmt::format("the device's '{}' may {}", libraryName(called), fault)};
      };
      if (accuracy == Accuracy::Glibc)
        site.glibcCalls.insert(libraryName(called));
      if (accuracy == Accuracy::Loose && !loose)
        loose = refusal("be many ulps off, which only --fp=fast allows");
      if (accuracy == Accuracy::Rounded && !rounded)
        rounded = refusal("round differently");
      if (accuracy == Accuracy::Rounded)
        names.insert(libraryName(called));
    });
    if (loose)
      return *loose;
    if (rounded && arithmetic == Arithmetic::Exact)
      return *rounded;
    for (const std::string &name : names)
      noteRounding(site, nest, name);
    return unchanged(share(std::move(nest)));
  });
}

} // namespace looplift::transform
