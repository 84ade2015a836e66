// Extrema that a nest carries get one spelling.
// RUN: %looplift report %s --dump=extrema | FileCheck %s
// RUN: %looplift report %s | not grep key

// CHECK-LABEL: {{^}}by_index:
// CHECK: host __first_key = x[best]
// CHECK: if x[i] > __key
// CHECK-NEXT: __key = x[i]
int by_index(int n, const double *x, int best) {
  for (int i = 0; i < n; i++)
    if (x[i] > x[best])
      best = i;
  return best;
}

// CHECK-LABEL: {{^}}by_skipping:
// CHECK: require x[i] == x[i]
// CHECK-NEXT: if x[i] > peak || peak != peak
int by_skipping(int n, const double *x, double peak) {
  int at = 0;
  for (int i = 0; i < n; i++) {
    if (x[i] <= peak)
      continue;
    peak = x[i];
    at = i;
  }
  return at;
}

// CHECK-LABEL: {{^}}changes_the_array:
// CHECK-NOT: key
int changes_the_array(int n, double *x, int best) {
  for (int i = 0; i < n; i++) {
    x[i] *= 2;
    if (x[i] > x[best])
      best = i;
  }
  return best;
}

// CHECK-LABEL: {{^}}keeps_another:
// CHECK-NOT: key
int keeps_another(int n, const double *x, int best) {
  for (int i = 0; i < n; i++)
    if (x[i] > x[best])
      best = i + 1;
  return best;
}
