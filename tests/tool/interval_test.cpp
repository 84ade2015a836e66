// A subscript's interval holds every value that it takes, and a proved condition is always true.
#include "analysis/Ranges.h"
#include "cells.h"
#include "ir/Print.h"
#include "random_terms.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace looplift::test {
namespace {

using namespace ir;
using analysis::Ranges;

/// for (i = first; i < n; i += step) for (j = 0; j < i or n; j++) if (guard) BODY
/// `x` and `y` are bytes in memory, and `k` is a long there.
class RandomNest {
public:
  explicit RandomNest(unsigned seed) : random(seed, {i, i, j, j, n, x, y, k}) {
    machine.numbers[n] = random.between(1, 9);
    guard = seed % 2 == 0 ? boolean(true) : random.condition(1).expr;
  }

  void analyse(Stmt stmt) {
    const Expr limit = random.oneOf<Expr>({i, n});
    const Stmt inner{.kind = Stmt::Kind::For,
                     .target = j,
                     .value = zero(Type::I32),
                     .limit = limit,
                     .body = {branch(guard, {std::move(stmt)})}};
    body = {{.kind = Stmt::Kind::For,
             .target = i,
             .value = integer(Type::I32, random.between(-3, 2)),
             .limit = n,
             .step = random.between(1, 3),
             .body = {inner}}};
    converted = withCells(body);
    accesses.emplace(converted);
  }

  Ranges enter(const analysis::Context &context) { return {*accesses, context, variables}; }

  /// Whether a launch would find that nothing wraps which the analysis took not to.
  bool launches() {
    return std::ranges::all_of(accesses->obligations, [&](const analysis::Obligation &obligation) {
      const Expr proof =
          obligation.provable ? enter(obligation.context).always(obligation.provable) : Expr();
      return proof && machine.valueOf(proof) == 1;
    });
  }

  void forEachIteration(const std::function<void()> &visit) {
    const Stmt &outer = body[0];
    std::map<Expr, std::int64_t> &now = machine.numbers;
    for (now[i] = outer.value->integer; now[i] < now[n]; now[i] += outer.step)
      for (now[j] = 0; now[j] < now[outer.body[0].limit]; ++now[j]) {
        for (const Expr cell : {x, y, k})
          now[cell] = random.number(cell->type);
        if (machine.valueOf(guard) == 1)
          visit();
      }
  }

  static Expr cellOf(const char *name, Type type, Expr subscript) {
    return load(type, index(variable(name, Type::Pointer), subscript, constant(ir::sizeOf(type))));
  }

  const Expr i = variable("i", Type::I32);
  const Expr j = variable("j", Type::I32);
  const Expr n = variable("n", Type::I32);
  const Expr x = cellOf("x", Type::U8, i);
  const Expr y = cellOf("y", Type::U8, i);
  const Expr k = cellOf("k", Type::I64, j);
  RandomTerms random;
  Machine machine;
  Expr guard;
  Body body;
  Body converted;
  std::optional<analysis::Accesses> accesses;
  analysis::VariableRanges variables;
};

/// Launch code that overflows or divides by zero is skipped: its answer is never used.
void forEachSeed(const std::function<void(RandomNest &)> &check) {
  for (unsigned seed = 0; seed < 6000 && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomNest nest(seed);
    try {
      check(nest);
    } catch (const std::bad_optional_access &) {
      continue;
    }
  }
}

TEST(Interval, StartsAsEverything) {
  EXPECT_EQ(Machine().rangeOf(Interval()).size(), anything().size());
}

TEST(Interval, DoesNotCancel) {
  const Interval byte = Interval::ofType(Type::U8);
  const Range difference = Machine().rangeOf(byte - Interval::ofType(Type::U8));
  EXPECT_EQ(difference.first, -255);
  EXPECT_EQ(difference.last, 255);
}

TEST(Interval, HoldsEverySubscript) {
  int checked = 0;
  forEachSeed([&](RandomNest &nest) {
    const Expr subscript = nest.random.term(3).expr;
    nest.analyse(assign(RandomNest::cellOf("a", Type::U8, subscript), zero(Type::U8)));
    if (!nest.launches())
      return;
    const analysis::Access &store = nest.accesses->all.back();
    const std::optional<Interval> interval = nest.enter(store.context).of(store.byte);
    if (!interval)
      return;
    const Range range = nest.machine.rangeOf(*interval);
    nest.forEachIteration([&] {
      if (const Value value = nest.machine.valueOf(subscript)) {
        ++checked;
        ASSERT_TRUE(holds(range, *value))
            << *value << " is not in " << Printer().print(interval->code()) << "\n"
            << print(nest.body);
      }
    });
  });
  EXPECT_GT(checked, 10000);
}

TEST(Interval, ProvesOnlyWhatHolds) {
  int checked = 0;
  forEachSeed([&](RandomNest &nest) {
    const Expr condition = nest.random.condition(2).expr;
    nest.analyse(require(condition));
    if (nest.launches())
      nest.forEachIteration([&] {
        ++checked;
        ASSERT_NE(nest.machine.valueOf(condition), 0) << print(nest.body);
      });
  });
  EXPECT_GT(checked, 1000);
}

TEST(Interval, AllowsForUnsignedProductsThatWrap) {
  const Range hashes = Range(1, 100) * 6364136223846793005 - 1;
  EXPECT_TRUE(holds(shiftedRight(asUnsigned(hashes), 54), 0));
}

} // namespace
} // namespace looplift::test
