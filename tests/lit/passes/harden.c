// Threads that may run past an exit test what the program never needed to.
// RUN: %looplift report %s --dump=harden --disable=early-checks | FileCheck %s
static double table[8];

// CHECK-LABEL: {{^}}past:
// CHECK: require !(w(i) < 0.0)
// CHECK: require trips < {{[0-9]+}}L && !failed
// CHECK: require (long)kind(i) * 8L >= 0L && (long)kind(i) * 8L <= 56L
// CHECK-NEXT: require kind(i) != 0
// CHECK-NEXT: y(i) =
void past(int n, const double *w, const int *kind, double *y) {
  for (int i = 0; i < n; i++) {
    if (w[i] < 0) return;
    double x = w[i];
    while (x > 1) x /= 2;
    y[i] = table[kind[i]] + x + 100 / kind[i];
  }
}

// The launch settles this exit, so every thread is one of the program's iterations.
// CHECK-LABEL: {{^}}settled:
// CHECK: launch
// CHECK-NOT: require
void settled(int n, int size, const int *kind, double *y) {
  for (int i = 0; i < n; i++) {
    if (i >= size) return;
    y[i] = table[kind[i]] + 100 / kind[i];
  }
}
