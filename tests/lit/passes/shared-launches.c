// Different boxes share a launch, unless one reads another thread's cell.
// RUN: %looplift report %s --dump=shared-launches | FileCheck %s

// CHECK-LABEL: {{^}}apart:{{[0-9]+}} to
// CHECK: a(i) = (float)i
// CHECK-NEXT: box
void apart(float *a, float *b, int n, int m) {
  for (int i = 0; i < n; i++) a[i] = i;
  for (int i = 0; i < m; i++) b[i] = i;
}

// CHECK-LABEL: {{^}}neighbour:{{[0-9]+}} to
// CHECK: a(i) = (float)i
// CHECK-NEXT: launch
void neighbour(float *a, float *b, int n, int m) {
  for (int i = 0; i < n; i++) a[i] = i;
  for (int i = 0; i < m; i++) b[i] = a[i + 1];
}
