// loop 1 { if (!(i < n)) leave 1; ...; i = i + 1; p = &p[1]; }
// becomes, with i0 and p0 the values on entry,
// block 1 { for c in [i0, n) { i = c; p = &p0[c - i0]; ... } i = max(i0, n); p = &p0[i - i0]; }
// A variable that is flipped, as by `s = 3 - s`, becomes `(c - i0) & 1 ? 3 - s0 : s0`.
// A counter that might wrap round gets a Require that it does not.
#include "ir/LoopLimit.h"
#include "ir/Polynomial.h"
#include "normalize/Iteration.h"
#include "normalize/Passes.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace looplift::normalize {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

Expr wide(Expr value) { return convert(Type::I64, value); }

/// The lowest or the highest value of a signed type.
Expr furthest(Type type, bool down) {
  const std::int64_t highest = llvm::maxIntN(8 * sizeOf(type));
  return integer(type, down ? ~highest : highest);
}

/// Whether it is a constant far from the ends of its type.
bool isModest(Expr bound) {
  constexpr std::int64_t Large = 1 << 30;
  const std::int64_t value = asInteger(bound).value_or(Large);
  return value > -Large && value < Large;
}

/// A variable that changes by the same amount in every iteration.
struct Induction {
  Expr variable;
  Polynomial step; ///< In bytes, for a pointer.
  Expr elementBytes;
  Expr initial;
  /// It is stepped in an unsigned type, as a signed one is under -fwrapv.
  bool wraps;

  /// The step, where the program reads it only if the loop is `entered`.
  [[nodiscard]] Polynomial stepIf(Expr entered) const {
    return step.withAtoms([&](Expr atom) {
      return hasLoad(atom) ? select(entered, atom, integer(atom->type, 1)) : atom;
    });
  }

  [[nodiscard]] Expr after(Expr iterations, Expr entered) const {
    const Polynomial each = stepIf(entered);
    const Type type = variable->type;
    if (type == Type::Pointer) {
      const Expr elements = each.dividedBy(elementBytes->integer).toExpr();
      return index(initial, binary(Op::Multiply, wide(iterations), elements), elementBytes);
    }
    const Type bits = sizeOf(type) == 4 ? Type::U32 : Type::U64;
    const Type working = sizeOf(type) < 4 ? Type::I32 : wraps ? bits : type;
    const Expr change =
        binary(Op::Multiply, convert(working, iterations),
               convert(working, each.toExpr(working == Type::I32 ? working : Type::I64)));
    return convert(type, binary(Op::Add, convert(working, initial), change));
  }
};

/// A variable that has its initial value again after every second iteration.
struct Flip {
  Expr variable;
  /// In terms of the variable.
  Expr flipped;
  Expr initial;

  [[nodiscard]] Expr after(Expr iterations) const {
    const Type type = iterations->type;
    const Expr parity = binary(Op::BitAnd, iterations, integer(type, 1));
    return select(binary(Op::Equal, parity, zero(type)), initial,
                  substitute(flipped, {{variable, initial}}));
  }
};

/// `moving op bound`, where `moving` is an induction variable plus a constant, maybe converted.
struct ExitTest {
  const Induction *induction;
  Op op;
  Expr moving;
  Expr bound;
};

class Counter {
public:
  Counter(const Stmt &loop, const ExprSet &changing)
      : loop(loop), changing(changing), iteration(loop, changing) {}

  /// The statements that replace the loop, or nothing.
  std::optional<Body> run() {
    const Expr condition = trace();
    if (!condition)
      return std::nullopt;
    findInductions();
    for (const auto &[changed, value] : iteration.values())
      if (undoesItself(value, changed))
        flips.push_back({changed, value, variable("", changed->type)});
    const std::vector<Expr> conjuncts = conjunctsOf(condition);
    std::optional<ExitTest> test = parseTest(conjuncts.front());
    // The limit is worked out before the first iteration.
    if (!test || (testsLast && mayFault(test->bound) && (mayStopEarly() || hasRequire(loop.body))))
      return std::nullopt;
    const bool whole = std::all_of(conjuncts.begin() + 1, conjuncts.end(),
                                   [&](Expr further) { return tighten(*test, further); });
    requireExactLimits(test->bound);
    Stmt counted = {.kind = Kind::For, .where = loop.where, .endLine = loop.endLine};
    if (!setRange(*test, counted, !whole))
      return std::nullopt;
    return assemble(std::move(counted), *test, !whole);
  }

private:
  [[nodiscard]] bool isInvariant(Expr expr) const { return iteration.isInvariant(expr); }

