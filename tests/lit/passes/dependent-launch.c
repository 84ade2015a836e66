// A kernel may start while the one before it ends, unless that is turned off.
// RUN: %looplift report %s --dump=dependent-launch | FileCheck %s
// RUN: %looplift report %s --dump=dependent-launch --disable=dependent-launch | FileCheck %s --check-prefix=OFF
// OFF: a(i) = (float)i
// OFF-NOT: kernels overlap

// CHECK-LABEL: {{^}}fill:
// CHECK: kernels overlap
void fill(float *a, int n) {
  for (int i = 0; i < n; i++) a[i] = i;
}
