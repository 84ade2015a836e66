// A call that the compiler might have worked out is checked at launch.
// RUN: %looplift report %s --dump=folded-calls -- -O2 | FileCheck %s
#include <math.h>

// CHECK-LABEL: {{^}}may_fold:
// CHECK: host agrees = foldsAlike(x, p)
// CHECK: check unfolded: agrees
void may_fold(double *u, double x, double p, int n) {
  for (int i = 0; i < n; i++) u[i] *= pow(x, p);
}

// CHECK-LABEL: {{^}}exact:
// CHECK-NOT: check
void exact(double *u, double x, int n) {
  for (int i = 0; i < n; i++) u[i] *= sqrt(x);
}

// CHECK-LABEL: {{^}}clamped:
// CHECK: check unfolded: {{.*}}top_known{{.*}} || isNearest(sin(top))
// CHECK-NOT: may round differently
void clamped(double *u, double top, int n) {
  for (int i = 0; i < n; i++) u[i] = sin(u[i] > top ? top : u[i]);
}

// CHECK-LABEL: {{^}}unrolled:
// CHECK-COUNT-3: check unfolded: {{.*}}isNearest(exp(
// CHECK-NOT: check
void unrolled(double *u, double *v, double h, int n) {
  for (int i = 0; i < n; i++)
    for (int k = 1; k < 4; k++) u[i] += v[i + k] * exp(k * h);
}

// CHECK-LABEL: {{^}}from_memory:
// CHECK-NOT: {{check|may round}}
void from_memory(double *u, double *v, double h, int n) {
  for (int i = 0; i < n; i++) u[i] = tanh(v[i] * h);
}

// CHECK-LABEL: {{^}}seldom_nearest:
// CHECK-NOT: check
// CHECK: may round differently
void seldom_nearest(double *u, double h, int n) {
  for (int i = 0; i < n; i++) u[i] *= tanh(h);
}

// CHECK-LABEL: {{^}}polynomial:
// CHECK: may round differently
void polynomial(double *u, double *x, int n) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < 4; k++) u[i] += pow(x[i], k);
}

// CHECK-LABEL: {{^}}tested:
// CHECK: may round differently
void tested(double *u, int *order, int n) {
  for (int i = 0; i < n; i++)
    if (order[i] == 2) u[i] = pow(u[i], order[i]);
}

// CHECK-LABEL: {{^}}stored_before:
// CHECK: may round differently
void stored_before(double *u, double *p, int n) {
  for (int i = 0; i < n; i++) {
    p[i] = 2;
    u[i] = pow(u[i], p[i]);
  }
}

// CHECK-LABEL: {{^}}stored_after:
// CHECK-NOT: {{check|may round}}
void stored_after(double *u, double *p, int n) {
  for (int i = 0; i < n; i++) {
    u[i] = pow(u[i], p[i]);
    p[i] = 2;
  }
}

// What the temporaries hold on entry reaches no call.
// CHECK-LABEL: {{^}}declared_first:
// CHECK-NOT: may round
void declared_first(double ***u, int n) {
  int i, j, k, x, y, z, square;
  for (k = 0; k < n; k++) {
    z = k % 64 - 32;
    for (j = 0; j < n; j++) {
      y = j % 64 - 32;
      square = y * y + z * z;
      for (i = 0; i < n; i++) {
        x = i % 64 - 32;
        u[k][j][i] = exp(-0.5 * (x * x + square));
      }
    }
  }
}

// CHECK-LABEL: {{^}}iterated:
// CHECK: check {{.*}}x_known
double iterated(double *u, double x, int n) {
  for (int i = 0; i < n; i++) x = exp(x) * u[i];
  return x;
}

// RUN: %looplift report %s --dump=folded-calls -- -O2 | FileCheck %s --check-prefix=GCC
// RUN: env CC=clang-22 %looplift report %s --dump=folded-calls -- -O2 | FileCheck %s --check-prefix=CLANG
// GCC-LABEL: {{^}}octal:
// GCC-NOT: may round differently
// CLANG-LABEL: {{^}}octal:
// CLANG: may round differently
void octal(double *u, int n) {
  for (int i = 0; i < n; i++) u[i] = pow(8, u[i]);
}
