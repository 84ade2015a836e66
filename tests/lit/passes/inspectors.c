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

// An entry that the program loads in any case needs no test of a field in front of it.
// CHECK-LABEL: {{^}}listed:
// CHECK-NEXT: inspector, steered by list{{$}}
void listed(double *b, double *a, double *c, int *list, int n) {
  for (int i = 0; i < n; i++) {
    b[list[i]] = a[list[i]];
    if (a[list[i]] > 0) b[list[i]] = c[list[i]];
  }
}

// The ends of a loop settle what is linear in its counter.
// CHECK-LABEL: {{^}}pairs:
// CHECK: for c
// CHECK-NOT: for {{[ij]}}
// CHECK-LABEL: {{^}}squares:
// CHECK: for i
void pairs(double (*f)[64], double *x, int *first, int n) {
  for (int c = 0; c < n; c++)
    for (int i = 0; i < 64; i++)
      for (int j = 0; j < 64; j++) f[c][i] += x[first[c] + i] * x[first[c ? c - 1 : 0] + j];
}

void squares(double (*f)[64], double *x, int *first, int n) {
  for (int c = 0; c < n; c++)
    for (int i = 0; i < 64; i++) f[c][i] = x[first[c] + i * (63 - i)];
}
