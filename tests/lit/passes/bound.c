// A footprint is an interval, unless data decides a subscript.
// RUN: %looplift report %s --dump=bound | FileCheck %s

// CHECK-LABEL: {{^}}shifted:
// CHECK: read a: Box(sweep(1, n)) at Offsets((-1L))
// CHECK-NOT: inspector
void shifted(double *b, double *a, int n) {
  for (int i = 1; i < n; i++) b[i] = a[i - 1];
}

// CHECK-LABEL: {{^}}gathered:
// CHECK: inspector, steered by col
void gathered(double *b, double *a, int *col, int n) {
  for (int i = 1; i < n; i++) b[i] = a[col[i]];
}
