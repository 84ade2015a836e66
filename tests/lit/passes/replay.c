// An iteration repeats the additions that advance a coordinate, if no data enters them.
// RUN: %looplift report %s --dump=replay | FileCheck %s

// CHECK-LABEL: {{^}}even:
// CHECK: for earlier in [0, j)
// CHECK-NEXT: y = y + dy
void even(double **u, double y, double dy, int n) {
  for (int j = 0; j < n; j++) {
    for (int i = 0; i < n; i++) u[j][i] = y * i;
    y += dy;
  }
}

// CHECK-LABEL: {{^}}stretched:
// CHECK-NOT: earlier
void stretched(double **u, double y, double *dy, int n) {
  for (int j = 0; j < n; j++) {
    for (int i = 0; i < n; i++) u[j][i] = y * i;
    y += dy[j];
  }
}
