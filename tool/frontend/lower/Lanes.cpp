// SIMD vectors are arrays with operators, computed lane by lane. Eigen's small vectors need them:
//   Vector3d d = p[i] - p[j];     one _mm_sub_pd, which is `-` on two lanes, and one plain `-`
#include "frontend/lower/Lowering.h"
#include "frontend/lower/values/Instructions.h"
#include "frontend/lower/values/Numbers.h"

namespace looplift::frontend::lower {

using namespace clang;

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
  Instruction instruction{.name = expr->getDirectCallee()->getName(),
                          .mayFlush = knowledge.mayFlush()};
  const Values operands = operandsOf(expr, {expr->getArgs(), expr->getNumArgs()});
  for (const auto [argument, operand] : llvm::zip(expr->arguments(), operands)) {
    std::vector<ir::Expr> &lanes = instruction.operands.emplace_back();
    if (const auto *type = argument->getType()->getAs<VectorType>())
      for (std::int64_t lane = 0; lane < type->getNumElements(); ++lane)
        lanes.push_back(laneOf({operand}, type, lane));
    else if (operand.number)
      lanes.push_back(operand.number);
    else
      refuseSyntax(expr);
  }
  // A builtin's type need not show its lanes: cvtpd2dq gives four integers as two long ones.
  const std::int64_t bytes = bytesOf(expr->getType())->integer;
  for (std::int64_t lane = 0, offset = 0; offset < bytes; ++lane) {
    const ir::Expr value = instruction.result(lane);
    if (!value)
      refuseSyntax(expr);
    storage.store(member(result, offset, ""), value);
    offset += ir::sizeOf(value->type);
  }
}

void Lowering::assembly(const GCCAsmStmt *node) {
  llvm::SmallVector<GCCAsmStmt::AsmStringPiece> pieces;
  unsigned faultAt = 0;
  if (node->isVolatile() || node->getNumOutputs() != 1 || node->getNumClobbers() != 0 ||
      node->isAsmGoto() || node->AnalyzeAsmString(pieces, context(), faultAt) != 0)
    refuseSyntax(node);
  const Expr *output = node->getOutputExpr(0);
  std::string text;
  llvm::SmallVector<const Expr *> named;
  for (const GCCAsmStmt::AsmStringPiece &piece : pieces)
    if (piece.isString())
      text += piece.getString();
    else if (piece.getOperandNo() > node->getNumInputs() || piece.getModifier() != '\0')
      refuseSyntax(node);
    else
      named.push_back(piece.getOperandNo() == 0 ? output
                                                : node->getInputExpr(piece.getOperandNo() - 1));
  const bool updates = node->isOutputPlusConstraint(0);
  // It only keeps the compiler from reordering the arithmetic round it, which no kernel does.
  if (text.empty() && named.empty() && updates && node->getNumInputs() == 0) {
    discard(output);
    return;
  }
  llvm::StringRef mnemonic = llvm::StringRef(text).rtrim(", ");
  const bool hasOwnResult = mnemonic.consume_front("v");
  const auto *type = output->getType()->getAs<VectorType>();
  const auto isAlike = [&](const Expr *each) {
    return ASTContext::hasSameUnqualifiedType(each->getType(), output->getType()) &&
           !each->HasSideEffects(context());
  };
  if (type == nullptr || named.size() != (hasOwnResult ? 3 : 2) || named.back() != output ||
      !(hasOwnResult || updates) || named.size() != node->getNumInputs() + 1 ||
      !llvm::all_of(named, isAlike))
    refuseSyntax(node);
  const std::string builtin = "__builtin_ia32_" + mnemonic.str();
  Instruction instruction{.name = builtin, .mayFlush = knowledge.mayFlush()};
  for (const Expr *operand : {named[1], named[0]}) {
    const Values vector{place(operand)};
    std::vector<ir::Expr> &lanes = instruction.operands.emplace_back();
    for (std::int64_t lane = 0; lane < type->getNumElements(); ++lane)
      lanes.push_back(code.snapshot(laneOf(vector, type, lane)));
  }
  setLanes(place(output), type, [&](std::int64_t lane) {
    const ir::Expr value = instruction.extremum(lane);
    if (!value)
      refuseSyntax(node);
    return value;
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
  } else if (prefix != nullptr && llvm::is_contained({UO_Minus, UO_Not}, prefix->getOpcode())) {
    const Values operand = operandsOf(expr, prefix->getSubExpr());
    setLanes(result, type, [&](std::int64_t lane) {
      return ir::unary(prefix->getOpcode() == UO_Not ? ir::Op::Complement : ir::Op::Negate,
                       promoted(laneOf(operand, type, lane)));
    });
  } else if (const auto *converted = dyn_cast<ConvertVectorExpr>(expr)) {
    const Values operand = operandsOf(expr, converted->getSrcExpr());
    setLanes(result, type, [&](std::int64_t lane) {
      return laneOf(operand, converted->getSrcExpr()->getType()->castAs<VectorType>(), lane);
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
