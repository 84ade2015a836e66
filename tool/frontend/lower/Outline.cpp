#include "frontend/lower/Outline.h"

#include "frontend/lower/Lowering.h"
#include "frontend/lower/facts/BulkOperands.h"
#include "frontend/lower/facts/Callees.h"
#include "frontend/lower/facts/Instantiations.h"
#include "frontend/lower/facts/Sharing.h"
#include "frontend/lower/openmp/OwnCopies.h"
#include "frontend/lower/openmp/Teams.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/StmtCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/SourceManager.h>

#include <mutex>

namespace looplift::frontend {
namespace {

using namespace clang;
using namespace lower;
using Kind = ir::Statement::Kind;

constexpr unsigned maxNesting = 200;

/// What the lowering functions of an outline keep alive.
struct Shared {
  Shared(const Program &program, WorkSpaces workSpaces)
      : knowledge(program, std::move(workSpaces)), sharedLoops(program) {}

  /// Clang fills its caches while it is asked, and a lowering may inline from any unit.
  std::mutex lowering;

  Knowledge knowledge;
  SharedLoops sharedLoops;
  std::deque<Visible> scopes;
};

/// Where a statement stands.
struct Setting {
  const Visible *visible = nullptr;
  const Stmt *enclosingDirective = nullptr;
  /// The innermost loop round it, and whether that lies within the directive.
  const Stmt *loop = nullptr;
  bool loopIsWithin = false;
  unsigned nesting = 0;
};

const Stmt *withoutAttributes(const Stmt *node) {
  while (const auto *attributed = dyn_cast<AttributedStmt>(node))
    node = attributed->getSubStmt();
  return node;
}

/// A lambda is constexpr by default. One that reaches no array of its caller's builds a constant.
bool isRunTimeLambda(const FunctionDecl *function) {
  const auto isAddress = [](const ParmVarDecl *each) {
    return each->getType()->isPointerOrReferenceType();
  };
  return isLambdaCallOperator(function) &&
         (cast<CXXMethodDecl>(function)->getParent()->capture_size() > 0 ||
          llvm::any_of(function->parameters(), isAddress));
}

/// What a constant expression runs may not call the runtime.
bool mayHoldSites(const FunctionDecl *function) {
  return !function->isDefaulted() && (!function->isConstexpr() || isRunTimeLambda(function));
}

ir::Lowered lowerRun(Shared &shared, Site site, llvm::ArrayRef<const Stmt *> block,
                     std::size_t first, std::size_t count) {
  const std::scoped_lock lock(shared.lowering);
  const HandIn handIn = handInAfter(shared.knowledge, site.function, block, first + count - 1);
  site.statements = block.slice(first, count + handIn.statements);
  site.following = block.drop_front(first + site.statements.size());
  site.parts = handIn.parts;
  site.byTeam = llvm::any_of(
      site.statements, [&](const Stmt *each) { return shared.sharedLoops.areReachedBy(each); });
  if (site.region != nullptr && !(site.byTeam && lendsItsLoops(site.region)))
    return ir::Refusal{
        ir::Reason::ParallelRegion,
        shared.knowledge.program.locate(site.function->getASTContext(), site.region->getBeginLoc()),
        "it is inside an OpenMP construct"};
  return lowerSite(shared.knowledge, site);
}

/// A store of a number into a cell, or an update of one. `x = ...` only names a value.
bool changesNumber(const Stmt *node) {
  const Expr *target = nullptr;
  bool updates = true;
  if (const auto *binary = dyn_cast<BinaryOperator>(node);
      binary != nullptr && binary->isAssignmentOp()) {
    target = binary->getLHS();
    updates = binary->isCompoundAssignmentOp();
  } else if (const auto *call = dyn_cast<CXXOperatorCallExpr>(node);
             call != nullptr && call->isAssignmentOp()) {
    target = call->getArg(0);
    updates = call->getOperator() != OO_Equal;
  } else if (const auto *unary = dyn_cast<UnaryOperator>(node);
             unary != nullptr && unary->isIncrementDecrementOp()) {
    target = unary->getSubExpr();
  }
  return target != nullptr && !target->getType()->isPointerType() &&
         (updates || !isa<DeclRefExpr>(unwrapped(target)));
}

/// A call that is made for what it changes.
bool callsProcedure(const Program &program, const Stmt *node) {
  const auto *call = dyn_cast<CallExpr>(node);
  return call != nullptr && call->getType()->isVoidType() &&
         (call->getDirectCallee() == nullptr || program.isUserCode(call->getDirectCallee()));
}

/// The steps of the loops' own counters do not count.
bool computes(const Program &program, const Stmt *loop) {
  llvm::DenseSet<const Stmt *> steps;
  bool found = false;
  explore(loop, [&](const Stmt *node) {
    if (steps.contains(node))
      return false;
    if (isLoop(node))
      steps.insert(partsOfLoop(node).increment);
    found = found || changesNumber(node) || callsProcedure(program, node);
    return !found;
  });
  return found;
}

class Outliner {
public:
  Outliner(std::shared_ptr<Shared> shared, Callees &callees, const FunctionDecl *function)
      : shared(std::move(shared)), program(this->shared->knowledge.program), callees(callees),
        function(function), context(function->getASTContext()) {}

