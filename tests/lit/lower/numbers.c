// C's conversions are explicit, and libm keeps the host's overloads and gcc's folds.
// RUN: %looplift report --dump=lowered %s -- -O2 | FileCheck %s
#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

// CHECK-LABEL: promotions:
// CHECK: f[i] = (float)((double)f[i] * 1.01)
// CHECK: c[i] = (unsigned char)((int)c[i] + ~{{.*}}(int)c[i])
// CHECK: f[i] = (float)sqrt((double)f[i])
void promotions(int n, float *f, unsigned char *c) {
  for (int i = 0; i < n; i++) {
    f[i] *= 1.01;
    c[i] += ~c[i];
    f[i] = sqrt(f[i]);
  }
}

// CHECK-LABEL: library:
// CHECK: [[X:t[0-9]+]] = a[i]
// CHECK: a[i] = [[X]] * [[X]] + pow(a[i], 3.0)
// CHECK: maximum(a[i], 2.2{{.*}}e-16)
// CHECK: e = exponentOf(
void library(int n, double *a) {
  for (int i = 0; i < n; i++) {
    int e;
    a[i] = pow(a[i], 2) + pow(a[i], 3);
    a[i] = fmax(a[i], DBL_EPSILON);
    a[i] = frexp(a[i], &e);
  }
}

// A real operand is never given an imaginary zero.
// CHECK-LABEL: scale:
// CHECK-NOT: complexProduct
// CHECK: 3.0 * z[i].im
void scale(int n, double complex *z) {
  for (int i = 0; i < n; i++)
    z[i] = 3 * z[i];
}

// CHECK-LABEL: rotate:
// CHECK: complexProductReal(
// CHECK: complexQuotientImaginary(
void rotate(int n, double complex *z, double complex w) {
  for (int i = 0; i < n; i++) {
    z[i] *= w;
    z[i] = 1.0 / z[i];
  }
}

// CHECK: wide:{{.*}} it uses the type 'long double' [unsupported-type]
void wide(int n, double *a) {
  for (int i = 0; i < n; i++)
    a[i] = a[i] * 1.1L;
}

// CHECK: draw:{{.*}} it calls 'srand' [call-with-effects]
void draw(int n, double *a) {
  for (int i = 0; i < n; i++)
    srand(a[i]);
}
