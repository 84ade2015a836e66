// Frees loops from a linear congruential generator, whose state after k steps takes log k to find.
//   for (i...) { s = s * a + c; u[i] = f(s); }
//   for (i...) { s = skipAhead(s0, a, c, i); s = s * a + c; u[i] = f(s); }
// All that an iteration does to the state, in its own loops too, is one step of that form. The
// launch code works out the final state.
#include "ir/Intrinsic.h"
#include "ir/Liveness.h"
#include "ir/Wording.h"
#include "normalize/Normalize.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

namespace looplift::transform {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

Expr word(std::uint64_t value) { return integer(Type::U64, static_cast<std::int64_t>(value)); }

/// `factor * state + addend`, in U64 values of the host.
struct Step {
  Expr factor = word(1);
  Expr addend = word(0);
};

/// Exact up to 2^64, and past that it only matters that they are.
struct Bounds {
  long double low;
  long double high;

  static Bounds of(Type type) {
    const long double count = std::ldexp(1.0L, 8 * sizeOf(type));
    return isSigned(type) ? Bounds{-count / 2, (count / 2) - 1} : Bounds{0, count - 1};
  }
  [[nodiscard]] bool holds(Bounds other) const { return low <= other.low && other.high <= high; }
};

/// A value that is congruent to a step from the state at some earlier point.
struct Congruent {
  Step step;
  Bounds bounds;
};
using Values = std::map<Expr, Congruent>;

/// For `x % m` and `x & (m - 1)`, where the products of residues are no trouble.
std::optional<std::uint64_t> modulusOf(Expr expr) {
  const bool masks = expr->op == Op::BitAnd;
  if ((!masks && expr->op != Op::Remainder) || expr[1]->op != Op::Constant ||
      (isSigned(expr->type) && expr[1]->integer < 0))
    return std::nullopt;
  const std::uint64_t modulus = static_cast<std::uint64_t>(expr[1]->integer) + (masks ? 1 : 0);
  const bool suits = std::has_single_bit(modulus) || (!masks && modulus <= UINT32_MAX);
  return modulus > 1 && suits ? std::optional(modulus) : std::nullopt;
}

/// Follows one variable through a nest, modulo one number.
class Generator {
public:
  /// A modulus of 0 stands for 2^64.
  Generator(Expr state, std::uint64_t modulus, const analysis::Variance &variance,
            const ExprSet &late)
      : state(state), modulus(modulus), variance(&variance), late(&late) {}

  /// False unless all that the statements do to the state is one step.
  bool follow(llvm::ArrayRef<Stmt> body) {
    const std::optional<Step> all = stepOf(body);
    whole = all.value_or(Step());
    return all && !steps.empty();
  }

  /// The state after so many of those steps.
  [[nodiscard]] Expr after(Expr first, const Step &step, Expr count) const {
    const Expr value = skipped(convert(Type::U64, first), step, count);
    return convert(state->type,
                   wraps() && !fillsType() ? binary(Op::BitAnd, value, word(modulus - 1)) : value);
  }

  /// What must hold of its first value.
  [[nodiscard]] Expr admits(Expr first) const {
    return fillsType() ? boolean(true) : binary(Op::Less, convert(Type::U64, first), word(modulus));
  }

  Expr state;
  /// The host's value of it before the nest. Null for one that the nest seeds.
  Expr entry;
  /// Of one iteration of each loop that changes it, and of all that was followed.
  std::map<const Stmt *, Step> steps;
  Step whole;
  /// What those use.
  std::vector<Definition> definitions;

private:
  [[nodiscard]] bool wraps() const { return modulus == 0 || std::has_single_bit(modulus); }
  [[nodiscard]] int bits() const { return std::countr_zero(modulus); }
  [[nodiscard]] bool fillsType() const { return wraps() && bits() == 8 * sizeOf(state->type); }
  [[nodiscard]] Bounds residues() const {
    return fillsType() ? Bounds::of(state->type) : Bounds{0, static_cast<long double>(modulus - 1)};
  }
  [[nodiscard]] bool isFixed(Expr value) const {
    return !variance->varies(value) &&
           !anyOf(value, [&](Expr part) { return part->op == Op::Call || late->contains(part); });
  }

  [[nodiscard]] Expr combined(Op op, Expr a, Expr b) const {
    if (wraps())
      return binary(op, a, b);
    const Expr first = op == Op::Subtract ? binary(Op::Add, a, word(modulus)) : a;
    return binary(Op::Remainder, binary(op, first, b), word(modulus));
  }

