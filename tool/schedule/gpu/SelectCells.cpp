// Chooses between two cells of one array by their subscripts, which needs no branch.
//   if (wall[c]) next[c] = f[c + back]; else next[c] = f[c + from];
//   next[c] = f[wall[c] ? c + back : c + from];
#include "transform/Pass.h"

namespace looplift::gpu {
namespace {

using namespace ir;
using transform::Context;
using transform::Outcome;

bool choosesCell(Expr choice, const SiteIR &site) {
  const auto isCellLoad = [](Expr arm) { return arm->op == Op::Load && isCell(arm); };
  return choice->op == Op::Select && isCellLoad(choice[1]) && isCellLoad(choice[2]) &&
         &bufferOf(choice[1]) == &bufferOf(choice[2]) &&
         site.arrays.at(arrayOf(choice[1])).unit <= sizeOf(choice->type);
}

/// For `if (c) x[k] = a[i]; else x[k] = a[j];`, the value that is stored.
Expr storedChoice(const Stmt &stmt, const SiteIR &site) {
  const auto isOneStore = [](const Body &arm) {
    return arm.size() == 1 && arm[0].kind == Stmt::Kind::Assign && isStore(arm[0]);
  };
  if (stmt.kind != Stmt::Kind::If || !isOneStore(stmt.body) || !isOneStore(stmt.otherwise) ||
      stmt.body[0].target != stmt.otherwise[0].target)
    return {};
  const Expr choice = select(stmt.value, stmt.body[0].value, stmt.otherwise[0].value);
  return choosesCell(choice, site) ? choice : Expr();
}

Expr withOneLoad(Expr root, const SiteIR &site) {
  return rewrite(root, [&](Expr part) {
    return choosesCell(part, site)
               ? load(part->type, select(withOneLoad(part[0], site), part[1][0], part[2][0]))
               : Expr();
  });
}

} // namespace

Outcome selectCells(SiteIR site, Context & /*context*/) {
  for (Launch &launch : site.launches)
    for (Box &box : launch.boxes)
      for (Section &section : box.code)
        changeEachStmt(section.body, [&](Stmt &stmt) {
          if (const Expr choice = storedChoice(stmt, site))
            stmt = assign(stmt.body[0].target, choice, stmt.where);
          rewriteOperands(stmt, [&](Expr operand) { return withOneLoad(operand, site); });
        });
  return site;
}

} // namespace looplift::gpu
