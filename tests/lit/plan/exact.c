// Under --fp=exact, sums keep their order and a function of CUDA's libm stays on the host, unless it is uniform.
// RUN: %looplift report %s --dump=plan --fp=exact | FileCheck %s
#include <math.h>

// CHECK:      host: sin(t)
// CHECK:      line [[#@LINE+4]]: threads over i
// CHECK:      line [[#@LINE+5]]: threads over i; sum into 'sum'
// CHECK:      host line [[#@LINE+3]] [exact-arithmetic]: the device's 'tan'
double step(double *a, int n, double t, double sum) {
  for (int i = 0; i < n; i++) a[i] *= sin(t);
  for (int i = 0; i < n; i++) a[i] = tan(a[i]);
  for (int i = 0; i < n; i++) sum += a[i];
  return sum;
}