  [[nodiscard]] Expr skipped(Expr first, const Step &step, Expr count) const {
    const Expr times = convert(Type::U64, count);
    if (times == word(1) || (wraps() && step.factor == word(1)))
      return combined(Op::Add, combined(Op::Multiply, first, step.factor),
                      combined(Op::Multiply, times, step.addend));
    return call(Intrinsic::SkipAhead, Type::U64,
                {first, step.factor, step.addend, times, word(wraps() ? 0 : modulus)});
  }

  Expr named(const std::string &suffix, Expr value) {
    if (value->operands.empty())
      return value;
    return definitions.emplace_back(variable(state->name + suffix, Type::U64), value).variable;
  }

  [[nodiscard]] std::optional<Congruent> within(Type type, const Congruent &value) const {
    if (Bounds::of(type).holds(value.bounds))
      return value;
    if (wraps() && bits() <= 8 * sizeOf(type))
      return Congruent{value.step, Bounds::of(type)};
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Congruent> ofFixed(Expr value) const {
    const Expr residue = convert(Type::U64, value);
    if (value->op != Op::Constant)
      return wraps() ? std::optional(Congruent{{word(0), residue}, Bounds::of(value->type)})
                     : std::nullopt;
    const long double number = isSigned(value->type) ? static_cast<long double>(value->integer)
                                                     : static_cast<std::uint64_t>(value->integer);
    if (number < 0 && !wraps())
      return std::nullopt;
    return Congruent{{word(0), combined(Op::Add, residue, word(0))}, {number, number}};
  }

  [[nodiscard]] std::optional<Congruent> ofArithmetic(Op op, Congruent a, Congruent b) const {
    if (op != Op::Multiply) {
      const Bounds term = op == Op::Add ? b.bounds : Bounds{-b.bounds.high, -b.bounds.low};
      return Congruent{
          {combined(op, a.step.factor, b.step.factor), combined(op, a.step.addend, b.step.addend)},
          {a.bounds.low + term.low, a.bounds.high + term.high}};
    }
    if (b.step.factor != word(0))
      std::swap(a, b);
    if (b.step.factor != word(0))
      return std::nullopt;
    const auto [low, high] =
        std::minmax({a.bounds.low * b.bounds.low, a.bounds.low * b.bounds.high,
                     a.bounds.high * b.bounds.low, a.bounds.high * b.bounds.high});
    return Congruent{
        {combined(op, a.step.factor, b.step.addend), combined(op, a.step.addend, b.step.addend)},
        {low, high}};
  }

  static Congruent either(Expr condition, const Congruent &a, const Congruent &b) {
    return {{select(condition, a.step.factor, b.step.factor),
             select(condition, a.step.addend, b.step.addend)},
            {std::min(a.bounds.low, b.bounds.low), std::max(a.bounds.high, b.bounds.high)}};
  }

  [[nodiscard]] std::optional<Congruent> valueOf(Expr expr, const Values &values) const {
    if (!isInteger(expr->type) || expr->type == Type::Bool)
      return std::nullopt;
    if (const auto known = values.find(expr); known != values.end())
      return known->second;
    if (isFixed(expr))
      return ofFixed(expr);
    const std::optional<Congruent> exact = ofOperation(expr, values);
    return exact ? within(expr->type, *exact) : std::nullopt;
  }

  /// Before it is fitted into its type.
  [[nodiscard]] std::optional<Congruent> ofOperation(Expr expr, const Values &values) const {
    const auto operand = [&](std::size_t at) { return valueOf(expr[at], values); };
    switch (expr->op) {
    case Op::Convert:
      return operand(0);
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply: {
      const auto a = operand(0);
      const auto b = a ? operand(1) : std::nullopt;
      return b ? ofArithmetic(expr->op, *a, *b) : std::nullopt;
    }
    case Op::BitAnd:
    case Op::Remainder: {
      const bool masks = expr->op == Op::BitAnd;
      auto value = operand(0);
      if (!value || modulusOf(expr) != modulus)
        return std::nullopt;
      const auto greatest = static_cast<long double>(modulus - 1);
      value->bounds = {masks || value->bounds.low >= 0 ? 0 : -greatest, greatest};
      return value;
    }
    case Op::Select: {
      const auto a = isFixed(expr[0]) ? operand(1) : std::nullopt;
      const auto b = a ? operand(2) : std::nullopt;
      return b ? std::optional(either(expr[0], *a, *b)) : std::nullopt;
    }
    default:
      return std::nullopt;
    }
  }

  /// Null unless the state is known to be one of the residues, and so is told by its step.
  [[nodiscard]] const Congruent *stateIn(const Values &values) const {
    const auto found = values.find(state);
    return found != values.end() && residues().holds(found->second.bounds) ? &found->second
                                                                           : nullptr;
  }

  std::optional<Step> stepOf(llvm::ArrayRef<Stmt> body) {
    Values values{{state, {{}, residues()}}};
    pass(body, values);
    const Congruent *last = stateIn(values);
    if (!last)
      return std::nullopt;
    return Step{named("_factor", last->step.factor), named("_addend", last->step.addend)};
  }

  std::optional<Congruent> afterLoop(const Stmt &loop, const Values &values) {
    const Congruent *first = stateIn(values);
    const std::optional<Step> step =
        first && isFixed(loop.value) && isFixed(loop.limit) ? stepOf(loop.body) : std::nullopt;
    if (!step)
      return std::nullopt;
    steps[&loop] = *step;
    const Expr trips = tripCount(loop);
    return Congruent{{skipped(first->step.factor, {step->factor, word(0)}, trips),
                      skipped(first->step.addend, *step, trips)},
                     residues()};
  }

  void pass(llvm::ArrayRef<Stmt> body, Values &values) {
    bool mayHaveLeft = false;
    for (const Stmt &stmt : body) {
      const Effects effects = effectsOf(stmt);
      mayHaveLeft = mayHaveLeft || !effects.left.empty();
      Values found = mayHaveLeft ? Values() : valuesFrom(stmt, effects, values);
      for (const Expr storage : effects.assigned) {
        values.erase(storage);
        values.insert(found.extract(storage));
      }
    }
  }

  /// What is known afterwards of the variables that the statement assigns.
  Values valuesFrom(const Stmt &stmt, const Effects &effects, const Values &values) {
    Values found;
    if (stmt.kind == Kind::Assign && stmt.target->op == Op::Variable) {
      if (const auto value = valueOf(stmt.value, values))
        found.emplace(stmt.target, *value);
    } else if (stmt.kind == Kind::For && effects.assigned.contains(state)) {
      if (const auto value = afterLoop(stmt, values))
        found.emplace(state, *value);
      else
        steps.clear();
    } else if (stmt.kind == Kind::If && isFixed(stmt.value)) {
      found = afterBranch(stmt, values);
    } else if (stmt.kind == Kind::Block) {
      found = values;
      pass(stmt.body, found);
    }
    return found;
  }

  Values afterBranch(const Stmt &branch, Values then) {
    Values otherwise = then;
    pass(branch.body, then);
    pass(branch.otherwise, otherwise);
    Values both;
    for (const auto &[variable, value] : then)
      if (const auto other = otherwise.find(variable); other != otherwise.end())
        both.emplace(variable, either(branch.value, value, other->second));
    return both;
  }

  std::uint64_t modulus;
  const analysis::Variance *variance;
  const ExprSet *late;
};

std::uint64_t modulusOf(Type type) {
  return sizeOf(type) == 8 ? 0 : std::uint64_t{1} << (8 * sizeOf(type));
}

/// Those to try for a state of that type.
std::set<std::uint64_t> moduliOf(const Body &body, Type type) {
  std::set<std::uint64_t> moduli{modulusOf(type)};
  forEachStmt(body, [&](const Stmt &stmt) {
    if (stmt.kind == Kind::Assign && stmt.target->op == Op::Variable)
      explore(stmt.value, [&](Expr part) {
        if (const auto modulus = modulusOf(part); modulus && *modulus - 1 <= Bounds::of(type).high)
          moduli.insert(*modulus);
        return part->op != Op::Load;
      });
  });
  return moduli;
}

std::vector<Generator> findGenerators(const Nest &nest, const analysis::Variance &variance,
                                      const ExprSet &late) {
  std::vector<Generator> found;
  const auto mayBeState = [&](Expr state) {
    return state->op == Op::Variable && isInteger(state->type) && state->type != Type::Bool &&
           !llvm::is_contained(llvm::map_range(found, std::mem_fn(&Generator::state)), state);
  };
  const auto tryOne = [&](Expr state, std::uint64_t modulus, llvm::ArrayRef<Stmt> body,
                          Expr entry) {
    Generator generator(state, modulus, variance, late);
    generator.entry = entry;
    if (mayBeState(state) && generator.follow(body))
      found.push_back(std::move(generator));
  };
  const Liveness liveness(nest.body, {});
  for (const auto &[state, entry] : nest.initial)
    if (mayBeState(state) && liveness.atStart().contains(state) && !late.contains(entry))
      for (const std::uint64_t modulus : moduliOf(nest.body, state->type))
        tryOne(state, modulus, nest.body, entry);
  // No launch can check the seed of a row, so any value of its type must do.
  forEachStmt(nest.body, [&](const Stmt &loop) {
    if (loop.kind == Kind::For && &loop != nest.body.data())
      for (const Expr state : effectsOf(loop.body).assigned)
        if (liveness.atHead(loop).contains(state))
          tryOne(state, modulusOf(state->type), loop, {});
  });
  return found;
}

/// Removes the Reduces that keep the state's last value. Gives the host's variable for that, or
/// null.
Expr takeFinal(Nest &nest, Expr state) {
  Expr last;
  forEachBody(nest.body, [&](Body &list) {
    for (std::size_t at = 1; at < list.size(); ++at)
      if (list[at] == reduce(list[at].target, {}, state, list[at].where) &&
          storageSetBy(list[at - 1]) == state && !isStore(list[at])) {
        last = list[at].target;
        list.erase(list.begin() + static_cast<std::ptrdiff_t>(at));
      }
  });
  nest.initial.erase(last);
  return last ? nest.finals.extract(last).mapped() : Expr();
}

/// The nest in which each iteration of the chosen loops finds its own states. `finals` takes the
/// host's variables for those that are read afterwards.
NestPtr withSkips(const Nest &nest, const std::vector<Generator> &generators,
                  llvm::function_ref<bool(const Stmt &)> isChosen, ExprMap &finals) {
  Nest result = nest;
  result.body = expanded(nest.body, [&](const Stmt &original, Stmt stmt) {
    Body before;
    Body after;
    for (const Generator &generator : generators) {
      const Expr state = generator.state;
      const auto step = generator.steps.find(&original);
      if (step == generator.steps.end() || !isChosen(original))
        continue;
      const bool isFirst = &original == nest.body.data();
      const Expr first = isFirst ? generator.entry : variable(state->name + "_first", state->type);
      if (!isFirst)
        before.push_back(assign(first, state, stmt.where));
      stmt.body.insert(
          stmt.body.begin(),
          assign(state, generator.after(first, step->second, iterationOf(stmt)), stmt.where));
      after.push_back(
          assign(state, generator.after(first, step->second, tripCount(stmt)), stmt.where));
    }
    before.push_back(std::move(stmt));
    append(before, std::move(after));
    return before;
  });
  for (const Generator &generator : generators)
    if (generator.entry)
      finals[generator.state] = takeFinal(result, generator.state);
  normalize::removeDeadCode(result.body, {});
  return result.body.empty() ? nullptr : share(std::move(result));
}

} // namespace

Outcome skipAhead(SiteIR site, Context &context) {
  const ExprSet late = site.lateValues();
  return forEachNest(site, [&](const NestPtr &nest) -> NestOutcome {
    const analysis::Variance variance(nest->body);
    const std::vector<Generator> generators = findGenerators(*nest, variance, late);
    if (generators.empty() || mentionsAny(nest->guard, late))
      return unchanged(nest);
    const auto threadsIn = [&](const NestPtr &some) {
      const auto *mapping =
          some ? std::get_if<analysis::Mapping>(&context.analyses.mapping(some, site)) : nullptr;
      ExprSet counters;
      for (const Stmt *loop : mapping ? mapping->allLoops() : Loops())
        counters.insert(loop->target);
      return counters;
    };
    // A loop that stays within a thread does better to take its steps one by one.
    ExprMap finals;
    const ExprSet threads =
        threadsIn(withSkips(*nest, generators, [](const Stmt &) { return true; }, finals));
    const auto isThreaded = [&](const Stmt &loop) { return threads.contains(loop.target); };
    const NestPtr freed = withSkips(*nest, generators, isThreaded, finals);
    if (threadsIn(freed).size() <= threadsIn(nest).size())
      return unchanged(nest);

    Nest result = *freed;
    Premises premises;
    for (const Generator &generator : generators) {
      llvm::append_range(site.before, generator.definitions);
      if (llvm::any_of(generator.steps, [&](const auto &step) { return isThreaded(*step.first); }))
        result.remarks.push_back(quoteForUser(generator.state).value_or("its generator") +
                                 " skips ahead");
      const Expr entry = generator.entry;
      if (!entry)
        continue;
      premises.require(binary(Op::Or, unary(Op::Not, nest->guard), generator.admits(entry)),
                       Check::Risk::Unbounded);
      if (const Expr final = finals.at(generator.state))
        site.before.push_back(
            {final,
             select(nest->guard, generator.after(entry, generator.whole, constant(1)), entry)});
    }
    return Proved(Nests{share(std::move(result))}, std::move(premises));
  });
}

} // namespace looplift::transform
