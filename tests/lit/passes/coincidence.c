// Arrays that are used at the same cell may be one array.
// RUN: %looplift report %s --dump=coincidence | FileCheck %s

// CHECK-LABEL: {{^}}axpy:
// CHECK: array x of double, may coincide as 1
// CHECK-NEXT: array y of double, may coincide as 1
void axpy(double *y, double *x, int n) {
  for (int i = 0; i < n; i++) y[i] += 2 * x[i];
}

// CHECK-LABEL: {{^}}shift:
// CHECK-NOT: coincide
void shift(double *y, double *x, int n) {
  for (int i = 0; i < n; i++) y[i] += 2 * x[i + 1];
}
