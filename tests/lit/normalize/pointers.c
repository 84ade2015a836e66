// A pointer that stays within one array becomes a subscript.
// RUN: %looplift report %s --dump=normalized | FileCheck %s

// CHECK-LABEL: {{^}}walks:
// CHECK: long at
// CHECK: if !(edge[at] < x[i])
// CHECK: at = at + 1L
void walks(double *y, const double *x, const double *edge, int n) {
  for (int i = 0; i < n; i++) {
    const double *at = edge;
    while (*at < x[i]) at++;
    y[i] = *at;
  }
}

// CHECK-LABEL: {{^}}walks_in_row:
// CHECK: if !(edges[{{.*}}kind[i]][at] < x[i])
void walks_in_row(double *y, const double *x, double **edges, const int *kind, int n) {
  for (int i = 0; i < n; i++) {
    const double *at = edges[kind[i]];
    while (*at < x[i]) at++;
    y[i] = *at;
  }
}

// CHECK-LABEL: {{^}}cursor:
// CHECK: out_1 = 0L
// CHECK: out_1 = out_1 + 1L
// CHECK: out[t1] = x[i]
// CHECK: out = &out[out_1]
double *cursor(double *out, const double *x, int n) {
  for (int i = 0; i < n; i++)
    if (x[i] > 0) *out++ = x[i];
  return out;
}

// CHECK-LABEL: {{^}}hops:
// CHECK: Address at
void hops(double *y, const double *x, const double *edge, const double *other, int n) {
  for (int i = 0; i < n; i++) {
    const double *at = edge;
    while (*at < x[i]) at = *at < 0 ? other : at + 1;
    y[i] = *at;
  }
}
