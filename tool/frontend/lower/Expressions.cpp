// The dispatch over expressions, and those that name or choose things.
#include "frontend/lower/Lowering.h"
#include "frontend/lower/values/Constants.h"

namespace looplift::frontend::lower {

using namespace clang;

Value Lowering::evaluate(const Expr *expr) {
  const Deeper deeper(*this);
  expr = unwrapped(expr);
  if (expr->isPRValue() && isAggregate(expr->getType()) && !isa<MemberExpr>(expr)) {
    const Place object = temporary(expr->getType());
    construct(object, expr);
    return object;
  }
  if (const auto *conversion = dyn_cast<CastExpr>(expr))
    return cast(conversion);
  if (const auto *reference = dyn_cast<DeclRefExpr>(expr))
    return name(reference);
  if (const auto *infix = dyn_cast<BinaryOperator>(expr))
    return binary(infix, true);
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(expr))
    return subscript(element);
  if (const auto *prefix = dyn_cast<UnaryOperator>(expr))
    return unary(prefix, true);
  if (const auto *access = dyn_cast<MemberExpr>(expr))
    return memberAccess(access);
  if (const auto *invocation = dyn_cast<CallExpr>(expr))
    return call(invocation, {});
  if (const auto *ternary = dyn_cast<ConditionalOperator>(expr))
    return choose(ternary, [this](const Expr *arm) { return evaluate(arm); });
  return evaluateOther(expr);
}

Value Lowering::evaluateOther(const Expr *expr) {
  const QualType type = expr->getType();
  if (isa<CXXThisExpr>(expr))
    return frame().self ? frame().self : inputs.self();
  if (isa<MaterializeTemporaryExpr, CompoundLiteralExpr>(expr) && expr->isGLValue()) {
    const Place object = temporary(type);
    const auto *made = dyn_cast<MaterializeTemporaryExpr>(expr);
    object.object->isTemporary = made != nullptr && made->getStorageDuration() == SD_FullExpression;
    initialize(object, type, llvm::cast<Expr>(*expr->child_begin()));
    return object;
  }
  if (const auto *literal = dyn_cast<CompoundLiteralExpr>(expr))
    return evaluate(literal->getInitializer());
  if (const auto *text = dyn_cast<StringLiteral>(expr))
    if (auto letters = constantObject(context(), text))
      return storage.create(std::move(*letters), Code::beforeRegion);
  if (const auto *list = dyn_cast<InitListExpr>(expr)) {
    if (list->getNumInits() == 2) {
      const Values parts = operandsOf(list, list->inits());
      return {parts[0].number, parts[1].number};
    }
    return list->getNumInits() == 0 ? zeroOf(type) : evaluate(list->getInit(0));
  }
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr, CXXNullPtrLiteralExpr>(expr))
    return zeroOf(type);
  if (const auto *literal = dyn_cast<ImaginaryLiteral>(expr)) {
    const ir::Expr part = number(literal->getSubExpr());
    return {ir::zero(part->type), part};
  }
  if (const auto *creation = dyn_cast<CXXNewExpr>(expr))
    return newExpression(creation);
  if (const auto *deletion = dyn_cast<CXXDeleteExpr>(expr);
      deletion != nullptr && isScratch(place(deletion->getArgument())) &&
      !knowledge.program.isUserCode(deletion->getOperatorDelete()))
    return {};
  if (const auto *block = dyn_cast<StmtExpr>(expr))
    return statementExpression(block);
  if (const auto *size = dyn_cast<UnaryExprOrTypeTraitExpr>(expr);
      size != nullptr && size->getKind() == UETT_SizeOf &&
      size->getTypeOfArgument()->isVariableArrayType()) {
    if (size->isArgumentType())
      bindBounds(size->getArgumentType());
    return ir::convert(typeOf(type), bytesOf(size->getTypeOfArgument()));
  }
  if (const ir::Expr constant = expr->isPRValue() ? constantNumber(context(), expr) : ir::Expr())
    return constant;
  if (type->isArithmeticType() && !scalarType(context(), type))
    refuseType(expr, type);
  refuseSyntax(expr);
}

void Lowering::discard(const Expr *expr) {
  const Deeper deeper(*this);
  expr = unwrapped(expr);
  const bool hasLanes = expr->getType()->isVectorType();
  if (const auto *infix = dyn_cast<BinaryOperator>(expr); infix != nullptr && !hasLanes)
    binary(infix, false);
  else if (const auto *prefix = dyn_cast<UnaryOperator>(expr); prefix != nullptr && !hasLanes)
    unary(prefix, false);
  else if (!isa<DeclRefExpr>(expr) || expr->getType().isVolatileQualified())
    evaluate(expr);
}

Place Lowering::place(const Expr *expr) {
  Value value = evaluate(expr);
  if (!value.place)
    refuseType(expr, expr->getType());
  return std::move(value.place);
}

ir::Expr Lowering::number(const Expr *expr) {
  const Value value = evaluate(expr);
  if (!value.number || value.imaginary)
    refuseType(expr, expr->getType());
  return value.number;
}