  ir::Function run() {
    Setting setting;
    for (const ParmVarDecl *parameter : function->parameters())
      reveal(parameter, setting);
    const auto *coroutine = dyn_cast<CoroutineBodyStmt>(function->getBody());
    return {.name = isLambdaCallOperator(function) ? "lambda" : function->getNameAsString(),
            .unit = program.unitOf(context),
            .isCxx = context.getLangOpts().CPlusPlus != 0,
            .body = sequence(coroutine != nullptr ? coroutine->getBody() : function->getBody(),
                             setting)};
  }

private:
  void reveal(const Decl *declaration, Setting &setting) {
    if (const auto *group = dyn_cast<DecompositionDecl>(declaration))
      for (const BindingDecl *binding : group->bindings())
        reveal(binding, setting);
    else if (const auto *enumeration = dyn_cast<EnumDecl>(declaration))
      for (const EnumConstantDecl *enumerator : enumeration->enumerators())
        reveal(enumerator, setting);
    else if (isa<ValueDecl, TypedefNameDecl>(declaration))
      setting.visible =
          &shared->scopes.emplace_back(Visible{cast<NamedDecl>(declaration), setting.visible});
  }

  void reveal(const Stmt *node, Setting &setting) {
    if (const auto *declarations = dyn_cast_or_null<DeclStmt>(node))
      for (const Decl *declaration : declarations->decls())
        reveal(declaration, setting);
  }

  ir::Sequence sequence(const Stmt *body, Setting setting) {
    ir::Sequence result;
    std::vector<const Stmt *> nodes;
    std::vector<const Visible *> visible;
    for (const Stmt *node :
         ++setting.nesting < maxNesting ? statementsOf(body) : statementsOf(nullptr)) {
      const bool labelled = afterLabel(node) != nullptr;
      while (const Stmt *next = afterLabel(node))
        node = next;
      nodes.push_back(node);
      visible.push_back(setting.visible);
      result.statements.push_back(statement(node, setting));
      result.statements.back().labelled = labelled;
      reveal(node, setting);
    }
    for (const auto [at, loop] : llvm::enumerate(result.statements))
      if (const std::size_t more = handInAfter(shared->knowledge, function, nodes, at).statements) {
        const std::optional<ir::Span> &last = result.statements[at + more].span;
        loop.span =
            loop.span && last ? std::optional(ir::Span{loop.span->begin, last->end}) : std::nullopt;
      }
    findLifetimes(result, setting);
    if (setting.enclosingDirective == nullptr)
      findFreshDeclarations(result, nodes);
    result.lower = [shared = shared, function = function, nodes, visible,
                    setting](std::size_t first, std::size_t count, ir::LargeArrays largeArrays) {
      const std::size_t declarations = count > 1 && isa<DeclStmt>(nodes[first]) ? count - 1 : 0;
      first += declarations;
      return lowerRun(*shared,
                      {.function = function,
                       .visible = visible[first],
                       .region = setting.enclosingDirective,
                       .largeArrays = largeArrays,
                       .fresh = declarations > 0 ? freshVectorsBefore(nodes, first)
                                                 : std::vector<FreshVector>()},
                      nodes, first, count - declarations);
    };
    return result;
  }

