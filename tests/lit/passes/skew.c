// A nest with no independent loop runs in waves.
// RUN: %looplift report %s --dump=skew | FileCheck %s

// CHECK-LABEL: {{^}}sweep:
// CHECK: in waves
// CHECK-NEXT: parallel i in [1, n)
void sweep(float **a, int n) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++) a[i][j] = a[i - 1][j] + a[i][j - 1];
}

// CHECK-LABEL: {{^}}columns:
// CHECK-NOT: wave
void columns(float **a, int n) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++) a[i][j] = a[i - 1][j] + 1;
}
