#include "frontend/host/Expressions.h"

#include "frontend/host/Constructs.h"
#include "frontend/host/Libraries.h"
#include "frontend/host/Puns.h"
#include "frontend/parse/Declarations.h"
#include "frontend/parse/Syntax.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/StmtCXX.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace looplift::frontend {
namespace {

using ir::HostCall;
using ir::Origin;

bool isUnevaluated(const Stmt *node) {
  if (const auto *size = dyn_cast<UnaryExprOrTypeTraitExpr>(node))
    return !size->getTypeOfArgument()->isVariableArrayType();
  if (const auto *type = dyn_cast<CXXTypeidExpr>(node))
    return !type->isPotentiallyEvaluated();
  const auto *constant = dyn_cast<ConstantExpr>(node);
  return isa<CXXNoexceptExpr>(node) || (constant && constant->getType()->isArithmeticType());
}

const CXXDestructorDecl *destructorOf(QualType type) {
  const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return record && record->hasDefinition() && !record->hasTrivialDestructor()
             ? record->getDestructor()
             : nullptr;
}

bool dispatches(const CallExpr *call, const FunctionDecl *callee) {
  const auto *method = dyn_cast<CXXMethodDecl>(callee);
  const auto *member = dyn_cast<MemberExpr>(call->getCallee()->IgnoreParens());
  return method && method->isVirtual() && !(member && member->hasQualifier());
}

/// `std::endl` in `out << std::endl`, which does nothing but call it on the stream. Else null.
const FunctionDecl *manipulatorIn(const CallExpr *call) {
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(call->getDirectCallee());
  if (!isa<CXXOperatorCallExpr>(call) || !method || call->getNumArgs() != 2 ||
      !(isStandard(method->getParent(), "basic_ostream") ||
        isStandard(method->getParent(), "basic_istream")) ||
      !method->getParamDecl(0)->getType()->isFunctionPointerType())
    return nullptr;
  const auto *name = dyn_cast<DeclRefExpr>(call->getArg(1)->IgnoreParenImpCasts());
  return name && name->getDecl()->isInStdNamespace() ? dyn_cast<FunctionDecl>(name->getDecl())
                                                     : nullptr;
}

bool mayLeadToArrays(const VarDecl *variable, Types &types) {
  const QualType type(variable->getType()->getBaseElementTypeUnsafe(), 0);
  const QualType target = type->getPointeeType();
  const bool isText = variable->getType().isConstant(variable->getASTContext()) &&
                      !target.isNull() && target->isCharType() && target.isConstQualified();
  // A pointer to the variable itself leads to its own numbers.
  if (!variable->getType()->isScalarType() && !type.isConstQualified() &&
      (types.own(type) & ir::TypeSet::numbers()))
    return true;
  return (types.own(type) & ir::TypeSet(ir::Type::Pointer)) && !isText &&
         (target.isNull() || types.own(target));
}

const FunctionDecl *functionNamedBy(const Expr *pointer) {
  pointer = pointer->IgnoreParenCasts();
  if (const auto *address = dyn_cast<UnaryOperator>(pointer))
    pointer = address->getSubExpr()->IgnoreParenCasts();
  const auto *name = dyn_cast<DeclRefExpr>(pointer);
  return name ? dyn_cast<FunctionDecl>(name->getDecl()) : nullptr;
}

} // namespace

bool startsWithThread(const VarDecl *variable) {
  return variable->getTLSKind() == VarDecl::TLS_Dynamic && !variable->isStaticLocal();
}

Expressions::Expressions(Registry &registry, Origins &origins, const ASTContext &context,
                         ir::HostFunction &function, const FunctionDecl *declaration)
    : registry(registry), origins(origins), context(context), function(function),
      declaration(declaration), operands(registry, origins, context),
      elements(function.isUsers ? declaration : nullptr),
      calleeNames(function.isUsers ? declaration : nullptr, registry.program) {
  operands.textless = !function.isUsers;
  origins.inLambda = isLambdaCallOperator(declaration);
}

