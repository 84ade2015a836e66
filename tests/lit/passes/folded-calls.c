// A call that the compiler might have worked out is checked at launch.
// RUN: %looplift report %s --dump=folded-calls | FileCheck %s
#include <math.h>

// CHECK-LABEL: {{^}}may_fold:
// CHECK: host agrees = foldsAlike(x, p)
// CHECK-NEXT: check bounded: agrees
void may_fold(double *u, double x, double p, int n) {
  for (int i = 0; i < n; i++) u[i] *= pow(x, p);
}

// CHECK-LABEL: {{^}}exact:
// CHECK-NOT: check
void exact(double *u, double x, int n) {
  for (int i = 0; i < n; i++) u[i] *= sqrt(x);
}
