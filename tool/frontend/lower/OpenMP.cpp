// OpenMP constructs, lowered as a team of one thread runs them. TeamSize.h then decides whether
// that stands for any team.
#include "frontend/lower/Lowering.h"
#include "frontend/lower/facts/Sharing.h"
#include "frontend/lower/openmp/Gathering.h"
#include "frontend/lower/openmp/OwnCopies.h"
#include "frontend/lower/openmp/Teams.h"
#include "frontend/lower/openmp/Updates.h"
#include "frontend/lower/openmp/Winners.h"

#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/ExprOpenMP.h>
#include <clang/AST/StmtOpenMP.h>
#include <fmt/format.h>
#include <llvm/Support/SaveAndRestore.h>

namespace looplift::frontend::lower {

using namespace clang;
using ir::Op;

namespace {

/// A thread of the device does well to keep no more of one array.
constexpr std::int64_t largestLocal = 512;
constexpr std::int64_t largestRoom = 1 << 24;

constexpr const char *dependsOnTeam = "holds an OpenMP construct that depends on its team";

Op operatorOf(const OMPReductionClause *clause, QualType type) {
  const DeclarationName name = clause->getNameInfo().getName();
  const bool isTruth = type->isBooleanType();
  switch (name.getCXXOverloadedOperator()) {
  case OO_Plus:
  case OO_Minus:
    return Op::Add;
  case OO_Star:
    return Op::Multiply;
  case OO_Caret:
    return Op::BitXor;
  case OO_Amp:
    return isTruth ? Op::And : Op::BitAnd;
  case OO_Pipe:
    return isTruth ? Op::Or : Op::BitOr;
  case OO_AmpAmp:
    return Op::And;
  case OO_PipePipe:
    return Op::Or;
  default:
    if (name.getAsString() == "min")
      return isTruth ? Op::And : Op::Min;
    return isTruth ? Op::Or : Op::Max;
  }
}

/// The `declare reduction` that Clang's form of the combination calls, or null.
const OMPDeclareReductionDecl *declaredReduction(const Expr *combination) {
  const auto *call = dyn_cast_or_null<CallExpr>(combination);
  const auto *callee = call != nullptr ? dyn_cast<OpaqueValueExpr>(call->getCallee()) : nullptr;
  return callee != nullptr ? dyn_cast_or_null<OMPDeclareReductionDecl>(
                                 callee->getSourceExpr()->getReferencedDeclOfCallee())
                           : nullptr;
}

/// `counts` in `counts[0:n]`.
const DeclRefExpr *arrayOf(const Expr *item) {
  item = item->IgnoreParenImpCasts();
  if (const auto *section = dyn_cast<ArraySectionExpr>(item))
    return arrayOf(section->getBase());
  const auto *element = dyn_cast<ArraySubscriptExpr>(item);
  return element != nullptr ? arrayOf(element->getBase()) : dyn_cast<DeclRefExpr>(item);
}

const VarDecl *variableOf(const Expr *name) {
  return cast<VarDecl>(cast<DeclRefExpr>(name)->getDecl());
}

bool fitsRoom(const ASTContext &context, QualType type, std::int64_t bytes) {
  return type->isArrayType() && type.isTrivialType(context) &&
         !context.getBaseElementType(type)->isPointerType() && bytes > 0 && bytes <= largestRoom;
}

} // namespace

void Lowering::inConstruct(Construct construct, llvm::function_ref<void()> lower) {
  const unsigned label = ir::newLabel();
  (*constructs)[label] = construct;
  ir::Stmt block = ir::block(label, code.scope(lower));
  block.where = code.where;
  code.emit(std::move(block));
}

Place Lowering::ownObject(const ValueDecl *variable) {
  const QualType type = variable->getType();
  const std::int64_t bytes = constantSize(context(), type).value_or(0);
  if (site.largeArrays == ir::LargeArrays::InMemory && bytes > largestLocal &&
      fitsRoom(context(), type, bytes))
    return inputs.room(variable->getNameAsString(), bytes);
  return temporary(type, nameOf(variable));
}

Place Lowering::localObject(const VarDecl *variable) {
  if (inParallel && sharedLoop != nullptr)
    return ownObject(variable);
  const QualType type = variable->getType();
  if (ownsWorkSpace(knowledge, site) && knowledge.workSpaces.localArrays.contains(variable)) {
    const std::int64_t bytes = constantSize(context(), type).value_or(0);
    if (!fitsRoom(context(), type, bytes))
      refuseType(nullptr, type);
    return inputs.room(variable->getNameAsString(), bytes);
  }
  return temporary(type, nameOf(variable));
}

Place Lowering::privatize(const Expr *name, bool keepsValue, bool ofLoop) {
  const auto *reference = dyn_cast<DeclRefExpr>(name->IgnoreParenImpCasts());
  if (reference == nullptr || isa<OMPCapturedExprDecl>(reference->getDecl()))
    refuse(name, ir::Reason::ParallelRegion, "makes a member private");
  const QualType type = reference->getType();
  if (!type.isTriviallyCopyableType(context()))
    refuseType(name, type);
  const Place own =
      ofLoop && type->isArrayType() && !reference->getDecl()->getType()->isReferenceType()
          ? ownObject(reference->getDecl())
          : temporary(type, nameOf(reference->getDecl()));
  if (keepsValue)
    copy(own, placeOf(reference->getDecl()), type);
  return frame().variables[reference->getDecl()] = own;
}

void Lowering::privatizeAll(const OMPExecutableDirective *node) {
  // A serial loop leaves the last iteration's values by itself.
  llvm::DenseSet<const Decl *> lasting;
  for (const auto *clause : node->getClausesOfKind<OMPLastprivateClause>())
    for (const Expr *name : clause->varlist())
      lasting.insert(name->getReferencedDeclOfCallee());
  for (const auto *clause : node->getClausesOfKind<OMPPrivateClause>())
    for (const Expr *name : clause->varlist()) {
      if (!name->getType().isTrivialType(context()))
        refuseType(name, name->getType());
      privatize(name, false, sharesIterations(node));
    }
  for (const auto *clause : node->getClausesOfKind<OMPFirstprivateClause>())
    for (const Expr *name : clause->varlist()) {
      if (lasting.contains(name->getReferencedDeclOfCallee()))
        refuse(name, ir::Reason::ParallelRegion, dependsOnTeam);
      privatize(name, true);
    }
  const auto *loop = dyn_cast<OMPLoopDirective>(node);
  // The counters of `simd` and, but in Clang, those of `loop` get their last values.
  if (loop == nullptr || isOpenMPSimdDirective(node->getDirectiveKind()) ||
      (isOpenMPGenericLoopDirective(node->getDirectiveKind()) &&
       options().compiler != CompilerFamily::Clang))
    return;
  for (const Expr *name : loop->counters())
    if (name != nullptr && name->getType()->isScalarType() &&
        !lasting.contains(name->getReferencedDeclOfCallee()))
      privatize(name, false);
}

std::vector<Lowering::Reduction> Lowering::beginReductions(const OMPExecutableDirective *node) {
  std::vector<Reduction> reductions;
  for (const auto *clause : node->getClausesOfKind<OMPReductionClause>())
    for (const auto [name, combination] : llvm::zip(clause->varlist(), clause->reduction_ops())) {
      const QualType type = name->getType();
      const Op op = operatorOf(clause, type);
      const OMPDeclareReductionDecl *declared = declaredReduction(combination);
      if (isa<DeclRefExpr>(name) && !type->isArrayType()) {
        const Place shared = place(name);
        reductions.push_back({shared, privatize(name, false), type, op, declared});
        initializeOwn(reductions.back());
        continue;
      }
      // An array takes its terms directly.
      const DeclRefExpr *array = arrayOf(name);
      if (op != Op::Add || declared != nullptr || array == nullptr ||
          isa<OMPCapturedExprDecl>(array->getDecl()) ||
          !isOnlyAddedTo(directedStatement(node), array->getDecl()))
        refuse(name, ir::Reason::ParallelRegion,
               "reduces into an array that it does not only add to");
    }
  return reductions;
}

void Lowering::initializeOwn(const Reduction &reduction) {
  const auto &[shared, own, type, op, declared] = reduction;
  if (declared == nullptr) {
    const auto part = complexPartType(context(), type);
    write(own, type, identityOf(op, part ? *part : typeOf(type)));
    if (op == Op::Add || (op == Op::Multiply && !part))
      for (const auto &slot : own.object->slots)
        anyOrder.insert(slot.storage);
    return;
  }
  if (declared->getInitializer() == nullptr) {
    if (!type.isTrivialType(context()) && !isStandard(type, "complex"))
      refuseType(nullptr, type);
    clear(own, type);
    return;
  }
  const VarDecl *copy = variableOf(declared->getInitPriv());
  frame().variables[copy] = own;
  frame().variables[variableOf(declared->getInitOrig())] = shared;
  if (declared->getInitializerKind() == OMPDeclareReductionInitKind::Call)
    discard(declared->getInitializer());
  else
    initialize(own, type, copy->getInit());
}

void Lowering::combine(const Reduction &reduction) {
  const auto &[shared, own, type, op, declared] = reduction;
  if (declared != nullptr) {
    frame().variables[variableOf(declared->getCombinerOut())] = shared;
    frame().variables[variableOf(declared->getCombinerIn())] = own;
    discard(declared->getCombiner());
    return;
  }
  const Value total = read(shared, type);
  const Value part = read(own, type);
  if (!total.number || (total.imaginary && op != Op::Add))
    refuseType(nullptr, type);
  Value both;
  if (total.imaginary)
    both = complexOperation(code, op, total, part);
  else if (op == Op::And || op == Op::Or)
    both = ir::binary(op, truth(total), truth(part));
  else if (op == Op::Min || op == Op::Max)
    both = ir::select(ir::binary(op == Op::Min ? Op::Less : Op::Greater, promoted(part.number),
                                 promoted(total.number)),
                      part.number, total.number);
  else
    both = ir::binary(op, promoted(total.number), promoted(part.number));
  write(shared, type, both);
}

void Lowering::teamwork(const OMPExecutableDirective *node) {
  const llvm::SaveAndRestore shared(frame().variables);
  const std::vector<Reduction> reductions = beginReductions(node);
  privatizeAll(node);
  const Stmt *body = directedStatement(node);
  const auto lower = [&] { statement(body); };
  if (isa<OMPLoopDirective>(node)) {
    const llvm::SaveAndRestore loop(sharedLoop, body->IgnoreContainers());
    inConstruct(Construct::SharedLoop, lower);
  } else if (isa<OMPSingleDirective, OMPMasterDirective>(node)) {
    inConstruct(Construct::Once, lower);
  } else if (isa<OMPCriticalDirective, OMPAtomicDirective>(node)) {
    inConstruct(Construct::Exclusive, lower);
  } else {
    lower();
  }
  for (const Reduction &reduction : reductions)
    inConstruct(Construct::Exclusive, [&] { combine(reduction); });
}

// A team of one must never wait. The pass `handshakes` has the launch check that.
void Lowering::wait(const WhileStmt *node) {
  code.require(ir::unary(Op::Not, truth(evaluate(node->getCond()))));
  waits = true;
}

void Lowering::checkCopies(ir::Region &region, const Constructs &team) {
  if (!hasTeam)
    return;
  const ir::ExprSet assigned = ir::effectsOf(region.body).assigned;
  ir::ExprSet own;
  for (ir::Input &input : region.inputs) {
    if (input.firstDraw)
      throw ir::Refusal(*input.firstDraw);
    if (input.copies == ir::Input::Copies::Shared)
      input.copies = copiesOf(knowledge, site, inputs.declarationOf(input), input,
                              assigned.contains(input.variable));
    if (input.copies != ir::Input::Copies::Shared && input.kind == ir::Input::Kind::Scalar)
      own.insert(input.variable);
  }
  if (!site.byTeam)
    return;
  checkTeam(region.body, team, own);
  if (std::ranges::count(region.inputs, ir::Input::Copies::Gathered, &ir::Input::copies) > 0) {
    const Gathering gathering = *gatheringAfter(site);
    std::vector<ir::Expr> gathered;
    for (const ValueDecl *variable : gathering.variables)
      for (const ir::Input &input : region.inputs)
        if (input.copies == ir::Input::Copies::Gathered && inputs.declarationOf(input) == variable)
          gathered.push_back(input.variable);
    if (gathered.size() < gathering.variables.size() ||
        !leavesExtremum(region.body, gathering.op, gathered))
      refuse(site.statements.front(), ir::Reason::ParallelRegion,
             "leaves other values in its threads' cells than the extremum that is sought there");
  }
  // A copy for each trip of the outer loop would hide what passes between the shared iterations.
  if (ownsWorkSpace(knowledge, site) && repeatsSharedLoop(region.body, team))
    refuse(site.statements.front(), ir::Reason::ParallelRegion,
           "repeats a loop in which each thread has work space");
  dissolve(region.body, team);
}

void Lowering::directive(const OMPExecutableDirective *node) {
  if (inParallel && isa<OMPFlushDirective>(node))
    return;
  const bool beginsTeam = isSelfContainedParallelLoop(node);
  const bool joinsTeam =
      inParallel && isa<OMPForDirective, OMPForSimdDirective, OMPGenericLoopDirective,
                        OMPBarrierDirective, OMPSingleDirective, OMPMasterDirective,
                        OMPCriticalDirective, OMPAtomicDirective, OMPOrderedDirective>(node);
  if (!(beginsTeam || joinsTeam) || !hasPlainClauses(node))
    refuse(node, ir::Reason::ParallelRegion, dependsOnTeam);
  if (!beginsTeam) {
    teamwork(node);
    return;
  }
  // The lanes of `simd` are a team too.
  Constructs own;
  const llvm::SaveAndRestore team(constructs, &own);
  const llvm::SaveAndRestore threads(inParallel, inParallel || !isa<OMPSimdDirective>(node));
  hasTeam = hasTeam || inParallel;
  mayLimitTeam = mayLimitTeam || node->hasClausesOfKind<OMPNumThreadsClause>() ||
                 node->hasClausesOfKind<OMPIfClause>();
  ir::Body body = code.scope([&] { teamwork(node); });
  checkTeam(body, own);
  dissolve(body, own);
  code.splice(std::move(body));
}

} // namespace looplift::frontend::lower
