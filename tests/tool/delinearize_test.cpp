// Subscripts add up to the flat index, and if the launch's check passes they tell cells apart.
#include "analysis/Accesses.h"
#include "cells.h"
#include "ir/Print.h"
#include "looplift/launch/box.h"
#include "random_terms.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <utility>

namespace looplift::test {
namespace {

using namespace ir;

constexpr std::int64_t Trips = 3;
constexpr std::size_t MostDimensions = 5;

/// for (i...) for (j...) for (k...) { a[FLAT] = 0; a[FLAT + SHIFT] = 0; }
class FlatArray {
public:
  explicit FlatArray(unsigned seed) : random(seed, {}) {
    for (const Expr size : {ny, nz})
      machine.numbers[size] = random.between(1, 7);
    const std::vector<Polynomial> factors{
        0, 1, 2, 5, 40, -1, atom(nz), atom(nz) + 2, atom(nz) * -1, atom(ny), atom(ny) * atom(nz)};
    Polynomial flat;
    for (const Expr counter : counters)
      flat += atom(counter) * random.oneOf(factors);
    const Expr root = variable("a", Type::Pointer);
    indices = {flat.toExpr(), (flat + random.oneOf(factors)).toExpr()};
    for (const Expr place : indices)
      body.push_back(assign(load(Type::U8, index(root, place, constant(1))), zero(Type::U8)));
    for (const Expr counter : counters)
      body = {{.kind = Stmt::Kind::For,
               .target = counter,
               .value = constant(0),
               .limit = constant(Trips),
               .body = body}};
    body = withCells(body);
    accesses.emplace(body);
  }

  /// The byte that each list of subscripts names.
  std::map<std::vector<std::int64_t>, std::int64_t> cells() {
    std::map<std::vector<std::int64_t>, std::int64_t> found;
    for (std::int64_t trip = 0; trip < Trips * Trips * Trips; ++trip) {
      for (std::int64_t rest = trip; const Expr counter : counters)
        machine.numbers[counter] = std::exchange(rest, rest / Trips) % Trips;
      for (std::size_t at = 0; at < indices.size(); ++at)
        found[valuesOf(accesses->all.at(at).subscripts)] = machine.valueOf(indices[at]).value();
    }
    return found;
  }

  [[nodiscard]] std::vector<std::int64_t> strides() const {
    return valuesOf(bufferOf(accesses->all.front().load).strides);
  }

  Body body;

private:
  static Polynomial atom(Expr expr) { return Polynomial::atom(expr); }

  [[nodiscard]] std::vector<std::int64_t> valuesOf(const std::vector<Polynomial> &list) const {
    std::vector<std::int64_t> values;
    for (const Polynomial &polynomial : list)
      values.push_back(machine.valueOf(polynomial.toExpr()).value());
    return values;
  }

  const Expr ny = variable("ny", Type::I64);
  const Expr nz = variable("nz", Type::I64);
  const std::vector<Expr> counters{variable("k", Type::I64), variable("j", Type::I64),
                                   variable("i", Type::I64)};
  std::vector<Expr> indices;
  RandomTerms random;
  Machine machine;
  std::optional<analysis::Accesses> accesses;
};

TEST(Delinearize, AgreesWithTheFlatIndex) {
  int nested = 0;
  for (unsigned seed = 0; seed < 600; ++seed) {
    FlatArray array(seed);
    const std::vector<std::int64_t> strides = array.strides();
    ASSERT_LE(strides.size(), MostDimensions);
    looplift::Box<MostDimensions> used;
    Strides steps{1, 1, 1, 1, 1};
    std::ranges::fill(used.ranges, Range(0));
    std::ranges::fill_n(used.ranges, std::ssize(strides), Range());
    std::ranges::copy(strides, steps.values);
    std::set<std::int64_t> bytes;
    const auto cells = array.cells();
    for (const auto &[subscripts, byte] : cells) {
      std::int64_t sum = 0;
      for (std::size_t at = 0; at < strides.size(); ++at) {
        sum += subscripts[at] * strides[at];
        used.ranges[at] = hull(used.ranges[at], subscripts[at]);
      }
      ASSERT_EQ(sum, byte) << print(array.body);
      bytes.insert(byte);
    }
    if (areNested(used, steps)) {
      ++nested;
      ASSERT_EQ(bytes.size(), cells.size()) << print(array.body);
    }
  }
  EXPECT_GT(nested, 100);
}

} // namespace
} // namespace looplift::test
