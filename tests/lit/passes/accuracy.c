// A function that the device rounds too loosely keeps its nest on the host.
// RUN: %looplift report %s --dump=accuracy | FileCheck %s
#include <math.h>

// CHECK-LABEL: {{^}}loose:
// CHECK-NEXT: refused [exact-arithmetic]
void loose(double *y, double *x, int n) {
  for (int i = 0; i < n; i++) y[i] = lgamma(x[i]);
}

// CHECK-LABEL: {{^}}tight:
// CHECK-NOT: refused
void tight(double *y, double *x, int n) {
  for (int i = 0; i < n; i++) y[i] = sqrt(x[i]);
}
