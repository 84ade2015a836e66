// Text that needs no guards calls clones that have none either, unless a clone would differ.
// RUN: %same_output %t g++ -O1 -std=c++17 %s
// RUN: env LOOPLIFT_OFFLOAD=never %t.lifted | diff - %t.expected
// RUN: env LOOPLIFT_SWITCH_AFTER=2 %t.lifted | diff - %t.expected
// RUN: %looplift report --dump=guards %s -- -std=c++17 | FileCheck %s --implicit-check-not=': call '
#include <cstdio>
#include <cstdlib>

constexpr int N = 300;
static double u[N];

static double at(int i, double scale = 2);
static double at(double x) { return u[int(x * N)]; }
static double at(int i, double scale) { return scale * u[i]; }
#define TWICE(i) (at(i) + at(i, 3))

template <class Number> Number as(int i) { return Number(u[i]); }

class View {
  double *cells = u;
  double get(int i) const { return cells[i]; }

public:
  // CHECK: clones.cpp:[[#@LINE+1]]: call looplift_plain_get in plain copies
  double operator()(int y, int x) const { return get(10 * y + x); }
  void bump(int i);
};
void View::bump(int i) { cells[i] += 1; }

// Each of these keeps its name.
static double counted(int i) {
  static int calls;
  return u[i] + ++calls;
}
static double named(int i) { return u[i] + sizeof __func__; }
static double declared(int i), beside(int i);
static double declared(int i) { return u[i]; }
static double beside(int i) { return u[i]; }
namespace inner {
static double imported(int i) { return u[i]; }
} // namespace inner
using inner::imported;
class Secret {
  double *cells = u;
  friend double reveal(const Secret &secret, int i);
};
double reveal(const Secret &secret, int i) { return secret.cells[i]; }
template <class Number> class Box;
template <class Number> Number peek(const Box<Number> &box, int i);
template <class Number> class Box {
  Number *cells = u;
  friend Number peek<Number>(const Box &box, int i);
};
template <class Number> Number peek(const Box<Number> &box, int i) { return box.cells[i]; }
template <class Weight> struct Scale {
  Weight weight;
  double of(int i) const { return u[i] * weight; }
};
template <> double Scale<void *>::of(int) const { return 0; }
template struct Scale<void *>;
struct Shape {
  virtual double area(int i) const { return u[i]; }
};

// Instantiations share their text, and call different functions.
template <class Index> double sumOf(Index index) {
  double sum = 0;
  for (int turn = 0; turn < 3; turn++)
    sum += at(index) + rand() % 3;
  return sum;
}

// So do the items of a pack.
template <class Item> void show(Item item) { std::printf("cell %g\n", u[item]); }
template <> void show(char tag) { std::printf("tag %c\n", tag); }
template <class... Items> void showAll(Items... items) { (show(items), ...); }

static void step() {
  for (int i = 0; i < N; i++)
    u[i] = u[i] / 2 + i;
}

int main() {
  View view;
  const Shape shape;
  for (int t = 0; t < 4; t++) {
    step();
    for (int i = 0; i < 5; i++) {
      // CHECK: clones.cpp:[[#@LINE+3]]: call looplift_plain_at in
      // CHECK: clones.cpp:[[#@LINE+2]]: call looplift_plain_at in
      // CHECK: clones.cpp:[[#@LINE+1]]: call looplift_plain2_at in
      std::printf("%g %g %d\n", TWICE(i), at(0.125 * i), __LINE__);
      // CHECK: clones.cpp:[[#@LINE+3]]: call looplift_plain_as in
      // CHECK: clones.cpp:[[#@LINE+2]]: call looplift_plain_as in
      // CHECK: clones.cpp:[[#@LINE+1]]: call looplift_plain_operator() in
      std::printf("%d %g %g\n", as<int>(7 * i), as<float>(9 * i), view(i, 1));
      // CHECK: clones.cpp:[[#@LINE+1]]: call looplift_plain_bump in
      view.bump(i);
      std::printf("%g %g %g %g\n", counted(i), named(i), declared(i), beside(i));
      std::printf("%g %g %g\n", imported(i), reveal(Secret(), i), shape.area(i));
      std::printf("%g\n", view(rand() % 9, 2));
      std::printf("%g %g\n", peek(Box<double>(), i), Scale<int>{3}.of(i));
      showAll('a', rand() % 9);
    }
    std::printf("%g\n", counted(t) + sumOf(t));
    std::printf("%g\n", sumOf(0.25));
  }
}
