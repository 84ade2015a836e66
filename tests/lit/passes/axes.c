// Neighbouring threads take neighbouring cells, whatever the order of the loops.
// RUN: %looplift report %s --dump=axes | FileCheck %s

// CHECK-LABEL: {{^}}by_columns:
// CHECK: parallel k in [0, n) along x
// CHECK-NEXT: parallel i in [0, n) along y
void by_columns(float **a, int n) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++) a[i][k] = 1;
}

// CHECK-LABEL: {{^}}by_rows:
// CHECK: parallel i in [0, n) along y
// CHECK-NEXT: parallel k in [0, n) along x
void by_rows(float **a, int n) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++) a[i][k] = 1;
}

// CHECK-LABEL: {{^}}through_lines:
// CHECK-COUNT-3: parallel i{{.*}} along x
void through_lines(double ***u, double *line, double *flux, int n) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      for (int k = 0; k < n; k++) line[k] = u[k][j][i];
      for (int k = 1; k < n; k++) flux[k] = (line[k] - line[k - 1]) / (line[k] + line[k - 1]);
      for (int k = 1; k < n - 1; k++) u[k][j][i] += flux[k + 1] - flux[k];
    }
}