void Expressions::walk(const Stmt *node) {
  if (!node || isUnevaluated(node))
    return;
  const unsigned before = unnamedObjects;
  if (function.isUsers) {
    registry.fragile.note(node, declaration, isTemplate);
    function.statements[statement].isUnique |= isUnique(node);
  }
  if (function.isUsers && !function.isCxx &&
      isa<CompoundLiteralExpr, MaterializeTemporaryExpr>(node))
    ++unnamedObjects;
  if (!walkSiteOperand(node))
    walkNode(node);
  if (const auto *expression = dyn_cast<Expr>(node); expression && unnamedObjects > before)
    registry.fragile.keepAsSpelled(expression, context);
}

bool Expressions::walkSiteOperand(const Stmt *node) {
  if (operands.textless || registry.siteOperands.empty())
    return false;
  const auto *copy = dyn_cast<CXXConstructExpr>(node);
  const auto *called = dyn_cast<CallExpr>(node);
  const bool copies = copy && copy->getConstructor()->isCopyConstructor();
  if (!copies && (!called || isa_and_nonnull<CXXConversionDecl>(called->getCalleeDecl())))
    return false;
  const Expr *text = copies ? copy->getArg(0) : called;
  const std::optional<ir::Span> span =
      registry.program.spanOfTokens(context, text->getSourceRange());
  const auto site = span ? registry.siteOperands.find(*span) : registry.siteOperands.end();
  if (site == registry.siteOperands.end() || (site->second == ir::SiteForm::Copy) != copies)
    return false;

  const std::size_t own = function.statements.size();
  function.statements.push_back({.parent = statement,
                                 .horizon = own,
                                 .inLoop = function.statements[statement].inLoop,
                                 .isOperand = true,
                                 .where = registry.program.locate(context, text->getBeginLoc()),
                                 .position = span->begin,
                                 .span = copies ? std::nullopt : span});
  // The site's own text guards the copy.
  if (copies) {
    walk(text);
    return true;
  }
  const llvm::SaveAndRestore within(statement, own);
  const std::size_t firstCall = function.calls.size();
  walkNode(node);
  // A guard round all of that text is the parent's, and stands outside the site.
  for (HostCall &added : llvm::drop_begin(function.calls, firstCall))
    if (added.span == span)
      added.span.reset();
  return true;
}

void Expressions::walkNode(const Stmt *node) {
  if (!isUnderstood(node))
    addCall(HostCall::Kind::Unknown, node->getBeginLoc());
  registry.escapes.note(node, declaration, function.library);
  if (const Expr *handler = handlerIn(node))
    noteHandler(handler);
  if (const auto *expression = dyn_cast<Expr>(node)) {
    notePun(expression);
    noteUsersPointer(expression);
  }
  if (walkAccess(node) || walkCall(node) || walkHidden(node))
    return;
  if (const auto *name = dyn_cast<DeclRefExpr>(node))
    noteName(name->getDecl(), name->getLocation(), true);
  if (const auto *member = dyn_cast<MemberExpr>(node);
      member && isa<VarDecl>(member->getMemberDecl()))
    noteName(member->getMemberDecl(), member->getMemberLoc(), true);
  if (const auto *conversion = dyn_cast<ExplicitCastExpr>(node))
    walkLengths(conversion->getTypeAsWritten());
  for (const Stmt *child : node->children())
    walk(child);
}

void Expressions::walkLengths(QualType type) {
  for (const VariableArrayType *array : variableArraysIn(type))
    walk(array->getSizeExpr());
}

void Expressions::walkTextless(const Stmt *node) {
  const llvm::SaveAndRestore textless(operands.textless, true);
  walk(node);
}

void Expressions::updateTextless(const Expr *lvalue) {
  const llvm::SaveAndRestore textless(operands.textless, true);
  use(lvalue, Use::Update);
}

