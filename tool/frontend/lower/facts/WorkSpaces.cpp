#include "frontend/lower/facts/WorkSpaces.h"

#include "frontend/lower/facts/Sharing.h"
#include "frontend/parse/Declarations.h"
#include "frontend/parse/Syntax.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <llvm/ADT/EquivalenceClasses.h>

#include <map>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

const VarDecl *variableNamedBy(const Expr *expr) {
  const auto *name = dyn_cast<DeclRefExpr>(expr->IgnoreParenCasts());
  return name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

bool isAddress(const VarDecl *variable) {
  return variable != nullptr &&
         (variable->getType()->isPointerType() || variable->getType()->isArrayType());
}

bool calls(const Stmt *node, llvm::ArrayRef<llvm::StringRef> names) {
  const auto *call = dyn_cast<CallExpr>(node);
  return call != nullptr && call->getDirectCallee() != nullptr &&
         llvm::is_contained(names, libraryNameOf(call->getDirectCallee()));
}

/// New memory, or none.
bool isFresh(const Expr *value) {
  value = value->IgnoreParenCasts();
  const auto *creation = dyn_cast<CXXNewExpr>(value);
  const auto *construction = dyn_cast<CXXConstructExpr>(value);
  return calls(value, {"malloc", "aligned_alloc", "calloc"}) ||
         isa<IntegerLiteral, CXXNullPtrLiteralExpr, GNUNullExpr>(value) ||
         (creation != nullptr && creation->getNumPlacementArgs() == 0) ||
         (construction != nullptr && construction->getConstructor()->isDefaultConstructor() &&
          construction->getConstructor()->isTrivial());
}

/// The `me` or `me * n` of `rows[me]`, `work + me * n` or `work[me * n + j]`.
struct Pick {
  const Expr *base = nullptr;
  const Expr *term = nullptr;
  const Expr *number = nullptr;
};

using Numbers = llvm::DenseMap<const Stmt *, const VarDecl *>;

/// The calls of omp_get_thread_num() whose value goes straight into a local.
void addNumbers(const Stmt *root, Numbers &numbers) {
  const auto add = [&](const VarDecl *variable, const Expr *value) {
    if (variable != nullptr && variable->hasLocalStorage() && value != nullptr &&
        isThreadNumber(value->IgnoreParenCasts()))
      numbers[value->IgnoreParenCasts()] = variable;
  };
  explore(root, [&](const Stmt *node) {
    if (const auto *infix = dyn_cast<BinaryOperator>(node);
        infix && infix->getOpcode() == BO_Assign)
      add(variableNamedBy(infix->getLHS()), infix->getRHS());
    else if (const auto *group = dyn_cast<DeclStmt>(node))
      for (const Decl *each : group->decls())
        if (const auto *variable = dyn_cast<VarDecl>(each))
          add(variable, variable->getInit());
    return true;
  });
}

Pick pickIn(const Expr *base, const Expr *offset, const Numbers &numbers) {
  const auto asThreadNumber = [&](const Expr *expr) {
    expr = expr->IgnoreParenCasts();
    return isThreadNumber(expr) ||
                   llvm::is_contained(llvm::make_second_range(numbers), variableNamedBy(expr))
               ? expr
               : nullptr;
  };
  offset = offset->IgnoreParenCasts();
  if (const Expr *number = asThreadNumber(offset))
    return {base, offset, number};
  const auto *infix = dyn_cast<BinaryOperator>(offset);
  if (infix == nullptr)
    return {};
  for (const Expr *side : {infix->getLHS(), infix->getRHS()}) {
    if (const Expr *number = infix->getOpcode() == BO_Mul ? asThreadNumber(side) : nullptr)
      return {base, offset, number};
    if (const Pick pick = infix->getOpcode() == BO_Add ? pickIn(base, side, numbers) : Pick();
        pick.base)
      return pick;
  }
  return {};
}

Pick pickOf(const Stmt *node, const Numbers &numbers) {
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(node);
      element != nullptr && isAddress(variableNamedBy(element->getBase())))
    return pickIn(element->getBase()->IgnoreParenCasts(), element->getIdx(), numbers);
  const auto *sum = dyn_cast<BinaryOperator>(node);
  return sum != nullptr && sum->getOpcode() == BO_Add && isAddress(variableNamedBy(sum->getLHS()))
             ? pickIn(sum->getLHS()->IgnoreParenCasts(), sum->getRHS(), numbers)
             : Pick();
}

