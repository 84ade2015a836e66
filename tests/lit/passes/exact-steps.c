// A floating-point scalar whose steps never round gets a closed form.
// RUN: %looplift report %s --dump=exact-steps | FileCheck %s

// CHECK-LABEL: {{^}}halves:
// CHECK: x = i == 0 ? {{.*}} * 0.5
void halves(double *u, double x, int n) {
  for (int i = 0; i < n; i++) u[i] *= x += 0.5;
}

// CHECK-LABEL: {{^}}tenths:
// CHECK-NOT: i == 0
void tenths(double *u, double x, int n) {
  for (int i = 0; i < n; i++) u[i] *= x += 0.1;
}
