// Keeping cells in variables sends no nest to the host that could run without: neither a stride of
// zero through an array that is only read, nor a work array that a wavefront does not fill.
// RUN: %same_output %t gcc -O1 %s
// RUN: %looplift build --emulate gcc -O1 %s -o %t.lifted
// RUN: env LOOPLIFT_OFFLOAD=always LOOPLIFT_STATS=%t.counts %t.lifted
// RUN: FileCheck %s < %t.counts
#include <stdio.h>

enum { N = 20 };
static double grid[N][N], factors[N], work[N][2];

// CHECK-DAG: "line": [[@LINE+2]], {{.*}}"device_runs": 2, "host_runs": 0
void eliminate(double (*x)[N], const double *c, int stride, int n) {
  for (int j = 0; j < n; j++)
    for (int i = 1; i < n; i++) x[j][i] -= c[i * stride] * x[j][i - 1];
}

// CHECK-DAG: "line": [[@LINE+2]], {{.*}}"device_runs": 2, "host_runs": 0
void sweep(double (*a)[N], double (*w)[2], int renews, int n) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++) {
      if (renews) w[j][0] = i;
      a[i][j] = 0.25 * (a[i - 1][j] + a[i][j - 1] + w[j][0]);
    }
}

int main(int count, char **arguments) {
  for (int i = 0; i < N; i++) grid[i][0] = grid[0][i] = factors[i] = work[i][0] = 1.0 / (i + 2);
  for (int choice = 0; choice <= count; choice++) {
    eliminate(grid, factors, choice, N);
    printf("%a\n", grid[N - 1][N - 1]);
    sweep(grid, work, choice, N);
    printf("%a %a\n", grid[N - 1][N - 1], work[N - 1][0]);
  }
}
