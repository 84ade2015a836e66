// Each thread gets its own work array, if it fills what it reads.
// RUN: %looplift report %s --dump=privatise --disable=contraction | FileCheck %s

// CHECK-LABEL: {{^}}filled:
// CHECK: flux_copies(i, k) = u(i, k)
// CHECK: if i == (int)((long)n - 1L)
// CHECK: flux(k_2) = flux_copies(i, k_2)
void filled(double **u, double *flux, int n) {
  for (int i = 0; i < n; i++) {
    for (int k = 0; k < 5; k++) flux[k] = u[i][k];
    for (int k = 0; k < 5; k++) u[i][k] += flux[4 - k];
  }
}

// CHECK-LABEL: {{^}}one_short:
// CHECK-NOT: flux_copies
void one_short(double **u, double *flux, int n) {
  for (int i = 0; i < n; i++) {
    for (int k = 0; k < 4; k++) flux[k] = u[i][k];
    for (int k = 0; k < 5; k++) u[i][k] += flux[4 - k];
    flux[4] = i;
  }
}