bool Expressions::walkAccess(const Stmt *node) {
  const auto *load = dyn_cast<CastExpr>(node);
  const auto *assignment = dyn_cast<BinaryOperator>(node);
  const auto *step = dyn_cast<UnaryOperator>(node);
  if (load && (load->getCastKind() == CK_LValueToRValue ||
               load->getCastKind() == CK_LValueToRValueBitCast)) {
    use(load->getSubExpr(), Use::Read);
    useVolatile(load->getSubExpr(), load);
  } else if (assignment && assignment->isAssignmentOp()) {
    walk(assignment->getRHS());
    use(assignment->getLHS(), assignment->isCompoundAssignmentOp() ? Use::Update : Use::Write,
        assignment);
    useVolatile(assignment->getLHS(), assignment);
  } else if (step && step->isIncrementDecrementOp()) {
    use(step->getSubExpr(), Use::Update);
    useVolatile(step->getSubExpr(), step);
  } else if (const auto *copy = dyn_cast<ArrayInitLoopExpr>(node)) {
    use(copy->getCommonExpr()->getSourceExpr(), Use::Read);
    if (!copy->getType().isTriviallyCopyableType(context))
      walkTextless(copy->getSubExpr());
  } else {
    return false;
  }
  return true;
}

void Expressions::use(const Expr *lvalue, Use use, const Expr *assignment) {
  lvalue = lvalue->IgnoreParens();
  const auto *binary = dyn_cast<BinaryOperator>(lvalue);
  const auto *unary = dyn_cast<UnaryOperator>(lvalue);
  const auto *qualified = dyn_cast<ImplicitCastExpr>(lvalue);
  if (qualified && qualified->getCastKind() == CK_NoOp) {
    this->use(qualified->getSubExpr(), use, assignment);
    return;
  }
  if (const auto *choice = dyn_cast<ConditionalOperator>(lvalue)) {
    walk(choice->getCond());
    this->use(choice->getTrueExpr(), use, assignment);
    this->use(choice->getFalseExpr(), use, assignment);
    return;
  }
  if (binary && binary->isCommaOp()) {
    walk(binary->getLHS());
    this->use(binary->getRHS(), use, assignment);
    return;
  }
  const auto *name = dyn_cast<DeclRefExpr>(lvalue);
  const auto *literal = dyn_cast<CompoundLiteralExpr>(lvalue);
  if (name) {
    noteName(name->getDecl(), name->getLocation(), false);
    noteUsersPointer(name);
  } else {
    walk(literal ? literal->getInitializer() : lvalue);
  }
  if ((binary && binary->isAssignmentOp()) || (unary && unary->isIncrementDecrementOp()))
    return;
  const Origin origin = origins.ofObject(lvalue);
  if (origin.kind == Origin::Kind::Private)
    return;
  // Nothing announces a plain local scalar, and most accesses are to those.
  if (name && origin.kind == Origin::Kind::Variable && !isTemplate &&
      registry.variables[origin.index].scalar && !registry.variables[origin.index].global)
    return;
  ir::HostAccess access = operands.access(lvalue);
  access.statement = statement;
  access.reads = use != Use::Write;
  access.writes = use != Use::Read;
  access.replaces = access.replaces && use == Use::Write && !isTemplate;
  if (assignment)
    access.assignment = operands.spanOf(assignment);
  if (!isTemplate)
    access.element = elements.around(lvalue);
  function.accesses.push_back(access);
}

void Expressions::useVolatile(const Expr *lvalue, const Expr *whole) {
  const Origin origin = origins.ofObject(lvalue);
  const bool isOwn =
      origin.kind == Origin::Kind::Private ||
      (origin.kind == Origin::Kind::Variable && !registry.variables[origin.index].global &&
       !registry.variables[origin.index].addressTaken);
  if (isOwn || !lvalue->getType().isVolatileQualified() || !lvalue->getType()->isIntegerType())
    return;
  HostCall &added = addCall(HostCall::Kind::Volatile, lvalue->getExprLoc());
  added.span = operands.spanOf(whole);
  added.arguments.push_back({.origin = origin});
}

