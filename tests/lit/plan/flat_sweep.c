// A time loop that takes an array both by rows and as one long row may fail its check of the
// strides, so the nests within keep sites of their own.
// RUN: %looplift report %s --dump=plan | FileCheck %s

// CHECK-DAG: site looplift_cycles_9
// CHECK-DAG: site looplift_cycles_11
void cycles(int n, int cells, double u[n][n], double r[n][n]) {
  for (int cycle = 0; cycle < 10; cycle++) {
    for (int j = 1; j < n - 1; j++)
      for (int i = 1; i < n - 1; i++) r[j][i] = u[j][i] / 2;
    for (int at = 0; at < cells; at++) u[0][at] += r[0][at];
  }
}
