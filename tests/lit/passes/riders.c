// A few statements after a stencil become its epilogue, and another nest does not.
// RUN: %looplift report %s --dump=riders | FileCheck %s

#define INTERIOR for (int i = 2; i < n - 2; i++) for (int j = 2; j < n - 2; j++)

// CHECK-LABEL: {{^}}driven:{{[0-9]+}} to
// CHECK: the next as its epilogue
void driven(float **e, float **h, float pulse, int n) {
  INTERIOR e[i][j] += h[i][j] - h[i - 1][j];
  e[5][5] += pulse;
}

// CHECK-LABEL: {{^}}followed:
// CHECK-NOT: epilogue
void followed(float **e, float **h, int n) {
  INTERIOR e[i][j] += h[i][j] - h[i - 1][j];
  INTERIOR h[i][j] += e[i + 1][j] - e[i][j];
}