/// Loading a variable or storing to it does not let its address escape.
void Expressions::noteName(const ValueDecl *named, SourceLocation place, bool escapes) {
  if (const auto *variable = dyn_cast<VarDecl>(named)) {
    registry.escapes.noteName(variable, escapes);
    if (escapes)
      registry.variables[registry.variableIndex(variable)].addressTaken = true;
    if (variable->hasGlobalStorage() && mayLeadToArrays(variable, registry.types))
      function.followsGlobal = true;
    if (startsWithThread(variable) && !function.isStartup)
      addCall(HostCall::Kind::Direct, place).callee = registry.threadStartup;
  } else if (const auto *target = dyn_cast<FunctionDecl>(named)) {
    registry.functions[registry.calleeIndex(target)].addressTaken = true;
  }
}

void Expressions::notePun(const Expr *expression) {
  const auto *cast = dyn_cast<CastExpr>(expression);
  const bool isUsers = function.isUsers || function.isStartup;
  if (isUsers && cast && cast->getCastKind() == CK_PointerToIntegral)
    registry.sharesAddresses = true;
  if (isUsers && cast)
    registry.erased |= erasedBy(cast, registry.types);
  const std::optional<ir::Pun> pun = punIn(expression, registry.types, registry.allocations);
  if (pun && isUsers)
    registry.notePun(*pun);
  if (!pun || isUsers || !cast || pun->from == pun->to ||
      (!pun->from && pun->to != ir::TypeSet(ir::Type::I8) && function.library == ir::Library::Cxx))
    return;
  // What a library does through the result, it does to the type that its caller knows.
  function.accesses.push_back(
      {.statement = statement,
       .reads = true,
       .writes = pun->writable,
       .types = pun->from.value_or(ir::TypeSet::all()),
       .origin = cast->isPRValue() ? origins.ofPointee(cast) : origins.ofObject(cast)});
}

void Expressions::noteHandler(const Expr *handler) {
  if (const FunctionDecl *named = functionNamedBy(handler))
    registry.functions[registry.calleeIndex(named)].handlesSignals = true;
  else if (!isa<IntegerLiteral, ImplicitValueInitExpr, GNUNullExpr, CXXNullPtrLiteralExpr>(
               handler->IgnoreParenCasts()))
    registry.hasUnnamedHandlers = true;
}

/// The pointers in the user's classes are out of a library's reach, unless it does one of these.
void Expressions::noteUsersPointer(const Expr *expression) {
  if (!declaration || registry.program.isUserCode(declaration) || declaration->isImplicit() ||
      declaration->isDefaulted())
    return;
  bool follows = false;
  if (const auto *member = dyn_cast<MemberExpr>(expression)) {
    follows = isa<FieldDecl>(member->getMemberDecl()) &&
              registry.program.isUserCode(member->getMemberDecl());
  } else if (const auto *binary = dyn_cast<BinaryOperator>(expression)) {
    follows = binary->isPtrMemOp() && binary->isGLValue();
  } else if (const auto *call = dyn_cast<CallExpr>(expression)) {
    const FunctionDecl *callee = call->getDirectCallee();
    const QualType result = call->getType();
    if (callee && (!registry.program.isUserCode(callee) || registry.allocations.isFresh(call) ||
                   registry.allocations.recycles(callee)))
      return;
    const bool isAddress = call->isGLValue() || result->isPointerType();
    if (isAddress) {
      // A global's address loses its origin once the library keeps it in a variable.
      const Origin origin = call->isGLValue() ? origins.ofObject(call) : origins.ofPointee(call);
      follows = origin.kind == Origin::Kind::HandedOut ||
                (origin.kind == Origin::Kind::Variable && registry.variables[origin.index].global &&
                 !registry.variables[origin.index].isStandard);
    } else {
      follows = static_cast<bool>(registry.types.reach(result).beyond);
    }
  } else if (const auto *name = dyn_cast<DeclRefExpr>(expression)) {
    const auto *binding = dyn_cast<BindingDecl>(name->getDecl());
    const auto *member = binding ? dyn_cast_or_null<MemberExpr>(binding->getBinding()) : nullptr;
    follows = member && registry.program.isUserCode(member->getMemberDecl());
  } else if (const auto *conversion = dyn_cast<CastExpr>(expression)) {
    // No type shows where an integer leads.
    follows = conversion->getCastKind() == CK_IntegralToPointer &&
              function.library != ir::Library::Cxx &&
              !isa<IntegerLiteral>(conversion->getSubExpr()->IgnoreParenCasts());
  }
  function.followsUsersPointers = function.followsUsersPointers || follows;
}

