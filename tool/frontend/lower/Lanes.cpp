// SIMD vectors are arrays with operators, computed lane by lane. Eigen's small vectors need them:
//   Vector3d d = p[i] - p[j];     one _mm_sub_pd, which is `-` on two lanes, and one plain `-`
#include "frontend/lower/Lowering.h"
#include "frontend/lower/values/Numbers.h"

namespace looplift::frontend::lower {

using namespace clang;

namespace {

/// Which lane of its two operands, laid end to end, an x86 shuffle with this mask puts in a lane.
std::optional<std::int64_t> shuffledLane(llvm::StringRef name, std::int64_t mask,
                                         std::int64_t lane) {
  if (name == "__builtin_ia32_shufpd")
    return 2 * lane + (mask >> lane & 1);
  if (name == "__builtin_ia32_shufps")
    return 4 * (lane / 2) + (mask >> 2 * lane & 3);
  if (name == "__builtin_ia32_pshufd")
    return mask >> 2 * lane & 3;
  return std::nullopt;
}

} // namespace

ir::Expr Lowering::laneOf(const Values &operands, const VectorType *type, std::int64_t lane) {
  const Place &vector = operands[lane / type->getNumElements()].place;
  const QualType element = type->getElementType();
  return read(elementOf(vector, count(lane % type->getNumElements()), bytesOf(element)), element)
      .number;
}

void Lowering::setLanes(const Place &vector, const VectorType *type,
                        llvm::function_ref<Value(std::int64_t)> lane) {
  const QualType element = type->getElementType();
  for (std::int64_t index = 0; index < type->getNumElements(); ++index)
    write(elementOf(vector, count(index), bytesOf(element)), element, lane(index));
}

void Lowering::combineLanes(const Place &result, const BinaryOperator *expr,
                            const Values &operands) {
  const auto *type = expr->getLHS()->getType()->castAs<VectorType>();
  if (expr->isLogicalOp() ||
      !ASTContext::hasSameUnqualifiedType(expr->getLHS()->getType(), expr->getRHS()->getType()))
    refuseSyntax(expr);
  const auto *resultType = expr->getType()->castAs<VectorType>();
  setLanes(result, resultType, [&](std::int64_t lane) {
    const ir::Expr left = laneOf(operands, type, lane);
    const ir::Expr value =
        arithmetic(expr, left, laneOf(operands, type, type->getNumElements() + lane)).number;
    return expr->isComparisonOp() ? ir::unary(ir::Op::Negate, ir::convert(ir::Type::I64, value))
                                  : value;
  });
}

void Lowering::callOnLanes(const Place &result, const CallExpr *expr) {
  const llvm::StringRef name = expr->getDirectCallee()->getName();
  const auto *type = expr->getType()->castAs<VectorType>();
  const Values operands = operandsOf(expr, {expr->getArgs(), expr->getNumArgs()});
  const auto mask = !operands.empty() && operands.back().number
                        ? ir::asInteger(operands.back().number)
                        : std::nullopt;
  setLanes(result, type, [&](std::int64_t lane) {
    if (name == "__builtin_elementwise_sqrt")
      return realCall(ir::Intrinsic::Sqrt, {laneOf(operands, type, lane)});
    const auto source = mask ? shuffledLane(name, *mask, lane) : std::nullopt;
    if (!source)
      refuseSyntax(expr);
    return laneOf(operands, type, *source);
  });
}

bool Lowering::constructLanes(const Place &result, const Expr *expr) {
  const auto *type = expr->getType()->castAs<VectorType>();
  const auto *conversion = dyn_cast<CastExpr>(expr);
  const auto *infix = dyn_cast<BinaryOperator>(expr);
  const auto *prefix = dyn_cast<UnaryOperator>(expr);
  const auto *invocation = dyn_cast<CallExpr>(expr);
  if (conversion != nullptr && conversion->getCastKind() == CK_BitCast) {
    copy(result, place(conversion->getSubExpr()), expr->getType());
  } else if (const auto *list = dyn_cast<InitListExpr>(expr);
             list != nullptr && !list->isTransparent()) {
    setLanes(result, type, [&](std::int64_t lane) {
      return lane < list->getNumInits() ? number(list->getInit(lane))
                                        : zeroOf(type->getElementType());
    });
  } else if (infix != nullptr && !infix->isAssignmentOp() && !infix->isCommaOp() &&
             infix->getLHS()->getType()->isVectorType()) {
    combineLanes(result, infix, operandsOf(infix, {infix->getLHS(), infix->getRHS()}));
  } else if (prefix != nullptr && prefix->getOpcode() == UO_Minus) {
    const Values operand = operandsOf(expr, prefix->getSubExpr());
    setLanes(result, type, [&](std::int64_t lane) {
      return ir::unary(ir::Op::Negate, promoted(laneOf(operand, type, lane)));
    });
  } else if (const auto *shuffle = dyn_cast<ShuffleVectorExpr>(expr);
             shuffle != nullptr && shuffle->getNumSubExprs() > 2) {
    const Values operands = operandsOf(expr, {shuffle->getExpr(0), shuffle->getExpr(1)});
    setLanes(result, type, [&](std::int64_t lane) {
      return laneOf(operands, shuffle->getExpr(0)->getType()->castAs<VectorType>(),
                    std::max<std::int64_t>(shuffle->getShuffleMaskIdx(lane).getExtValue(), 0));
    });
  } else if (invocation != nullptr && invocation->getBuiltinCallee() != 0 &&
             knowledge.program.definitionOf(invocation->getDirectCallee()) == nullptr) {
    callOnLanes(result, invocation);
  } else {
    return false;
  }
  return true;
}

} // namespace looplift::frontend::lower
