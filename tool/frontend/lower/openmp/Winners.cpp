#include "frontend/lower/openmp/Winners.h"

#include "frontend/lower/openmp/Updates.h"

#include <llvm/ADT/STLExtras.h>

#include <functional>

namespace looplift::frontend::lower {

using ir::Expr;
using ir::Op;

namespace {

bool isUsedBeside(const ir::Body &body, const ir::Stmt &choice, const ir::ExprSet &targets) {
  return llvm::any_of(body, [&](const ir::Stmt &each) {
    const auto uses = [&](Expr part) { return part && ir::mentionsAny(part, targets); };
    return &each != &choice &&
           (uses(each.target) || uses(each.value) || isUsedBeside(each.body, choice, targets) ||
            isUsedBeside(each.otherwise, choice, targets));
  });
}

std::optional<Winner> asWinner(const ir::Stmt &choice, const ir::Body &body) {
  std::optional<ir::ExprMap> values = choice.kind == ir::Stmt::Kind::If && choice.otherwise.empty()
                                          ? valuesAfter(choice.body)
                                          : std::nullopt;
  if (!values)
    return std::nullopt;
  const auto keys = llvm::make_first_range(*values);
  const ir::ExprSet targets(keys.begin(), keys.end());
  const auto usesTarget = [&](Expr part) { return ir::mentionsAny(part, targets); };
  std::vector<Expr> tests = ir::conjunctsOf(choice.value);
  std::erase_if(tests, std::not_fn(usesTarget));
  if (tests.size() != 1 || tests[0]->op < Op::Less || tests[0]->op > Op::GreaterEqual)
    return std::nullopt;
  const Expr test = tests[0];
  const bool isMirrored = targets.contains(test[0]);
  const Expr extremum = test[isMirrored ? 0 : 1];
  const Expr candidate = test[isMirrored ? 1 : 0];
  if (!targets.contains(extremum) || values->at(extremum) != candidate ||
      llvm::any_of(llvm::make_second_range(*values), usesTarget) ||
      isUsedBeside(body, choice, targets))
    return std::nullopt;
  values->erase(extremum);
  return Winner{&choice,
                extremum,
                candidate,
                (test->op <= Op::LessEqual) != isMirrored ? Op::Min : Op::Max,
                test->op == Op::Less || test->op == Op::Greater,
                std::move(*values)};
}

} // namespace

std::vector<Winner> winnersIn(const ir::Body &body) {
  std::vector<Winner> winners;
  ir::forEachStmt(body, [&](const ir::Stmt &each) {
    if (std::optional<Winner> winner = asWinner(each, body))
      winners.push_back(std::move(*winner));
  });
  return winners;
}

bool leavesExtremum(const ir::Body &body, Op op, const std::vector<Expr> &variables) {
  const ir::ExprSet others(variables.begin() + 1, variables.end());
  return llvm::any_of(winnersIn(body), [&](const Winner &winner) {
    return winner.extremum == variables[0] && winner.op == op && winner.keepsFirst &&
           llvm::equal(llvm::make_first_range(winner.companions), others);
  });
}

} // namespace looplift::frontend::lower
