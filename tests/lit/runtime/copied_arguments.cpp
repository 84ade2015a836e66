// The site of a vector's copy leaves the choice of an overload, and a pack, as they are.
// RUN: %looplift build --emulate g++ -std=c++17 %s -o %t
// RUN: env LOOPLIFT_STATS=%t.json %t | FileCheck %s
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s --check-prefix=RUNS
#include <algorithm>
#include <cstdio>
#include <vector>

using State = std::vector<double>;

static double last(State copy) { return copy.back(); }

static int kind(State, long) { return 1; }
static int kind(State &&, int) { return 2; }

struct Holder {
  Holder(State) : kind(1) {}
  Holder(State, long) : kind(1) {}
  Holder(State &&, int) : kind(2) {}
  int kind;
};

static int held(Holder holder) { return holder.kind; }
static int held(State &&) { return 2; }

namespace other {
struct Tag {};
static int tagged(State &&, Tag, int) { return 2; }
} // namespace other
static int tagged(State, other::Tag, long) { return 1; }

template <class... States> static double forward(States &...states) { return last(states...); }

template <int... keys> static long count(const State &u) {
  return (std::count(u.begin(), u.end(), keys) + ...);
}

int main() {
  State u(400);
  for (int step = 0; step < 2; step++) {
    for (int i = 0; i < 400; i++)
      u[i] += i;
    // RUNS: [[@LINE+1]]: 2 on the device, 0 on the host
    const double plain = last(u);
    std::printf("%d %d %d %d ", tagged(u, other::Tag(), 1), kind(u, 1), Holder(u, 1).kind, held(u));
    std::printf("%g %g %ld\n", plain, forward(u), count<7>(u));
  }
  // CHECK: 1 1 1 1 399 399 1
  // CHECK: 1 1 1 1 798 798 0
}
