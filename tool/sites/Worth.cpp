#include "sites/Worth.h"

#include "ir/Walk.h"

#include <algorithm>

namespace looplift::sites {
namespace {

/// A smaller program costs little to translate, and says too little about its purpose.
constexpr std::size_t manyNests = 32;

bool isFloatArithmetic(ir::Expr expr) {
  return isFloat(expr->type) && expr->op != ir::Op::Select &&
         (expr->operands.size() == 2 || expr->op == ir::Op::Call);
}

bool isNumerical(const ir::NestPtr &nest) {
  const std::size_t axes = ir::parallelLoopsOf(*nest).size();
  bool found = axes > 1;
  ir::forEachStmt(nest->body, [&](const ir::Stmt &stmt) {
    found = found || (stmt.kind == ir::Stmt::Kind::Reduce && isFloat(stmt.target->type) &&
                      stmt.reduction.kind == ir::Reduction::Kind::Fold);
    for (const ir::Expr operand : ir::operandsOf(stmt))
      found = found || (operand && ir::anyOf(operand, isFloatArithmetic));
  });
  return found && axes > 0;
}

bool isNumericalSite(const Site &site) {
  return site.kind != Site::Kind::HostOnly && std::ranges::any_of(site.plan.nests(), isNumerical);
}

} // namespace

std::optional<ir::Refusal> findNothingToGain(const Sites &sites, const ir::Options &options) {
  const std::size_t moved = std::ranges::count_if(
      sites.verdicts, [](const ir::Verdict &verdict) { return !verdict.refusal; });
  if (!options.only.empty() || sites.verdicts.size() < manyNests ||
      2 * moved >= sites.verdicts.size() || std::ranges::any_of(sites.all, isNumericalSite))
    return std::nullopt;
  return ir::Refusal{ir::Reason::TooSmall,
                     {},
                     "this program's parallel loops only handle integers in one dimension, which "
                     "would not pay for guarding the rest; --only moves a nest all the same"};
}

} // namespace looplift::sites
