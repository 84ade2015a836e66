// Only a subscript that no interval bounds gets an inspector.
// RUN: %looplift report %s --dump=inspectors | FileCheck %s

// CHECK-NOT: shifted:
void shifted(double *b, double *a, int n) {
  for (int i = 1; i < n; i++) b[i] = a[i - 1];
}

// CHECK-LABEL: {{^}}gathered:
// CHECK-NEXT: inspector, steered by col
// CHECK: lookOver(col(
void gathered(double *b, double *a, int *col, int n) {
  for (int i = 1; i < n; i++) b[i] = a[col[i]];
}

// Every line finds the same, so one is enough.
// CHECK-LABEL: {{^}}repeated:
// CHECK-NOT: for line
// CHECK: for i
// CHECK-LABEL: {{^}}moving:
// CHECK: for line
void repeated(double (*b)[64], double *a, int n, int mask) {
  for (int line = 0; line < n; line++)
    for (int i = 0; i < 64; i++) b[line][i] = a[i ^ mask];
}

void moving(double (*b)[64], double *a, int n) {
  for (int line = 0; line < n; line++)
    for (int i = 0; i < 64; i++) b[line][i] = a[i ^ line];
}