  [[nodiscard]] bool isExit(const Stmt &stmt) const {
    return stmt.kind == Kind::If && stmt.otherwise.empty() && stmt.body.size() == 1 &&
           stmt.body[0].kind == Kind::Leave && stmt.body[0].label == loop.label;
  }

  /// Whether anything but the exit test can leave the loop.
  [[nodiscard]] bool mayStopEarly() const {
    return std::ranges::any_of(loop.body, [&](const Stmt &stmt) {
      return &stmt != exit && !effectsOf(stmt).left.empty();
    });
  }

  /// Runs one iteration symbolically, and gives the condition for going on, in terms of the values
  /// at its start. Only scalars may change before the test, unless the test comes last.
  Expr trace() {
    Expr condition;
    bool onlyScalars = true;
    for (const Stmt &stmt : loop.body) {
      const bool last = &stmt == &loop.body.back();
      if (!condition && (onlyScalars || last) && isExit(stmt)) {
        condition = unary(Op::Not, substitute(stmt.value, iteration.values()));
        exit = &stmt;
        testsLast = !onlyScalars;
      }
      const bool scalar = stmt.kind == Kind::Assign && stmt.target->op == Op::Variable;
      onlyScalars = onlyScalars && (scalar || stmt.kind == Kind::Declare);
      iteration.run(stmt);
    }
    return condition;
  }

  void findInductions() {
    for (const auto &[changed, value] : iteration.values()) {
      if (isFloat(changed->type) || changed->type == Type::Bool)
        continue;
      const Polynomial step = iteration.changeOf(changed);
      if (step.isZero() || step.hasAtom([&](Expr atom) { return !isInvariant(atom); }))
        continue;
      const auto size = value->op == Op::Index ? asInteger(value[2]) : std::nullopt;
      const bool whole = size && *size > 0 && step.content() % *size == 0;
      const bool wraps = value->op == Op::Convert && !isSigned(value[0]->type);
      inductions.push_back(
          {changed, step, constant(whole ? *size : 1), variable("", changed->type), wraps});
    }
  }

  /// `-x`, `~x`, `!x` of a Bool, and `c - x` or `x ^ c` of an integer.
  [[nodiscard]] bool undoesItself(Expr value, Expr changed) const {
    if (value->op == Op::Negate || value->op == Op::Complement || value->op == Op::Not)
      return value[0] == changed;
    if (value->op == Op::BitXor && value[0] == changed)
      return isInvariant(value[1]);
    return (value->op == Op::BitXor || value->op == Op::Subtract) && isInteger(value->type) &&
           value[1] == changed && isInvariant(value[0]);
  }

  [[nodiscard]] const Induction *inductionOf(Expr expr) const {
    const bool shifts = (expr->op == Op::Add || expr->op == Op::Subtract) && isInvariant(expr[1]);
    const bool converts = expr->op == Op::Convert && isInteger(expr[0]->type);
    if (shifts || converts || (expr->op == Op::Index && isInvariant(expr[1])))
      return inductionOf(expr[0]);
    const auto found = std::ranges::find(inductions, expr, &Induction::variable);
    return found == inductions.end() ? nullptr : &*found;
  }

  /// Whether it may differ between two runs of this loop in one nest.
  [[nodiscard]] bool mayDependOnNest(Expr expr) const { return mentionsAny(expr, changing); }

  [[nodiscard]] std::optional<ExitTest> parseTest(Expr test) const {
    if (!isComparison(test->op) || test->op == Op::Equal)
      return std::nullopt;
    const std::optional<ExitTest> left = parseTest(test[0], test->op, test[1]);
    return left ? left : parseTest(test[1], mirrored(test->op), test[0]);
  }

  [[nodiscard]] std::optional<ExitTest> parseTest(Expr moving, Op op, Expr bound) const {
    const Induction *induction = inductionOf(moving);
    if (!induction || !isInvariant(bound))
      return std::nullopt;
    const ExitTest test{induction, op, moving, bound};
    return isFloat(bound->type) ? withIntegerLimit(test) : test;
  }

  /// `(double)i <= x` as `i < limit`.
  [[nodiscard]] std::optional<ExitTest> withIntegerLimit(const ExitTest &test) const {
    if (test.op == Op::NotEqual || test.moving->op != Op::Convert)
      return std::nullopt;
    const Expr counter = test.moving[0];
    const Type type = holdsAllOf(Type::I32, counter->type) ? Type::I32 : Type::I64;
    // Such counters need checks, which can be made only on a limit that the launch knows.
    if (type == Type::I64 && mayDependOnNest(test.bound))
      return std::nullopt;
    const Op op = test.op <= Op::LessEqual ? Op::Less : Op::Greater;
    const Expr limit = loopLimit(type, test.op, test.bound);
    if (counter->type != Type::U64)
      return ExitTest{test.induction, op, convert(type, counter), limit};
    return ExitTest{
        test.induction, op, counter,
        convert(Type::U64, op == Op::Less ? binary(Op::Max, limit, constant(0)) : limit)};
  }

