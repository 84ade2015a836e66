// The subscript that moves with the threads' first axis comes last in scratch memory.
// RUN: %looplift report %s --dump=scratch-layout | FileCheck %s

// CHECK-LABEL: {{^}}serial_lines:
// CHECK: parallel j in [0, n) along x
// CHECK: t_copies(i, j) = t_copies(i - 1, j) * u(j, i)
void serial_lines(double **u, double *t, int n) {
  for (int j = 0; j < n; j++) {
    t[0] = 1;
    for (int i = 1; i < n; i++) t[i] = t[i - 1] * u[j][i];
    for (int i = 1; i < n; i++) u[j][i] = u[j][i - 1] + t[i];
  }
}

// CHECK-LABEL: {{^}}parallel_lines:
// CHECK: parallel i in [0, n) along x
// CHECK-NEXT: t_copies(j, i) = u(j, i)
void parallel_lines(double **u, double *t, int n) {
  for (int j = 0; j < n; j++) {
    for (int i = 0; i < n; i++) t[i] = u[j][i];
    for (int i = 1; i < n; i++) u[j][i] = t[i - 1];
  }
}
