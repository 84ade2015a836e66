// A kernel describes its own terms if each thread has one, and its threads are in source order.
// RUN: %looplift report %s --dump=sum-tiles | FileCheck %s

// CHECK-LABEL: {{^}}rows:
// CHECK: sum tiles of 16 cells a thread
double rows(double (*a)[64], int n) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 64; j++) sum += a[i][j];
  return sum;
}

// CHECK-LABEL: {{^}}columns:
// CHECK-NOT: sum tiles
double columns(double (*a)[64], int n) {
  double sum = 0;
  for (int j = 0; j < 64; j++)
    for (int i = 0; i < n; i++) sum += a[i][j];
  return sum;
}
