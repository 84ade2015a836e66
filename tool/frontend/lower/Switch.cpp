// A switch becomes a chain of branches, one for each run of cases that fall into each other.
#include "frontend/lower/Lowering.h"

#include <llvm/Support/SaveAndRestore.h>

namespace looplift::frontend::lower {

using namespace clang;
using ir::Op;

namespace {

ir::Expr matches(const ASTContext &context, const CaseStmt *label, ir::Expr value) {
  const auto against = [&](Op op, const Expr *bound) {
    const llvm::APSInt known = bound->EvaluateKnownConstInt(context).extOrTrunc(64);
    return ir::binary(op, value,
                      ir::integer(value->type, static_cast<std::int64_t>(known.getZExtValue())));
  };
  if (!label->caseStmtIsGNURange())
    return against(Op::Equal, label->getLHS());
  return ir::binary(Op::And, against(Op::GreaterEqual, label->getLHS()),
                    against(Op::LessEqual, label->getRHS()));
}

} // namespace

std::vector<Lowering::Case> Lowering::casesOf(const SwitchStmt *node, ir::Expr value) {
  std::vector<Case> cases;
  ir::Expr isListed = ir::boolean(false);
  llvm::DenseSet<const Stmt *> found;
  for (const Stmt *each : statementsOf(node->getBody())) {
    for (; isa<SwitchCase>(each); each = afterLabel(each)) {
      const auto *label = dyn_cast<CaseStmt>(each);
      cases.push_back(
          {.isChosen = label != nullptr ? matches(context(), label, value) : ir::Expr()});
      if (label != nullptr)
        isListed = ir::binary(Op::Or, isListed, cases.back().isChosen);
      found.insert(each);
    }
    if (!cases.empty())
      cases.back().statements.push_back(each);
  }
  for (const SwitchCase *label = node->getSwitchCaseList(); label != nullptr;
       label = label->getNextSwitchCase())
    if (!found.contains(label))
      refuse(label, ir::Reason::UnsupportedConstruct, "has a case label inside another statement");
  for (Case &each : cases) {
    each.isDefault = !each.isChosen;
    if (each.isDefault)
      each.isChosen = ir::unary(Op::Not, isListed);
    auto &statements = each.statements;
    while (!statements.empty() && isa<CompoundStmt>(statements.back()))
      statements.append(statementsOf(statements.pop_back_val()));
    each.fallsThrough = statements.empty() ||
                        !(isa<BreakStmt, ContinueStmt, ReturnStmt, GotoStmt>(statements.back()) ||
                          neverCompletes(statements.back()));
    if (!each.fallsThrough && isa<BreakStmt>(statements.back()))
      statements.pop_back();
  }
  return cases;
}

void Lowering::fallThrough(llvm::ArrayRef<Case> run) {
  ir::Expr isReached = ir::boolean(false);
  for (const Case &each : run) {
    isReached =
        &each == &run.back() ? ir::boolean(true) : ir::binary(Op::Or, isReached, each.isChosen);
    const auto lower = [&] {
      const llvm::SaveAndRestore ownDeclarations(frame().variables);
      sequence(each.statements);
      return Value();
    };
    conditional(isReached, {lower, each.statements}, {[] { return Value(); }});
  }
}

void Lowering::chooseAmong(llvm::ArrayRef<llvm::ArrayRef<Case>> runs) {
  if (runs.empty())
    return;
  const Deeper deeper(*this);
  ir::Expr isChosen = ir::boolean(false);
  for (const Case &each : runs.front())
    isChosen = ir::binary(Op::Or, isChosen, each.isDefault ? ir::boolean(true) : each.isChosen);
  const auto first = [&] {
    fallThrough(runs.front());
    return Value();
  };
  const auto others = [&] {
    chooseAmong(runs.drop_front());
    return Value();
  };
  conditional(
      isChosen, {first, runs.front().back().statements},
      {others, runs.size() == 2 ? Statements(runs.back().back().statements) : Statements()});
}

void Lowering::switchOver(const SwitchStmt *node) {
  statement(node->getInit());
  statement(node->getConditionVariableDeclStmt());
  const std::vector<Case> cases = casesOf(node, code.snapshot(number(node->getCond())));
  std::vector<llvm::ArrayRef<Case>> runs;
  for (llvm::ArrayRef<Case> rest = cases; !rest.empty(); rest = rest.drop_front(runs.back().size()))
    runs.push_back(rest.take_front(
        rest.take_while([](const Case &each) { return each.fallsThrough; }).size() + 1));
  const auto fallback = llvm::find_if(runs, [](llvm::ArrayRef<Case> run) {
    return llvm::any_of(run, [](const Case &each) { return each.isDefault; });
  });
  if (fallback != runs.end())
    std::rotate(fallback, std::next(fallback), runs.end());
  inBlock(true, [&](unsigned label) {
    const llvm::SaveAndRestore breaks(frame().onBreak, label);
    chooseAmong(runs);
  });
}

} // namespace looplift::frontend::lower
