#include "frontend/host/Statements.h"

#include "frontend/host/Constructs.h"
#include "frontend/host/Copies.h"
#include "frontend/host/Expressions.h"
#include "frontend/parse/Declarations.h"
#include "frontend/parse/Syntax.h"
#include "frontend/parse/Tokens.h"

#include <clang/AST/Attr.h>
#include <clang/AST/StmtCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace looplift::frontend {
namespace {

/// Within another construct, these need no more than that one does.
bool onlyOrdersThreads(const OMPExecutableDirective *directive) {
  return isa<OMPMasterDirective, OMPSingleDirective, OMPBarrierDirective>(directive) &&
         llvm::all_of(directive->clauses(), llvm::IsaPred<OMPNowaitClause>);
}

/// Its clauses make no copy of anything but a local scalar.
bool onlyVectorises(const OMPExecutableDirective *directive) {
  const auto isLocalScalar = [](const Stmt *operand) {
    const auto *name = dyn_cast<DeclRefExpr>(cast<Expr>(operand)->IgnoreParenImpCasts());
    const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    return variable && variable->hasLocalStorage() && variable->getType()->isScalarType();
  };
  return isa<OMPSimdDirective>(directive) &&
         llvm::all_of(directive->clauses(), [&](const OMPClause *clause) {
           return !isa<OMPReductionClause, OMPLastprivateClause, OMPLinearClause>(clause) ||
                  llvm::all_of(clause->children(), isLocalScalar);
         });
}

/// Whether no other thread need meet the same directive.
bool standsAlone(const OMPExecutableDirective *directive) {
  return isa<OMPParallelDirective, OMPParallelForDirective, OMPParallelForSimdDirective,
             OMPParallelSectionsDirective, OMPSimdDirective, OMPCriticalDirective,
             OMPAtomicDirective>(directive);
}

/// Whether it opens a loop, or code that several threads run in any order.
bool repeats(const Stmt *statement) {
  return isLoop(statement) || isa<OMPExecutableDirective>(statement);
}

bool isTemplateText(const DeclContext *scope) {
  for (; scope; scope = scope->getParent())
    if (const auto *function = dyn_cast<FunctionDecl>(scope);
        function && function->getTemplateInstantiationPattern())
      return true;
  return false;
}

class Walker {
public:
  Walker(Registry &registry, Origins &origins, std::size_t index)
      : registry(registry), index(index), declaration(registry.declarations[index]),
        context(declaration->getASTContext()), tokens(registry.program.tokensOf(context)),
        function(registry.functions[index]),
        expressions(registry, origins, context, function, declaration) {
    expressions.isTemplate = function.isUsers && isTemplateText(declaration);
  }

  void run() {
    open(declaration->getLocation());
    walkInitialisers();
    if (const Stmt *body = declaration->getBody(); body && !function.isCoroutine) {
      walk(body, std::nullopt);
      if (function.isUsers)
        finish(body);
    }
    if (function.isCoroutine)
      walk(cast<CoroutineBodyStmt>(declaration->getBody())->getBody(), std::nullopt);
    expressions.statement = 0;
    destroyParts();
  }

private:
  /// Control passes from one statement to just before another.
  struct Jump {
    std::size_t from;
    std::size_t to;
  };

  /// A block-scope variable, and the statements that declare and enclose it.
  struct Local {
    const VarDecl *variable;
    std::size_t statement;
    std::size_t block;
  };

  std::size_t open(SourceLocation place) {
    ir::HostStatement &added = function.statements.emplace_back();
    if (function.isUsers)
      added.where = registry.program.locate(context, place);
    last.resize(function.statements.size());
    return last.back() = last.size() - 1;
  }

  void walkInitialisers() {
    for (const ParmVarDecl *parameter : declaration->parameters())
      for (const VariableArrayType *array : variableArraysIn(parameter->getType()))
        expressions.walkTextless(array->getSizeExpr());
    const auto *method = dyn_cast<CXXMethodDecl>(declaration);
    if (method && method->isLambdaStaticInvoker())
      forwardToLambda(method);
    const auto *constructor = dyn_cast<CXXConstructorDecl>(declaration);
    if (!constructor)
      return;
    for (const CXXCtorInitializer *initialiser : constructor->inits())
      expressions.walk(initialiser->getInit());
    for (const CXXMethodDecl *member : constructor->getParent()->methods())
      if (member->isVirtual() && member->hasBody())
        registry.functions[registry.calleeIndex(member)].addressTaken = true;
  }

