// A footprint is an interval, unless data decides a subscript.
// RUN: %looplift report %s --dump=bound | FileCheck %s

// CHECK-LABEL: {{^}}shifted:
// CHECK: read a: Box(sweep(1, n)) at Offsets((-1L))
// CHECK-NOT: inspector
void shifted(double *b, double *a, int n) {
  for (int i = 1; i < n; i++) b[i] = a[i - 1];
}

// CHECK-LABEL: {{^}}gathered:
// CHECK: inspector, steered by col
void gathered(double *b, double *a, int *col, int n) {
  for (int i = 1; i < n; i++) b[i] = a[col[i]];
}

// A bisection stays between its first bounds, unless it steps past its middle.
// CHECK-LABEL: {{^}}bisected:
// CHECK: may read a: bytes((hull({{.*}}n - 1
// CHECK-LABEL: {{^}}stepped:
// CHECK-NOT: may read a
void bisected(double *b, double *a, int m, int n) {
  for (int i = 0; i < m; i++) {
    int low = 0, high = n - 1;
    while (high - low > 1) {
      int middle = low + (high - low) / 2;
      if (a[middle] > i) high = middle; else low = middle;
    }
    b[i] = a[low];
  }
}

void stepped(double *b, double *a, int m, int n) {
  for (int i = 0; i < m; i++) {
    int low = 0, high = n - 1;
    while (low != high) {
      int middle = low + (high - low) / 2;
      if (a[middle] > i) high = middle; else low = middle + 2;
    }
    b[i] = a[low];
  }
}
