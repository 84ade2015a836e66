#include "ir/site/Checks.h"

#include "ir/site/Guesses.h"

namespace looplift::ir {

Stmt threadCheck(Expr condition, int mark, Location where) {
  Stmt check = require(condition, std::move(where));
  check.limit = integer(Type::I32, mark);
  return check;
}

int markOf(const Stmt &require) {
  return require.limit ? static_cast<int>(require.limit->integer) : 0;
}

bool hasChecks(const Launch &launch) {
  bool found = false;
  for (const Box &box : launch.boxes)
    for (const Section &section : box.code)
      forEachStmt(section.body, [&](const Stmt &stmt) {
        found = found || stmt.kind == Stmt::Kind::Require ||
                (stmt.kind == Stmt::Kind::Visit && stmt.limit && !isWindowTest(stmt));
      });
  return found;
}

bool isChecked(const SiteIR &site) {
  return site.speculation.horizon || llvm::any_of(site.launches, hasChecks);
}

bool mayLeaveEarly(const SiteIR &site) { return isChecked(site) && !site.speculation.onlyOfPlan; }

bool inspectsPastExits(const SiteIR &site) {
  const auto &inspectors = site.premises.inspectors;
  return !inspectors.empty() &&
         llvm::any_of(llvm::drop_begin(inspectors),
                      [](const Inspector &one) { return hasRequire(one.body); });
}

std::span<const Launch> speculativeLaunchesOf(const SiteIR &site) {
  return {site.launches.begin(), llvm::find_if(llvm::reverse(site.launches), hasChecks).base()};
}

} // namespace looplift::ir
