// Work arrays give the host's results, in the field and in themselves: where a launch finds them
// filled and where it does not, where arguments are one array, and in waves.
// RUN: %same_output %t gcc -O1 %s
// RUN: %looplift report %s | FileCheck %s
#include <stdio.h>

enum { N = 12 };
#define EACH(v, from, to) for (int v = from; v < to; v++)
static double u[N][N][N], r[N][N][N], line[N], plane[N][N], blocks[N][2][2][2];

// CHECK-DAG: work_arrays.c:[[@LINE+2]]:{{.*}}'line' is computed where it is read
void difference(double (*to)[N][N], double (*from)[N][N], int filled, int read) {
  EACH(k, 0, N) EACH(j, 0, N) {
    EACH(i, 0, filled) line[i] = from[k][j][i] * 0.5;
    EACH(i, 0, read) to[k][j][i] = 1;
    EACH(i, 0, read) to[k][j][i] += line[i];
  }
}

// CHECK-DAG: work_arrays.c:[[@LINE+2]]:{{.*}}private 'blocks'
void solve(int filled, int last) {
  EACH(k, 0, N) EACH(j, 0, N) {
    EACH(a, 0, 2) EACH(b, 0, 2) blocks[0][1][a][b] = a + k;
    EACH(i, 1, filled) {
      blocks[i][1][0][0] = u[k][j][i], blocks[i][1][0][1] = j;
      blocks[i][1][1][0] = blocks[i - 1][1][1][1] / 2, blocks[i][1][1][1] = blocks[i][1][0][0] + 1;
    }
    for (int i = last; i >= 0; i--) EACH(a, 0, 2) EACH(b, 0, 2) u[k][j][i] -= blocks[i][1][a][b] / 64;
  }
}

// CHECK-DAG: work_arrays.c:[[@LINE+3]]:{{.*}}wavefronts over j, k; private 'plane'; private 'pair'
void sweep(int n, double *kept) {
  static double pair[2];
  for (int k = n - 2; k >= 0; k--) {
    EACH(j, 0, n - 1) EACH(i, 0, n - 1) plane[j][i] = 1 / (3 + u[k + 1][j][i] * u[k + 1][j][i]);
    for (int j = n - 2; j >= 0; j--)
      for (int i = n - 2; i >= 0; i--) {
        pair[0] = u[k][j + 1][i], pair[1] = u[k][j][i + 1];
        EACH(m, 0, 2) u[k][j][i] += plane[j][i] * pair[m] / 4;
      }
  }
  *kept = pair[0] - pair[1];
}

// Each j leaves other cells.
void middle(int n) {
  EACH(k, 0, n) EACH(j, 0, 8) EACH(i, 0, n) {
    line[j + 4] = u[k][0][i] + j;
    r[k][j][i] = line[j + 4] * line[j + 4];
  }
  EACH(k, 0, n) EACH(j, 0, 8) EACH(i, 0, n) {
    plane[0][0] = u[k][0][i] + j;
    if (j == 0) plane[0][1] = u[k][1][i];
    r[k][j + 1][i] = r[k][j][i] + plane[0][0];
  }
}

static void print(const double *cells, int count) {
  double sum = 0;
  EACH(at, 0, count) sum = sum * 0.999 + cells[at];
  printf("%a\n", sum);
}

int main(int argc, char **argv) {
  EACH(k, 0, N) EACH(j, 0, N) EACH(i, 0, N) u[k][j][i] = (k * 5 + j * 3 + i) % 7;
  for (int filled = N + 1 - argc; filled > 0; filled -= 5)
    for (int same = 0; same < 2; same++) {
      double kept;
      difference(same ? u : r, u, filled, 7);
      solve(filled, 6);
      sweep(filled, &kept);
      middle(filled);
      print(u[0][0], N * N * N), print(r[0][0], N * N * N), print(line, N), print(plane[0], N * N);
      print(blocks[0][0][0], N * 8), print(&kept, 1);
    }
}
