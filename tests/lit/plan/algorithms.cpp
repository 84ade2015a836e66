// Which calls of the standard algorithms are sites, and the verdicts of those that are not.
// RUN: %looplift report --dump=plan %s -- -std=c++20 | FileCheck %s --implicit-check-not=site --implicit-check-not='host line'
#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

using Field = std::vector<double>;

// CHECK: site looplift_ranged
// CHECK: first match
bool ranged(const Field &u) {
  return std::ranges::any_of(u, [](double x) { return x < 0; });
}

// CHECK: site looplift_least
// CHECK: extremum
double least(const Field &u) { return *std::ranges::min_element(u); }

// Iterators compare by <=>.
// CHECK: site looplift_ordered
void ordered(Field &u) {
  for (auto cell = u.begin(); cell < u.end(); ++cell)
    *cell += 1;
}

// A constant, text, and an operand that is not evaluated are left alone.
constexpr int table[] = {1, 2, 3};
int constant() { return std::accumulate(table, table + 3, 0); }
long text(const std::string &words) { return std::count(words.begin(), words.end(), ' '); }
long unevaluated(const Field &u) { return sizeof std::reduce(u.begin(), u.end()); }

// The copy would keep the compiler from building the result in its place.
Field returned() {
  const Field empty;
  return empty;
}

// CHECK: host line [[@LINE+1]] [dependence]: it sorts or shuffles
void sorted(Field &u) { std::sort(u.begin(), u.end()); }

void grown(const Field &u, Field &v) {
  // CHECK: host line [[@LINE+1]] [unsupported-construct]
  std::transform(u.begin(), u.end(), std::back_inserter(v), [](double x) { return -x; });
}
