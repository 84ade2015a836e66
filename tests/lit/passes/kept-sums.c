// A later nest reads a sum on the device, unless a subscript depends on it.
// RUN: %looplift report %s --dump=kept-sums | FileCheck %s

// CHECK-LABEL: {{^}}scaled:{{[0-9]+}} to
// CHECK: p[i_1] / keptSum(pp_kept)
void scaled(double *x, double *p, int n) {
  double pp = 0;
  for (int i = 0; i < n; i++) pp += p[i] * p[i];
  for (int i = 0; i < n; i++) x[i] += p[i] / pp;
}

// CHECK-LABEL: {{^}}steered:
// CHECK-NOT: keptSum
void steered(double *x, double *p, int n) {
  double pp = 0;
  for (int i = 0; i < n; i++) pp += p[i] * p[i];
  for (int i = 0; i < n; i++) x[i] += p[(int)pp];
}
