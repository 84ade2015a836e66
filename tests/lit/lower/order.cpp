// Operands that draw from one generator are evaluated as the user's compiler evaluates them.
// RUN: %same_output %t g++ -O2 %s
// RUN: %same_output %t clang++ -O1 %s
// RUN: %looplift report --dump=lowered %s -- | FileCheck %s
#include <math.h>
#include <stdio.h>

struct Generator {
  unsigned state;
  unsigned bits() { return state = state * 1664525u + 1013904223u; }
  double operator()() { return (bits() >> 8) / 16777216.0; }
  double last() const { return state; }
};

struct Pair {
  double x, y;
  Pair(double x, double y) : x(x), y(y) {}
  explicit Pair(Generator &g) : x(g()), y(g()) {}
  Pair operator-(const Pair &other) const { return {x - other.x, y - other.y}; }
  Pair operator<<(Pair other) const { return {x - other.y, y}; }
  Pair &operator+=(Pair other) { return x += 2 * other.x, *this; }
  double operator[](double t) const { return x - t; }
  double operator()(double s, double t) const { return x + 2 * s + 4 * t; }
  double mix(double s, double t) const { return y + 2 * s + 4 * t; }
  double sum() const { return x + 3 * y; }
};

struct Plain {
  double x, y;
};

static Pair operator*(Pair a, double t) { return {a.x * t, a.y}; }
static double weigh(double a, const double &b, double c) { return a + 10 * b + 100 * c; }
static double (*const indirect)(double, const double &, double) = weigh;

constexpr int n = 64;
static double out[n];

static void show() {
  double sum = 0;
  for (int i = 0; i < n; i += 21)
    printf("%a ", sum += out[i]);
  puts("");
}

#define TRY(...)                                                                                   \
  for (int i = 0; i < n; i++) {                                                                    \
    Generator g{i * 7919u}, fixed{1};                                                              \
    out[i] = (__VA_ARGS__);                                                                        \
  }                                                                                                \
  show()

int main() {
  // CHECK-COUNT-6: main:{{[0-9]+$}}
  TRY(weigh(g(), 2 * g(), g.last()) + indirect(g(), g(), g()));
  TRY(Pair(g(), g()).sum() - Pair{g(), g()}.sum() / Plain{g(), g()}.y);
  TRY((Pair(g) - Pair(g) * g()).sum() + (Pair(g) << Pair(g)).sum() + (Pair(g) += Pair(g)).sum());
  TRY(Pair(g)[g()] * Pair(g)(g(), g()) - Pair(g).mix(g(), g()));
  TRY(sqrt(2 * g()) * (1 - g()) + (g() < g()) + (((unsigned long)g.bits() << 32 | g.bits()) >> 20));
  TRY(i + weigh(fixed.last(), fixed(), fixed.last()));
  // CHECK-COUNT-4: main:{{.*}} in an order that the compiler chooses
  TRY(-g() + g());
  TRY(weigh(g.state, g(), g.state));
  TRY(i + (fixed.bits() - fixed.state));
  TRY(fdim(g(), g()));
}
