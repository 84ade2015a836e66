// A local array is declared in the loop that fills it, unless a cell stays from the iteration before.
// RUN: %looplift report %s --dump=local-arrays | FileCheck %s

// CHECK-LABEL: {{^}}filled:
// CHECK: for i
// CHECK-NEXT: double t[3]
void filled(double ***u, int n) {
  for (int k = 0; k < n; k++) {
    double t[3];
    for (int i = 0; i < n; i++) {
      for (int m = 0; m < 3; m++) t[m] = u[k][i][m];
      for (int m = 0; m < 3; m++) u[k][i][m] = t[2 - m];
    }
  }
}

// CHECK-LABEL: {{^}}carried:
// CHECK: double t[3]
// CHECK: for i
// CHECK-NEXT: for m
void carried(double ***u, int n) {
  for (int k = 0; k < n; k++) {
    double t[3] = {0};
    for (int i = 0; i < n; i++) {
      for (int m = 0; m < 2; m++) t[m] = u[k][i][m];
      for (int m = 0; m < 3; m++) u[k][i][m] = t[2 - m];
      t[2] = t[0];
    }
  }
}
