#include "transform/Rewriting.h"

#include "analysis/Footprints.h"

namespace looplift::transform {
namespace {

using namespace ir;

Expr replaceLoads(Expr root, llvm::function_ref<Expr(Expr)> replacement) {
  return rewrite(root, [&](Expr part) {
    if (part->op != Op::Load)
      return Expr();
    const Expr inner = load(part->type, replaceLoads(part[0], replacement));
    const Expr replaced = replacement(inner);
    return replaced ? replaced : inner;
  });
}

} // namespace

void replaceLoads(Body &body, llvm::function_ref<Expr(Expr)> replacement) {
  changeEachStmt(body, [&](Stmt &stmt) {
    for (Expr *part : {&stmt.target, &stmt.value, &stmt.limit})
      if (*part)
        *part = replaceLoads(*part, replacement);
  });
}

void renewCounters(Body &body) {
  ExprMap renewed;
  forEachStmt(body, [&](const Stmt &stmt) {
    if (stmt.kind == Stmt::Kind::For)
      renewed[stmt.target] = variable(stmt.target->name, stmt.target->type);
  });
  substitute(body, renewed);
}

Loops bandOf(const Body &body) {
  Loops band;
  for (const Body *list = &body; list->size() == 1 && list->front().kind == Stmt::Kind::For;
       list = &list->front().body)
    band.push_back(list->data());
  return band;
}

bool storesInUncountedLoop(const Body &body) {
  bool found = false;
  forEachStmt(body, [&](const Stmt &stmt) {
    found = found || (stmt.kind == Stmt::Kind::Loop && !effectsOf(stmt).stored.empty());
  });
  return found;
}

OrRefusal<Premises> premisesOfReordering(const NestPtr &nest, const Loops &loops, Expr condition,
                                         const SiteIR &site, Context &context,
                                         const std::set<Array> &listed) {
  analysis::Footprints footprints(*nest, context.analyses.accesses(nest), site);
  footprints.checkDistinctCells(loops, listed);
  OrRefusal<Premises> premises = std::move(footprints).finish();
  if (auto *found = std::get_if<Premises>(&premises))
    found->require(condition, Check::Risk::Dependent);
  return premises;
}

Refusal lateUseAt(const Location &where) {
  return {Reason::CarriedScalar, where, "it needs a result of the nest before it"};
}

} // namespace looplift::transform
