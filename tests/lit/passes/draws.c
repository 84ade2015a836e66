// The host draws a site's numbers beforehand, if it can count them and the device has more to do.
// RUN: %looplift report %s --dump=draws | FileCheck %s
#include <stdlib.h>

// CHECK-LABEL: {{^}}noise:
// CHECK: scratch drawn of int
// CHECK: [[RANK:draws_.]] = draws + (long)i
// CHECK-NEXT: u(i) = u(i) + (double)((drawn([[RANK]]) & 2147483647) % 3)
void noise(int n, double *u) {
  for (int i = 0; i < n; i++) u[i] += rand() % 3;
}

// CHECK-LABEL: {{^}}by_data:
// CHECK-NEXT: refused [call-with-effects]: it calls 'rand'
void by_data(int n, double *u) {
  for (int i = 0; i < n; i++)
    if (u[i] > 0) u[i] += rand();
}

// CHECK-LABEL: {{^}}fill:
// CHECK-NEXT: refused [call-with-effects]: it calls 'random'
void fill(int n, double *u) {
  for (int i = 0; i < n; i++) u[i] = random() % 9;
}