ir::Expr Lowering::truth(const Value &value) {
  if (!value.number)
    return pointers.compare(ir::Op::NotEqual, value.place, nullPlace());
  const ir::Expr real = ir::convert(ir::Type::Bool, value.number);
  return value.imaginary ? ir::binary(ir::Op::Or, real, truth(value.imaginary)) : real;
}

ir::Type Lowering::typeOf(QualType type) {
  if (type->isAtomicType())
    refuse(nullptr, ir::Reason::Volatile, "accesses an atomic object");
  if (const auto scalar = scalarType(context(), type))
    return *scalar;
  refuseType(nullptr, type);
}

Value Lowering::zeroOf(QualType type) {
  if (type->isVoidType() || isAggregate(type))
    return {};
  if (const auto part = complexPartType(context(), type))
    return {ir::zero(*part), ir::zero(*part)};
  return typeOf(type) == ir::Type::Pointer ? Value(nullPlace()) : Value(ir::zero(typeOf(type)));
}

Lowering::Values Lowering::operandsOf(const Expr *whole, llvm::ArrayRef<const Expr *> operands) {
  const Order order = orderOf(whole, context(), options(), whole == allocated);
  const llvm::SmallVector<std::size_t> turns = turnsOf(order, operands.size());
  Values values(operands.size());
  llvm::SmallVector<Code::Mark, 4> marks{code.mark()};
  for (const std::size_t index : turns) {
    values[index] = evaluate(operands[index]);
    marks.push_back(code.mark());
  }
  if (operands.size() < 2 || !code.wroteSince(marks.front()))
    return values;
  bool orderMatters = false;
  for (const auto [turn, writer] : llvm::enumerate(turns)) {
    std::vector<ir::Expr> others;
    for (Value &other : values)
      if (&other != &values[writer])
        forEachExpr(other, [&](const ir::Expr &part) { others.push_back(part); });
    const Code::Conflict conflict =
        code.conflict(marks.front(), marks[turn], marks[turn + 1], others,
                      isa<BinaryOperator, ArraySubscriptExpr>(whole));
    if (conflict == Code::Conflict::None)
      continue;
    // Compilers keep calls in their order, but put off a plain read as they see fit.
    if (order == Order::Unknown || conflict == Code::Conflict::OutsideCalls)
      refuse(operands[writer], ir::Reason::UnsupportedConstruct,
             "changes what another operand uses, in an order that the compiler chooses");
    orderMatters = true;
  }
  for (std::size_t turn = turns.size() - 1; orderMatters && turn > 0; --turn) {
    Value &earlier = values[turns[turn - 1]];
    code.insert(marks[turn], code.part([&] { earlier = snapshot(code, earlier); }));
  }
  return values;
}

Value Lowering::name(const DeclRefExpr *expr) {
  if (expr->isGLValue() || isa<FunctionDecl>(expr->getDecl()))
    return placeOf(expr->getDecl());
  return evaluateOther(expr);
}

Value Lowering::memberAccess(const MemberExpr *expr) {
  const auto *field = dyn_cast<FieldDecl>(expr->getMemberDecl());
  if (field == nullptr) {
    discard(expr->getBase());
    return expr->isGLValue() ? placeOf(expr->getMemberDecl()) : evaluateOther(expr);
  }
  const Place part = fieldOf(place(expr->getBase()), field);
  if (field->getType()->isReferenceType() || (expr->isPRValue() && !isAggregate(expr->getType())))
    return read(part, field->getType());
  return part;
}

Value Lowering::subscript(const ArraySubscriptExpr *expr) {
  const Values operands = operandsOf(expr, {expr->getBase(), expr->getIdx()});
  if (!operands[0].place || !operands[1].number)
    refuseType(expr, expr->getBase()->getType());
  if (!expr->getBase()->getType()->isVectorType())
    return advance(operands[0].place, operands[1].number, bytesOf(expr->getType()));
  const Place lane = elementOf(operands[0].place, operands[1].number, bytesOf(expr->getType()));
  return expr->isGLValue() ? lane : read(lane, expr->getType());
}

Value Lowering::choose(const ConditionalOperator *expr,
                       llvm::function_ref<Value(const Expr *)> lower) {
  const Stmt *then = expr->getTrueExpr();
  const Stmt *otherwise = expr->getFalseExpr();
  return conditional(truth(evaluate(expr->getCond())),
                     {[&] { return lower(expr->getTrueExpr()); }, then},
                     {[&] { return lower(expr->getFalseExpr()); }, otherwise});
}

Value Lowering::statementExpression(const StmtExpr *expr) {
  const auto statements = statementsOf(expr->getSubStmt());
  if (expr->getType()->isVoidType()) {
    sequence(statements);
    return {};
  }
  if (!isa<Expr>(statements.back()))
    refuseSyntax(expr);
  sequence(Statements(statements).drop_back());
  return evaluate(llvm::cast<Expr>(statements.back()));
}

} // namespace looplift::frontend::lower
