#include "analysis/IndexLists.h"

#include "analysis/Overlap.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::analysis {
namespace {

using namespace ir;

bool isSpared(const Access &access, const SiteIR &site) {
  if (access.writes || !access.rows().empty() || !isInteger(access.load->type))
    return false;
  bool spared = true;
  for (const NestPtr &nest : site.asWritten)
    forEachStmt(nest->body, [&](const Stmt &stmt) {
      if (isStore(stmt) && arrayOf(stmt.target) == access.array())
        spared = spared && areOtherMembers(access.load, stmt.target);
    });
  return spared;
}

} // namespace

ExprSet findChangingLoads(const Accesses &accesses, const SiteIR &site) {
  const std::set<Array> written = site.writtenArrays();
  ExprSet loads;
  for (const Access &access : accesses.all)
    if (access.array().space == Space::Scratch ||
        (written.contains(access.array()) && !isSpared(access, site)))
      loads.insert(access.load);
  return loads;
}

std::set<Array> findListedArrays(const Stmt &loop, const Accesses &accesses, const SiteIR &site) {
  const ExprSet changing = findChangingLoads(accesses, site);
  const auto isEntry = [&](Expr part) {
    return part->op == Op::Load && mentions(part, loop.target);
  };
  const auto isOwnCounter = [&](const Polynomial &subscript) {
    return accesses.soleCounter(subscript) == loop.target;
  };
  std::set<Array> listed;
  for (const Array &array : accesses.written) {
    const std::vector<const Access *> all = accesses.to(array);
    // The inspector tells cells apart by their first bytes.
    const auto suits = [&](const Access *access) {
      return access->context.isInside(loop) && !access->reduces() &&
             access->width() == all[0]->width() && access->byte.content() % access->width() == 0 &&
             !mentionsAny(access->load[0], changing) &&
             (!access->writes ||
              (anyOf(access->load[0], isEntry) && llvm::none_of(access->subscripts, isOwnCounter)));
    };
    if (array.space == Space::Mirror && llvm::all_of(all, suits))
      listed.insert(array);
  }
  return listed;
}

} // namespace looplift::analysis
