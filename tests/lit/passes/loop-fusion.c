// The loops of a plane become one band, unless one reads ahead of another.
// RUN: %looplift report %s --dump=loop-fusion | FileCheck %s

// CHECK-LABEL: {{^}}sweep:
// CHECK: for k
// CHECK-NEXT: for j
// CHECK-NEXT: for i
// CHECK-NEXT: w(j, i) =
// CHECK-NEXT: u(k, j, i) =
void sweep(double ***u, double **w, int n) {
  for (int k = n - 2; k >= 0; k--) {
    for (int j = 0; j < n - 1; j++)
      for (int i = 0; i < n - 1; i++) w[j][i] = 1 / (3 + u[k + 1][j][i]);
    for (int j = n - 2; j >= 0; j--)
      for (int i = n - 2; i >= 0; i--) u[k][j][i] += w[j][i] * (u[k][j + 1][i] + u[k][j][i + 1]);
  }
}

// CHECK-LABEL: {{^}}ahead:
// CHECK: w(j, i) =
// CHECK-NEXT: for j
void ahead(double ***u, double **w, int n) {
  for (int k = 1; k < n; k++) {
    for (int j = 1; j < n; j++)
      for (int i = 1; i < n; i++) w[j][i] = 1 / (3 + u[k - 1][j][i]);
    for (int j = 1; j < n; j++)
      for (int i = 1; i < n; i++) u[k][j][i] += w[j][i + 1] * (u[k][j - 1][i] + u[k][j][i - 1]);
  }
}

// CHECK-LABEL: {{^}}refine:
// CHECK: for i
// CHECK-NEXT: fine({{.*}}) =
// CHECK-NEXT: fine({{.*}}) =
void refine(int n, double fine[][n], double coarse[][n]) {
  for (int j = 0; j < n; j++) {
    for (int i = 0; i < n; i++) fine[2 * j][i] = coarse[j][i];
    for (int i = 0; i < n; i++) fine[2 * j + 1][i] = coarse[j][i] + coarse[j + 1][i];
  }
}

// CHECK-LABEL: {{^}}refine_ahead:
// CHECK: fine({{.*}}) =
// CHECK-NEXT: for i
void refine_ahead(int n, double fine[][n], double coarse[][n]) {
  for (int j = 0; j < n; j++) {
    for (int i = 0; i < n - 1; i++) fine[2 * j][i] = coarse[j][i];
    for (int i = 0; i < n - 1; i++) fine[2 * j + 1][i] = fine[2 * j][i + 1];
  }
}
