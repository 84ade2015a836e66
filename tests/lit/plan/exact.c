// Under --fp=exact, sums keep their order and libm stays on the host, unless it is uniform.
// RUN: %looplift report %s --dump=plan --fp=exact | FileCheck %s
#include <math.h>

// CHECK:      host: sin(t)
// CHECK:      line [[#@LINE+4]]: threads over i
// CHECK:      host line [[#@LINE+4]] [exact-arithmetic]: the device's 'sin'
// CHECK-NEXT: host line [[#@LINE+4]] [exact-arithmetic]: the sum 'sum'
double step(double *a, int n, double t, double sum) {
  for (int i = 0; i < n; i++) a[i] *= sin(t);
  for (int i = 0; i < n; i++) a[i] = sin(a[i]);
  for (int i = 0; i < n; i++) sum += a[i];
  return sum;
}
