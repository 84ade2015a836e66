// Gives a closed form to a floating-point scalar whose steps never round.
//   for (i...) { x += 0.5; u[i] = f(x); }      x = x0 + 0.5 * i
// The launch checks that x0 is a multiple of a quarter, and that the last value has few enough
// bits.
#include "ir/Wording.h"
#include "normalize/Iteration.h"
#include "transform/HeldBack.h"

#include <fmt/format.h>

#include <cmath>

namespace looplift::transform {
namespace {

using namespace ir;

/// A step must be so few of a power of two, which must be no further than this from one.
constexpr double MostUnits = 4096;

Expr wide(Expr value) { return convert(Type::F64, value); }
Expr number(double value) { return real(Type::F64, value); }

/// The constant that an iteration adds to the scalar, which then has that value. Otherwise 0.
double stepOf(Expr scalar, Expr value) {
  if (!isFloat(scalar->type))
    return 0;
  const Expr sum = value->op == Op::Convert && value->type == Type::F32 ? value[0] : value;
  if ((sum->op != Op::Add && sum->op != Op::Subtract) || sum[1]->op != Op::Constant ||
      (sum[0] != scalar && sum[0] != wide(scalar)))
    return 0;
  return sum->op == Op::Add ? sum[1]->real : -sum[1]->real;
}

/// Half the largest power of two that divides the step, or 0 if it has many bits.
double unitOf(double step) {
  if (!(std::abs(step) <= MostUnits))
    return 0;
  for (int exponent = std::ilogb(MostUnits); exponent >= -std::ilogb(MostUnits); --exponent)
    if (const double units = std::ldexp(step, -exponent);
        units != 0 && units == std::trunc(units) && std::abs(units) <= MostUnits)
      return std::ldexp(0.5, exponent);
  return 0;
}

/// Whether the first value and all after it are whole numbers of units that the type holds.
Expr staysExact(Expr first, double step, Expr trips) {
  const double unit = unitOf(step);
  const Expr units = binary(Op::Divide, wide(first), number(unit));
  const Expr room = binary(Op::Subtract, number(first->type == Type::F32 ? 0x1p24 : 0x1p52),
                           binary(Op::Multiply, wide(trips), number(std::abs(step) / unit)));
  const Expr isSmall = binary(Op::And, binary(Op::Less, units, room),
                              binary(Op::Less, unary(Op::Negate, units), room));
  const Expr whole = binary(Op::Multiply, wide(convert(Type::I64, units)), number(unit));
  return binary(Op::And, isSmall, binary(Op::Equal, whole, wide(first)));
}

Replacement inClosedForm(const HeldBack &held) {
  const Stmt &loop = held.loop;
  if (!held.mayAssume || &loop != held.nest->body.data() || !held.accesses().isRectangular(loop))
    return std::nullopt;
  Nest nest = *held.nest;
  Premises premises;
  const ExprSet changing = effectsOf(nest.body).assigned;
  normalize::Iteration iteration(loop, changing);
  for (const Stmt &stmt : loop.body)
    iteration.run(stmt);
  for (const Expr scalar : carriedBy(loop, *held.nest)) {
    const double step =
        scalar->op == Op::Variable ? stepOf(scalar, iteration.values().at(scalar)) : 0;
    if (unitOf(step) == 0 || !nest.initial.contains(scalar))
      return std::nullopt;
    const Expr first = nest.initial.at(scalar);
    const Expr later =
        binary(Op::Add, wide(first), binary(Op::Multiply, wide(iterationOf(loop)), number(step)));
    // Adding nothing would lose the sign of a zero.
    const Expr value =
        select(binary(Op::Equal, loop.target, loop.value), first, convert(scalar->type, later));
    nest.body[0].body.insert(nest.body[0].body.begin(), assign(scalar, value, loop.where));
    premises.require(
        binary(Op::Or, unary(Op::Not, nest.guard), staysExact(first, step, tripCount(loop))),
        Check::Risk::Dependent);
    nest.remarks.push_back(fmt::format("if a check at launch finds that the steps of {} are exact",
                                       quoteForUser(scalar).value_or("a value")));
  }
  const Nests nests{share(std::move(nest))};
  if (premises.checks.empty() || !held.isBeatenBy(nests))
    return std::nullopt;
  held.site.isDoubtful = true;
  return Proved(nests, std::move(premises));
}

} // namespace

Outcome solveExactSteps(SiteIR site, Context &context) {
  return replaceHeldBack(site, context, inClosedForm);
}

} // namespace looplift::transform
