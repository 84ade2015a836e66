// Tests that between them always assign a scalar leave it no earlier value, unless one meets a NaN.
// RUN: %looplift report %s --dump=complements | FileCheck %s

// CHECK-LABEL: {{^}}covered:
// CHECK: require d(i) <= 0.0 || d(i) > 0.0
// CHECK-NEXT: x = 0.0
void covered(const double *d, double *u, double x, int n) {
  for (int i = 0; i < n; i++) {
    if (d[i] > 0) x = d[i];
    else if (d[i] <= 0) x = 1;
    u[i] = x;
  }
}

// CHECK-LABEL: {{^}}gap:
// CHECK-NOT: x = 0.0
void gap(const double *d, double *u, double x, int n) {
  for (int i = 0; i < n; i++) {
    if (d[i] > 0) x = d[i];
    else if (d[i] < 0) x = 1;
    u[i] = x;
  }
}

// CHECK-LABEL: {{^}}changed:
// CHECK-NOT: x = 0.0
void changed(double *d, double *u, double x, int n) {
  for (int i = 0; i < n; i++) {
    if (d[i] > 0) x = d[i];
    d[i] += 1;
    if (d[i] <= 0) x = 1;
    u[i] = x;
  }
}
