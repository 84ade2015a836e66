// Threads that each go along a line of a plane get rows of their own, which are then interleaved.
// RUN: %looplift report %s --dump=scratch-rows | FileCheck %s
// RUN: %looplift report %s --dump=scratch-layout | FileCheck %s --check-prefix=LAYOUT

// CHECK-LABEL: {{^}}along:
// CHECK: check distinct cells: areNested(Box(anything(), 
// LAYOUT-LABEL: {{^}}along:
// LAYOUT: parallel j in [0, n) along x
// LAYOUT: t_copies(k, i, j) = u(k, j, i)
void along(double (*u)[100][100], double (*t)[100], int n) {
  for (int k = 0; k < n; k++) {
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++) t[j][i] = u[k][j][i];
    for (int j = 0; j < n; j++)
      for (int i = 1; i < n; i++) t[j][i] = t[j][i] / t[j][i - 1];
    for (int j = 0; j < n; j++)
      for (int i = n - 2; i >= 0; i--) u[k][j][i] -= t[j][i] * u[k][j][i + 1];
  }
}

// CHECK-LABEL: {{^}}across:
// CHECK-NOT: anything()
// LAYOUT-LABEL: {{^}}across:
// LAYOUT: parallel i in [0, n) along x
// LAYOUT: t_copies(k, j, i) = u(k, j, i)
void across(double (*u)[100][100], double (*t)[100], int n) {
  for (int k = 0; k < n; k++) {
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++) t[j][i] = u[k][j][i];
    for (int j = 1; j < n; j++)
      for (int i = 0; i < n; i++) t[j][i] = t[j][i] / t[j - 1][i];
    for (int j = n - 2; j >= 0; j--)
      for (int i = 0; i < n; i++) u[k][j][i] -= t[j][i] * u[k][j + 1][i];
  }
}
