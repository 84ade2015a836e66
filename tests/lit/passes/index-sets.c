// A loop is split at the one iteration that stores what all others read.
// RUN: %looplift report %s --dump=index-sets | FileCheck %s

// CHECK-LABEL: {{^}}grounded:
// CHECK: if {{.*}} < 40
// CHECK: if {{.*}} == 40
// CHECK: if {{.*}} > 40
void grounded(double *p) {
  for (int i = 0; i < 100; i++) p[i] -= p[40];
}

// CHECK-LABEL: {{^}}halved:
// CHECK-NOT: if {{.*}} ==
void halved(double *p) {
  for (int i = 0; i < 100; i++) p[2 * i] -= p[i];
}