/// The name in `p`, or in a thread's part of `p`. Null for any other pointer.
const Expr *sourceOf(const Expr *pointer, const Numbers &numbers) {
  pointer = pointer->IgnoreParenCasts();
  if (const auto *prefix = dyn_cast<UnaryOperator>(pointer);
      prefix != nullptr && prefix->getOpcode() == UO_AddrOf) {
    const Expr *cell = prefix->getSubExpr()->IgnoreParens();
    return cell->getType()->isPointerType() ? nullptr : pickOf(cell, numbers).base;
  }
  return isAddress(variableNamedBy(pointer)) ? pointer : pickOf(pointer, numbers).base;
}

/// The name in `rows` or `rows[t]`, where that is a pointer. Null for any other lvalue.
const Expr *holderOf(const Expr *pointer) {
  pointer = pointer->IgnoreParenCasts();
  if (!pointer->getType()->isPointerType())
    return nullptr;
  while (const auto *element = dyn_cast<ArraySubscriptExpr>(pointer))
    pointer = element->getBase()->IgnoreParenCasts();
  return isAddress(variableNamedBy(pointer)) ? pointer : nullptr;
}

/// Whether all the loop's iterations see one value.
bool isSteadyIn(const Stmt *loop, const Pick &pick) {
  bool steady = true;
  explore(pick.term, [&](const Stmt *node) {
    if (node == pick.number)
      return false;
    const auto *name = dyn_cast<DeclRefExpr>(node);
    const Mentions mentions = name != nullptr ? mentionsOf(loop, name->getDecl()) : Mentions();
    steady = steady && mentions.all == mentions.reads &&
             (name != nullptr ? !isDeclaredIn(loop, name->getDecl())
                              : isa<IntegerLiteral, ParenExpr, CastExpr, BinaryOperator>(node));
    return steady;
  });
  return steady;
}

class Finder {
public:
  Finder(const Program &program, llvm::function_ref<bool(const std::string &)> isKnownOutside)
      : program(program), isKnownOutside(isKnownOutside) {}

  WorkSpaces run() {
    for (const FunctionDecl *function : program.userBodies()) {
      if (isa<CXXMethodDecl>(function) || function->isMain() || isExported(function))
        llvm::for_each(function->parameters(), [&](const VarDecl *each) { spoil(each); });
      addNumbers(function->getBody(), found.numbers);
      for (const Stmt *root : codeOf(function))
        walk(root, {});
    }
    for (const VarDecl *global : program.userGlobals()) {
      if (isExported(global) || global->isStaticDataMember())
        spoil(global);
      noteDeclaration(global);
      walk(global->getInit(), {});
    }
    for (const Expr *initial : program.userDefaults())
      walk(initial, {});
    return collect();
  }

private:
  /// The innermost constructs round some text.
  struct Setting {
    const OMPExecutableDirective *region = nullptr;
    const OMPExecutableDirective *loop = nullptr;
  };
  struct Use {
    const OMPExecutableDirective *loop;
    const VarDecl *variable;
    Pick pick;
  };

  [[nodiscard]] bool isExported(const NamedDecl *declaration) const {
    return declaration->isExternallyVisible() &&
           (!program.defines("main") || isKnownOutside(program.linkageName(declaration)));
  }

  const VarDecl *add(const VarDecl *variable) {
    variable = program.definitionOf(variable);
    groups.insert(variable);
    return variable;
  }
  void spoil(const VarDecl *variable) {
    if (isAddress(variable))
      spoiled.push_back(add(variable));
  }

