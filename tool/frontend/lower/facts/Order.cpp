#include "frontend/lower/facts/Order.h"

#include "frontend/parse/Declarations.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/TargetInfo.h>
#include <llvm/ADT/Sequence.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

/// Whether gcc may find a minus in front of this product, and move it to the other side of a sum.
bool mayBeNegation(const ASTContext &context, const Expr *operand) {
  operand = operand->IgnoreParenCasts();
  if (Expr::EvalResult constant; operand->EvaluateAsRValue(constant, context))
    return constant.Val.isFloat() ? constant.Val.getFloat().isExactlyValue(-1)
                                  : constant.Val.isInt() && constant.Val.getInt() == -1;
  if (const auto *infix = dyn_cast<BinaryOperator>(operand)) {
    if (infix->isMultiplicativeOp())
      return mayBeNegation(context, infix->getLHS()) || mayBeNegation(context, infix->getRHS());
    bool isNonzero = true; // `-0.0 - x` is `-x`.
    infix->getLHS()->EvaluateAsBooleanCondition(isNonzero, context);
    return !infix->isAdditiveOp() || !isNonzero;
  }
  if (const auto *call = dyn_cast<CallExpr>(operand))
    return call->getBuiltinCallee() != 0 && llvm::any_of(call->arguments(), [&](const Expr *each) {
             return mayBeNegation(context, each);
           });
  return !isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr>(operand);
}

/// `next(s)` or `next(s) << 32`, in which gcc finds nothing to rearrange.
bool isShiftedCall(const Expr *operand) {
  operand = operand->IgnoreParenCasts();
  const auto *shift = dyn_cast<BinaryOperator>(operand);
  return isa<CallExpr>(shift != nullptr && shift->isShiftOp() ? shift->getLHS()->IgnoreParenCasts()
                                                              : operand);
}

/// gcc simplifies an expression first, and only then gives its operands an order.
Order ofOperatorInGcc(const BinaryOperator *expr, const ASTContext &context) {
  const Expr *left = expr->getLHS();
  if (expr->isAssignmentOp() || expr->isShiftOp())
    return context.getLangOpts().CPlusPlus17 ? Order::Forward : Order::Unknown;
  if (left->getType()->isRealFloatingType() && expr->getRHS()->getType()->isRealFloatingType())
    return expr->isAdditiveOp() && mayBeNegation(context, left) ? Order::Unknown : Order::Forward;
  return expr->isBitwiseOp() && isShiftedCall(left) && isShiftedCall(expr->getRHS())
             ? Order::Forward
             : Order::Unknown;
}

Order ofOverloadInGcc(const CXXOperatorCallExpr *call, const LangOptions &language) {
  if (call->getOperator() == OO_Call)
    return Order::FirstThenBackward;
  if (llvm::is_contained({OO_Subscript, OO_LessLess, OO_GreaterGreater, OO_AmpAmp, OO_PipePipe,
                          OO_Comma, OO_ArrowStar},
                         call->getOperator()))
    return language.CPlusPlus17 ? Order::Forward : Order::Unknown;
  return Order::Backward;
}

Order inGcc(const Expr *whole, const ASTContext &context, bool isAllocated) {
  if (const auto *infix = dyn_cast<BinaryOperator>(whole))
    return ofOperatorInGcc(infix, context);
  const auto *construction = dyn_cast<CXXConstructExpr>(whole);
  if (construction != nullptr && construction->isListInitialization())
    return Order::Forward;
  // The order of arguments is that in which the target would push them.
  if (!context.getTargetInfo().getTriple().isX86())
    return Order::Unknown;
  if (construction != nullptr)
    return isAllocated ? Order::Unknown : Order::Backward;
  if (const auto *overload = dyn_cast<CXXOperatorCallExpr>(whole))
    return ofOverloadInGcc(overload, context.getLangOpts());
  const auto *call = dyn_cast<CallExpr>(whole);
  if (call == nullptr)
    return Order::Unknown;
  if (isa<CXXMemberCallExpr>(call) || call->getDirectCallee() == nullptr)
    return Order::FirstThenBackward;
  return libraryNameOf(call->getDirectCallee()).empty() ? Order::Backward : Order::Unknown;
}

Order inClang(const Expr *whole) {
  if (const auto *overload = dyn_cast<CXXOperatorCallExpr>(whole))
    return overload->isAssignmentOp() ? Order::Backward : Order::Forward;
  if (const auto *call = dyn_cast<CallExpr>(whole))
    return call->getBuiltinCallee() == 0 ? Order::Forward : Order::Unknown;
  const auto *infix = dyn_cast<BinaryOperator>(whole);
  return isa<CXXConstructExpr>(whole) || (infix != nullptr && infix->getType()->isRealType() &&
                                          infix->getRHS()->getType()->isRealType())
             ? Order::Forward
             : Order::Unknown;
}

} // namespace

Order orderOf(const Expr *whole, const ASTContext &context, const CodeOptions &options,
              bool isAllocated) {
  // C++20 may have exchanged the operands of a comparison.
  if (const auto *overload = dyn_cast<CXXOperatorCallExpr>(whole);
      overload != nullptr && overload->isComparisonOp() && context.getLangOpts().CPlusPlus20)
    return Order::Unknown;
  if (options.compiler == CompilerFamily::Clang)
    return inClang(whole);
  if (options.compiler != CompilerFamily::Gcc ||
      (options.fastArithmetic && isa<BinaryOperator>(whole)))
    return Order::Unknown;
  return inGcc(whole, context, isAllocated);
}

llvm::SmallVector<std::size_t> turnsOf(Order order, std::size_t operands) {
  llvm::SmallVector<std::size_t> turns = llvm::to_vector(llvm::seq(operands));
  if (operands > 0 && (order == Order::Backward || order == Order::FirstThenBackward))
    std::reverse(turns.begin() + (order == Order::Backward ? 0 : 1), turns.end());
  return turns;
}

} // namespace looplift::frontend::lower
