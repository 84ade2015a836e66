// A scalar that a nest leaves becomes a Reduce, unless the nest reads it too.
// RUN: %looplift report %s --dump=reduce | FileCheck %s
// RUN: %looplift report %s --dump=reduce --fp=fast | FileCheck %s --check-prefix=FAST

// CHECK-LABEL: {{^}}total:
// CHECK: reduce sum += (long)a[i] as a tree
long total(int *a, int n) {
  long sum = 0;
  for (int i = 0; i < n; i++) sum += a[i];
  return sum;
}

// CHECK-LABEL: {{^}}rounded:
// CHECK: reduce sum += a[i] in order
// FAST: reduce sum += a[i] as a tree
double rounded(double *a, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += a[i];
  return sum;
}

// CHECK-LABEL: {{^}}running:
// CHECK-NOT: +=
// CHECK: reduce sum_1 = last sum
long running(int *a, int n) {
  long sum = 0;
  for (int i = 0; i < n; i++) a[i] = sum += a[i];
  return sum;
}
