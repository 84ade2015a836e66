// Addresses become cells, and a pointer that wanders is refused.
// RUN: %looplift report %s --dump=buffers | FileCheck %s

// CHECK-LABEL: {{^}}flat:
// CHECK: f(j, k) = g(j - 1, k)
void flat(double *f, double *g, int ny, int nz) {
  for (int j = 1; j < ny; j++)
    for (int k = 0; k < nz; k++) f[j * nz + k] = g[j * nz + k - nz];
}

// CHECK-LABEL: {{^}}chain:
// CHECK-NEXT: refused [irregular-pointer]
void chain(double *ends, void *head, int n) {
  for (int i = 0; i < n; i++) {
    void *link = head;
    for (int k = 0; k < i; k++) link = *(void **)link;
    ends[i] = *(double *)link;
  }
}

// CHECK-LABEL: {{^}}odd_rows:
// CHECK: f({{2 \* j|j \* 2}} + 1, k) = f({{2 \* j|j \* 2}}, k)
void odd_rows(double *f, int ny, int nz) {
  for (int j = 0; j < ny; j++)
    for (int k = 0; k < nz; k++) f[(2 * j + 1) * nz + k] = f[2 * j * nz + k];
}
