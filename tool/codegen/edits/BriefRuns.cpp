#include "codegen/edits/BriefRuns.h"

#include "ir/Address.h"
#include "ir/LoopLimit.h"
#include "ir/Polynomial.h"
#include "ir/Print.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace looplift::codegen {
namespace {

using namespace ir;

/// As looplift_brief_work in the runtime's host.h.
constexpr std::int64_t BriefWork = 4096;
constexpr int LargestCount = 80;
/// The start of the names of two functions in sites.h.
constexpr std::string_view WholePart = "looplift_whole_";

std::string_view spellInC(Type type) {
  return type == Type::Pointer ? "looplift_size" : spell(type);
}

/// Writes addresses as numbers, and inputs as the text names them.
class InlinePrinter : public Printer {
public:
  explicit InlinePrinter(const std::map<Expr, const Input *> &inputs) : inputs(inputs) {}

protected:
  std::string special(Expr expr) override {
    const std::string_view type = spellInC(expr->type);
    switch (expr->op) {
    case Op::Variable:
      return spellInput(*inputs.at(expr));
    case Op::Load:
      return fmt::format("LOOPLIFT_LOAD({}, {})", type, print(expr[0]));
    case Op::Convert:
      return fmt::format("({}){}", type, operand(expr[0]));
    case Op::BitCast:
      return fmt::format("LOOPLIFT_BITS({})", print(expr[0]));
    case Op::Index:
      return fmt::format("({} + {})", print(expr[0]),
                         print(binary(Op::Multiply, expr[1], expr[2])));
    case Op::Field:
      return fmt::format("({} + {})", print(expr[0]), expr->integer);
    case Op::Min:
    case Op::Max:
      return fmt::format("({0} {2} {1} ? {0} : {1})", operand(expr[0]), operand(expr[1]),
                         expr->op == Op::Min ? '<' : '>');
    default:
      return "";
    }
  }

private:
  static std::string spellInput(const Input &input) {
    if (input.kind == Input::Kind::ExposedScalar && input.variable->type == Type::Pointer)
      return fmt::format("LOOPLIFT_LOAD(looplift_size, (looplift_size)LOOPLIFT_ADDRESS({}))",
                         input.spelling);
    return fmt::format("({})({})", spellInC(input.variable->type), input.spelling);
  }

  const std::map<Expr, const Input *> &inputs;
};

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
    return call(fmt::format("{}{}", WholePart, spell(number->type)), Type::I64,
                {number->op == Op::Load ? load(bits, number[0]) : bitCast(bits, number)});
  }
}

bool loadsNumber(Expr expr) {
  return anyOf(expr, [](Expr part) { return part->op == Op::Load && part->type != Type::Pointer; });
}

class WorkCounter {
public:
  explicit WorkCounter(const plan::Division &division) : division(division) {
    for (const Input &input : division.inputs)
      if (!input.exported)
        inputs[input.variable] = &input;
    for (const plan::Definition &definition : division.before)
      defined[definition.variable] = substitute(definition.value, defined);
  }

  std::optional<std::string> write() {
    Polynomial work;
    bool mayHaveStopped = !division.assumptions.empty();
    for (const plan::Part &part : division.parts) {
      work += count(part.body, part.guard == boolean(true) && !mayHaveStopped);
      mayHaveStopped = mayHaveStopped || hasAssume(part.body);
      isFirstPart = false;
    }
    const Expr total = work.toExpr();
    if (!countable || work.coefficient({}) >= BriefWork ||
        treeSize(total, LargestCount) >= LargestCount)
      return std::nullopt;
    return InlinePrinter(inputs).print(total);
  }

private:
  /// `reached`: the program is sure to evaluate the bounds of the first statement.
  Polynomial count(const Body &body, bool reached) {
    Polynomial work;
    for (const Stmt &stmt : body) {
      const Polynomial within = count(stmt.body, false) + count(stmt.otherwise, false);
      work += Polynomial(plan::operationsIn(stmt)) +
              (isLoop(stmt) ? tripsOf(stmt, reached) * within : within);
      reached = false;
    }
    return work;
  }

  Polynomial tripsOf(const Stmt &loop, bool reached) {
    const Expr trips = loop.kind == Stmt::Kind::For
                           ? withoutRounding(substitute(tripBound(loop), defined))
                           : Expr();
    countable =
        countable && trips && !anyOf(trips, [&](Expr part) { return !isSafe(part, reached); });
    return countable ? polynomialOf(trips) : 0;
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
      return (reached && (isFirstPart || !loadsNumber(part[0]))) || isMemberOfInput(part[0]);
    case Op::Divide:
    case Op::Remainder:
      return asInteger(part[1]).value_or(0) > 0;
    case Op::Array:
    case Op::Element:
      return false;
    case Op::Call:
      return part->name.starts_with(WholePart);
    default:
      return true;
    }
  }

  [[nodiscard]] bool isMemberOfInput(Expr address) const {
    const auto input = inputs.find(baseOf(address));
    return !hasSubscript(address) && input != inputs.end() &&
           input->second->kind == Input::Kind::Address;
  }

  const plan::Division &division;
  std::map<Expr, const Input *> inputs;
  ExprMap defined;
  bool countable = true;
  /// A later one may find other numbers in memory than are there now.
  bool isFirstPart = true;
};

/// Instantiations share their text, in which a name need not have the same type for all.
bool hasTextOfItsOwn(const plan::Site &site) {
  return site.function->instantiations == 1 && !site.byTeam;
}

} // namespace

std::optional<std::string> writeInlineWork(const plan::Site &site) {
  if (!hasTextOfItsOwn(site) || site.rare)
    return std::nullopt;
  return WorkCounter(site.plan.division).write();
}

bool guardsLazily(const plan::Site &site) {
  const auto endsEarly = [](const auto &entry) {
    return entry.second.context.loops.empty() && !effectsOf(*entry.first).left.empty();
  };
  return site.kind == plan::Site::Kind::HostOnly && hasTextOfItsOwn(site) &&
         std::ranges::any_of(site.plan.pieces, [&](const plan::PiecePtr &piece) {
           return std::ranges::any_of(piece->accesses.loops, endsEarly);
         });
}

} // namespace looplift::codegen
