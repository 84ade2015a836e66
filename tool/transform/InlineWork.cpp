// Counts a site's operations in terms that are safe to evaluate in front of its text, so that a
// brief run need not call the runtime.
//   for (d = 0; d < this->n; d++) r[d] = a[d] - b[d];      4 * this->n
#include "analysis/Work.h"
#include "ir/Address.h"
#include "ir/Intrinsic.h"
#include "ir/LoopLimit.h"
#include "transform/Pass.h"

#include <cmath>

namespace looplift::transform {
namespace {

using namespace ir;

/// The most that any site runs without a call: see looplift_way_of_guard in the runtime's sites.h.
constexpr std::int64_t BriefWork = 16384;
constexpr int LargestCount = 80;

/// A floating-point number as an I64, roughly. Sums are made of integers, which cannot trap.
Expr roughly(Expr number) {
  constexpr double Large = 0x1p30;
  switch (number->op) {
  case Op::Constant:
    return constant(std::lround(std::abs(number->real) < Large ? number->real : Large));
  case Op::Convert:
    return isFloat(number[0]->type) ? roughly(number[0]) : convert(Type::I64, number[0]);
  case Op::Add:
  case Op::Subtract:
    return binary(number->op, roughly(number[0]), roughly(number[1]));
  default:
    const Type bits = number->type == Type::F32 ? Type::U32 : Type::U64;
    return call(bits == Type::U32 ? Intrinsic::WholeOfFloat : Intrinsic::WholeOfDouble, Type::I64,
                {number->op == Op::Load ? load(bits, number[0]) : bitCast(bits, number)});
  }
}

bool loadsNumber(Expr expr) {
  return anyOf(expr, [](Expr part) { return part->op == Op::Load && part->type != Type::Pointer; });
}

class WorkCounter {
public:
  explicit WorkCounter(const SiteIR &site) : site(site) {
    for (const Input &input : site.inputs)
      if (!input.spelling.empty())
        inputs[input.variable] = &input;
    for (const Definition &definition : site.before)
      defined[definition.variable] = substitute(definition.value, defined);
  }

  /// Null if there is no such count, or if the site is never brief.
  Expr run() {
    // By the iterations that they are multiplied with.
    std::map<std::multiset<Expr>, std::int64_t> operations;
    bool mayHaveStopped = !site.premises.checks.empty();
    for (const NestPtr &nest : site.nests()) {
      const Stmt *reached =
          nest->guard == boolean(true) && !mayHaveStopped ? nest->body.data() : nullptr;
      for (const analysis::Cost &cost : analysis::countOperations(nest->body)) {
        std::multiset<Expr> factors;
        for (const Stmt *loop : cost.loops)
          factors.insert(tripsOf(*loop, loop == reached));
        if (factors.contains(Expr()))
          return {};
        operations[factors] += cost.operations;
      }
      mayHaveStopped = mayHaveStopped || hasRequire(nest->body);
      isFirstNest = false;
    }
    Expr total = constant(0);
    for (const auto &[factors, count] : operations) {
      Expr product = constant(count);
      for (const Expr factor : factors)
        product = binary(Op::Multiply, product, factor);
      total = binary(Op::Add, total, product);
    }
    return treeSize(total, LargestCount) < LargestCount &&
                   polynomialOf(total).coefficient({}) < BriefWork
               ? total
               : Expr();
  }

private:
  /// `reached`: the program is sure to evaluate the loop's bounds. Null if they are not safe.
  Expr tripsOf(const Stmt &loop, bool reached) {
    if (loop.kind != Stmt::Kind::For)
      return {};
    const Expr trips = withoutRounding(substitute(tripBound(loop), defined));
    return anyOf(trips, [&](Expr part) { return !isSafe(part, reached); })
               ? Expr()
               : polynomialOf(trips).toExpr();
  }

  static Expr withoutRounding(Expr count) {
    return rewrite(count, [](Expr part) {
      return roundsToInteger(part) ? convert(part->type, roughly(part[0])) : Expr();
    });
  }

  /// Floating-point arithmetic may trap, so it must be what the program does next in any case.
  [[nodiscard]] bool isSafeFloat(Expr part, bool reached) const {
    if (part->op == Op::Variable)
      return inputs.contains(part);
    if (part->op == Op::Constant)
      return std::isfinite(part->real);
    return reached && (part->op == Op::Convert || (part->op >= Op::Add && part->op <= Op::Divide));
  }

  [[nodiscard]] bool isSafe(Expr part, bool reached) const {
    if (isFloat(part->type))
      return isSafeFloat(part, reached);
    if (part->type == Type::Bool || roundsToInteger(part))
      return false;
    switch (part->op) {
    case Op::Variable:
      return inputs.contains(part);
    case Op::Load:
      return (reached && (isFirstNest || !loadsNumber(part[0]))) || isMemberOfInput(part[0]);
    case Op::Divide:
    case Op::Remainder:
      return asInteger(part[1]).value_or(0) > 0;
    case Op::Array:
    case Op::Element:
      return false;
    case Op::Call:
      return calleeOf(part) == Intrinsic::WholeOfFloat ||
             calleeOf(part) == Intrinsic::WholeOfDouble;
    default:
      return true;
    }
  }

  [[nodiscard]] bool isMemberOfInput(Expr address) const {
    const auto input = inputs.find(baseOf(address));
    return !hasSubscript(address) && input != inputs.end() &&
           input->second->kind == Input::Kind::Address;
  }

  const SiteIR &site;
  std::map<Expr, const Input *> inputs;
  ExprMap defined;
  /// A later one may find other numbers in memory than are there now.
  bool isFirstNest = true;
};

} // namespace

Outcome countInlineWork(SiteIR site, Context & /*context*/) {
  site.work.inlineOperations = WorkCounter(site).run();
  return site;
}

} // namespace looplift::transform
