#include "transform/CountChain.h"

#include "analysis/IndexLists.h"
#include "transform/Slices.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::transform {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

bool isExit(const Stmt &stmt, unsigned label) {
  return stmt.kind == Kind::If && stmt.otherwise.empty() && stmt.body.size() == 1 &&
         stmt.body[0].kind == Kind::Leave && stmt.body[0].label == label;
}

/// What an iteration does to those variables. A Require outside its loops may guard the next link.
Body stepOf(const Body &iteration, const ExprSet &carried) {
  Body step = expanded(iteration, [](const Stmt &, Stmt stmt) {
    if (isLoop(stmt))
      forEachBody(stmt.body, [](Body &list) {
        std::erase_if(list, [](const Stmt &inner) { return inner.kind == Kind::Require; });
      });
    return isStore(stmt) || stmt.kind == Kind::Reduce ? Body() : Body{std::move(stmt)};
  });
  removeIdleLoops(step, carried);
  return step;
}

} // namespace

std::optional<Body> countChain(const Stmt &chain, const analysis::Accesses &accesses,
                               const Liveness &liveness) {
  if (chain.body.empty() || !isExit(chain.body[0], chain.label))
    return std::nullopt;
  Body iteration(chain.body.begin() + 1, chain.body.end());
  const Effects effects = effectsOf(iteration);
  ExprSet carried = effects.assigned;
  std::erase_if(carried, [&](Expr set) { return !liveness.atHead(chain).contains(set); });
  if (!effects.left.empty() || carried.empty() ||
      llvm::any_of(carried, [](Expr set) { return set->op != Op::Variable; }))
    return std::nullopt;
  Body step = stepOf(iteration, carried);
  Body walk{chain.body[0]};
  append(walk, step);
  bool loads = false;
  bool isSteady = true;
  forEachCell(walk, [&](Expr cell) {
    loads = true;
    isSteady = isSteady && analysis::isUntouched(accesses.of(cell), accesses);
  });
  if (!loads || !isSteady || hasLoop(step))
    return std::nullopt;

  const Location &where = chain.where;
  const std::string &name = (*carried.begin())->name;
  Body result;
  Body each;
  ExprMap own;
  for (const Expr link : carried) {
    const Expr first = variable(link->name + "_first", link->type);
    own[link] = variable(link->name, link->type);
    result.push_back(assign(first, link, where));
    each.push_back(assign(own[link], first, where));
  }
  const Expr count = variable(name + "_count", Type::I64);
  const Expr place = variable(name, Type::I64);
  walk.push_back(assign(count, binary(Op::Add, count, constant(1)), where));
  renewLabels(step);
  iteration.insert(iteration.begin(), counted(variable("link", Type::I64), constant(0), place,
                                              std::move(step), where));
  iteration[0].endLine = chain.endLine;
  substitute(iteration, own);
  append(each, std::move(iteration));
  Body counting{assign(count, constant(0), where),
                loop(chain.label, std::move(walk), where, chain.endLine)};
  renewLabels(counting);
  append(result, std::move(counting));
  result.push_back(counted(place, constant(0), count, std::move(each), where));
  result.back().endLine = chain.endLine;
  return result;
}

} // namespace looplift::transform
