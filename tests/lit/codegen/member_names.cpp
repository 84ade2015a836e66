// An array is named after the user's member that holds it, not after the library's.
// RUN: %looplift report %s --dump=kernels | FileCheck %s
// RUN: %same_output %t g++ %s
#include <cstdio>
#include <vector>

struct Grid {
  int _n = 100;
  double *_cells = new double[100]();
  std::vector<double> _weights = std::vector<double>(100, 2);

  // CHECK: cells[i] += weights[i];
  // CHECK: launch.array<double>("_cells"
  // CHECK: launch.array<double>("_weights"
  void add() {
    for (int i = 0; i < _n; i++)
      _cells[i] += _weights[i];
  }
};

int main() {
  Grid grid;
  grid.add();
  std::printf("%g\n", grid._cells[7]);
}
