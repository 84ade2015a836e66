// An inspector takes rows that adjoin as one stretch, and the cost model counts all rows' entries.
// RUN: %looplift report %s --dump=kernels | FileCheck %s

// CHECK-LABEL: int looplift_sparse_
// CHECK: launch.weigh({.operations = 6.0 * (count * e_trips),
// CHECK: .bytes = 20.0 * count + 12.0 * (count * e_trips),
// CHECK: launch.inspect(
// CHECK-NOT: for (int e
// CHECK: if (e_first != e_until) {
// CHECK: launch.lookOver<int>
void sparse(double *y, int *start, int *col, double *val, double *x, int n) {
  for (int i = 0; i < n; i++)
    for (int e = start[i]; e < start[i + 1]; e++) y[i] += val[e] * x[col[e]];
}

// The cells between these are not the program's.
// CHECK-LABEL: int looplift_every_other_
// CHECK: launch.inspect(
// CHECK-NOT: lookOver
// CHECK: for (int e
// CHECK-NOT: lookOver
void every_other(double *y, int *start, int *col, double *x, int n) {
  for (int i = 0; i < n; i++)
    for (int e = start[i]; e < start[i + 1]; e++) y[i] += x[col[2 * e]];
}
