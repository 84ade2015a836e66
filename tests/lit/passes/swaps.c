// A plain copy can be a swap of device memory.
// RUN: %looplift report %s --dump=swaps | FileCheck %s

#define INTERIOR for (int i = 2; i < n - 2; i++) for (int j = 2; j < n - 2; j++)

// CHECK-LABEL: {{^}}copies:
// CHECK: swap of v and u
void copies(float **u, float **v, int n) { INTERIOR u[i][j] = v[i][j]; }

// CHECK-LABEL: {{^}}scales:
// CHECK-NOT: swap of
void scales(float **u, float **v, int n) { INTERIOR u[i][j] = 2 * v[i][j]; }
