// Nests over one box share a thread, unless one reads another thread's cell.
// RUN: %looplift report %s --dump=fusion | FileCheck %s

// CHECK-LABEL: {{^}}own_cell:{{[0-9]+}} to
// CHECK: a(i) = (float)i
// CHECK-NEXT: nest at line
void own_cell(float *a, float *b, int n) {
  for (int i = 0; i < n; i++) a[i] = i;
  for (int i = 0; i < n; i++) b[i] = a[i];
}

// CHECK-LABEL: {{^}}neighbour:{{[0-9]+}} to
// CHECK: a(i) = (float)i
// CHECK-NEXT: launch
void neighbour(float *a, float *b, int n) {
  for (int i = 0; i < n; i++) a[i] = i;
  for (int i = 0; i < n; i++) b[i] = a[i + 1];
}
