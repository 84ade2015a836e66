// The device has no long double. But <random> uses it only for constants, which are worked out
// here.
//   const long double range = max - min + 1.0L;     for (k = 2; k != 0; --k) scale *= range;
#include "frontend/lower/Lowering.h"

#include <cmath>
#include <cstring>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

constexpr int maxTrips = 64;

/// The translator runs on the kind of machine that it translates for.
std::optional<long double> constantOf(const ASTContext &context, const Expr *expr) {
  llvm::APFloat value(0.0);
  if (!expr->isPRValue() || !expr->EvaluateAsFloat(value, context))
    return std::nullopt;
  long double result = 0;
  std::memcpy(&result, value.bitcastToAPInt().getRawData(), sizeof result);
  return result;
}

std::optional<long double> combined(BinaryOperatorKind op, long double left, long double right) {
  switch (op) {
  case BO_Add:
    return left + right;
  case BO_Sub:
    return left - right;
  case BO_Mul:
    return left * right;
  case BO_Div:
    return left / right;
  default:
    return std::nullopt;
  }
}

bool isLogarithm(const FunctionDecl *function) {
  return function != nullptr &&
         (libraryNameOf(function) == "logl" ||
          (function->isInStdNamespace() && function->getNameAsString() == "log"));
}

} // namespace

long double Lowering::widened(ir::Expr number, const Expr *source) {
  if (!number || number->op != ir::Op::Constant)
    refuseType(source, context().LongDoubleTy);
  if (ir::isFloat(number->type))
    return number->real;
  return number->type == ir::Type::U64
             ? static_cast<long double>(static_cast<std::uint64_t>(number->integer))
             : static_cast<long double>(number->integer);
}

ir::Expr Lowering::narrowed(long double value, const Expr *expr, QualType type) {
  const ir::Type narrow = typeOf(type);
  if (ir::isFloat(narrow))
    return ir::real(narrow, narrow == ir::Type::F32 ? static_cast<float>(value)
                                                    : static_cast<double>(value));
  if (const bool isSmall = value >= 0 && value <= INT8_MAX; narrow == ir::Type::Bool || !isSmall)
    refuseType(expr, context().LongDoubleTy);
  return ir::integer(narrow, static_cast<std::int64_t>(value));
}

long double Lowering::extendedValue(const Expr *expr) {
  const Deeper deeper(*this);
  expr = unwrapped(expr);
  if (!isExtended(context(), expr->getType()))
    return widened(number(expr), expr);
  std::optional<long double> value = constantOf(context(), expr);
  if (value)
    return *value;
  if (const auto *conversion = dyn_cast<CastExpr>(expr))
    return extendedValue(conversion->getSubExpr());
  if (const auto *reference = dyn_cast<DeclRefExpr>(expr);
      reference != nullptr && frame().extended.contains(reference->getDecl()))
    return frame().extended.at(reference->getDecl());
  if (const auto *infix = dyn_cast<BinaryOperator>(expr);
      infix != nullptr && !infix->isAssignmentOp()) {
    const long double left = extendedValue(infix->getLHS());
    value = combined(infix->getOpcode(), left, extendedValue(infix->getRHS()));
  } else if (const auto *invocation = dyn_cast<CallExpr>(expr);
             invocation != nullptr && isLogarithm(invocation->getDirectCallee())) {
    value = std::log(extendedValue(invocation->getArg(0)));
  }
  if (!value)
    refuseType(expr, expr->getType());
  return *value;
}

void Lowering::updateByExtended(const CompoundAssignOperator *expr) {
  const QualType type = expr->getLHS()->getType();
  const long double right = extendedValue(expr->getRHS());
  const Place target = place(expr->getLHS());
  const std::optional<long double> value =
      combined(BinaryOperator::getOpForCompoundAssignment(expr->getOpcode()),
               widened(read(target, type).number, expr), right);
  write(target, type, narrowed(*value, expr, type));
}

bool Lowering::unrollForExtended(const Stmt *node) {
  const auto *counted = dyn_cast<ForStmt>(node);
  if (frame().extended.empty() || counted == nullptr || counted->getCond() == nullptr ||
      counted->getConditionVariable() != nullptr ||
      containsStatement<BreakStmt, ContinueStmt, GotoStmt, ReturnStmt>(counted))
    return false;
  statement(counted->getInit());
  for (int trip = 0;; ++trip) {
    const std::optional<std::int64_t> goesOn = ir::asInteger(truth(evaluate(counted->getCond())));
    if (!goesOn || trip == maxTrips)
      refuseType(node, context().LongDoubleTy);
    if (*goesOn == 0)
      return true;
    statement(counted->getBody());
    statement(counted->getInc());
  }
}

} // namespace looplift::frontend::lower