  /// A lambda's function pointer leads to a function whose body Clang leaves empty.
  void forwardToLambda(const CXXMethodDecl *invoker) {
    for (const FunctionDecl *body : registry.program.userBodies())
      if (body->getParent() == invoker->getParent())
        expressions.addCall(ir::HostCall::Kind::Direct, {}).callee = registry.bodyIndex(body);
  }

  void destroyParts() {
    const auto *destructor = dyn_cast<CXXDestructorDecl>(declaration);
    if (!destructor)
      return;
    const ir::Origin self{ir::Origin::Kind::Parameter, 0};
    for (const FieldDecl *field : destructor->getParent()->fields())
      expressions.destroy(field->getType(), destructor->getLocation(), self, true);
    for (const CXXBaseSpecifier &base : destructor->getParent()->bases())
      expressions.destroy(base.getType(), destructor->getLocation(), self, true);
  }

  /// Passes over the labels and attributes before a statement.
  const Stmt *unlabelled(const Stmt *statement) {
    const std::size_t next = function.statements.size();
    if (const auto *label = dyn_cast<LabelStmt>(statement)) {
      labels[label->getDecl()] = next;
      return unlabelled(label->getSubStmt());
    }
    if (const auto *label = dyn_cast<SwitchCase>(statement)) {
      jumps.push_back({innermostSwitch, next});
      return unlabelled(label->getSubStmt());
    }
    return statement;
  }

  void walk(const Stmt *statement, std::optional<std::size_t> parent, bool inBlock = false) {
    const Stmt *labelled = statement;
    const std::size_t labelsBefore = labels.size();
    statement = unlabelled(statement);
    const std::size_t self = open(statement->getBeginLoc());
    function.statements[self].parent = parent;
    function.statements[self].isUnique = labels.size() > labelsBefore;
    function.statements[self].inLoop = outermostLoop.has_value() || repeats(statement);
    if (function.isUsers)
      locate(statement, function.statements[self], inBlock && labelled == statement);
    if (inBlock && parent)
      noteLocals(statement, self, *parent);
    noteJump(statement, self);

    const llvm::SaveAndRestore inSwitch(innermostSwitch,
                                        isa<SwitchStmt>(statement) ? self : innermostSwitch);
    if (!outermostLoop && repeats(statement))
      outermostLoop = self;
    expressions.statement = self;
    const unsigned unnamedBefore = expressions.unnamedObjects;
    const bool isBound = function.statements[self].isBound = boundLoops > 0 && isLoop(statement);
    const unsigned sharedBefore = sharedDirectives;
    const llvm::SaveAndRestore bound(boundLoops, boundLoops - isBound);
    walkParts(statement, self);
    function.statements[self].isLoop |=
        isLoop(statement) && !isBound && sharedDirectives == sharedBefore;
    // `start(&(struct job){1});` declares an object, which lives to the end of its block.
    if (isa<Expr>(statement) && expressions.unnamedObjects > unnamedBefore) {
      function.statements[self].isDeclaration = true;
      if (!inBlock || labelled != statement)
        function.statements[self].span.reset();
    }
    last[self] = function.statements.size() - 1;
    function.statements[self].horizon = self;
    if (outermostLoop == self) {
      for (ir::HostStatement &inner : llvm::drop_begin(function.statements, self))
        inner.horizon = last[self];
      outermostLoop.reset();
    }
  }

  void walkParts(const Stmt *statement, std::size_t self) {
    if (const auto *attributed = dyn_cast<AttributedStmt>(statement)) {
      walk(attributed->getSubStmt(), self);
    } else if (const auto *directive = dyn_cast<OMPExecutableDirective>(statement)) {
      const llvm::SaveAndRestore inDirective(directives, directives + 1);
      if (!isa<OMPSectionDirective>(directive) && !onlyVectorises(directive) &&
          (directives <= 1 || !onlyOrdersThreads(directive)))
        addDirective(directive);
      walkConstruct(directive, self);
    } else if (const auto *loop = dyn_cast<CXXForRangeStmt>(statement)) {
      walkHeader(loop);
      walk(loop->getBody(), self);
    } else {
      walkChildren(statement, self);
    }
  }

  void addDirective(const OMPExecutableDirective *directive) {
    ir::HostDirective facts = describeDirective(directive);
    if (function.isUsers && isa<OMPParallelDirective>(directive))
      facts.text = registry.program.spanOfStatement(context, directive->getRawStmt());
    expressions.addCall(ir::HostCall::Kind::OpenMP, directive->getBeginLoc()).directive = facts;
    for (const Expr *name : staticsCopiedBy(directive))
      expressions.updateTextless(name);
  }