bool Expressions::walkCall(const Stmt *node) {
  if (const auto *called = dyn_cast<CallExpr>(node)) {
    call(called);
  } else if (const auto *construction = dyn_cast<CXXConstructExpr>(node)) {
    construct(construction);
  } else if (const auto *allocation = dyn_cast<CXXNewExpr>(node)) {
    allocate(allocation);
  } else if (const auto *deletion = dyn_cast<CXXDeleteExpr>(node)) {
    release(deletion);
  } else if (const auto *inherited = dyn_cast<CXXInheritedCtorInitExpr>(node)) {
    HostCall &passed = addCallTo(inherited->getConstructor(), node->getBeginLoc());
    for (const ParmVarDecl *parameter : inherited->getConstructor()->parameters())
      passed.arguments.push_back(
          {.reach = registry.types.reach(parameter->getType().getNonReferenceType())});
  } else {
    return false;
  }
  return true;
}

/// Handles nodes whose children are not just what they evaluate. True if nothing is left to walk.
bool Expressions::walkHidden(const Stmt *node) {
  if (const auto *group = dyn_cast<DeclStmt>(node)) {
    for (const Stmt *child : group->children())
      if (llvm::none_of(group->decls(), [&](const Decl *declaration) {
            return isa<VarDecl>(declaration) && cast<VarDecl>(declaration)->getInit() == child;
          }))
        walk(child);
    for (const Decl *declaration : group->decls())
      if (const auto *variable = dyn_cast<VarDecl>(declaration))
        declare(variable);
  } else if (const auto *lambda = dyn_cast<LambdaExpr>(node)) {
    capture(lambda);
  } else if (const auto *given = dyn_cast<CXXDefaultArgExpr>(node)) {
    walk(given->getExpr());
  } else if (const auto *initial = dyn_cast<CXXDefaultInitExpr>(node)) {
    walk(initial->getExpr());
  } else if (isa<GenericSelectionExpr, ChooseExpr>(node)) {
    walk(cast<Expr>(node)->IgnoreParens());
  } else if (isa<CXXForRangeStmt>(node)) {
    for (const Stmt *child : node->children())
      walkTextless(child);
  } else {
    if (const auto *list = dyn_cast<InitListExpr>(node))
      walkTextless(list->getArrayFiller());
    else if (const auto *temporary = dyn_cast<CXXBindTemporaryExpr>(node))
      destroy(temporary->getType(), node->getBeginLoc(), {Origin::Kind::Private}, false);
    else if (const auto *kept = dyn_cast<MaterializeTemporaryExpr>(node);
             kept && kept->getExtendingDecl() &&
             (kept->getStorageDuration() == SD_Automatic || function.isStartup))
      destroy(kept->getType(), node->getBeginLoc(), {Origin::Kind::Private}, true);
    else if (isa<AsmStmt>(node))
      addCall(HostCall::Kind::Assembly, node->getBeginLoc());
    else if (const auto *atomic = dyn_cast<AtomicExpr>(node))
      atomically(atomic);
    return false;
  }
  return true;
}

void Expressions::atomically(const AtomicExpr *atomic) {
  HostCall &added = addCall(HostCall::Kind::Atomic, atomic->getBeginLoc());
  added.span = operands.spanOf(atomic);
  for (const Stmt *child : atomic->children())
    added.arguments.push_back(operands.argument(cast<Expr>(child)));
}

