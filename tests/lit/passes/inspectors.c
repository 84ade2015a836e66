// Only a subscript that no interval bounds gets an inspector.
// RUN: %looplift report %s --dump=inspectors | FileCheck %s

// CHECK-NOT: shifted:
void shifted(double *b, double *a, int n) {
  for (int i = 1; i < n; i++) b[i] = a[i - 1];
}

// CHECK-LABEL: {{^}}gathered:
// CHECK-NEXT: inspector, steered by col
// CHECK: lookOver(col(
void gathered(double *b, double *a, int *col, int n) {
  for (int i = 1; i < n; i++) b[i] = a[col[i]];
}
