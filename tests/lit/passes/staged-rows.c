// A sparse row's entries are fetched by the whole block, unless the loop may end early.
// RUN: %looplift report %s --dump=staged-rows | FileCheck %s

// CHECK-LABEL: {{^}}whole:
// CHECK: staged rows of v[e] * x[c[e]]
void whole(double *y, int *s, int *c, double *v, double *x, int n) {
  for (int i = 0; i < n; i++)
    for (int e = s[i]; e < s[i + 1]; e++) y[i] += v[e] * x[c[e]];
}

// CHECK-LABEL: {{^}}partial:
// CHECK-NOT: staged rows
void partial(double *y, int *s, int *c, double *v, double *x, int n) {
  for (int i = 0; i < n; i++)
    for (int e = s[i]; e < s[i + 1]; e++) {
      if (c[e] > i) break;
      y[i] += v[e] * x[c[e]];
    }
}