  void noteValue(const VarDecl *pointer, const Expr *value) {
    const Expr *source = sourceOf(value, found.numbers);
    if (source != nullptr && pointer->hasLocalStorage() && pointer->getType()->isPointerType()) {
      groups.unionSets(add(pointer), add(variableNamedBy(source)));
      passedOn.insert(source);
    } else if (!isFresh(value)) {
      spoil(pointer);
    }
  }

  void noteDeclaration(const VarDecl *variable) {
    if (isAddress(variable) && variable->hasInit())
      noteValue(variable, variable->getInit());
  }

  void noteLocals(const DeclStmt *group, const Setting &setting) {
    for (const Decl *each : group->decls()) {
      noteDeclaration(dyn_cast<VarDecl>(each));
      if (setting.region != nullptr)
        inRegions.insert(each);
    }
  }

  /// Within a loop, the callee is part of that loop.
  void noteCall(const CallExpr *call, const Setting &setting) {
    const FunctionDecl *named = call->getDirectCallee();
    const FunctionDecl *callee = named != nullptr ? program.definitionOf(named) : nullptr;
    if (callee == nullptr || !program.isUserCode(callee) || isa<CXXMethodDecl>(callee))
      return;
    harmless.insert(call->getCallee()->IgnoreParenImpCasts());
    if (setting.loop == nullptr)
      callsOf[callee].push_back(call);
    for (const auto [argument, parameter] : llvm::zip(call->arguments(), callee->parameters()))
      if (setting.loop != nullptr)
        spoil(parameter);
      else if (isAddress(parameter))
        noteValue(parameter, argument);
  }

  void noteStatement(const Stmt *statement) {
    if (const auto *expr = dyn_cast_or_null<Expr>(statement))
      unused.insert(expr->IgnoreParenCasts());
  }

  void noteAssignment(const BinaryOperator *assignment, const Setting &setting) {
    const Expr *holder = holderOf(assignment->getLHS());
    if (holder == nullptr)
      return;
    const VarDecl *variable = variableNamedBy(holder);
    if (setting.loop != nullptr || assignment->getOpcode() != BO_Assign ||
        !unused.contains(assignment) ||
        (holder != assignment->getLHS()->IgnoreParens() && !isFresh(assignment->getRHS())))
      spoil(variable);
    else
      noteValue(variable, assignment->getRHS());
    harmless.insert(holder);
  }

  /// The pointer that the node frees or tests, or null.
  static const Expr *pointerLookedAt(const Stmt *node) {
    if (calls(node, {"free"}) && cast<CallExpr>(node)->getNumArgs() == 1)
      return cast<CallExpr>(node)->getArg(0);
    if (const auto *release = dyn_cast<CXXDeleteExpr>(node))
      return release->getArgument();
    if (const auto *prefix = dyn_cast<UnaryOperator>(node))
      return prefix->getOpcode() == UO_LNot ? prefix->getSubExpr() : nullptr;
    const auto *infix = dyn_cast<BinaryOperator>(node);
    return infix != nullptr && infix->isEqualityOp() && isFresh(infix->getRHS()) ? infix->getLHS()
                                                                                 : nullptr;
  }

  void noteName(const DeclRefExpr *name, const Setting &setting) {
    if (harmless.contains(name) || name->isNonOdrUse() == NOUR_Unevaluated)
      return;
    if (const auto *function = dyn_cast<FunctionDecl>(name->getDecl()))
      if (const FunctionDecl *definition = program.definitionOf(function))
        llvm::for_each(definition->parameters(), [&](const VarDecl *each) { spoil(each); });
    const VarDecl *variable = variableNamedBy(name);
    if (!isAddress(variable) || (setting.loop != nullptr && isPrivateIn(setting.loop, variable)))
      return;
    const Pick pick = picks.lookup(name);
    if (pick.base != nullptr)
      picked.push_back(add(variable));
    if (variable->hasGlobalStorage() ||
        (setting.region != nullptr && !isPrivateIn(setting.region, variable)))
      shared.push_back(add(variable));
    if (setting.loop != nullptr)
      uses.push_back({setting.loop, add(variable), pick});
    if ((setting.loop == nullptr && !passedOn.contains(name)) || variable->isInitCapture() ||
        variable->isExceptionVariable())
      spoil(variable);
  }

