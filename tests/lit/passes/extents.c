// A parallel loop whose bounds vary gets the threads of its longest run.
// RUN: %looplift report %s --dump=extents | FileCheck %s

// CHECK-LABEL: {{^}}triangle:
// CHECK: extent j_trips = 
// CHECK: parallel j in [0, i) along x, at most j_trips
void triangle(float **a, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++) a[i][j] = 1;
}

// CHECK-LABEL: {{^}}square:
// CHECK-NOT: {{extent|at most}}
void square(float **a, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[i][j] = 1;
}
