// No array that a wavefront may write is `__restrict__`, under whichever name it is read.
// RUN: rm -rf %t.d && %looplift translate %s -o %t.d
// RUN: FileCheck %s < %t.d/kernels/waves.cu
// RUN: %same_output %t gcc -O1 %s
#include <stdio.h>

enum { N = 40 };

// CHECK: sweep_{{[0-9]+}}_kernel(
// CHECK: Aliased<double> from_cells
// CHECK: Aliased<double> to_cells
// CHECK: In<double> weights
void sweep(double (*to)[N], double (*from)[N], const double *weights) {
  for (int i = 1; i < N; i++)
    for (int j = 1; j < N; j++) {
      to[i][j] = weights[j] * (to[i - 1][j] + to[i][j - 1]) + 1;
      to[i][j] += from[i][j];
    }
}

int main(void) {
  static double grid[N][N], weights[N];
  for (int j = 0; j < N; j++) weights[j] = 0.25 / (j + 1);
  sweep(grid, grid, weights);
  printf("%a\n", grid[N - 1][N - 1]);
}