  void walkConstruct(const OMPExecutableDirective *directive, std::size_t self) {
    const bool opensTeam = isOpenMPParallelDirective(directive->getDirectiveKind());
    const auto *nest = dyn_cast<OMPLoopBasedDirective>(directive);
    function.statements[self].isLoop =
        standsAlone(directive) && (opensTeam || nest) && boundLoops == 0;
    if (!standsAlone(directive)) {
      ++sharedDirectives;
      function.statements[self].isUnique |= teams == 0;
    }
    const llvm::SaveAndRestore inTeam(teams, teams + opensTeam);
    const auto *ordered = directive->getSingleClause<OMPOrderedClause>();
    const llvm::SaveAndRestore bound(
        boundLoops, std::max<unsigned>(nest ? nest->getLoopsNumber() : 0,
                                       ordered ? ordered->getLoopNumIterations().size() : 0));
    if (!directive->isStandaloneDirective())
      walkBound(directive->getRawStmt(), self);
  }

  void walkChildren(const Stmt *statement, std::size_t self) {
    const auto bodies = bodiesOf(statement);
    const auto *branch = dyn_cast<IfStmt>(statement);
    const Stmt *constant = branch && branch->isConstexpr() ? branch->getCond() : nullptr;
    if (bodies.empty())
      expressions.walk(statement);
    else if (!isa<CompoundStmt>(statement))
      for (const Stmt *child : statement->children())
        if (!llvm::is_contained(bodies, child) && child != constant)
          expressions.walk(child);
    for (const Stmt *body : bodies) {
      if (isa<CXXTryStmt, CXXCatchStmt>(statement))
        walkBound(body, self);
      else
        walk(body, self, isa<CompoundStmt>(statement));
    }
  }

  /// For a statement that must directly follow the text before it.
  void walkBound(const Stmt *statement, std::size_t parent) {
    const std::size_t self = function.statements.size();
    walk(statement, parent);
    function.statements[self].span.reset();
  }

  /// The loop's variable is initialised from `*__begin`, which has no text.
  void walkHeader(const CXXForRangeStmt *loop) {
    expressions.walk(loop->getInit());
    expressions.walk(loop->getRangeStmt());
    for (const Stmt *part : std::initializer_list<const Stmt *>{
             loop->getBeginStmt(), loop->getEndStmt(), loop->getCond(), loop->getInc()})
      expressions.walkTextless(part);
    const std::size_t accesses = function.accesses.size();
    expressions.walkTextless(loop->getLoopVarStmt());
    const QualType type = loop->getRangeInit()->getType();
    const bool isList = isStandard(type, "initializer_list");
    const bool isContiguous =
        isList || type->isConstantArrayType() || isStandard(type, "array") ||
        (!containerElement(type).isNull() && loop->getRangeInit()->isGLValue());
    if (!isContiguous)
      return;
    const bool copies = llvm::any_of(llvm::drop_begin(function.accesses, accesses),
                                     [](const ir::HostAccess &access) {
                                       return access.origin.kind != ir::Origin::Kind::Variable;
                                     });
    function.accesses.resize(accesses);
    if (copies && !isList)
      expressions.copyElements(loop->getRangeInit());
  }

  void locate(const Stmt *statement, ir::HostStatement &facts, bool takesDeclaration) {
    facts.isDeclaration = isa<DeclStmt>(statement);
    facts.span = registry.program.spanOfStatement(context, statement);
    facts.position = facts.span ? facts.span->begin : tokens.near(statement->getBeginLoc());
    const auto *directive = dyn_cast<OMPExecutableDirective>(statement);
    if ((facts.isDeclaration && !takesDeclaration) || isa<OMPSectionDirective>(statement) ||
        (directive && directive->isStandaloneDirective()))
      facts.span.reset();
  }

  void noteLocals(const Stmt *statement, std::size_t self, std::size_t block) {
    if (const auto *group = dyn_cast<DeclStmt>(statement))
      for (const Decl *member : group->decls())
        if (const auto *variable = dyn_cast<VarDecl>(member);
            variable && variable->hasLocalStorage())
          locals.push_back({variable, self, block});
  }

  void noteJump(const Stmt *statement, std::size_t self) {
    if (const auto *jump = dyn_cast<GotoStmt>(statement))
      gotos.emplace_back(self, jump->getLabel());
    jumpsAnywhere = jumpsAnywhere || isa<IndirectGotoStmt>(statement);
    const auto *exit = dyn_cast<ReturnStmt>(statement);
    const Expr *value = exit ? exit->getRetValue() : nullptr;
    if (const auto *name =
            value ? dyn_cast<DeclRefExpr>(value->IgnoreUnlessSpelledInSource()) : nullptr)
      returned.insert(name->getDecl());
  }