void Expressions::declare(const VarDecl *variable) {
  const llvm::SaveAndRestore textless(operands.textless,
                                      operands.textless || variable->isConstexpr());
  if (variable->getType()->isPointerType())
    walkLengths(variable->getType());
  registry.escapes.noteDeclaration(variable);
  walk(variable->getInit());
  const SourceLocation place = variable->getLocation();
  if (const auto *tuple = dyn_cast<DecompositionDecl>(variable))
    for (const BindingDecl *binding : tuple->bindings())
      if (const VarDecl *holder = binding->getHoldingVar())
        walkTextless(holder->getInit());
  if (const auto *cleanup = variable->getAttr<CleanupAttr>())
    addCallTo(cleanup->getFunctionDecl(), place).deferred = true;
  if (variable->hasLocalStorage() || function.isStartup)
    destroy(variable->getType(), place, {Origin::Kind::Private}, true);
}

void Expressions::destroy(QualType type, SourceLocation place, Origin origin, bool deferred) {
  if (const CXXDestructorDecl *destructor = destructorOf(type)) {
    HostCall &added = addCallTo(destructor, place);
    added.arguments.front().origin = origin;
    added.deferred = deferred;
  }
}

void Expressions::copyElements(const Expr *range) {
  addCall(HostCall::Kind::Elements, range->getBeginLoc())
      .arguments.push_back(operands.object(range));
}

HostCall &Expressions::addCall(HostCall::Kind kind, SourceLocation place) {
  HostCall &added = function.calls.emplace_back(HostCall{.kind = kind, .statement = statement});
  added.arguments.push_back({.origin = {Origin::Kind::Private}});
  if (function.isUsers)
    added.where = registry.program.locate(context, place);
  return added;
}

HostCall &Expressions::addCallTo(const FunctionDecl *callee, SourceLocation place) {
  HostCall &added = addCall(HostCall::Kind::Direct, place);
  added.callee = registry.calleeIndex(callee);
  return added;
}

const ir::HostArgument &Expressions::addArgument(HostCall &call, const FunctionDecl *callee,
                                                 const Expr *operand) {
  const std::size_t position = call.arguments.size() - 1;
  ir::HostArgument &added = call.arguments.emplace_back(operands.argument(operand));
  if (callee && added.kind == ir::HostArgument::Kind::Cursor)
    added.role = roleOf(callee, position);
  // A description speaks of elements, whose size a cast to `void *` hides from their guard.
  if (callee && !registry.functions[call.callee].hasBody &&
      registry.functions[call.callee].library == ir::Library::Other)
    added.bytewise |= operand->IgnoreParenImpCasts()->getType()->isVoidPointerType();
  if (const ir::HostFunction &target = registry.functions[call.callee];
      callee && !target.hasBody && target.library != ir::Library::Cxx)
    registry.escapes.noteArgument(function, operand, [&](const Expr *root) {
      return isTemplate ? std::nullopt : operands.spanOf(root);
    });
  if (const FunctionDecl *named = functionNamedBy(operand))
    added.function = registry.calleeIndex(named);
  if (callee && position < callee->getNumParams() &&
      added.kind == ir::HostArgument::Kind::Reference)
    added.isConst =
        callee->getParamDecl(position)->getType().getNonReferenceType().isConstQualified();
  return added;
}

