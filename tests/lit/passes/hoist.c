// What is the same for a whole nest moves to the launch code.
// RUN: %looplift report %s --dump=hoist | FileCheck %s
#include <math.h>

// CHECK-LABEL: {{^}}steady:
// CHECK-NEXT: host t1 = sin(t)
// CHECK: u[i] = u[i] * t1
void steady(double *u, double t, int n) {
  for (int i = 0; i < n; i++) u[i] *= sin(t);
}

// CHECK-LABEL: {{^}}varying:
// CHECK-NOT: host
// CHECK: u[i] = u[i] * sin(t + (double)i)
void varying(double *u, double t, int n) {
  for (int i = 0; i < n; i++) u[i] *= sin(t + i);
}