  /// Takes in the second half of `i < a && i < b`, if `b` is safe to work out in any case.
  bool tighten(ExitTest &test, Expr further) const {
    const std::optional<ExitTest> other = parseTest(further);
    if (!other || other->moving != test.moving || other->op != test.op || test.op == Op::NotEqual ||
        !isInteger(test.bound->type) || mayFault(other->bound))
      return false;
    test.bound = binary(test.op >= Op::Greater ? Op::Max : Op::Min, test.bound, other->bound);
    return true;
  }

  void require(Expr condition) { prelude.push_back(ir::require(condition, loop.where)); }

  void requireExactLimits(Expr bound) {
    explore(bound, [&](Expr part) {
      if (const Expr exact = isExactLimit(part); exact != boolean(true))
        require(exact);
      return true;
    });
  }

  /// Counts with the tested value itself where the step is a constant number, else from zero.
  bool setRange(const ExitTest &test, Stmt &counted, bool hasFurtherTest) {
    const Induction &induction = *test.induction;
    const std::optional<std::int64_t> step = induction.step.asConstant();
    const bool down = test.op == Op::NotEqual ? step && *step < 0 : test.op >= Op::Greater;
    if (step && (*step < 0) != down)
      return false;
    const std::int64_t sign = down ? -1 : 1;
    const Expr start = substitute(test.moving, {{induction.variable, induction.initial}});
    entered = testsLast ? boolean(true) : binary(test.op, start, test.bound);
    const bool inclusive = test.op == Op::LessEqual || test.op == Op::GreaterEqual;
    // A loop that ends in another way may have a bound with no room behind it, such as INT_MAX.
    const bool needsRoom = (inclusive || testsLast) && isSigned(test.bound->type) &&
                           sizeOf(test.bound->type) >= 4 && !isModest(test.bound) &&
                           (hasFurtherTest || mayStopEarly());
    const bool varies = mayDependOnNest(test.bound);
    const bool widens = needsRoom && test.bound->type == Type::I32 && (testsLast || varies);
    if (needsRoom && !widens && varies)
      return false;
    const Type type = holdsAllOf(Type::I32, test.bound->type) && !widens ? Type::I32 : Type::I64;
    const Expr first = convert(type, start);
    const Expr limit = binary(Op::Add, convert(type, test.bound), integer(type, inclusive * sign));
    if (needsRoom && !widens) {
      const std::int64_t room = testsLast ? 2 * std::abs(step.value_or(1)) : 0;
      require(binary(down ? Op::Greater : Op::Less, convert(type, test.bound),
                     binary(Op::Subtract, furthest(type, down), integer(type, room * sign))));
    }
    const Polynomial distance = (polynomialOf(limit) - polynomialOf(first)) * sign;
    const Expr stride = (induction.stepIf(entered) * sign).toExpr();
    if (!step)
      require(binary(Op::Greater, stride, constant(0)));
    if (test.op == Op::NotEqual) {
      require(binary(Op::GreaterEqual, distance.toExpr(), constant(0)));
      if (!step || distance.content() % *step != 0)
        require(binary(Op::Equal, binary(Op::Remainder, distance.toExpr(), stride), constant(0)));
    }
    countsTested = step && start->type != Type::Pointer;
    if (countsTested) {
      counted.target = variable(induction.variable->name, type);
      counted.value = first;
      counted.limit = limit;
      counted.step = *step;
    } else {
      const Polynomial spare = test.op == Op::NotEqual ? 0 : polynomialOf(stride) - 1;
      counted.target = variable("", Type::I64);
      counted.value = constant(0);
      counted.limit =
          polynomialOf(binary(Op::Divide, (distance + spare).toExpr(), stride)).toExpr();
    }
    requireNoWrap(test, start, counted);
    return true;
  }

  void requireNoWrap(const ExitTest &test, Expr start, const Stmt &counted) {
    const Type compared = test.bound->type;
    if (compared == Type::U64)
      require(binary(Op::And, fitsIn(compared, wide(start)), fitsIn(compared, wide(test.bound))));
    const Expr travel =
        binary(Op::Multiply, tripCount(counted), test.induction->stepIf(entered).toExpr());
    const bool stopsAtBound = std::abs(test.induction->step.asConstant().value_or(0)) == 1 &&
                              test.op != Op::LessEqual && test.op != Op::GreaterEqual;
    for (Expr part = start; part->type != Type::Pointer; part = part[0]) {
      const bool narrows = part->op == Op::Convert && sizeOf(part[0]->type) > sizeOf(part->type);
      const bool wraps = narrows || (part->op == Op::Variable && test.induction->wraps) ||
                         !isSigned(part->type) || sizeOf(part->type) < 4;
      if (wraps && (!stopsAtBound || part->type != compared))
        require(fitsIn(part->type, binary(Op::Add, wide(part), travel)));
      if (part->op == Op::Variable)
        break;
    }
  }