  void walkDirective(const OMPExecutableDirective *directive, Setting setting) {
    for (const OMPClause *clause : directive->clauses())
      if (!isa<OMPPrivateClause, OMPSharedClause>(clause))
        for (const Stmt *operand : clause->children())
          walk(operand, {});
    if (isOpenMPParallelDirective(directive->getDirectiveKind()))
      setting.region = directive;
    if (setting.loop == nullptr && sharesIterations(directive))
      setting.loop = directive;
    noteStatement(directedStatement(directive));
    walk(directedStatement(directive), setting);
  }

  void walk(const Stmt *root, const Setting &setting) {
    explore(root, [&](const Stmt *node) {
      if (const auto *directive = dyn_cast<OMPExecutableDirective>(node)) {
        walkDirective(directive, setting);
        return false;
      }
      if (const Pick pick = pickOf(node, found.numbers); pick.base != nullptr)
        picks[pick.base] = pick;
      if (const Expr *pointer = pointerLookedAt(node)) {
        harmless.insert(holderOf(pointer));
        unused.insert(pointer->IgnoreParenCasts());
      }
      if (const auto *value = dyn_cast<StmtExpr>(node))
        yielding.insert(value->getSubStmt());
      if (!yielding.contains(node))
        llvm::for_each(bodiesOf(node), [&](const Stmt *each) { noteStatement(each); });
      if (const auto *call = dyn_cast<CallExpr>(node))
        noteCall(call, setting);
      else if (const auto *name = dyn_cast<DeclRefExpr>(node))
        noteName(name, setting);
      else if (const auto *infix = dyn_cast<BinaryOperator>(node); infix && infix->isAssignmentOp())
        noteAssignment(infix, setting);
      else if (const auto *group = dyn_cast<DeclStmt>(node); group && setting.loop == nullptr)
        noteLocals(group, setting);
      return true;
    });
  }

  /// In one loop, a thread's part must be picked in one way, or its place could matter.
  void checkPicks() {
    std::map<std::pair<const Stmt *, const VarDecl *>, llvm::FoldingSetNodeID> ways;
    const Leaders isPicked = leadersOf(picked);
    for (const auto &[loop, variable, pick] : uses) {
      // A thread's share may begin within an iteration of the outer loop, after that has filled it.
      if (cast<OMPLoopDirective>(loop)->getLoopsNumber() > 1)
        spoil(variable);
      const VarDecl *leader = groups.getLeaderValue(variable);
      if (!isPicked.contains(leader))
        continue;
      llvm::FoldingSetNodeID way;
      way.AddPointer(variable);
      if (pick.base != nullptr)
        pick.term->Profile(way, variableNamedBy(pick.base)->getASTContext(), true);
      // Without a barrier, a fetch of what a launch left could meet a thread that is still at work.
      if (ways.try_emplace({loop, leader}, way).first->second != way ||
          loop->hasClausesOfKind<OMPNowaitClause>() ||
          (pick.base != nullptr && !isSteadyIn(loop, pick)))
        spoil(variable);
    }
  }

  using Leaders = llvm::DenseSet<const VarDecl *>;

  [[nodiscard]] Leaders leadersOf(llvm::ArrayRef<const VarDecl *> variables) const {
    Leaders leaders;
    for (const VarDecl *variable : variables)
      leaders.insert(groups.getLeaderValue(variable));
    return leaders;
  }

