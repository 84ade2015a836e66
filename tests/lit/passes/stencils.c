// Cells whose subscripts are sums of counters make a stencil, and a gather does not.
// RUN: %looplift report %s --dump=stencils | FileCheck %s

// CHECK-LABEL: {{^}}diffuse:
// CHECK: field v: Strides(4, 0, v_s0 * 4)
// CHECK-NEXT: field u:
void diffuse(float **v, float **u, int n) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n; j++) v[i][j] = u[i - 1][j] + u[i][j + 1];
}

// CHECK-LABEL: {{^}}gather:
// CHECK-NOT: field
void gather(float **v, float **u, int *from, int n) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n; j++) v[i][j] = u[i][from[j]];
}