void Expressions::call(const CallExpr *call) {
  const FunctionDecl *callee = call->getDirectCallee();
  const std::vector<const Expr *> given = operandsOf(call);
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
  if (call->isUnevaluatedBuiltinCall(context))
    return;
  if (method && method->isTrivial() && given.size() == 2 && given[0]->isGLValue()) {
    use(given[1], Use::Read);
    use(given[0], Use::Write, call);
    return;
  }
  if (const FunctionDecl *manipulator = manipulatorIn(call)) {
    walk(given[0]);
    HostCall &added = addCallTo(manipulator, call->getExprLoc());
    addArgument(added, manipulator, given[0]);
    added.span = operands.spanOf(call);
    return;
  }
  for (const Expr *operand : given)
    walk(operand);
  const Expr *target = call->getCallee()->IgnoreParens();
  const auto *throughMember = dyn_cast<BinaryOperator>(target);
  if (!callee || (!given[0] && !isa<DeclRefExpr>(target->IgnoreParenImpCasts())))
    walk(given[0] && throughMember ? throughMember->getRHS() : target);
  if (isa<CXXPseudoDestructorExpr>(target) || (callee && returnsItsArgument(callee)))
    return;

  HostCall &added = callee ? addCallTo(callee, call->getExprLoc())
                           : addCall(HostCall::Kind::Indirect, call->getExprLoc());
  if (!callee)
    added.signature = signatureOf(given[0] ? Expr::findBoundMemberType(target)
                                           : call->getCallee()->getType()->getPointeeType());
  else if (dispatches(call, callee))
    added.kind = HostCall::Kind::Virtual;
  if (given[0])
    added.arguments.front() = operands.object(given[0]);
  for (const Expr *operand : llvm::drop_begin(given))
    addArgument(added, callee, operand);
  const auto *overloaded = dyn_cast<CXXOperatorCallExpr>(call);
  const bool isArrow = overloaded && overloaded->getOperator() == OO_Arrow;
  added.span = operands.spanOf(isArrow ? given[0] : call);
  if (added.kind == HostCall::Kind::Direct && !operands.textless)
    added.name = calleeNames.of(call);
}

void Expressions::construct(const CXXConstructExpr *construction) {
  const CXXConstructorDecl *constructor = construction->getConstructor();
  if (constructor->isTrivial()) {
    if (construction->getNumArgs() == 1)
      use(construction->getArg(0), Use::Read);
    return;
  }
  for (const Expr *operand : construction->arguments())
    walk(operand);
  HostCall &added = addCallTo(constructor, construction->getLocation());
  if (isa<CXXTemporaryObjectExpr>(construction))
    added.span = operands.spanOf(construction);
  for (const Expr *operand : construction->arguments()) {
    const ir::HostArgument &argument = addArgument(added, constructor, operand);
    // After a comma, 0 would no longer be a null pointer.
    if (!added.span && argument.handle && !isa<CXXDefaultArgExpr>(operand) &&
        !isa<IntegerLiteral, GNUNullExpr>(operand->IgnoreParenImpCasts()))
      added.span = argument.handle->span;
  }
}

void Expressions::allocate(const CXXNewExpr *allocation) {
  const std::size_t firstCall = function.calls.size();
  for (const Stmt *child : allocation->children())
    walk(child);
  const FunctionDecl *allocator = allocation->getOperatorNew();
  if (allocator->isReservedGlobalPlacementOperator()) {
    const Expr *address = allocation->getPlacementArg(0)->IgnoreParenCasts();
    const bool isTyped = address->isPRValue() && address->getType()->isPointerType();
    function.accesses.push_back(
        {.statement = statement,
         .writes = true,
         .types = registry.types.own(allocation->getAllocatedType()),
         .origin = isTyped && !allocation->isArray() ? origins.ofPointee(address) : Origin()});
  } else {
    addCallTo(allocator, allocation->getBeginLoc());
  }
  for (HostCall &added : llvm::drop_begin(function.calls, firstCall))
    if (!added.span)
      added.span = operands.spanOf(allocation);
}

void Expressions::release(const CXXDeleteExpr *release) {
  walk(release->getArgument());
  const std::size_t firstCall = function.calls.size();
  const QualType type = release->getDestroyedType();
  destroy(type, release->getBeginLoc(), {}, false);
  if (function.calls.size() > firstCall && destructorOf(type)->isVirtual())
    function.calls.back().kind = HostCall::Kind::Virtual;
  if (release->getOperatorDelete())
    addCallTo(release->getOperatorDelete(), release->getBeginLoc());
  for (HostCall &added : llvm::drop_begin(function.calls, firstCall))
    added.span = operands.spanOf(release);
}

void Expressions::capture(const LambdaExpr *lambda) {
  for (const auto [captured, value] : llvm::zip(lambda->captures(), lambda->capture_inits())) {
    if (lambda->isInitCapture(&captured))
      walk(value);
    else
      walkTextless(value);
  }
}

} // namespace looplift::frontend
