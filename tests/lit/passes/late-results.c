// A sweep in place leaves its sum to a second nest. A nest that has threads as it is keeps it.
// RUN: %looplift report %s --dump=late-results | FileCheck %s

// CHECK-LABEL: {{^}}in_place:
// CHECK: moved_copies(i, j) =
// CHECK: for i
// CHECK: moved {{.*}}moved_copies(i
double in_place(double **a, int n) {
  double moved = 0;
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++) {
      double change = (a[i - 1][j] + a[i][j - 1]) / 2 - a[i][j];
      a[i][j] += change;
      moved += change * change;
    }
  return moved;
}

// CHECK-LABEL: {{^}}from_another:
// CHECK-NOT: moved_copies
double from_another(double **a, double **old, int n) {
  double moved = 0;
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++) {
      double change = (old[i - 1][j] + old[i][j - 1]) / 2 - a[i][j];
      a[i][j] += change;
      moved += change * change;
    }
  return moved;
}
