// Sequences, loops and jumps.
#include "frontend/lower/Lowering.h"
#include "frontend/lower/openmp/Teams.h"

#include <clang/AST/StmtCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <llvm/Support/SaveAndRestore.h>

namespace looplift::frontend::lower {

using namespace clang;

void Lowering::statement(const Stmt *node) {
  if (node == nullptr || isa<NullStmt>(node))
    return;
  const Deeper deeper(*this);
  moveTo(node);
  if (isa<ReturnStmt, GotoStmt>(node) && depart(node))
    return;
  if (const auto *expr = dyn_cast<Expr>(node)) {
    // An earlier `return` may have passed it by.
    if (frame().onReturn != 0 && neverCompletes(expr))
      code.require(ir::boolean(false));
    else
      discard(expr);
  } else if (isa<CompoundStmt>(node)) {
    sequence(statementsOf(node));
  } else if (const auto *declarations = dyn_cast<DeclStmt>(node)) {
    for (const Decl *declaration : declarations->decls())
      declare(declaration);
  } else if (inParallel && isWait(node)) {
    wait(llvm::cast<WhileStmt>(node));
  } else if (isLoop(node)) {
    if (!unrollForExtended(node))
      loop(node);
  } else if (const auto *choice = dyn_cast<IfStmt>(node)) {
    branch(choice);
  } else if (const auto *cases = dyn_cast<SwitchStmt>(node)) {
    switchOver(cases);
  } else if (isa<BreakStmt>(node)) {
    jump(node, frame().onBreak, "break");
  } else if (isa<ContinueStmt>(node)) {
    jump(node, frame().onContinue, "continue");
  } else if (const auto *forward = dyn_cast<GotoStmt>(node)) {
    jump(node, frame().labelsAhead.lookup(forward->getLabel()), "goto");
  } else if (const auto *exit = dyn_cast<ReturnStmt>(node)) {
    if (const Value value = frame().onReturn != 0 ? returned(exit) : Value();
        value.number || value.place)
      write(frame().result, frame().function->getReturnType(), value);
    jump(node, frame().onReturn, "return");
  } else if (const auto *label = dyn_cast<LabelStmt>(node)) {
    statement(label->getSubStmt());
  } else if (const auto *attributed = dyn_cast<AttributedStmt>(node)) {
    statement(attributed->getSubStmt());
  } else if (const auto *attempt = dyn_cast<CXXTryStmt>(node)) {
    statement(attempt->getTryBlock()); // What launches throws nothing.
  } else if (const auto *construct = dyn_cast<OMPExecutableDirective>(node)) {
    directive(construct);
  } else if (const auto *instruction = dyn_cast<GCCAsmStmt>(node)) {
    assembly(instruction);
  } else {
    refuseSyntax(node);
  }
}

void Lowering::sequence(Statements statements) {
  // All that precedes a label is a Block, and a goto to the label leaves it.
  const auto last = llvm::find_if(llvm::reverse(statements), llvm::IsaPred<LabelStmt>);
  const std::size_t before = last == statements.rend() ? 0 : statements.rend() - last - 1;
  if (before > 0)
    inBlock(false, [&](unsigned label) {
      const Deeper deeper(*this);
      const llvm::SaveAndRestore labels(frame().labelsAhead);
      for (const Stmt *each = *last; isa<LabelStmt>(each); each = afterLabel(each))
        frame().labelsAhead[llvm::cast<LabelStmt>(each)->getDecl()] = label;
      sequence(statements.take_front(before));
    });
  for (const Stmt *each : statements.drop_front(before))
    statement(each);
}

void Lowering::inBlock(bool isScope, llvm::function_ref<void(unsigned)> lower) {
  const unsigned label = ir::newLabel();
  const auto lowerInside = [&] { lower(label); };
  ir::Body body = isScope ? code.scope(lowerInside) : code.part(lowerInside);
  if (labelsLeft.contains(label))
    code.emit(ir::block(label, std::move(body)));
  else
    code.splice(std::move(body));
}

void Lowering::jump(const Stmt *node, unsigned label, const std::string &keyword) {
  if (label == 0)
    refuse(node, ir::Reason::EarlyExit, "jumps out or back with '" + keyword + "'");
  labelsLeft.insert(label);
  code.emit(ir::leave(label, code.where));
}

ir::Expr Lowering::test(const IfStmt *branch) {
  if (branch->isConsteval())
    return ir::boolean(branch->isNegatedConsteval());
  statement(branch->getInit());
  statement(branch->getConditionVariableDeclStmt());
  moveTo(branch);
  return truth(evaluate(branch->getCond()));
}

void Lowering::branch(const IfStmt *node) {
  const auto lowerArm = [this](const Stmt *arm) {
    return [this, arm] {
      statement(arm);
      return Value();
    };
  };
  conditional(test(node), {lowerArm(node->getThen()), statementsOf(node->getThen())},
              {lowerArm(node->getElse()), statementsOf(node->getElse())});
}

void Lowering::loop(const Stmt *node) {
  const LoopParts parts = partsOfLoop(node);
  const auto lowerBody = [&](unsigned onBreak) {
    inBlock(true, [&](unsigned onContinue) {
      const llvm::SaveAndRestore breaks(frame().onBreak, onBreak);
      const llvm::SaveAndRestore continues(frame().onContinue, onContinue);
      statement(parts.element);
      statement(parts.body);
    });
  };
  if (runsOnce(context(), node)) {
    inBlock(true, lowerBody);
    return;
  }
  for (const Stmt *start : parts.start)
    statement(start);
  moveTo(node);
  code.loop(endLineOf(node), [&](unsigned label) {
    const auto lowerTest = [&] {
      statement(parts.conditionVariable);
      if (parts.condition == nullptr)
        return;
      const ir::Expr done = ir::unary(ir::Op::Not, truth(evaluate(parts.condition)));
      code.branch(done, {ir::leave(label, code.where)});
    };
    if (!parts.testsLast)
      lowerTest();
    if (node == sharedLoop)
      inConstruct(Construct::Iteration, [&] { lowerBody(label); });
    else
      lowerBody(label);
    statement(parts.increment);
    if (parts.testsLast)
      lowerTest();
  });
}

} // namespace looplift::frontend::lower
