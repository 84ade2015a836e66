#include "frontend/host/Allocations.h"

#include "frontend/host/Libraries.h"
#include "frontend/parse/Syntax.h"

#include <clang/AST/ExprCXX.h>

using namespace clang;

namespace looplift::frontend {
namespace {

/// The member that the Allocator requirements name.
bool isAllocateMember(const FunctionDecl *function) {
  return isa<CXXMethodDecl>(function) && function->getIdentifier() &&
         function->getName() == "allocate";
}

bool isSystemAllocator(const FunctionDecl *function, const Program &program) {
  const ir::Library library = libraryOf(function, program);
  // The C++ library's allocators end in the system's, or in one that is judged by itself.
  if (library == ir::Library::Cxx && isAllocateMember(function))
    return cast<CXXMethodDecl>(function)->getParent()->isInStdNamespace() || !function->hasBody();
  StringRef name = function->getIdentifier() ? function->getName() : "";
  name.consume_front("__builtin_");
  return library != ir::Library::Other &&
         (function->isReplaceableGlobalAllocationFunction() ||
          llvm::is_contained({"malloc", "calloc", "realloc", "aligned_alloc", "memalign", "valloc",
                              "alloca", "mmap", "mmap64", "operator_new"},
                             name));
}

bool names(const Expr *expression, const VarDecl *variable) {
  const auto *name = dyn_cast<DeclRefExpr>(expression->IgnoreParens());
  return name && name->getDecl() == variable;
}

/// posix_memalign(&variable, ...)
bool allocatesInto(const Stmt *node, const VarDecl *variable) {
  const auto *call = dyn_cast<CallExpr>(node);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  if (!callee || call->getNumArgs() == 0 || callee->getNameAsString() != "posix_memalign")
    return false;
  const auto *address = dyn_cast<UnaryOperator>(call->getArg(0)->IgnoreParenCasts());
  return address && address->getOpcode() == UO_AddrOf && names(address->getSubExpr(), variable);
}

} // namespace

bool Allocations::isFresh(const Expr *pointer) {
  pointer = unwrapped(pointer);
  if (const auto *conversion = dyn_cast<CastExpr>(pointer))
    return conversion->getCastKind() == CK_NullToPointer ||
           (conversion->getCastKind() != CK_ArrayToPointerDecay &&
            isFresh(conversion->getSubExpr()));
  if (const auto *choice = dyn_cast<ConditionalOperator>(pointer))
    return isFresh(choice->getTrueExpr()) && isFresh(choice->getFalseExpr());
  if (const auto *binary = dyn_cast<BinaryOperator>(pointer)) {
    if (binary->isCommaOp() || binary->getOpcode() == BO_Assign)
      return isFresh(binary->getRHS());
    // Rounding up, or passing over a header.
    return (binary->isAdditiveOp() || binary->getOpcode() == BO_And) &&
           binary->getRHS()->getType()->isIntegerType() && isFresh(binary->getLHS());
  }
  if (const auto *name = dyn_cast<DeclRefExpr>(pointer)) {
    const auto *local = dyn_cast<VarDecl>(name->getDecl());
    return local && local->isLocalVarDecl() && local->hasLocalStorage() &&
           local->getType()->isScalarType() && holdsFresh(local);
  }
  if (const auto *allocation = dyn_cast<CXXNewExpr>(pointer))
    return returnsFresh(allocation->getOperatorNew());
  const auto *call = dyn_cast<CallExpr>(pointer);
  return isa<CXXThrowExpr>(pointer) ||
         (call && call->getDirectCallee() && returnsFresh(call->getDirectCallee()));
}

bool Allocations::holdsFresh(const VarDecl *local) {
  // `p = p + 16` is as fresh as the other values that p gets.
  if (const auto [entry, isNew] = known.try_emplace(local, true); !isNew)
    return entry->second;
  const auto *function = dyn_cast<FunctionDecl>(local->getDeclContext());
  bool fresh = function && function->getBody() && (!local->getInit() || isFresh(local->getInit()));
  if (fresh)
    explore(function->getBody(), [&](const Stmt *node) {
      const auto *load = dyn_cast<ImplicitCastExpr>(node);
      const auto *store = dyn_cast<BinaryOperator>(node);
      if (store && store->isAssignmentOp() && names(store->getLHS(), local)) {
        fresh = fresh && (store->isCompoundAssignmentOp() || isFresh(store->getRHS()));
        return false;
      }
      if (const auto *name = dyn_cast<DeclRefExpr>(node); name && name->getDecl() == local)
        fresh = false;
      const bool onlyReads =
          load && load->getCastKind() == CK_LValueToRValue && names(load->getSubExpr(), local);
      return fresh && !allocatesInto(node, local) && !onlyReads;
    });
  return known[local] = fresh;
}

bool Allocations::returnsFresh(const FunctionDecl *function) {
  const FunctionDecl *definition = program.definitionOf(function);
  if (!(definition && program.isUserCode(definition)) && isSystemAllocator(function, program))
    return true;
  const auto *method = dyn_cast<CXXMethodDecl>(function);
  if (!definition || !definition->getBody() || (method && method->isVirtual()))
    return false;
  if (const auto [entry, isNew] = known.try_emplace(definition, false); !isNew)
    return entry->second;
  bool fresh = true;
  explore(definition->getBody(), [&](const Stmt *node) {
    if (const auto *exit = dyn_cast<ReturnStmt>(node))
      fresh = fresh && exit->getRetValue() && isFresh(exit->getRetValue());
    return fresh && !isa<LambdaExpr>(node);
  });
  return known[definition] = fresh;
}

bool Allocations::recycles(const FunctionDecl *function) {
  const OverloadedOperatorKind kind = function->getOverloadedOperator();
  const bool allocates =
      isAllocateMember(function) ||
      ((kind == OO_New || kind == OO_Array_New) && !function->isReservedGlobalPlacementOperator());
  return allocates && function->getReturnType()->isPointerType() && function->hasBody() &&
         !returnsFresh(function);
}

} // namespace looplift::frontend
