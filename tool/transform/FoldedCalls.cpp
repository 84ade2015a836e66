// The user's compiler may work out a call to libm itself, and round otherwise.
//   pow(x[i], p)    gcc multiplies if it finds that p is 2
//   exp(-k * h)     gcc rounds correctly if it finds the argument's value, and glibc may not
// Only the compiler knows what it found, so the site's text asks it, with __builtin_constant_p, and
// the launch checks that it makes no difference. Where that cannot be checked, or would often fail,
// the call counts as one that may round differently.
#include "analysis/Foreseen.h"
#include "ir/Intrinsic.h"
#include "looplift/launch/host_libm.h"
#include "transform/Libm.h"
#include "transform/Rewriting.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Foreseen;

Expr equals(Expr number, double value) {
  return binary(Op::Equal, number, real(number->type, value));
}

Expr isMultiplied(Expr exponent) {
  return binary(Op::Or, equals(exponent, 2), equals(exponent, -1));
}

bool isConstant(Expr expr) { return expr->op == Op::Constant; }

bool isInexactCall(Expr expr) {
  // lgamma sets a variable, so no compiler leaves it out.
  return calleeOf(expr) && factsOf(*calleeOf(expr)).accuracy != Accuracy::Exact &&
         calleeOf(expr) != Intrinsic::Lgamma;
}

/// A call of pow that the compiler is free to replace.
bool isPower(Expr called) {
  return calleeOf(called) == Intrinsic::Pow || calleeOf(called) == Intrinsic::PowFolded;
}

class Folding {
public:
  Folding(SiteIR &site, Arithmetic arithmetic) : site(site), arithmetic(arithmetic) {
    for (const Definition &definition : site.before)
      defined[definition.variable] = substitute(definition.value, defined);
  }

  Premises premises;

  void checkDefinitions() {
    Foreseen foreseen(site, {}, {});
    for (const Definition &definition : std::vector(site.before))
      explore(definition.value, [&](Expr part) {
        if (doubted.contains(part))
          doubted[definition.variable] = doubted[part];
        if (!isInexactCall(part))
          return true;
        if (calleeOf(part) == Intrinsic::PowFolded ||
            (calleeOf(part) == Intrinsic::Pow && !isConstant(part[1])))
          requireLoading(call(Intrinsic::FoldsAlike, Type::Bool, part->operands));
        if (!checkArguments(part, foreseen) || !checkClangPower(part, foreseen))
          doubted[definition.variable] = part;
        return true;
      });
  }

  /// The calls that may round differently, of those that the nest makes or uses.
  std::set<std::string> check(Nest &nest) {
    std::set<std::string> names;
    for (const Expr parameter : parametersOf(nest.body))
      if (doubted.contains(parameter))
        names.insert(libraryName(doubted[parameter]));
    Foreseen foreseen(site, nest.body, nest.initial);
    const ExprSet assigned = effectsOf(nest.body).assigned;
    changeEachStmt(nest.body, [&](Stmt &stmt) {
      ExprMap powers;
      for (const Expr operand : operandsOf(stmt))
        explore(operand, [&](Expr part) {
          if (!isInexactCall(part))
            return true;
          const bool isSure = calleeOf(part) == Intrinsic::Pow && !mentionsAny(part[1], assigned);
          if (const Expr folds = isSure ? whenMultiplied(part[1], foreseen) : Expr())
            powers[part] = folds;
          if (!checkArguments(part, foreseen) || !checkClangPower(part, foreseen) ||
              !(powers.contains(part) || checkExponent(part, foreseen)))
            names.insert(libraryName(part));
          return true;
        });
      if (!powers.empty())
        rewriteOperands(stmt, [&](Expr operand) { return multiplied(operand, powers); });
    });
    return names;
  }

  /// Of the definitions: a call on which each depends that may round differently.
  ExprMap doubted;

private:
  /// Whether the compiler knows all the inputs in it.
  Expr isKnown(Expr value) {
    Expr all = boolean(true);
    ExprSet used;
    addStorage(value, used);
    for (const Expr variable : used) {
      const auto input = std::ranges::find(site.inputs, variable, &Input::variable);
      if (input == site.inputs.end())
        continue;
      Expr &flag = flags[variable];
      if (!flag) {
        flag = ir::variable(variable->name + "_known", Type::I32);
        site.inputs.push_back({.variable = flag,
                               .spelling = fmt::format("__builtin_constant_p({})", input->spelling),
                               .liveAfter = false});
      }
      all = binary(Op::And, all, convert(Type::Bool, flag));
    }
    return all;
  }

  /// The launch needs the condition if the compiler knows the value.
  void requireIfKnown(Expr value, Expr condition) {
    premises.require(binary(Op::Or, unary(Op::Not, isKnown(value)), condition),
                     Check::Risk::Folded);
  }

  /// Only a definition can load.
  void requireLoading(Expr condition) {
    site.before.push_back({variable("agrees", Type::Bool), condition});
    premises.require(site.before.back().variable, Check::Risk::Folded);
  }

  /// Without optimisation a compiler knows only what is written in the call.
  std::optional<ExprSet> valuesOf(Expr expr, Foreseen &foreseen) const {
    std::optional<ExprSet> values = foreseen.valuesOf(expr);
    if (values && site.optimizer == Optimizer::None)
      std::erase_if(*values, [](Expr value) { return anyOf(value, isStorage); });
    return values;
  }

