// A loop or a body with guards stands a second time without them, unless that would differ.
// RUN: %same_output %t g++ -O1 %s
// RUN: env LOOPLIFT_OFFLOAD=never %t.lifted | diff - %t.expected
// RUN: %looplift report --dump=guards %s -- | FileCheck %s --implicit-check-not=PLAIN_COPY
#include <cstdio>
#include <cstdlib>

constexpr int N = 100;
static double u[N];
#define AROUND(i) (u[i - 1] + u[i] + u[i + 1] + u[i + 2])

static void step() {
  for (int i = 0; i < N; i++)
    u[i] = u[i] / 2 + i;
}

// CHECK: plain_copies.cpp:[[#@LINE+1]]: PLAIN_COPY
static double smooth(int i) { // A static word in a comment is no obstacle.
#ifdef SHARP
  return u[i];
#else
  return AROUND(i) + __LINE__;
#endif
}

static double few(int i) { return u[i] + u[i + 1]; }

static double counts(int i) {
  static int calls;
  return AROUND(i) + ++calls;
}

static double redefines(int i) {
#define SCALE 2
  const double sum = SCALE * AROUND(i);
#undef SCALE
  return sum;
}

static double launches(int i) {
  step();
  return AROUND(i);
}

struct Loud {
  Loud() = default;
  Loud(const Loud &) { std::puts("copied"); }
};

static Loud returnsLocal(int i) {
  Loud result;
  std::printf("%g\n", AROUND(i));
  return result;
}

static void print() {
  // CHECK: plain_copies.cpp:[[#@LINE+1]]: PLAIN_COPY
  for (int i = 0; i < 3; i++) {
    // CHECK-NOT: PLAIN_COPY
    for (int j = 1; j < 3; j++)
      u[i] = 0.5 * u[j];
    std::printf("%g\n", u[rand() % N]);
  }
}

int main() {
  for (int t = 1; t < 4; t++) {
    std::printf("%g\n", launches(t));
    std::printf("%g %g %g %g\n", smooth(10 * t), few(20 * t), counts(5 * t), redefines(7 * t));
    returnsLocal(30 * t);
    print();
  }
  std::printf("%d\n", __LINE__);
}
