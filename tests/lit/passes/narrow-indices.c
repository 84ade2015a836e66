// Kernels also come with 32-bit indices, unless that is turned off.
// RUN: %looplift report %s --dump=narrow-indices | FileCheck %s
// RUN: %looplift report %s --dump=narrow-indices --disable=narrow-indices | FileCheck %s --check-prefix=OFF
// OFF: a(i) = (float)i
// OFF-NOT: narrow indices

// CHECK-LABEL: {{^}}fill:
// CHECK: narrow indices
void fill(float *a, int n) {
  for (int i = 0; i < n; i++) a[i] = i;
}
