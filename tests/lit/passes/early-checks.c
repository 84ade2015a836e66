// Checks move into a slice in front of their nest, if they can do without its stores.
// RUN: %looplift report %s --dump=early-checks | FileCheck %s
// RUN: %looplift report %s --dump=kernels | FileCheck %s --check-prefix=CODE
#include <math.h>
#include <stdlib.h>

// CHECK-LABEL: {{^}}smooth:
// CHECK: [[V:v_[0-9]]] = u(i - 1) + u(i)
// CHECK-NEXT: require [[V]] == [[V]]
// CHECK-NEXT: launch
// CHECK-NOT: require
// CODE-LABEL: int looplift_smooth_
// CODE-NOT: mayBeUndone
// CODE: if (!launch.hasPassed({ll::keyOf(n)}, {&u})) {
// CODE: if (!launch.confirm()) return 0;
// CODE: _tiled
void smooth(int n, const double *u, double *v) {
  for (int i = 1; i < n; i++) {
    v[i] = u[i - 1] + u[i];
    if (isnan(v[i])) abort();
  }
}

// The check reads what an earlier trip has stored.
// CHECK-LABEL: {{^}}columns:
// CHECK: launch
// CHECK-NOT: launch
// CHECK: require
// CHECK-NOT: launch
// CODE-LABEL: int looplift_columns_
// CODE: a.mayBeUndone();
// CODE-NOT: hasPassed
// CODE: launch.confirm()
void columns(int n, double **a) {
  for (int i = 0; i < n; i++)
    for (int k = 1; k < n; k++) {
      if (a[k - 1][i] > 1e9) abort();
      a[k][i] += a[k - 1][i];
    }
}

// The slice would take as long as the nest.
// CHECK-LABEL: {{^}}product:
// CHECK: launch
// CHECK-NOT: launch
// CHECK: require
// CHECK-NOT: launch
void product(int n, double **a, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int k = 0; k < n; k++) sum += a[i][k] * x[k];
    if (sum < 0) abort();
    y[i] = sum;
  }
}
