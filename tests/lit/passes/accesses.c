// Each access comes with the conditions under which it happens.
// RUN: %looplift report %s --dump=accesses | FileCheck %s

// CHECK-LABEL: {{^}}by_counter:
// CHECK-NEXT: read b(i - 1) for i if i > 0
// CHECK-NEXT: write a(i) for i if i > 0
void by_counter(float *a, float *b, int n) {
  for (int i = 0; i < n; i++)
    if (i > 0) a[i] = b[i - 1];
}

// CHECK-LABEL: {{^}}by_data:
// CHECK: may write a(i) for i
void by_data(float *a, float *b, int n) {
  for (int i = 0; i < n; i++)
    if (b[i] > 0) a[i] = 1;
}
