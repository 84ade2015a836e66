// Work is counted from the bounds, and neighbours cost their bytes once.
// RUN: %looplift report %s --dump=work | FileCheck %s

// CHECK-LABEL: {{^}}neighbours:
// CHECK-NEXT: operations: 4 * volumeOf(Box(sweep(0, n)))
// CHECK: bytes: 16 *
void neighbours(double *b, double *a, int n) {
  for (int i = 0; i < n; i++) b[i] = a[i + 1] + a[i];
}

// CHECK-LABEL: {{^}}strangers:
// CHECK: bytes: 24 *
void strangers(double *b, double *a, double *c, int n) {
  for (int i = 0; i < n; i++) b[i] = a[i + 1] + c[i];
}
