#include "frontend/lower/openmp/Gathering.h"

#include "frontend/lower/facts/Sharing.h"
#include "frontend/lower/facts/WorkSpaces.h"
#include "frontend/parse/Declarations.h"
#include "frontend/parse/Syntax.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtOpenMP.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

const Expr *bare(const Expr *expr) { return unwrapped(expr)->IgnoreParenImpCasts(); }

const VarDecl *variableIn(const Expr *expr) {
  const auto *name = expr != nullptr ? dyn_cast<DeclRefExpr>(bare(expr)) : nullptr;
  return name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

/// A variable, or with an index a cell of a local array or vector.
struct Cell {
  const VarDecl *variable = nullptr;
  const Expr *index = nullptr;
};

Cell cellIn(const Stmt *node) {
  const Expr *expr = isa<Expr>(node) ? bare(cast<Expr>(node)) : nullptr;
  Cell cell{variableIn(expr)};
  if (const auto *element = dyn_cast_or_null<ArraySubscriptExpr>(expr))
    cell = {variableIn(element->getBase()), element->getIdx()};
  else if (const auto *call = dyn_cast_or_null<CXXOperatorCallExpr>(expr);
           call != nullptr && call->getOperator() == OO_Subscript)
    cell = {variableIn(call->getArg(0)), call->getArg(1)};
  if (cell.variable == nullptr || cell.index == nullptr)
    return cell.variable != nullptr ? cell : Cell();
  const QualType type = cell.variable->getType();
  return cell.variable->hasLocalStorage() && !type->isReferenceType() &&
                 (type->isArrayType() || isStandard(type, "vector"))
             ? cell
             : Cell();
}

/// Null unless it assigns a number that needs no conversion.
const BinaryOperator *copyIn(const Stmt *node) {
  const auto *copy = isa<Expr>(node) ? dyn_cast<BinaryOperator>(bare(cast<Expr>(node))) : nullptr;
  return copy != nullptr && copy->getOpcode() == BO_Assign && copy->getType()->isArithmeticType() &&
                 ASTContext::hasSameUnqualifiedType(copy->getType(),
                                                    bare(copy->getRHS())->getType())
             ? copy
             : nullptr;
}

const Stmt *statementAfter(const Stmt *root, const Stmt *wanted) {
  const Stmt *next = nullptr;
  explore(root, [&](const Stmt *node) {
    if (const auto *block = dyn_cast<CompoundStmt>(node))
      if (const auto *at = llvm::find(block->body(), wanted); block->body_end() - at > 1)
        next = at[1];
    return next == nullptr;
  });
  return next;
}

/// Its threads have the iterations in the order of their numbers, or in no fixed one.
bool keepsTiesInOrder(const Stmt *loop) {
  const auto *clause = cast<OMPExecutableDirective>(loop)->getSingleClause<OMPScheduleClause>();
  return clause == nullptr ||
         (clause->getScheduleKind() == OMPC_SCHEDULE_static && clause->getChunkSize() == nullptr) ||
         llvm::is_contained({OMPC_SCHEDULE_dynamic, OMPC_SCHEDULE_guided},
                            clause->getScheduleKind());
}

class Matcher {
public:
  explicit Matcher(const Site &site)
      : site(site), body(site.function->getBody()), context(site.function->getASTContext()) {}

  std::optional<Gathering> run(const ForStmt *merge) {
    const auto statements = statementsOf(merge->getBody());
    const auto *choice = statements.size() == 1 ? dyn_cast<IfStmt>(statements[0]) : nullptr;
    const auto *test =
        choice != nullptr && choice->getElse() == nullptr && choice->getInit() == nullptr
            ? dyn_cast<BinaryOperator>(bare(choice->getCond()))
            : nullptr;
    if (test == nullptr || !llvm::is_contained({BO_LT, BO_GT}, test->getOpcode()) ||
        !readHead(merge))
      return std::nullopt;
    const bool isMirrored = variableIn(cellIn(test->getLHS()).index) != counter;
    const Cell theirs = cellIn(isMirrored ? test->getRHS() : test->getLHS());
    const Cell best = cellIn(isMirrored ? test->getLHS() : test->getRHS());
    Gathering found{(test->getOpcode() == BO_LT) != isMirrored ? ir::Op::Min : ir::Op::Max};
    bool takesBest = false;
    for (const Stmt *each : statementsOf(choice->getThen())) {
      const BinaryOperator *copy = copyIn(each);
      const Cell from = copy != nullptr ? cellIn(copy->getRHS()) : Cell();
      const Cell to = copy != nullptr ? cellIn(copy->getLHS()) : Cell();
      const VarDecl *own = isMerge(from, to) ? handedInto(from.variable, merge, to) : nullptr;
      const bool isBest = from.variable == theirs.variable;
      if (own == nullptr || (to.index == nullptr) != (best.index == nullptr) ||
          isBest != (to.variable == best.variable))
        return std::nullopt;
      takesBest = takesBest || isBest;
      found.variables.insert(isBest ? found.variables.begin() : found.variables.end(), own);
    }
    return takesBest && isMerge(theirs, best) ? std::optional(found) : std::nullopt;
  }

private:
  [[nodiscard]] std::optional<std::int64_t> valueOf(const Expr *expr) const {
    const auto value = expr != nullptr ? expr->getIntegerConstantExpr(context) : std::nullopt;
    return value ? value->trySExtValue() : std::nullopt;
  }

  [[nodiscard]] bool isConstant(const VarDecl *variable) const {
    const Mentions mentions = variable != nullptr ? mentionsOf(body, variable) : Mentions();
    return variable != nullptr && variable->hasLocalStorage() &&
           !variable->getType()->isReferenceType() && mentions.all == mentions.reads;
  }

  /// `for (t = first; t < limit; t++)`
  bool readHead(const ForStmt *loop) {
    const auto *test = dyn_cast_or_null<BinaryOperator>(loop->getCond());
    const auto *step = dyn_cast_or_null<UnaryOperator>(loop->getInc());
    if (test == nullptr || test->getOpcode() != BO_LT || step == nullptr || !step->isIncrementOp())
      return false;
    counter = variableIn(test->getLHS());
    limit = test->getRHS();
    const auto *declared = dyn_cast_or_null<DeclStmt>(loop->getInit());
    const auto *assigned = dyn_cast_or_null<BinaryOperator>(loop->getInit());
    if (declared != nullptr && declared->isSingleDecl() && declared->getSingleDecl() == counter)
      first = valueOf(counter->getInit());
    else if (assigned != nullptr && assigned->getOpcode() == BO_Assign &&
             variableIn(assigned->getLHS()) == counter)
      first = valueOf(assigned->getRHS());
    return counter != nullptr && variableIn(step->getSubExpr()) == counter &&
           (first == 0 || first == 1);
  }

  /// From each thread's cell to the first thread's, or to a variable.
  [[nodiscard]] bool isMerge(const Cell &from, const Cell &to) const {
    if (variableIn(from.index) != counter || to.variable == nullptr)
      return false;
    return to.index != nullptr
               ? to.variable == from.variable && valueOf(to.index) == 0
               : first == 0 && to.variable != counter && !to.variable->getType()->isReferenceType();
  }

  /// Then the loop comes to the cell of every thread.
  [[nodiscard]] bool endsAtLimit(const VarDecl *array) const {
    if (const auto *fixed = context.getAsConstantArrayType(array->getType()))
      return valueOf(limit) == fixed->getSExtSize();
    const auto *variable = context.getAsVariableArrayType(array->getType());
    const auto *made =
        array->hasInit() ? dyn_cast<CXXConstructExpr>(bare(array->getInit())) : nullptr;
    const Expr *length =
        variable != nullptr ? variable->getSizeExpr()
        : made != nullptr && made->getNumArgs() > 0 && !made->isListInitialization()
            ? made->getArg(0)
            : nullptr;
    return isConstant(variableIn(length)) && variableIn(length) == variableIn(limit);
  }

  [[nodiscard]] bool isOwnNumber(const Expr *index) const {
    const VarDecl *holder = variableIn(index);
    return isConstant(holder) && holder->hasInit() && isDeclaredIn(site.region, holder)
               ? isThreadNumber(bare(holder->getInit()))
               : isThreadNumber(bare(index));
  }

  /// Outside the region and the loop, cells may be stored to, and the merged one may be read.
  [[nodiscard]] bool hasNoOtherUse(const VarDecl *array, const Stmt *merge, bool hasResult) const {
    unsigned uses = 1 + mentionsOf(merge, array).all;
    explore(body, [&](const Stmt *node) {
      const auto *read = dyn_cast<ImplicitCastExpr>(node);
      const auto *store = dyn_cast<BinaryOperator>(node);
      if (read != nullptr && read->getCastKind() == CK_LValueToRValue) {
        const Cell cell = cellIn(read->getSubExpr());
        uses += hasResult && cell.variable == array && valueOf(cell.index) == 0;
      } else if (store != nullptr && store->getOpcode() == BO_Assign) {
        const Cell cell = cellIn(store->getLHS());
        uses += cell.variable == array && cell.index != nullptr;
      }
      return node != site.region && node != merge;
    });
    return uses == mentionsOf(body, array).all;
  }

  /// The variable that each thread stores in its cell, and has no other use for. May be null.
  [[nodiscard]] const VarDecl *handedInto(const VarDecl *array, const Stmt *merge,
                                          const Cell &result) const {
    if (!endsAtLimit(array) || !hasNoOtherUse(array, merge, result.index != nullptr))
      return nullptr;
    for (const Stmt *each : site.following)
      if (const BinaryOperator *copy = copyIn(each)) {
        const Cell cell = cellIn(copy->getLHS());
        const VarDecl *own = variableIn(copy->getRHS());
        const auto usesIt = [&](const Stmt *other) { return isMentionedIn(other, own); };
        if (cell.variable == array && cell.index != nullptr && isOwnNumber(cell.index) &&
            own != nullptr && llvm::count_if(site.following, usesIt) == 1)
          return own;
      }
    return nullptr;
  }

  const Site &site;
  const Stmt *body;
  const ASTContext &context;
  const VarDecl *counter = nullptr;
  std::optional<std::int64_t> first;
  const Expr *limit = nullptr;
};

} // namespace

std::optional<Gathering> gatheringAfter(const Site &site) {
  if (site.region == nullptr || site.statements.size() != 1 || !isSharedLoop(site.statements[0]) ||
      !keepsTiesInOrder(site.statements[0]) ||
      !llvm::is_contained(statementsOf(directedStatement(site.region)), site.statements[0]) ||
      llvm::any_of(site.following, containsStatement<GotoStmt>))
    return std::nullopt;
  const auto *merge =
      dyn_cast_or_null<ForStmt>(statementAfter(site.function->getBody(), site.region));
  return merge != nullptr ? Matcher(site).run(merge) : std::nullopt;
}

} // namespace looplift::frontend::lower
