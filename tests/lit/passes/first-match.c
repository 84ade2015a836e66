// A search that stores nothing becomes a minimum over its iterations.
// RUN: %looplift report %s --dump=first-match | FileCheck %s

// CHECK-LABEL: {{^}}find:
// CHECK: for i in [0, n)
// CHECK-NEXT: if a[i] > 1.0
// CHECK-NOT: leave
// CHECK: if (long)i < first
// CHECK: if first !=
int find(int n, const double *a) {
  for (int i = 0; i < n; i++)
    if (a[i] > 1) return i;
  return -1;
}

// CHECK-LABEL: {{^}}claim:
// CHECK-NOT: first
// CHECK: leave
// CHECK-NOT: first
void claim(int n, double *a) {
  for (int i = 0; i < n; i++)
    if (a[i] > 1) {
      a[i] = 0;
      break;
    }
}
