// A default member initialiser runs in a constructor that has no text, and may read any global.
// RUN: %same_output %t g++ %s
// RUN: %looplift report --dump=guards %s | FileCheck %s --implicit-check-not=SHARED
// CHECK: MAIN_SCOPE
#include <cstdio>
#include <vector>

constexpr int cells = 500;
static double *const heat = new double[cells]();
static struct Grid { double u[cells]; } storage;
static Grid &grid = storage;

struct ByPointer { double centre = heat[cells / 2]; };
struct ByReference { double centre = grid.u[cells / 2]; };

struct Filter {
  std::vector<double> weights{0.25, 0.5, 0.25};
  std::vector<double> u;
  Filter() : u(cells) {
    for (int i = 0; i < cells; i++) u[i] = i * weights[1];
  }
};

int main() {
  for (int step = 0; step < 3; step++) {
    for (int i = 0; i < cells; i++) heat[i] = heat[i] / 2 + i;
    const ByPointer first;
    for (int i = 0; i < cells; i++) grid.u[i] = heat[i] + 1;
    const ByReference second;
    std::printf("%g %g %g\n", first.centre, second.centre, Filter().u[9]);
  }
}
