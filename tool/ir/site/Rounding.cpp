#include "ir/site/Rounding.h"

namespace looplift::ir {

bool isReordered(const Stmt &stmt) {
  return stmt.kind == Stmt::Kind::Reduce && stmt.reduction.kind == Reduction::Kind::Fold &&
         isFloat(stmt.target->type) && stmt.reduction.order != Reduction::Order::Source;
}

bool givesHostBits(const SiteIR &site) {
  bool reorders = false;
  for (const NestPtr &nest : site.nests())
    forEachStmt(nest->body, [&](const Stmt &stmt) { reorders = reorders || isReordered(stmt); });
  return !site.rounds && !reorders;
}

} // namespace looplift::ir
