// Each loop is shown with what it carries.
// RUN: %looplift report %s --dump=dependences | FileCheck %s

// CHECK-LABEL: {{^}}down:
// CHECK-NEXT: loop i: a[i][j] meets a[i - 1][j]
// CHECK-NEXT: loop j: independent
void down(float **a, int n) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n; j++) a[i][j] = a[i - 1][j];
}
