// An iteration computes again what the one before left in a scalar, unless that needs its own past.
// RUN: %looplift report %s --dump=wrap-around | FileCheck %s

// CHECK-LABEL: {{^}}previous:
// CHECK: if {{.*}}i >= 1
// CHECK-NEXT: last = u({{.*}}i - 1{{.*}} * u({{.*}}i - 1
void previous(const double *u, double *v, double last, int n) {
  for (int i = 0; i < n; i++) {
    v[i] = u[i] - last;
    last = u[i] * u[i];
  }
}

// CHECK-LABEL: {{^}}smoothed:
// CHECK-NOT: i - 1
void smoothed(const double *u, double *v, double last, int n) {
  for (int i = 0; i < n; i++) {
    v[i] = u[i] - last;
    last = u[i] * last;
  }
}

// The cell has changed by then.
// CHECK-LABEL: {{^}}in_place:
// CHECK-NOT: i - 1
void in_place(double *u, double last, int n) {
  for (int i = 0; i < n; i++) {
    const double here = u[i];
    u[i] -= last;
    last = here;
  }
}
