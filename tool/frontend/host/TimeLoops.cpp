#include "frontend/host/TimeLoops.h"

#include "frontend/parse/Program.h"
#include "frontend/parse/Syntax.h"
#include "ir/Spans.h"

#include <clang/AST/StmtCXX.h>
#include <clang/AST/StmtOpenMP.h>

#include <map>

namespace looplift::frontend {
namespace {

using namespace clang;
using ir::LoopTest;
using ir::TimeLoop;

const ValueDecl *variableOf(const Expr *expr) {
  const auto *name = dyn_cast<DeclRefExpr>(expr->IgnoreParenImpCasts());
  return name != nullptr ? name->getDecl() : nullptr;
}

/// The variable to which `n++`, `++n` or `n += 1` adds one.
const ValueDecl *steppedByOne(const Expr *step, const ASTContext &context) {
  if (const auto *unary = dyn_cast_or_null<UnaryOperator>(step); unary && unary->isIncrementOp())
    return variableOf(unary->getSubExpr());
  const auto *add = dyn_cast_or_null<BinaryOperator>(step);
  const bool addsOne = add != nullptr && add->getOpcode() == BO_AddAssign &&
                       add->getRHS()->getIntegerConstantExpr(context) == 1;
  return addsOne ? variableOf(add->getLHS()) : nullptr;
}

/// Gathers the tests of one loop.
class Exits {
public:
  Exits(const Program &program, const ASTContext &context) : program(program), context(context) {}

  /// Empty if a way out has none.
  TimeLoop of(const LoopParts &loop) && {
    const Expr *condition = loop.condition;
    counter = steppedByOne(loop.increment, context);
    const bool endless = condition == nullptr || condition->getIntegerConstantExpr(context) == 1;
    return (endless || add(condition, true)) && addWithin(loop.body, true, {}) ? tests : TimeLoop();
  }

private:
  /// The innermost `if` round a statement, and the value with which it passes the statement by.
  using Branch = std::pair<const Expr *, bool>;

  /// `breaks`: a `break` here would leave the loop.
  bool addWithin(const Stmt *statement, bool breaks, Branch around) {
    if (statement == nullptr || isa<Expr>(statement))
      return true;
    if (isa<ReturnStmt, GotoStmt, IndirectGotoStmt>(statement) ||
        (breaks && isa<BreakStmt>(statement)))
      return around.first != nullptr && add(around.first, around.second);
    if (const auto *branch = dyn_cast<IfStmt>(statement); branch && !branch->isConstexpr())
      return addWithin(branch->getThen(), breaks, {branch->getCond(), false}) &&
             addWithin(branch->getElse(), breaks, {branch->getCond(), true});
    breaks = breaks && !isLoop(statement) && !isa<SwitchStmt>(statement);
    return llvm::all_of(statement->children(),
                        [&](const Stmt *child) { return addWithin(child, breaks, around); });
  }

  /// The loop goes on while the condition has the value `stays`.
  bool add(const Expr *condition, bool stays) {
    condition = condition->IgnoreUnlessSpelledInSource()->IgnoreParens();
    if (const auto *unary = dyn_cast<UnaryOperator>(condition))
      return unary->getOpcode() == UO_LNot && add(unary->getSubExpr(), !stays);
    const auto *binary = dyn_cast<BinaryOperator>(condition);
    if (binary == nullptr || !binary->isLogicalOp())
      return binary != nullptr && addComparison(*binary, stays);
    if ((binary->getOpcode() == BO_LAnd) == stays)
      return add(binary->getLHS(), stays) && add(binary->getRHS(), stays);
    return add(binary->getRHS(), stays) || add(binary->getLHS(), stays);
  }

  bool addComparison(const BinaryOperator &comparison, bool stays) {
    if (!comparison.isComparisonOp())
      return false;
    const BinaryOperatorKind kind =
        stays ? comparison.getOpcode() : BinaryOperator::negateComparisonOp(comparison.getOpcode());
    const auto left = spanOfNumber(comparison.getLHS());
    const auto right = spanOfNumber(comparison.getRHS());
    if (kind == BO_EQ || !left || !right)
      return false;
    const bool falls = kind == BO_GT || kind == BO_GE;
    const Expr *lower = falls ? comparison.getRHS() : comparison.getLHS();
    const LoopTest test{falls ? *right : *left, falls ? *left : *right,
                        counter != nullptr && variableOf(lower) == counter};
    if (!llvm::is_contained(tests, test))
      tests.push_back(test);
    return true;
  }

  [[nodiscard]] std::optional<ir::Span> spanOfNumber(const Expr *value) const {
    if (!value->IgnoreUnlessSpelledInSource()->getType()->isRealType())
      return std::nullopt;
    return program.spanOfTokens(context, value->getSourceRange());
  }

  const Program &program;
  const ASTContext &context;
  const ValueDecl *counter = nullptr;
  TimeLoop tests;
};

class Finder {
public:
  Finder(const Program &program, const std::vector<ir::Span> &sites)
      : program(program), sites(sites) {}

  std::vector<TimeLoop> run() {
    for (const FunctionDecl *function : program.userFunctions())
      if (!function->isConstexpr() && function->getTemplateInstantiationPattern() == nullptr &&
          launches(function))
        search(*function);
    const auto loops = llvm::make_second_range(byBody);
    return {loops.begin(), loops.end()};
  }

private:
  bool launches(const FunctionDecl *function) {
    const FunctionDecl *body = function != nullptr ? program.definitionOf(function) : nullptr;
    if (body == nullptr || !program.isUserCode(body))
      return false;
    if (launching.try_emplace(body, false).second)
      launching[body] = launches(body->getBody(), body->getASTContext());
    return launching[body];
  }

  bool launches(const Stmt *statement, const ASTContext &context) {
    const auto span = program.spanOfTokens(context, statement->getSourceRange());
    const auto beginsWithin = [&](const ir::Span &site) {
      return span->begin <= site.begin && site.begin < span->end;
    };
    bool found = span && llvm::any_of(sites, beginsWithin);
    explore(statement, [&](const Stmt *node) {
      const auto *call = dyn_cast<CallExpr>(node);
      found = found || (call != nullptr && launches(call->getDirectCallee()));
      return !found;
    });
    return found;
  }

  void search(const FunctionDecl &function) {
    explore(function.getBody(), [&](const Stmt *node) {
      if (isa<ForStmt, WhileStmt, DoStmt>(node))
        consider(partsOfLoop(node), function.getASTContext());
      return !isa<Expr, OMPExecutableDirective>(node);
    });
  }

  void consider(const LoopParts &loop, const ASTContext &context) {
    const auto span = program.spanOfStatement(context, loop.body);
    const auto holdsBody = [&](const ir::Span &site) {
      return encloses(site, *span) && site != *span;
    };
    const auto repeatsLaunch = [&](const Stmt *part) {
      return part != nullptr && launches(part, context);
    };
    if (!span || llvm::any_of(sites, holdsBody) ||
        !(repeatsLaunch(loop.body) || repeatsLaunch(loop.condition)))
      return;
    if (TimeLoop tests = Exits(program, context).of(loop); !tests.empty())
      byBody.try_emplace(*span, std::move(tests));
  }

  const Program &program;
  const std::vector<ir::Span> &sites;
  std::map<const FunctionDecl *, bool> launching;
  std::map<ir::Span, TimeLoop> byBody;
};

} // namespace

std::vector<ir::TimeLoop> findTimeLoops(const Program &program,
                                        const std::vector<ir::Span> &sites) {
  return Finder(program, sites).run();
}

} // namespace looplift::frontend
