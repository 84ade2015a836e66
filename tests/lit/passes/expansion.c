// A plane of work space gets a copy for each k, unless it keeps cells from the k before.
// RUN: %looplift report %s --dump=expansion | FileCheck %s

// CHECK-LABEL: {{^}}filled:
// CHECK: t_copies(k, j, i) = u(k, j, i) * (double)k
// CHECK-NEXT: launch
// CHECK: u(k_1, j_1, i_1) = t_copies(k_1, j_1 - 1, i_1)
// CHECK-NEXT: launch
// CHECK: t(j_2, i_2) = t_copies((n - 1), j_2, i_2)
void filled(double ***u, double **t, int n) {
  for (int k = 0; k < n; k++) {
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++) t[j][i] = u[k][j][i] * k;
    for (int j = 1; j < n; j++)
      for (int i = 0; i < n; i++) u[k][j][i] = t[j - 1][i];
  }
}

// CHECK-LABEL: {{^}}kept:
// CHECK-NOT: t_copies
void kept(double ***u, double **t, int n) {
  for (int k = 0; k < n; k++) {
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++) t[j][i] += u[k][j][i];
    for (int j = 1; j < n; j++)
      for (int i = 0; i < n; i++) u[k][j][i] = t[j - 1][i];
  }
}
