// Arrays that are used at the same cells may be one array.
// RUN: %looplift report %s --dump=coincidence | FileCheck %s

// CHECK-LABEL: {{^}}axpy:
// CHECK: array x of double, may coincide as 1
// CHECK-NEXT: array y of double, may coincide as 1
void axpy(double *y, double *x, int n) {
  for (int i = 0; i < n; i++) y[i] += 2 * x[i];
}

// CHECK-LABEL: {{^}}shift:
// CHECK-NOT: coincide
void shift(double *y, double *x, int n) {
  for (int i = 0; i < n; i++) y[i] += 2 * x[i + 1];
}

// A thread reads all of its line in one loop, and writes it in another.
// CHECK-LABEL: {{^}}lines:
// CHECK: array {{from|to}} of double, may coincide as 1
// CHECK-NEXT: array {{from|to}} of double, may coincide as 1
void lines(void *out, void *in, int n) {
  double (*to)[40] = out, (*from)[40] = in;
  for (int k = 0; k < n; k++) {
    double sum = 0;
    for (int i = 0; i < 40; i++) sum += from[k][i];
    for (int i = 0; i < 40; i++) to[k][i] = sum *= 0.5;
  }
}
void in_place(void *both) { lines(both, both, 100); }

// No caller makes these one, so their kernel need not allow for it.
// CHECK-LABEL: {{^}}apart:
// CHECK-NOT: coincide
void apart(double (*to)[40], double (*from)[40], int n) {
  for (int k = 0; k < n; k++) {
    double sum = 0;
    for (int i = 0; i < 40; i++) sum += from[k][i];
    for (int i = 0; i < 40; i++) to[k][i] = sum *= 0.5;
  }
}
