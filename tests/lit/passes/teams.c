// A team deals out the loops of a line, unless one of them hands a scalar on.
// RUN: %looplift report %s --dump=teams | FileCheck %s
// RUN: rm -rf %t.d && %looplift translate %s -o %t.d
// RUN: FileCheck %s --check-prefix=KERNEL < %t.d/kernels/teams.cu

// Threads hand cells on to each other, so what they write is not `__restrict__`.
// KERNEL: shuffled_{{.*}}_teams(
// KERNEL-NOT: Out<double>
// KERNEL: Aliased<double> grid_cells

static double grid[4096][64];

// CHECK-LABEL: {{^}}shuffled:
// CHECK: teams that share work_copies
// CHECK: parallel at
// CHECK: parallel at
void shuffled(int n, int mask) {
  double work[64];
  for (int line = 0; line < 4096; line++) {
    for (int i = 0; i < n; i++) work[i ^ mask] = grid[line][i];
    for (int i = 0; i < n; i++) grid[line][i] = work[i];
  }
}

// CHECK-LABEL: {{^}}summed:
// CHECK-NOT: teams that
// CHECK: work_copies
// CHECK-NOT: teams that
void summed(int n, int mask) {
  double work[64];
  for (int line = 0; line < 4096; line++) {
    double sum = 0;
    for (int i = 0; i < n; i++) work[i ^ mask] = grid[line][i];
    for (int i = 0; i < n; i++) grid[line][i] = sum += work[i];
  }
}