  /// Whether a jump passes from outside these statements to one after the first.
  [[nodiscard]] bool isEntered(std::size_t first, std::size_t end) const {
    return llvm::any_of(jumps, [&](const Jump &jump) {
      return jump.to > first && jump.to <= end && (jump.from < first || jump.from > end);
    });
  }

  void finish(const Stmt *body) {
    last.resize(function.statements.size());
    for (const auto &[from, label] : gotos)
      jumps.push_back({from, labels.lookup(label)});
    if (jumpsAnywhere)
      for (const auto &[label, to] : labels)
        jumps.push_back({0, to});
    const bool returnsTwice = llvm::any_of(function.calls, [&](const ir::HostCall &call) {
      return call.kind == ir::HostCall::Kind::Direct && registry.declarations[call.callee] &&
             registry.declarations[call.callee]->hasAttr<ReturnsTwiceAttr>();
    });
    for (auto [number, statement] : llvm::enumerate(function.statements)) {
      if (!labels.empty() || returnsTwice)
        statement.horizon = function.statements.size();
      if (isEntered(number, last[number]))
        statement.span.reset();
    }
    findBody(body);
    for (const Local &local : locals)
      describe(local);
    for (const ParmVarDecl *parameter : declaration->parameters())
      describe(parameter);
    function.mayRepeatBody = mayRepeatBody(declaration);
    function.declarations = declarationsOf(declaration, registry.program);
  }

  void findBody(const Stmt *body) {
    const bool isTry = isa<CXXTryStmt>(body);
    const auto *block =
        dyn_cast<CompoundStmt>(isTry ? cast<CXXTryStmt>(body)->getTryBlock() : body);
    function.statements[1].span.reset();
    if (!block || function.isConstexpr)
      return;
    const std::optional<ir::Anchor> begin = tokens.after(block->getLBracLoc());
    const std::optional<ir::Anchor> end = tokens.before(block->getRBracLoc());
    if (begin && end && begin->file == end->file)
      function.statements[isTry ? 2 : 1].span = function.body = ir::Span{*begin, *end};
  }

  void describe(const Local &local) {
    const std::optional<ir::Span> &span = function.statements[local.statement].span;
    const VarDecl *variable = local.variable;
    ir::HostVariable &facts = registry.variables[registry.variableIndex(variable)];
    facts.function = index;
    if (span)
      facts.declared = span->end;
    facts.block = local.block;
    facts.announceable = span && !jumpsAnywhere && function.body && variable->getIdentifier() &&
                         !variable->getType()->isReferenceType() &&
                         variable->getStorageClass() != SC_Register &&
                         !isEntered(local.statement, last[local.block]);
    facts.isCallers = returned.contains(variable) && variable->getType()->isRecordType();
  }

  void describe(const ParmVarDecl *parameter) {
    if (!holdsArray(parameter->getType()) || !parameter->getIdentifier())
      return;
    ir::HostVariable &facts = registry.variables[registry.variableIndex(parameter)];
    facts.function = index;
    facts.block = 1;
    facts.isCallers = true;
    facts.announceable = function.body && !parameter->isParameterPack() &&
                         parameter->getStorageClass() != SC_Register &&
                         llvm::count(llvm::map_range(declaration->parameters(),
                                                     std::mem_fn(&ParmVarDecl::getIdentifier)),
                                     parameter->getIdentifier()) == 1;
    if (function.body)
      facts.declared = function.body->begin;
  }

  Registry &registry;
  std::size_t index;
  const FunctionDecl *declaration;
  const ASTContext &context;
  const Tokens &tokens;
  ir::HostFunction &function;
  Expressions expressions;

  std::vector<std::size_t> last; ///< For each statement, the last one inside it.
  std::optional<std::size_t> outermostLoop;
  std::size_t innermostSwitch = 0;
  unsigned directives = 0;
  unsigned teams = 0;
  /// How many of the loops that come next, each within the last, belong to a directive.
  unsigned boundLoops = 0;
  /// Those so far that all threads of a team must meet.
  unsigned sharedDirectives = 0;
  llvm::DenseMap<const LabelDecl *, std::size_t> labels;
  std::vector<std::pair<std::size_t, const LabelDecl *>> gotos;
  std::vector<Jump> jumps;
  bool jumpsAnywhere = false;
  std::vector<Local> locals;
  llvm::SmallPtrSet<const Decl *, 4> returned;
};

} // namespace

void scanBody(Registry &registry, Origins &origins, std::size_t index) {
  Walker(registry, origins, index).run();
}

} // namespace looplift::frontend