  // Each of these is false if it cannot make sure that the compiler's result is libm's.

  bool checkArguments(Expr called, Foreseen &foreseen) {
    std::optional<ExprSet> calls = valuesOf(called, foreseen);
    if (!calls)
      return false;
    std::erase_if(*calls, [](Expr each) {
      std::array<double, 4> numbers{};
      std::ranges::transform(each->operands, numbers.begin(), [](Expr operand) {
        return isFloat(operand->type) ? operand->real : static_cast<double>(operand->integer);
      });
      return std::ranges::all_of(each->operands, isConstant) &&
             std::apply([&](auto... all) { return isNearest(libraryName(each).c_str(), all...); },
                        numbers);
    });
    if (!calls->empty() && arithmetic != Arithmetic::Exact && !alwaysHasHostBits(called))
      return false;
    for (const Expr each : *calls)
      requireIfKnown(each, call(Intrinsic::IsNearest, Type::Bool, {each}));
    return true;
  }

  /// `replaces`: whether the compiler has code of its own for a value of the operand.
  bool checkOperand(Expr operand, Foreseen &foreseen, llvm::function_ref<bool(double)> replaces,
                    llvm::function_ref<Expr(Expr)> replacesAtLaunch) {
    const std::optional<ExprSet> values = valuesOf(operand, foreseen);
    if (!values)
      return false;
    for (const Expr value : *values) {
      // One of several fixed values would fail the check at every launch.
      if (isConstant(value) ? replaces(value->real)
                            : !anyOf(value, isStorage) && values->size() > 1)
        return false;
      if (!isConstant(value))
        requireIfKnown(value, unary(Op::Not, replacesAtLaunch(value)));
    }
    return true;
  }

  bool checkExponent(Expr called, Foreseen &foreseen) {
    return !isPower(called) ||
           checkOperand(
               called[1], foreseen, [](double exponent) { return exponent == 2 || exponent == -1; },
               isMultiplied);
  }

  /// Clang makes exp2 of pow(8, x), and may make exp10 of pow(10, x) and sqrt of pow(x, 0.5).
  bool checkClangPower(Expr called, Foreseen &foreseen) {
    if (!isPower(called) || site.optimizer != Optimizer::Clang)
      return true;
    const auto hasOwnExponential = [](double base) {
      int exponent = 0;
      return base == 10 || std::frexp(base, &exponent) == 0.5;
    };
    const auto sameAtLaunch = [](Expr base) {
      return binary(Op::Or, equals(base, 10),
                    equals(call(Intrinsic::FractionOf, base->type, {base}), 0.5));
    };
    return checkOperand(called[0], foreseen, hasOwnExponential, sameAtLaunch) &&
           checkOperand(
               called[1], foreseen, [](double exponent) { return exponent == 0.5; },
               [](Expr exponent) { return equals(exponent, 0.5); });
  }

  /// For an exponent that is one formula in the inputs: a parameter that says whether the compiler
  /// multiplies or divides. Otherwise null.
  Expr whenMultiplied(Expr exponent, Foreseen &foreseen) {
    const Expr value = substitute(exponent, defined);
    if (valuesOf(exponent, foreseen) != ExprSet{value} || !anyOf(value, isStorage))
      return {};
    Expr &parameter = multiplies[exponent];
    if (!parameter) {
      const Expr condition = binary(Op::And, isKnown(value), isMultiplied(value));
      site.before.push_back({parameter = variable("multiplies", Type::Bool), condition});
    }
    return parameter;
  }

  static Expr multiplied(Expr expr, const ExprMap &powers) {
    return rewrite(expr, [&](Expr part) {
      if (!powers.contains(part))
        return Expr();
      const Expr base = multiplied(part[0], powers);
      const Expr exponent = part[1];
      return call(Intrinsic::GlibcPowUnlessFolded, part->type, {base, exponent, powers.at(part)});
    });
  }

  SiteIR &site;
  Arithmetic arithmetic;
  /// The definitions, in terms of the inputs.
  ExprMap defined;
  /// For inputs, those that say whether the compiler knows them.
  ExprMap flags;
  ExprMap multiplies;
};

} // namespace

Outcome checkFoldedCalls(SiteIR site, Context &context) {
  const Arithmetic arithmetic = context.options.arithmetic;
  if (arithmetic == Arithmetic::Fast)
    return site;
  Folding folding(site, arithmetic);
  folding.checkDefinitions();
  Nests nests = site.nests();
  for (NestPtr &nest : nests) {
    Nest checked = *nest;
    for (const std::string &name : folding.check(checked)) {
      if (arithmetic == Arithmetic::Exact)
        return Refusal{
            Reason::ExactArithmetic, nest->where(),
            fmt::format("the compiler may work out '{}' itself, and round differently", name)};
      noteRounding(site, checked, name);
    }
    nest = share(std::move(checked));
  }
  if (!folding.doubted.empty() && arithmetic == Arithmetic::Exact && !nests.empty())
    return Refusal{Reason::ExactArithmetic, nests[0]->where(),
                   "the compiler may work out a call to libm itself, and round differently"};
  site.rounds = site.rounds || !folding.doubted.empty();
  site.setNests(nests);
  return Proved(std::move(site), std::move(folding.premises));
}

} // namespace looplift::transform