  static void findFreshDeclarations(ir::Sequence &block, llvm::ArrayRef<const Stmt *> nodes) {
    for (const auto [at, nest] : llvm::enumerate(block.statements)) {
      const auto fresh = nest.isNest() && !nest.byTeam && nest.workSpaces.empty()
                             ? freshVectorsBefore(nodes, at)
                             : std::vector<FreshVector>();
      const std::size_t count = fresh.empty() ? 0 : at - fresh.back().declaration;
      if (llvm::none_of(llvm::ArrayRef(block.statements).slice(at - count + 1, count),
                        std::mem_fn(&ir::Statement::labelled)))
        nest.freshDeclarations = count;
    }
  }

  /// Adds a child for each operand within `whole`.
  void addOperands(ir::Statement &parent, const Stmt *whole, const Expr *own, Setting setting) {
    if (setting.enclosingDirective != nullptr || isa<CoroutineBodyStmt>(function->getBody()))
      return;
    // What the statement declares may hide other names from them.
    reveal(whole, setting);
    if (const auto bodies = bodiesOf(whole); !bodies.empty())
      for (const Stmt *head : whole->children())
        if (!llvm::is_contained(bodies, head))
          reveal(head, setting);
    for (const BulkOperand &operand :
         bulkOperandsOf(program, callees.libraryLoops, function, whole, own)) {
      ir::Statement result{.kind = Kind::BulkCall,
                           .form = operand.form,
                           .where = program.locate(context, operand.node->getBeginLoc()),
                           .endLine = endLineOf(operand.text),
                           .span = mayHoldSites(function) ? operand.span : std::nullopt};
      if (operand.form == ir::SiteForm::Value) {
        result.callees = callees.of(operand.node);
        addOperands(result, operand.node, operand.node, setting);
      }
      const Site site{.function = function, .visible = setting.visible, .form = operand.form};
      const Stmt *node = operand.node;
      parent.children.push_back(
          {.statements = {std::move(result)},
           .lower = [shared = shared, site, node](std::size_t, std::size_t, ir::LargeArrays) {
             return lowerRun(*shared, site, node, 0, 1);
           }});
    }
  }

  [[nodiscard]] unsigned endLineOf(const Stmt *node) const {
    const SourceManager &sources = context.getSourceManager();
    return program.locate(context, sources.getExpansionRange(node->getEndLoc()).getEnd()).line;
  }

  /// Whether the variable has no past whenever a block in this setting begins.
  [[nodiscard]] bool isNewIn(const Setting &setting, const VarDecl *variable) const {
    // What a loop's head declares outlives an iteration.
    const auto declares = [&](const Stmt *body) { return isDeclaredIn(body, variable); };
    return variable != nullptr && variable->hasLocalStorage() && !isa<ParmVarDecl>(variable) &&
           shared->knowledge.uses.of(function).jumps.empty() &&
           (setting.loop == nullptr || llvm::any_of(bodiesOf(setting.loop), declares) ||
            (!setting.loopIsWithin && isPrivateIn(setting.enclosingDirective, variable)));
  }

  void findLifetimes(ir::Sequence &block, const Setting &setting) const {
    const WorkSpaces &spaces = shared->knowledge.workSpaces;
    std::map<unsigned, std::vector<std::size_t>> users;
    for (const auto [at, statement] : llvm::enumerate(block.statements))
      for (const unsigned number : statement.workSpaces)
        users[number].push_back(at);
    for (const auto &[number, loops] : users) {
      const auto usesIt = [&](const auto &loop) { return loop.second.contains(number); };
      if (llvm::count_if(spaces.ofLoops, usesIt) == std::ssize(loops) &&
          isNewIn(setting, spaces.soleHolders.lookup(number)))
        block.lifetimes[number] = {loops.front(), loops.back()};
    }
  }

