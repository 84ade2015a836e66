// Stores wait behind the loads that follow them, unless a load may be of the same cell.
// RUN: %looplift report %s --dump=late-stores | FileCheck %s

// CHECK-LABEL: {{^}}members:
// CHECK: = a(i, 4)
// CHECK-NEXT: a(i, 0) = a
void members(double (*a)[5], double p, int n) {
  for (int i = 0; i < n; i++) {
    a[i][0] *= p;
    for (int m = 1; m < 5; m++) a[i][m] = a[i][m] / a[i][m - 1];
  }
}

// CHECK-LABEL: {{^}}any_member:
// CHECK: a(i, 0) =
// CHECK-NEXT: a(i, which)
void any_member(double (*a)[5], double p, int which, int n) {
  for (int i = 0; i < n; i++) {
    a[i][0] *= p;
    for (int m = 1; m < 5; m++) a[i][m] = a[i][m] / a[i][which];
  }
}
