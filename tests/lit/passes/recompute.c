// A cheap row buffer is computed where it is read, unless the nest changes what it is made of.
// RUN: %looplift report %s --dump=recompute | FileCheck %s

// CHECK-LABEL: {{^}}sides:
// CHECK: r(j, i) = u(j - 1, (i - 1)) + u(j + 1, (i - 1)) - (u(j - 1, (i + 1)) + u(j + 1, (i + 1)))
// CHECK-NEXT: launch
// CHECK: t(i_1) = u((n - 2) - 1, i_1) + u((n - 2) + 1, i_1)
void sides(double **r, double **u, double *t, int n) {
  for (int j = 1; j < n - 1; j++) {
    for (int i = 0; i < n; i++) t[i] = u[j - 1][i] + u[j + 1][i];
    for (int i = 1; i < n - 1; i++) r[j][i] = t[i - 1] - t[i + 1];
  }
}

// CHECK-LABEL: {{^}}in_place:
// CHECK: u(j, {{i.*}}) = t({{i.*}} - 1) - t({{i.*}} + 1)
void in_place(double **u, double *t, int n) {
  for (int j = 0; j < n; j++) {
    for (int i = 0; i < n; i++) t[i] = 2 * u[j][i];
    for (int i = 1; i < n - 1; i++) u[j][i] = t[i - 1] - t[i + 1];
  }
}
