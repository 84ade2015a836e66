// Independent loops are marked, and a nest with none is refused.
// RUN: %looplift report %s --dump=parallelize | FileCheck %s

// CHECK-LABEL: {{^}}columns:
// CHECK: parallel j in [0, n)
// CHECK-NEXT: for i in [1, n)
void columns(float **a, int n) {
  for (int j = 0; j < n; j++)
    for (int i = 1; i < n; i++) a[i][j] = a[i - 1][j] * 2;
}

// CHECK-LABEL: {{^}}recurrence:
// CHECK-NEXT: refused [dependence]
void recurrence(float *a, int n) {
  for (int i = 1; i < n; i++) a[i] = a[i - 1] * 2;
}
