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

/// The cells that it names as its innermost loop over a member's elements goes on.
std::vector<Expr> elementsOf(const Access &access) {
  constexpr std::int64_t LongestMember = 32;
  for (const Stmt *loop : llvm::reverse(access.context.loops)) {
    const std::int64_t trips = asInteger(tripCount(*loop)).value_or(0);
    const std::optional<std::int64_t> first = asInteger(loop->value);
    if (access.byte.coefficient({loop->target}) == 0 || !first || trips < 1 ||
        trips > LongestMember)
      continue;
    std::vector<Expr> cells;
    for (std::int64_t trip = 0; trip < trips; ++trip)
      cells.push_back(
          substitute(access.load,
                     {{loop->target, integer(loop->target->type, *first + (trip * loop->step))}}));
    return cells;
  }
  return {access.load};
}

} // namespace

bool areOtherMembers(const Access &a, const Access &b) {
  if (!a.rows().empty() || a.load == b.load)
    return false;
  const auto areAllApart = [](const std::vector<Expr> &some, const std::vector<Expr> &others) {
    return llvm::all_of(some, [&](Expr one) {
      return llvm::all_of(others, [&](Expr other) { return areOtherMembers(one, other); });
    });
  };
  return areOtherMembers(a.load, b.load) || areAllApart(elementsOf(a), elementsOf(b));
}

bool isUntouched(const Access &access, const Accesses &accesses) {
  return !accesses.written.contains(access.array()) ||
         (!access.writes && llvm::all_of(accesses.all, [&](const Access &other) {
           return !other.writes || other.array() != access.array() ||
                  areOtherMembers(access, other);
         }));
}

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
  ExprSet changing = findChangingLoads(accesses, site);
  for (std::size_t known = 0; known != changing.size();) {
    known = changing.size();
    forEachStmt(loop.body, [&](const Stmt &stmt) {
      if (stmt.kind == Stmt::Kind::Assign && !isStore(stmt) && mentionsAny(stmt.value, changing))
        changing.insert(storageSetBy(stmt));
    });
  }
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
