#include "frontend/TimeLoops.h"

#include "frontend/Program.h"

#include <clang/AST/StmtCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Lex/Lexer.h>

#include <map>

namespace looplift::frontend {
namespace {

using namespace clang;

bool holds(const ir::Span &outer, const ir::Span &inner) {
  return outer.begin <= inner.begin && inner.end <= outer.end;
}

/// Calls `test` on the statements from `root` down, in no order, but not below one that `enters`
/// refuses. There is no recursion, since an expression may be very deep.
bool anyPart(const Stmt *root, llvm::function_ref<bool(const Stmt *)> test,
             llvm::function_ref<bool(const Stmt *)> enters = nullptr) {
  for (std::vector<const Stmt *> pending{root}; !pending.empty();) {
    const Stmt *node = pending.back();
    pending.pop_back();
    if (node != nullptr && test(node))
      return true;
    if (node != nullptr && (!enters || enters(node)))
      pending.insert(pending.end(), node->child_begin(), node->child_end());
  }
  return false;
}

bool mayBeLeftEarly(const Stmt *body) {
  const auto keepsBreak = [](const Stmt *node) {
    return !isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt, SwitchStmt, Expr>(node);
  };
  return anyPart(body, llvm::IsaPred<BreakStmt>, keepsBreak) ||
         anyPart(body, llvm::IsaPred<ReturnStmt, GotoStmt, IndirectGotoStmt, LabelStmt>,
                 [](const Stmt *node) { return !isa<Expr>(node); });
}

/// The variable to which `n++`, `++n` or `n += 1` adds one.
const ValueDecl *steppedByOne(const Expr *step, const ASTContext &context) {
  const Expr *target = nullptr;
  if (const auto *unary = dyn_cast_or_null<UnaryOperator>(step); unary && unary->isIncrementOp())
    target = unary->getSubExpr();
  if (const auto *add = dyn_cast_or_null<BinaryOperator>(step);
      add && add->getOpcode() == BO_AddAssign)
    if (const auto amount = add->getRHS()->getIntegerConstantExpr(context); amount && *amount == 1)
      target = add->getLHS();
  const auto *name = target != nullptr ? dyn_cast<DeclRefExpr>(target->IgnoreParens()) : nullptr;
  return name != nullptr ? name->getDecl() : nullptr;
}

/// Empty unless it is a number with no effects, written on one line.
std::string textOf(const Expr *value, const ASTContext &context) {
  if (!value->getType()->isRealType() || value->HasSideEffects(context))
    return "";
  const StringRef text =
      Lexer::getSourceText(CharSourceRange::getTokenRange(value->getSourceRange()),
                           context.getSourceManager(), context.getLangOpts());
  return text.find_first_of("\r\n") == StringRef::npos ? text.str() : "";
}

std::string tripsLeftOf(const ForStmt &loop, const ASTContext &context) {
  const auto *test = dyn_cast_or_null<BinaryOperator>(loop.getCond());
  if (test == nullptr || (test->getOpcode() != BO_LT && test->getOpcode() != BO_LE))
    return "";
  const auto *name = dyn_cast<DeclRefExpr>(test->getLHS()->IgnoreParenImpCasts());
  if (name == nullptr || name->getDecl() != steppedByOne(loop.getInc(), context))
    return "";
  const std::string counter = textOf(name, context);
  const std::string limit = textOf(test->getRHS(), context);
  if (counter.empty() || limit.empty())
    return "";
  return "(double)(" + limit + ") - (double)(" + counter + ")";
}

class Finder {
public:
  Finder(const Program &program, const std::vector<ir::Span> &sites)
      : program(program), sites(sites) {}

  std::vector<TimeLoop> run() {
    for (const FunctionDecl *function : program.userFunctions())
      if (!function->isConstexpr() && function->getTemplateInstantiationPattern() == nullptr &&
          launches(function))
        search(*function);
    std::vector<TimeLoop> loops;
    for (auto &[body, tripsLeft] : found)
      loops.push_back({body, std::move(tripsLeft)});
    return loops;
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
    return (span && llvm::any_of(sites, beginsWithin)) || anyPart(statement, [&](const Stmt *node) {
             const auto *call = dyn_cast<CallExpr>(node);
             return call != nullptr && launches(call->getDirectCallee());
           });
  }

  void search(const FunctionDecl &function) {
    const auto visit = [&](const Stmt *node) {
      if (const auto *loop = dyn_cast<ForStmt>(node))
        consider(*loop, function.getASTContext());
      return false;
    };
    anyPart(function.getBody(), visit,
            [](const Stmt *node) { return !isa<Expr, OMPExecutableDirective>(node); });
  }

  void consider(const ForStmt &loop, const ASTContext &context) {
    const auto body = program.spanOfStatement(context, loop.getBody());
    if (!body || llvm::any_of(sites, [&](const ir::Span &site) { return holds(site, *body); }))
      return;
    if (std::string tripsLeft = tripsLeftOf(loop, context);
        !tripsLeft.empty() && !mayBeLeftEarly(loop.getBody()) && launches(loop.getBody(), context))
      found.try_emplace(*body, std::move(tripsLeft));
  }

  const Program &program;
  const std::vector<ir::Span> &sites;
  std::map<const FunctionDecl *, bool> launching;
  std::map<ir::Span, std::string> found;
};

} // namespace

std::vector<TimeLoop> findTimeLoops(const Program &program, const std::vector<ir::Span> &sites) {
  return Finder(program, sites).run();
}

} // namespace looplift::frontend