  Kind kindOf(const Stmt *node) const {
    if (const auto *expr = dyn_cast<Expr>(node))
      return bulkCallOf(context, expr) != nullptr || callees.libraryLoops.isArrayStatement(expr) ||
                     callees.updatesByFormula(expr)
                 ? Kind::BulkCall
                 : Kind::Simple;
    return (isLoop(node) && !runsOnce(context, node)) || isa<OMPLoopDirective>(node) ||
                   isSelfContainedParallelLoop(node)
               ? Kind::Loop
               : Kind::Other;
  }

  ir::Statement statement(const Stmt *whole, const Setting &setting) {
    const Stmt *node = withoutAttributes(whole);
    const Stmt *text = isa<OMPLoopDirective>(node) ? directedStatement(node) : node;
    const Stmt *last = text;
    while (const Stmt *inner = directedStatement(last))
      last = inner;
    ir::Statement result{.kind = kindOf(node),
                         .where = program.locate(context, text->getBeginLoc()),
                         .endLine = endLineOf(last),
                         .byTeam = shared->sharedLoops.areReachedBy(node),
                         .workSpaces = shared->knowledge.workSpaces.ofLoops.lookup(node),
                         .calleeSpaces = shared->knowledge.workSpaces.ofCalls.lookup(node),
                         .children = childrenOf(node, setting)};
    if (mayHoldSites(function))
      result.span = program.spanOfStatement(context, whole);
    if (isa<Expr>(node))
      result.callees = callees.of(node);
    if (isLoop(node))
      result.computes = computes(program, node) || !callees.of(node).empty();
    const CallExpr *own = isa<Expr>(node) ? bulkCallOf(context, cast<Expr>(node)) : nullptr;
    if (own != nullptr)
      result.computes = !onlyKeepsHouse(own);
    addOperands(result, node, own, setting);
    return result;
  }

  std::vector<ir::Sequence> childrenOf(const Stmt *node, Setting setting) {
    if (const Stmt *directed = directedStatement(node)) {
      setting.enclosingDirective = node;
      setting.loopIsWithin = false;
      if (isa<OMPLoopDirective>(node))
        return childrenOf(withoutAttributes(directed), setting);
      return {sequence(directed, setting)};
    }
    if (isa<CompoundStmt>(node))
      return {sequence(node, setting)};
    if (isLoop(node)) {
      setting.loop = node;
      setting.loopIsWithin = true;
    }
    const auto bodies = bodiesOf(node);
    if (!bodies.empty())
      for (const Stmt *head : node->children())
        if (!llvm::is_contained(bodies, head))
          reveal(head, setting);
    std::vector<ir::Sequence> children;
    for (const Stmt *body : bodies) {
      Setting inner = setting;
      if (const auto *handler = dyn_cast<CXXCatchStmt>(body)) {
        if (const VarDecl *exception = handler->getExceptionDecl())
          reveal(exception, inner);
        body = handler->getHandlerBlock();
      }
      children.push_back(sequence(body, inner));
    }
    return children;
  }

  std::shared_ptr<Shared> shared;
  const Program &program;
  Callees &callees;
  const FunctionDecl *function;
  const ASTContext &context;
};

} // namespace

ir::Outline outline(Program &program,
                    llvm::function_ref<bool(const std::string &)> isKnownOutside) {
  const auto shared = std::make_shared<Shared>(program, findWorkSpaces(program, isKnownOutside));
  Callees callees(program);
  ir::Outline functions;
  for (const FunctionDecl *function : program.userFunctions())
    functions.push_back(Outliner(shared, callees, function).run());
  distinguishInstantiations(program, functions);
  return functions;
}

} // namespace looplift::frontend
