// A nest is cut where that gives more threads, unless a value passes back.
// RUN: %looplift report %s --dump=distribution | FileCheck %s

// CHECK-LABEL: {{^}}forward:
// CHECK: a(i, j) = (float)(i + j)
// CHECK-NEXT: launch
// CHECK: b(i_1, j_1) = a(i_1 - 1, j_1)
void forward(float **a, float **b, int n) {
  for (int i = 1; i < n; i++) {
    for (int j = 0; j < n; j++) a[i][j] = i + j;
    for (int j = 0; j < n; j++) b[i][j] = a[i - 1][j];
  }
}

// CHECK-LABEL: {{^}}back:
// CHECK: a(i, j) = b(i - 1, n - j - 1)
// CHECK-NEXT: for j_1 in [0, n)
void back(float **a, float **b, int n) {
  for (int i = 1; i < n; i++) {
    for (int j = 0; j < n; j++) a[i][j] = b[i - 1][n - 1 - j];
    for (int j = 0; j < n; j++) b[i][j] = a[i][j];
  }
}

// A search stays whole.
// CHECK-LABEL: {{^}}search:
// CHECK: reduce {{.*}} = last level
// CHECK-NOT: launch
// CHECK: reduce first
double search(double (*u)[32], int n) {
  double level = 0;
  for (int j = 0; j < n; j++) {
    level = u[j][0];
    for (int i = 0; i < n; i++)
      if (u[j][i] > 2) return -1;
  }
  return level;
}
