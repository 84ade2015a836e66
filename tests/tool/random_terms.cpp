#include "random_terms.h"

namespace looplift::test {
namespace {

using namespace ir;

Term plain(Expr expr) {
  return {expr, [=](const Machine &machine) { return machine.valueOf(expr); }};
}

Term converted(Type type, const Term &term) {
  return {convert(type, term.expr), [=](const Machine &machine) {
            const Value value = term.meaning(machine);
            return value ? wrap(type, *value) : value;
          }};
}

Term applied(Op op, const Term &a) {
  return {unary(op, a.expr),
          [=](const Machine &machine) { return operate(op, a.expr->type, a.meaning(machine)); }};
}

Term applied(Op op, const Term &a, const Term &b) {
  return {binary(op, a.expr, b.expr), [=](const Machine &machine) {
            return operate(op, a.expr->type, a.meaning(machine), b.meaning(machine));
          }};
}

Term chosen(const Term &test, const Term &a, const Term &b) {
  return {select(test.expr, a.expr, b.expr), [=](const Machine &machine) {
            const Value holds = test.meaning(machine);
            return holds ? (*holds ? a : b).meaning(machine) : holds;
          }};
}

} // namespace

std::int64_t RandomTerms::between(std::int64_t first, std::int64_t last) {
  return first + static_cast<std::int64_t>(dice() % static_cast<std::uint64_t>(last - first + 1));
}

std::int64_t RandomTerms::number(Type type) {
  if (between(0, 7) > 0)
    return wrap(type, between(isSigned(type) ? -3 : 0, 9));
  const std::uint64_t power = std::uint64_t{1} << oneOf<int>({7, 8, 16, 31, 32, 62, 63});
  return wrap(type, static_cast<std::int64_t>(power + between(-2, 1)));
}

Term RandomTerms::term(int depth) {
  return term(oneOf<Type>({Type::I32, Type::I32, Type::U32, Type::I64, Type::U64}), depth);
}

Term RandomTerms::term(Type type, int depth) {
  if (depth == 0)
    return converted(type, plain(between(0, 3) == 0 ? integer(type, number(type)) : oneOf(leaves)));
  const auto inner = [&] { return term(type, static_cast<int>(between(0, depth - 1))); };
  const Term first = inner();
  switch (between(0, 11)) {
  case 0:
    return converted(type, term(depth - 1));
  case 1:
    return converted(type,
                     converted(oneOf<Type>({Type::Bool, Type::I8, Type::U8, Type::U16}), first));
  case 2:
    return applied(oneOf<Op>({Op::Negate, Op::Complement}), first);
  case 3: {
    const Term test = condition(depth - 1);
    return chosen(test, first, inner());
  }
  case 4: {
    const Term second = inner();
    return chosen(applied(oneOf<Op>({Op::Less, Op::GreaterEqual}), first, second), second, first);
  }
  case 5:
  case 6: {
    const Op op = oneOf<Op>({Op::BitAnd, Op::Divide, Op::Remainder, Op::ShiftLeft, Op::ShiftRight});
    return applied(op, first, plain(integer(type, between(0, 8))));
  }
  case 7: {
    const Op op = oneOf<Op>({Op::Divide, Op::Remainder, Op::BitXor, Op::Min, Op::Max});
    return applied(op, first, inner());
  }
  default: {
    const Op op = oneOf<Op>({Op::Add, Op::Subtract, Op::Multiply});
    return applied(op, first, inner());
  }
  }
}

Term RandomTerms::condition(int depth) {
  if (depth > 0 && between(0, 3) == 0) {
    const Term first = condition(depth - 1);
    const Op op = oneOf<Op>({Op::Not, Op::And, Op::Or});
    return op == Op::Not ? applied(op, first) : applied(op, first, condition(depth - 1));
  }
  const Term left = term(depth);
  const Term right = term(left.expr->type, depth);
  return applied(
      oneOf<Op>({Op::Equal, Op::NotEqual, Op::Less, Op::LessEqual, Op::Greater, Op::GreaterEqual}),
      left, right);
}

} // namespace looplift::test
