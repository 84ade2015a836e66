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

// CHECK-LABEL: {{^}}seeded:
// CHECK: for earlier in [0, k)
// CHECK-NEXT: plane = (plane ^
// CHECK: for earlier{{.*}} in [0, j)
// CHECK-NEXT: row = (row ^
void seeded(double ***u, unsigned plane, int n) {
  for (int k = 0; k < n; k++) {
    unsigned row = plane;
    for (int j = 0; j < n; j++) {
      unsigned cell = row;
      for (int i = 0; i < n; i++) u[k][j][i] = cell ^= cell << 7;
      row = (row ^ 9) * 40503;
    }
    plane = (plane ^ 5) * 48271;
  }
}
