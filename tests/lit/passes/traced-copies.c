// Work arrays with subscripts that are not affine get copies, if every line uses the same cells.
// RUN: %looplift report %s --dump=traced-copies | FileCheck %s

static double grid[4096][64];

// CHECK-LABEL: {{^}}shuffled:
// CHECK: trace
// CHECK: for line
// CHECK: work_copies(line,
void shuffled(int n, int mask) {
  double work[64];
  for (int line = 0; line < 4096; line++) {
    for (int i = 0; i < n; i++) work[i ^ mask] = grid[line][i];
    for (int i = 0; i < n; i++) grid[line][i] = work[i];
  }
}

// CHECK-LABEL: {{^}}by_line:
// CHECK-NOT: work_copies
void by_line(int n) {
  double work[64];
  for (int line = 0; line < 4096; line++) {
    for (int i = 0; i < n; i++) work[i ^ (line & 7)] = grid[line][i];
    for (int i = 0; i < n; i++) grid[line][i] = work[i];
  }
}

// CHECK-LABEL: {{^}}by_data:
// CHECK-NOT: work_copies
void by_data(int n, int mask) {
  double work[64];
  for (int line = 0; line < 4096; line++) {
    for (int i = 0; i < n; i++)
      if (grid[line][i] > 0) work[i ^ mask] = grid[line][i];
    for (int i = 0; i < n; i++) grid[line][i] = work[i];
  }
}
