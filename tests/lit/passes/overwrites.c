// The runtime is told of a field whose old values are not needed.
// RUN: %looplift report %s --dump=overwrites | FileCheck %s

#define INTERIOR for (int i = 2; i < n - 2; i++) for (int j = 2; j < n - 2; j++)

// CHECK-LABEL: {{^}}sets:
// CHECK: field v: {{.*}}, overwritten
void sets(float **v, float **u, int n) { INTERIOR v[i][j] = u[i - 1][j]; }

// CHECK-LABEL: {{^}}adds:
// CHECK-NOT: overwritten
void adds(float **v, float **u, int n) { INTERIOR v[i][j] += u[i - 1][j]; }
