// The cells that an iteration fills for itself become a local array, but not those of a neighbour.
// RUN: %looplift report %s --dump=contraction | FileCheck %s

// CHECK-LABEL: {{^}}own:
// CHECK: w_own[1] =
// CHECK: if {{.*}}k ==
// CHECK: w(j, i, 8) = w_own[1]
void own(double ***u, double (*w)[300][2], int n) {
  for (int k = 1; k < n; k++)
    for (int j = 1; j < n; j++)
      for (int i = 1; i < n; i++) {
        w[j][i][0] = u[k - 1][j][i];
        w[j][i][1] = u[k][j - 1][i] + u[k][j][i - 1];
        u[k][j][i] += w[j][i][0] * w[j][i][1];
      }
}

// CHECK-LABEL: {{^}}neighbours:
// CHECK-NOT: w_own
void neighbours(double ***u, double (*w)[300][2], int n) {
  for (int k = 1; k < n; k++)
    for (int j = 1; j < n; j++)
      for (int i = 1; i < n; i++) {
        w[j][i][0] = u[k - 1][j][i];
        w[j][i][1] = u[k][j - 1][i] + u[k][j][i - 1];
        u[k][j][i] += w[j][i - 1][0] * w[j][i][1];
      }
}
