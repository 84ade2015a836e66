// Parallel loops become axes, and a serial loop stays in the thread's code.
// RUN: %looplift report %s --dump=threads | FileCheck %s

// CHECK-LABEL: {{^}}columns:
// CHECK: threads over j
// CHECK-NOT: threads over
// CHECK: for i in [1, n)
void columns(float **a, int n) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n; j++) a[i][j] = a[i - 1][j] * 2;
}
