// A thread takes several cells, unless one outside the box could fault.
// RUN: %looplift report %s --dump=cell-tiles | FileCheck %s

#define INTERIOR for (int i = 2; i < n - 2; i++) for (int j = 2; j < n - 2; j++)

// CHECK-LABEL: {{^}}sums:
// CHECK: launch; 1 x 4 cells a thread
void sums(int **v, int **u, int n) { INTERIOR v[i][j] = 100 + u[i - 1][j]; }

// CHECK-LABEL: {{^}}divides:
// CHECK-NOT: cells a thread
void divides(int **v, int **u, int n) { INTERIOR v[i][j] = 100 / u[i - 1][j]; }