  /// The induction variables at the start of the iteration in which the counter has that value.
  [[nodiscard]] Body valuesAt(const Stmt &counted, const ExitTest &test, Expr counter,
                              Expr hasRun) const {
    const Expr travelled = counted.step > 0 ? binary(Op::Subtract, counter, counted.value)
                                            : binary(Op::Subtract, counted.value, counter);
    const Expr iterations =
        binary(Op::Divide, travelled, integer(counter->type, std::abs(counted.step)));
    Body values;
    for (const Induction &induction : inductions) {
      Expr value = induction.after(iterations, hasRun);
      const std::int64_t stride = std::abs(counted.step);
      if (&induction == test.induction && countsTested) {
        value = untested(test.moving, convert(test.moving->type, counter));
      } else if (stride > 1 &&
                 induction.step.content() % (stride * induction.elementBytes->integer) == 0) {
        Induction finer = induction;
        finer.step = induction.step.dividedBy(stride);
        value = finer.after(travelled, hasRun);
      }
      values.push_back(assign(induction.variable, value, loop.where));
    }
    for (const Flip &flip : flips)
      values.push_back(assign(flip.variable, flip.after(iterations), loop.where));
    return values;
  }

  /// The induction variable's value when `moving` has that value.
  static Expr untested(Expr moving, Expr value) {
    if (moving->op == Op::Variable)
      return value;
    if (moving->op == Op::Convert)
      return untested(moving[0], convert(moving[0]->type, value));
    return untested(moving[0],
                    binary(moving->op == Op::Add ? Op::Subtract : Op::Add, value, moving[1]));
  }

  Body assemble(Stmt counted, const ExitTest &test, bool keepTest) {
    const auto exitAt = loop.body.begin() + (exit - loop.body.data());
    const Type type = counted.target->type;
    const Expr step = integer(type, counted.step);
    Expr end = std::abs(counted.step) == 1
                   ? binary(counted.step > 0 ? Op::Max : Op::Min, counted.value, counted.limit)
                   : binary(Op::Add, counted.value,
                            binary(Op::Multiply, convert(type, tripCount(counted)), step));
    counted.body = valuesAt(counted, test, counted.target, boolean(true));
    for (auto stmt = loop.body.begin(); stmt != loop.body.end(); ++stmt)
      if (stmt != exitAt || keepTest)
        counted.body.push_back(*stmt);
    // What precedes the test runs once more than the test succeeds.
    if (testsLast)
      counted.limit = end = binary(Op::Add, end, step);
    Body after = valuesAt(counted, test, end, entered);
    if (!testsLast)
      after.insert(after.end(), loop.body.begin(), exitAt);

    Body result;
    for (const Induction &induction : inductions)
      result.push_back(assign(induction.initial, induction.variable, loop.where));
    for (const Flip &flip : flips)
      result.push_back(assign(flip.initial, flip.variable, loop.where));
    append(result, std::move(prelude));
    after.insert(after.begin(), std::move(counted));
    // Without a block round them, the loop outside sees the final values, and may count them too.
    if (effectsOf(after).left.contains(loop.label))
      result.push_back(block(loop.label, std::move(after)));
    else
      append(result, std::move(after));
    return result;
  }

  const Stmt &loop;
  /// Anywhere in the region.
  const ExprSet &changing;
  Iteration iteration;
  const Stmt *exit = nullptr;
  bool testsLast = false;
  /// Whether the For's counter is the value that the exit tests.
  bool countsTested = false;
  /// Whether there is a first iteration.
  Expr entered;
  std::vector<Induction> inductions;
  std::vector<Flip> flips;
  Body prelude;
};

} // namespace

void countLoops(Body &body) {
  const ExprSet changing = effectsOf(body).assigned;
  forEachBody(body, [&](Body &list) {
    Body result;
    for (Stmt &stmt : list) {
      std::optional<Body> counted =
          stmt.kind == Kind::Loop ? Counter(stmt, changing).run() : std::nullopt;
      if (counted)
        append(result, std::move(*counted));
      else
        result.push_back(std::move(stmt));
    }
    list = std::move(result);
  });
}

} // namespace looplift::normalize
