// A product's operands are staged, unless the loop writes one.
// RUN: %looplift report %s --dump=product-tiles | FileCheck %s

// CHECK-LABEL: {{^}}product:
// CHECK: square tiles of a[i][k], b[k][j]
void product(float **c, float **a, float **b, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j];
}

// CHECK-LABEL: {{^}}history:
// CHECK-NOT: tiles of
void history(float ***c, float **a, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 1; k < n; k++) c[k][i][j] = c[k - 1][i][j] * a[i][j];
}
