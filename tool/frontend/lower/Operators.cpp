// The built-in operators, assignments among them.
#include "frontend/lower/Lowering.h"
#include "frontend/lower/values/Numbers.h"

namespace looplift::frontend::lower {

using namespace clang;
using ir::Op;

namespace {

std::optional<Op> operationOf(const BinaryOperator *expr) {
  static const llvm::SmallDenseMap<unsigned, Op, 32> operations{
      {BO_Add, Op::Add},        {BO_Sub, Op::Subtract},  {BO_Mul, Op::Multiply},
      {BO_Div, Op::Divide},     {BO_Rem, Op::Remainder}, {BO_Shl, Op::ShiftLeft},
      {BO_Shr, Op::ShiftRight}, {BO_And, Op::BitAnd},    {BO_Or, Op::BitOr},
      {BO_Xor, Op::BitXor},     {BO_EQ, Op::Equal},      {BO_NE, Op::NotEqual},
      {BO_LT, Op::Less},        {BO_LE, Op::LessEqual},  {BO_GT, Op::Greater},
      {BO_GE, Op::GreaterEqual}};
  const auto found = operations.find(
      expr->isCompoundAssignmentOp() ? BinaryOperator::getOpForCompoundAssignment(expr->getOpcode())
                                     : expr->getOpcode());
  return found == operations.end() ? std::nullopt : std::optional(found->second);
}

/// Whether the operand is a real number that Clang has made complex. gcc leaves it real.
bool isWidenedReal(const Expr *operand) {
  const auto *implied = dyn_cast<ImplicitCastExpr>(operand);
  return implied != nullptr && (implied->getCastKind() == CK_FloatingRealToComplex ||
                                (implied->getCastKind() == CK_FloatingComplexCast &&
                                 isWidenedReal(implied->getSubExpr())));
}

/// Under -fwrapv, signed arithmetic is done as unsigned, whose wrapping every pass respects.
ir::Expr operate(const ASTContext &context, Op op, ir::Expr left, ir::Expr right) {
  const ir::Type type = left->type;
  if (!context.getLangOpts().isSignedOverflowDefined() || ir::isFloat(type) ||
      !ir::isSigned(type) || (op != Op::Add && op != Op::Subtract && op != Op::Multiply))
    return ir::binary(op, left, right);
  const ir::Type bits = type == ir::Type::I32 ? ir::Type::U32 : ir::Type::U64;
  return ir::convert(type, ir::binary(op, ir::convert(bits, left), ir::convert(bits, right)));
}

/// The one number that the result of `<=>` holds.
ir::Expr orderingOf(const BinaryOperator *expr, const Value &left, const Value &right,
                    Pointers &pointers, const ASTContext &context) {
  const ComparisonCategoryInfo &category = context.CompCategories.getInfoForType(expr->getType());
  const auto numberOf = [](const ComparisonCategoryInfo::ValueInfo *value) {
    return ir::integer(ir::Type::I8, value->getIntValue().getExtValue());
  };
  const auto holds = [&](Op op) {
    return left.place ? pointers.compare(op, left.place, right.place)
                      : ir::binary(op, left.number, right.number);
  };
  ir::Expr result = numberOf(category.getEqualOrEquiv());
  if (category.isPartial())
    result = ir::select(holds(Op::Equal), result, numberOf(category.getUnordered()));
  return ir::select(holds(Op::Less), numberOf(category.getLess()),
                    ir::select(holds(Op::Greater), numberOf(category.getGreater()), result));
}

} // namespace

Value Lowering::unary(const UnaryOperator *expr, bool isUsed) {
  if (expr->isIncrementDecrementOp())
    return increment(expr, isUsed);
  const Expr *operand = expr->getSubExpr();
  if (expr->getType()->isMemberPointerType())
    refuseType(expr, expr->getType());
  Value value = evaluate(operand);
  switch (expr->getOpcode()) {
  case UO_AddrOf:
  case UO_Deref:
  case UO_Plus:
    return value;
  case UO_LNot:
    return ir::convert(typeOf(expr->getType()), ir::unary(Op::Not, truth(value)));
  case UO_Minus:
    if (expr->getType()->isSignedIntegerType() && context().getLangOpts().isSignedOverflowDefined())
      return operate(context(), Op::Subtract, ir::zero(value.number->type), value.number);
    forEachExpr(value, [](ir::Expr &part) { part = ir::unary(Op::Negate, part); });
    return value;
  case UO_Not:
    if (value.imaginary)
      return {value.number, ir::unary(Op::Negate, value.imaginary)};
    return ir::unary(Op::Complement, value.number);
  case UO_Real:
  case UO_Imag: {
    const auto part = complexPartType(context(), operand->getType());
    if (!part)
      refuseType(expr, operand->getType());
    const bool isReal = expr->getOpcode() == UO_Real;
    if (!value.place)
      return isReal ? value.number : value.imaginary;
    const Place half = partOfComplex(value.place, *part, isReal);
    return expr->isGLValue() ? half : read(half, expr->getType());
  }
  default:
    refuseSyntax(expr);
  }
}

Value Lowering::increment(const UnaryOperator *expr, bool isUsed) {
  const QualType type = expr->getSubExpr()->getType();
  Place target = place(expr->getSubExpr());
  if (isUsed && expr->isPrefix())
    target = snapshot(code, target).place;
  Value before = read(target, type);
  if (isUsed && expr->isPostfix())
    before = snapshot(code, before);
  const ir::Expr step = ir::integer(ir::Type::I32, expr->isIncrementOp() ? 1 : -1);
  if (before.place) {
    write(target, type, advance(before.place, step, bytesOf(type->getPointeeType())));
  } else {
    const ir::Expr wide = promoted(before.number);
    const ir::Expr one = ir::convert(wide->type, ir::integer(ir::Type::I32, 1));
    const ir::Expr after =
        operate(context(), expr->isIncrementOp() ? Op::Add : Op::Subtract, wide, one);
    write(target, type, ir::convert(typeOf(type), after));
  }
  if (expr->isGLValue())
    return target;
  return expr->isPostfix() ? before : read(target, type);
}

Value Lowering::pointerArithmetic(const BinaryOperator *expr, Op op, const Value &left,
                                  const Value &right) {
  if (ir::isComparison(op))
    return pointers.compare(op, left.place, right.place);
  const ir::Expr size =
      bytesOf((left.place ? expr->getLHS() : expr->getRHS())->getType()->getPointeeType());
  if (left.place && right.place)
    return pointers.distance(left.place, right.place, size);
  const ir::Expr count = ir::convert(ir::Type::I64, left.place ? right.number : left.number);
  return advance(left.place ? left.place : right.place,
                 op == Op::Add ? count : ir::unary(Op::Negate, count), size);
}

Value Lowering::arithmetic(const BinaryOperator *expr, Value left, Value right) {
  const auto op = operationOf(expr);
  if (!op || expr->getLHS()->getType()->isMemberPointerType() || (!left.number && !left.place) ||
      (!right.number && !right.place))
    refuseSyntax(expr);
  if (left.place || right.place)
    return pointerArithmetic(expr, *op, left, right);
  if (left.imaginary || right.imaginary) {
    // Real operands keep their own precision in Clang's tree.
    const ir::Type part = std::max(left.number->type, right.number->type);
    if (!ir::isFloat(part))
      refuseType(expr, expr->getType());
    for (Value *operand : {&left, &right})
      forEachExpr(*operand, [&](ir::Expr &each) { each = ir::convert(part, each); });
    const bool keepsReal = options().compiler != CompilerFamily::Clang;
    if (keepsReal && isWidenedReal(expr->getRHS()))
      right.imaginary = {};
    else if (keepsReal && isWidenedReal(expr->getLHS()))
      left.imaginary = {};
    return complexOperation(code, *op, left, right);
  }
  const ir::Expr first = promoted(left.number);
  const bool isShift = op == Op::ShiftLeft || op == Op::ShiftRight;
  return operate(context(), *op, first,
                 isShift ? right.number : ir::convert(first->type, right.number));
}

Value Lowering::assignment(const BinaryOperator *expr, bool isUsed) {
  const QualType type = expr->getLHS()->getType();
  if (const auto *update = dyn_cast<CompoundAssignOperator>(expr);
      update != nullptr && !isUsed && !frame().extended.empty() &&
      isExtended(context(), update->getComputationLHSType())) {
    updateByExtended(update);
    return {};
  }
  Values operands = operandsOf(expr, {expr->getRHS(), expr->getLHS()});
  Value &value = operands[0];
  const Place target = isUsed ? snapshot(code, operands[1]).place : operands[1].place;
  if (isAggregate(type)) {
    if (expr->isCompoundAssignmentOp())
      combineLanes(target, expr, {target, value});
    else
      copy(target, value.place, type);
    return target;
  }
  if (const auto *compound = dyn_cast<CompoundAssignOperator>(expr)) {
    QualType computed = compound->getComputationLHSType();
    if (const auto *complex = computed->getAs<ComplexType>();
        complex != nullptr && !type->isComplexType())
      computed = complex->getElementType();
    value = convert(arithmetic(expr, convert(read(target, type), computed), value), type);
  }
  if (isUsed && expr->isPRValue())
    value = snapshot(code, value);
  write(target, type, value);
  if (expr->isGLValue())
    return target;
  return isUsed && expr->getLHS()->getSourceBitField() != nullptr
             ? snapshot(code, read(target, type))
             : value;
}

Value Lowering::binary(const BinaryOperator *expr, bool isUsed) {
  if (expr->isAssignmentOp())
    return assignment(expr, isUsed);
  if (expr->isCommaOp()) {
    discard(expr->getLHS());
    if (isUsed)
      return evaluate(expr->getRHS());
    discard(expr->getRHS());
    return {};
  }
  if (expr->isLogicalOp()) {
    const bool isAnd = expr->getOpcode() == BO_LAnd;
    const auto second = [&] { return Value(truth(evaluate(expr->getRHS()))); };
    const auto settled = [&] { return Value(ir::boolean(!isAnd)); };
    const ir::Expr first = truth(evaluate(expr->getLHS()));
    return convert(isAnd ? conditional(first, {second}, {settled})
                         : conditional(first, {settled}, {second}),
                   expr->getType());
  }
  const Values operands = operandsOf(expr, {expr->getLHS(), expr->getRHS()});
  if (expr->getOpcode() == BO_Cmp)
    return orderingOf(expr, operands[0], operands[1], pointers, context());
  return convert(arithmetic(expr, operands[0], operands[1]), expr->getType());
}

} // namespace looplift::frontend::lower
