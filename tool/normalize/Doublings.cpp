// for (size = 2, bits = 1; size < n; size *= 2) bits++;
// becomes, with t the number of doublings, which the leading zeros of n - 1 tell,
// size = 2 << t; bits = 1 + t;
// A power of two that overflows becomes negative and then zero, so such a loop never ends.
#include "ir/Intrinsic.h"
#include "normalize/Passes.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>
#include <span>

namespace looplift::normalize {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

Expr number(std::int64_t value) { return integer(Type::I32, value); }

/// `size < n`, if the loop begins by leaving unless that holds. Else null.
Expr testOf(const Stmt &loop) {
  if (loop.kind != Kind::Loop || loop.body.empty())
    return {};
  const Stmt &exit = loop.body.front();
  if (exit.kind != Kind::If || !exit.otherwise.empty() || exit.body.size() != 1 ||
      exit.body[0].kind != Kind::Leave || exit.body[0].label != loop.label)
    return {};
  const Expr test = unary(Op::Not, exit.value);
  const bool suits = test->op == Op::Less && test[0]->op == Op::Variable &&
                     test[0]->type == Type::I32 && !mentionsAny(test[1], effectsOf(loop).assigned);
  return suits ? test : Expr();
}

/// The power of two that the statements leave in the variable, or zero.
std::uint32_t powerLeftBy(const Body &before, Expr size) {
  for (const Stmt &stmt : llvm::reverse(before)) {
    if (!effectsOf(stmt).assigned.contains(size))
      continue;
    const std::int64_t value = stmt.kind == Kind::Assign ? asInteger(stmt.value).value_or(0) : 0;
    const auto power = static_cast<std::uint32_t>(value);
    return value > 0 && std::has_single_bit(power) ? power : 0;
  }
  return 0;
}

bool doubles(Expr value, Expr size) {
  return value == binary(Op::Multiply, size, number(2)) ||
         value == binary(Op::Multiply, number(2), size) || value == binary(Op::Add, size, size) ||
         value == binary(Op::ShiftLeft, size, number(1));
}

/// The assignment as often as `trips` says, or nothing unless it doubles the size or counts.
std::optional<Stmt> repeated(const Stmt &step, Expr size, Expr trips) {
  const Expr target = step.target;
  if (step.kind != Kind::Assign || target->op != Op::Variable || target->type != Type::I32)
    return std::nullopt;
  if (target == size && doubles(step.value, size))
    return assign(size, binary(Op::ShiftLeft, size, trips), step.where);
  if (target != size && step.value == binary(Op::Add, target, number(1)))
    return assign(target, binary(Op::Add, target, trips), step.where);
  return std::nullopt;
}

/// How often `start` must be doubled to reach the bound.
Expr doublingsTo(Expr bound, std::uint32_t start) {
  constexpr int Bits = 64;
  const Expr below = binary(Op::Subtract, binary(Op::Max, bound, number(start)), number(1));
  return binary(Op::Subtract, number(Bits - std::countr_zero(start)),
                call(Intrinsic::LeadingZerosIn, Type::I32, {convert(Type::U64, below)}));
}

std::optional<Body> closedForm(const Stmt &loop, const Body &before) {
  const Expr test = testOf(loop);
  const std::uint32_t start = test ? powerLeftBy(before, test[0]) : 0;
  if (start == 0)
    return std::nullopt;
  const Expr trips = variable("", Type::I32);
  Body result{assign(trips, doublingsTo(test[1], start), loop.where)};
  ExprSet changed;
  for (const Stmt &step : std::span(loop.body).subspan(1)) {
    std::optional<Stmt> all = repeated(step, test[0], trips);
    if (!all || !changed.insert(step.target).second)
      return std::nullopt;
    result.push_back(std::move(*all));
  }
  return changed.contains(test[0]) ? std::optional(std::move(result)) : std::nullopt;
}

} // namespace

void solveDoublings(Body &body) {
  forEachBody(body, [](Body &list) {
    Body result;
    for (Stmt &stmt : list)
      if (std::optional<Body> solved = closedForm(stmt, result))
        append(result, std::move(*solved));
      else
        result.push_back(std::move(stmt));
    list = std::move(result);
  });
}

} // namespace looplift::normalize
