// A thread's loop over a few members is unrolled, and a longer one is not.
// RUN: %looplift report %s --dump=unroll | FileCheck %s

// CHECK-LABEL: {{^}}few:
// CHECK-NOT: for m
// CHECK: u(i * 3 + 2) =
void few(double (*u)[3], int n) {
  for (int i = 0; i < n; i++)
    for (int m = 1; m < 3; m++) u[i][m] += u[i][m - 1];
}

// CHECK-LABEL: {{^}}many:
// CHECK: for m
void many(double (*u)[30], int n) {
  for (int i = 0; i < n; i++)
    for (int m = 1; m < 30; m++) u[i][m] += u[i][m - 1];
}
