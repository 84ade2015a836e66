// Calls that are sites, in every kind of place within an expression.
// RUN: g++ -std=c++11 %s -o %t.plain && %t.plain > %t.expected
// RUN: %looplift build --emulate --audit g++ -std=c++11 -Wall -Wextra -pedantic -Werror %s -o %t
// RUN: env LOOPLIFT_STATS=%t.json %t | diff - %t.expected
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s
// RUN: env LOOPLIFT_CHECK=1 %t | diff - %t.expected
// RUN: env LOOPLIFT_SWITCH_AFTER=5 %t | diff - %t.expected
#include <algorithm>
#include <cassert>
#include <cstdio>
#include <numeric>
#include <string>
#include <vector>

#define ALL(v) (v).begin(), (v).end()
#define LARGER(a, b) ((a) > (b) ? (a) : (b))

static std::vector<long> cells(400);

// The instantiation for strings shares the text.
template <class Sum> static Sum total(const std::vector<Sum> &terms) {
  // CHECK: [[@LINE+1]]: 1 on the device, 0 on the host
  return std::accumulate(ALL(terms), Sum());
}

// Each expansion needs a kernel of its own, but they have one text.
template <long... keys> static void counts() {
  for (const long count : {std::count(ALL(cells), keys)...})
    std::printf("%ld\n", count);
}

static void stir() {
  for (long &cell : cells)
    cell = (cell * 7 + 3) % 101;
}

int main() {
  std::iota(ALL(cells), 0);
  stir();
  std::printf("%ld %s\n", total(cells), total(std::vector<std::string>{"a", "b"}).c_str());
  counts<3, 400>();
  // CHECK: [[@LINE+1]]: 1 on the device, 0 on the host
  assert(std::all_of(ALL(cells), [](long cell) { return cell >= 0; }));
  // The store comes after the launch, and may be guarded before it.
  // CHECK: [[@LINE+1]]: 1 on the device, 0 on the host
  cells[5] = std::count_if(ALL(cells), [](long &cell) { return ++cell % 2; });
  // CHECK: [[@LINE+1]]: 4 on the device, 0 on the host
  for (int turn = 0; turn < LARGER(3, std::count(ALL(cells), -1)); turn++)
    stir();
  // The inner call has a site of its own, since the outer would have to wait for it.
  switch (std::count(ALL(cells), *std::max_element(ALL(cells)))) {
  case 0:
    return 1;
  default:
    // CHECK: [[@LINE+1]]: 1 on the device, 0 on the host
    std::printf("%ld\n", cells[std::min_element(ALL(cells)) - cells.begin() + 1]);
  }
  const long limit = cells[9];
  const auto exceeds = [&](long cell) { return cell > limit; };
  {
    // The lambda's `limit` is hidden where the call stands.
    const long limit = 1, many = std::count_if(ALL(cells), exceeds);
    std::printf("%ld %ld\n", limit, many);
  }
  stir();
  std::vector<long> saved = cells;
  for (auto row : std::vector<std::vector<long>>(2, saved))
    std::printf("%ld\n", row[77]);
  std::sort(std::find(ALL(cells), 50), cells.end());
  std::printf("%ld %ld %ld\n", saved[5], cells[200], cells[399]);
}
