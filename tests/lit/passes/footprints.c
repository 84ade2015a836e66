// A box that is all written and not read is known to be overwritten.
// RUN: %looplift report %s --dump=footprints | FileCheck %s

// CHECK-LABEL: {{^}}all:
// CHECK-NEXT: fill b: Box(sweep(0, n))
void all(double *b, int n) {
  for (int i = 0; i < n; i++) b[i] = i;
}

// CHECK-LABEL: {{^}}some:
// CHECK-NOT: fill
// CHECK: may write b
void some(double *b, double *a, int n) {
  for (int i = 0; i < n; i++)
    if (a[i] > 0) b[i] = i;
}

// CHECK-LABEL: {{^}}either:
// CHECK-NOT: read b
// CHECK: fill b: Box(sweep(0, n))
void either(double *b, double *a, int n) {
  for (int i = 0; i < n; i++) {
    if (a[i] > 0) b[i] = i;
    else if (a[i] < -1) b[i] = a[i];
    else b[i] = 0;
    if (a[i] > 2) b[i] *= 2;
  }
}

// CHECK-LABEL: {{^}}skipped:
// CHECK-NOT: fill
// CHECK: may write b
// CHECK-NOT: fill
void skipped(double *b, double *a, int n) {
  for (int i = 0; i < n; i++)
    if (a[i] > 0) b[i] = i;
    else if (a[i] < -1) b[i] = a[i];
}
