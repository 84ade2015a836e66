// Which nests share a thread, a launch, or nothing.
// RUN: %looplift report %s --dump=plan | FileCheck %s
// RUN: %looplift report %s --dump=plan --disable=fusion | FileCheck %s --check-prefix=OFF
// OFF-NOT: _to_

// CHECK-LABEL: site looplift_own_cell_{{.*}}_to_
// CHECK-NEXT: kernel
// CHECK-NEXT: box
// CHECK-NEXT: line
// CHECK-NEXT: line
void own_cell(float *a, float *b, int n) {
  for (int i = 1; i < n; i++) a[i] = b[i] * 2;
  for (int i = 1; i < n; i++) b[i] = a[i] + 1;
}

// CHECK-LABEL: site looplift_neighbour_{{.*}}_to_
// CHECK-NEXT: kernel
// CHECK-NEXT: box
// CHECK-NEXT: line
// CHECK-NEXT: kernel
void neighbour(float *a, float *b, int n) {
  for (int i = 1; i < n; i++) a[i] = b[i] * 2;
  for (int i = 1; i < n; i++) b[i] = a[i - 1] + 1;
}

// CHECK-LABEL: site looplift_layers_{{.*}}_to_
// CHECK-NEXT: kernel
// CHECK-NEXT: box
// CHECK-NEXT: line
// CHECK-NEXT: box, after those it overlaps
// CHECK-NEXT: line
// CHECK-NEXT: kernel
// CHECK-NEXT: box
// CHECK-NEXT: one thread
void layers(float **a, float **b, int n, int p) {
  for (int i = 0; i < p; i++)
    for (int j = 0; j < n; j++) a[i][j] += b[i + 1][j];
  for (int i = p; i < n; i++)
    for (int j = 0; j < n; j++) a[i][j] -= b[i - 1][j];
  a[p][p] += 1;
}

// The second nest needs the finished sum.
// CHECK-LABEL: site looplift_scaled_{{.*}}_to_
// CHECK: sum into 'sum'
// CHECK-NEXT: sum tiles
// CHECK-NEXT: kernel
void scaled(float *a, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++) sum += a[i];
  for (int i = 0; i < n; i++) a[i] /= sum;
}
