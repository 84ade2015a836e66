// A site's operations are counted in front of its text, where that is safe.
// RUN: %looplift report %s --dump=inline-work | FileCheck %s

// CHECK-LABEL: {{^}}counted:
// CHECK-NEXT: inline operations: 3 * n
void counted(double *r, double *a, int n) {
  for (int d = 0; d < n; d++) r[d] = a[d] - 1;
}

// CHECK-LABEL: {{^}}by_data:
// CHECK-NOT: inline operations
void by_data(double *r, int *start, int n) {
  for (int i = 0; i < n; i++)
    for (int e = start[i]; e < start[i + 1]; e++) r[i] += e;
}
