#include "frontend/host/Provenance.h"

#include "frontend/host/Libraries.h"
#include "frontend/parse/Declarations.h"
#include "frontend/parse/Syntax.h"

#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/format.h>
#include <llvm/Support/Path.h>

using namespace clang;

namespace looplift::frontend {
namespace {

bool isPointer(const ValueDecl *holder) {
  const auto *function = dyn_cast<FunctionDecl>(holder);
  return (function ? function->getReturnType() : holder->getType())->isPointerType();
}

/// An array of these has no count in front of it.
bool allocatesBlock(const CXXNewExpr *allocation) {
  return allocation->getOperatorNew()->isReplaceableGlobalAllocationFunction() &&
         !allocation->passAlignment() &&
         allocation->getAllocatedType().isDestructedType() == QualType::DK_none;
}

} // namespace

const ValueDecl *holderNamedBy(const Expr *lvalue) {
  lvalue = lvalue->IgnoreParens();
  const auto *name = dyn_cast<DeclRefExpr>(lvalue);
  const auto *member = dyn_cast<MemberExpr>(lvalue);
  const ValueDecl *named = name ? name->getDecl() : member ? member->getMemberDecl() : nullptr;
  return isa_and_nonnull<VarDecl, FieldDecl>(named) ? named : nullptr;
}

std::string nameOfRecord(const RecordDecl *record) {
  const NamedDecl *alias = record->getTypedefNameForAnonDecl();
  return (alias ? alias : record)->getNameAsString();
}

bool isForeign(const FunctionDecl *function, const Program &program) {
  return !program.definitionOf(function) && !function->isDefaulted() &&
         !function->isPureVirtual() && libraryOf(function, program) == ir::Library::Other;
}

/// Copies of one text share a key, since they share its edits.
std::string Provenance::keyOf(const ValueDecl *holder) const {
  if (const auto *field = dyn_cast<FieldDecl>(holder))
    return nameOfRecord(field->getParent()) + '.' + field->getNameAsString();
  if (const auto *variable = dyn_cast<VarDecl>(holder); variable && variable->hasGlobalStorage())
    return variable->getNameAsString();
  const SourceManager &sources = holder->getASTContext().getSourceManager();
  const SourceLocation place = sources.getExpansionLoc(holder->getLocation());
  return fmt::format("{}:{}:{}", llvm::sys::path::filename(sources.getFilename(place)).str(),
                     sources.getFileOffset(place), holder->getNameAsString());
}

void Provenance::note(const Stmt *node, const FunctionDecl *within) {
  const auto *expression = dyn_cast<Expr>(node);
  const auto *binary = dyn_cast<BinaryOperator>(node);
  const auto *unary = dyn_cast<UnaryOperator>(node);
  if (const auto *load = dyn_cast<CastExpr>(node)) {
    if (load->getCastKind() == CK_LValueToRValue && load->getType()->isPointerType())
      followed.insert(load->getSubExpr()->IgnoreParens());
  } else if (binary && binary->isAssignmentOp()) {
    noteChange(binary->getLHS(), binary->isCompoundAssignmentOp() ? nullptr : binary->getRHS());
  } else if (unary && unary->isIncrementDecrementOp()) {
    noteChange(unary->getSubExpr(), nullptr);
  } else if (const auto *call = dyn_cast<CallExpr>(node)) {
    noteCall(call);
  } else if (const auto *exit = dyn_cast<ReturnStmt>(node); exit && within) {
    noteStore(within, exit->getRetValue());
  } else if (isa<DeclRefExpr, MemberExpr>(node) && !followed.contains(expression)) {
    if (const ValueDecl *holder = holderNamedBy(expression))
      noteStore(holder, nullptr);
  }
}

void Provenance::noteChange(const Expr *lvalue, const Expr *value) {
  if (!lvalue->getType()->isPointerType())
    return;
  if (const ValueDecl *holder = holderNamedBy(lvalue)) {
    followed.insert(lvalue->IgnoreParens());
    noteStore(holder, value);
    return;
  }
  // (odd ? p : q) = r
  explore(lvalue, [&](const Stmt *part) {
    if (const auto *name = dyn_cast<DeclRefExpr>(part))
      noteStore(name->getDecl(), nullptr);
    return !isa<Expr>(part) || cast<Expr>(part)->isGLValue();
  });
}

void Provenance::noteCall(const CallExpr *call) {
  const FunctionDecl *callee = call->getDirectCallee();
  const FunctionDecl *definition = callee ? program.definitionOf(callee) : nullptr;
  if (!definition)
    return;
  if (callee->isInStdNamespace() && callee->getNameAsString() == "swap" &&
      call->getNumArgs() == 2 && llvm::all_of(call->arguments(), holderNamedBy)) {
    noteChange(call->getArg(0), call->getArg(1));
    noteChange(call->getArg(1), call->getArg(0));
  }
  const bool isPlain = call->getNumArgs() >= definition->getNumParams() &&
                       !isa<CXXOperatorCallExpr>(call) &&
                       !definition->hasCXXExplicitFunctionObjectParameter();
  for (const auto [index, parameter] : llvm::enumerate(definition->parameters()))
    noteStore(parameter, isPlain ? call->getArg(index) : nullptr);
}

void Provenance::noteStore(const ValueDecl *holder, const Expr *value) {
  if (isPointer(holder) && program.isUserCode(holder))
    addValue(value, flows[keyOf(holder)]);
}

void Provenance::addValue(const Expr *value, Flow &flow) const {
  if (!value) {
    flow.sources.unknown = true;
    return;
  }
  value = unwrapped(value);
  if (const auto *conversion = dyn_cast<CastExpr>(value)) {
    const CastKind kind = conversion->getCastKind();
    const Expr *operand = conversion->getSubExpr();
    if (kind == CK_NoOp || kind == CK_BitCast || kind == CK_LValueToRValue)
      addValue(operand, flow);
    else if (isa<StringLiteral>(operand->IgnoreParens()))
      flow.sources.library = true;
    else if (kind != CK_NullToPointer)
      flow.sources.unknown = true;
  } else if (const auto *choice = dyn_cast<ConditionalOperator>(value)) {
    addValue(choice->getTrueExpr(), flow);
    addValue(choice->getFalseExpr(), flow);
  } else if (const auto *call = dyn_cast<CallExpr>(value)) {
    addResult(call, flow);
  } else if (const auto *allocation = dyn_cast<CXXNewExpr>(value)) {
    (allocatesBlock(allocation) ? flow.sources.block : flow.sources.unknown) = true;
  } else if (!isa<ImplicitValueInitExpr>(value)) {
    addHolder(holderNamedBy(value), flow);
  }
}

void Provenance::addResult(const CallExpr *call, Flow &flow) const {
  const FunctionDecl *callee = call->getDirectCallee();
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
  if (!callee || !call->isPRValue() || (method && method->isVirtual())) {
    flow.sources.unknown = true;
    return;
  }
  if (isForeign(callee, program))
    flow.sources.library = true;
  else if (const FunctionDecl *definition = program.definitionOf(callee))
    addHolder(definition, flow);
  else if (llvm::is_contained({"malloc", "calloc", "realloc", "aligned_alloc", "memalign"},
                              libraryNameOf(callee)))
    flow.sources.block = true;
  else
    flow.sources.unknown = true;
}

void Provenance::addHolder(const ValueDecl *holder, Flow &flow) const {
  const auto *variable = dyn_cast_or_null<VarDecl>(holder);
  const bool isSetUnseen =
      variable && (variable->isInitCapture() || variable->isExceptionVariable() ||
                   (variable->hasGlobalStorage() &&
                    program.definitionOf(variable)->hasDefinition() == VarDecl::DeclarationOnly));
  if (holder && isPointer(holder) && program.isUserCode(holder) && !isSetUnseen)
    flow.holders.insert(keyOf(holder));
  else
    flow.sources.unknown = true;
}

Provenance::Sources Provenance::sourcesOf(const Flow &flow) const {
  Sources all = flow.sources;
  for (const std::string &holder : flow.holders) {
    const auto found = flows.find(holder);
    const Sources more = found == flows.end() ? Sources{.unknown = true} : found->second.sources;
    all = {all.block || more.block, all.library || more.library, all.unknown || more.unknown};
  }
  return all;
}

void Provenance::solve() {
  for (bool changed = true; std::exchange(changed, false);)
    for (Flow &flow : llvm::make_second_range(flows)) {
      const Sources all = sourcesOf(flow);
      changed = std::exchange(flow.sources, all) != all || changed;
    }
}

Provenance::Sources Provenance::of(const Expr *pointer) const {
  Flow flow;
  addValue(pointer, flow);
  return sourcesOf(flow);
}

} // namespace looplift::frontend