  void addLocalArrays(const VarDecl *leader, unsigned number) {
    for (const VarDecl *member : groups.members(leader)) {
      if (!member->hasLocalStorage() || !member->getType()->isArrayType() ||
          inRegions.contains(member))
        continue;
      found.localArrays.insert(member);
      for (const CallExpr *call : callsOf.lookup(ownerOf(member)))
        found.ofCalls[call].insert(number);
    }
  }

  WorkSpaces collect() {
    checkPicks();
    const Leaders isSpoiled = leadersOf(spoiled);
    const Leaders isPicked = leadersOf(picked);
    const Leaders isShared = leadersOf(shared);
    llvm::DenseMap<const VarDecl *, unsigned> numbers;
    for (const auto &[loop, variable, pick] : uses) {
      const VarDecl *leader = groups.getLeaderValue(variable);
      if (isSpoiled.contains(leader) || (isShared.contains(leader) && !isPicked.contains(leader)))
        continue;
      found.variables.insert(variable);
      found.ofLoops[loop].insert(numbers.try_emplace(leader, numbers.size()).first->second);
      if (llvm::hasSingleElement(groups.members(leader)))
        found.soleHolders[numbers[leader]] = variable;
      found.picks.insert(pick.number);
    }
    for (const auto &[leader, number] : numbers)
      addLocalArrays(leader, number);
    return std::move(found);
  }

  const Program &program;
  llvm::function_ref<bool(const std::string &)> isKnownOutside;
  WorkSpaces found;
  /// Variables that may lead to the same memory.
  llvm::EquivalenceClasses<const VarDecl *> groups;
  /// Their memory comes from elsewhere, or is used elsewhere.
  std::vector<const VarDecl *> spoiled;
  std::vector<const VarDecl *> picked;
  std::vector<const VarDecl *> shared;
  std::vector<Use> uses;
  /// What is declared within an `omp parallel`.
  llvm::DenseSet<const Decl *> inRegions;
  llvm::DenseMap<const DeclContext *, std::vector<const CallExpr *>> callsOf;
  /// Of names, noted ahead by the expressions round them.
  llvm::DenseSet<const Expr *> harmless;
  llvm::DenseSet<const Expr *> passedOn;
  llvm::DenseMap<const Expr *, Pick> picks;
  /// Expressions whose value nothing keeps, unlike the inner assignment of `q = p = malloc(n)`.
  llvm::DenseSet<const Expr *> unused;
  /// The blocks of statement expressions.
  llvm::DenseSet<const Stmt *> yielding;
};

} // namespace

WorkSpaces findWorkSpaces(const Program &program,
                          llvm::function_ref<bool(const std::string &)> isKnownOutside) {
  const bool hasOpenMP = llvm::any_of(program.contexts(), [](const ASTContext *context) {
    return context->getLangOpts().OpenMP != 0;
  });
  return hasOpenMP ? Finder(program, isKnownOutside).run() : WorkSpaces();
}

bool isThreadNumber(const Stmt *node) {
  const auto *call = dyn_cast<CallExpr>(node);
  const FunctionDecl *callee = call != nullptr ? call->getDirectCallee() : nullptr;
  return callee != nullptr && callee->isExternC() && callee->getName() == "omp_get_thread_num";
}

bool WorkSpaces::holdsThreadNumber(const VarDecl *variable) const {
  return llvm::is_contained(llvm::make_second_range(numbers), variable);
}

bool WorkSpaces::onlyPicks(const VarDecl *variable, llvm::ArrayRef<const Stmt *> statements) const {
  bool only = holdsThreadNumber(variable);
  for (const Stmt *statement : statements)
    explore(statement, [&](const Stmt *node) {
      const auto *infix = dyn_cast<BinaryOperator>(node);
      if (infix != nullptr && numbers.contains(infix->getRHS()->IgnoreParenCasts()))
        return false;
      const auto *name = dyn_cast<DeclRefExpr>(node);
      only = only && (name == nullptr || name->getDecl() != variable || picks.contains(name));
      return only;
    });
  return only;
}

} // namespace looplift::frontend::lower
