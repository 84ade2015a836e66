// Steps of a stencil can be one time tile, if it reaches one cell.
// RUN: %looplift report %s --dump=passes | FileCheck %s

#define INTERIOR for (int i = 2; i < n - 2; i++) for (int j = 2; j < n - 2; j++)

// CHECK-LABEL: {{^}}near:
// CHECK: time tiles from u to v
void near(float **v, float **u, int n) { INTERIOR v[i][j] = u[i - 1][j] + u[i][j + 1]; }

// CHECK-LABEL: {{^}}far:
// CHECK-NOT: time tiles
void far(float **v, float **u, int n) { INTERIOR v[i][j] = u[i - 2][j] + u[i][j + 2]; }
