// A loop is not cut between a scalar and a copy of it that only the next iteration reads.
// RUN: %same_output %t gcc -O1 %s
#include <stdio.h>

enum { N = 18 };
static double a[N][N], sums[N][N], shifted[N][N];

void copied_last(int n, double sum) {
  double before = 0;
  for (int k = 0; k < n; k++) {
    sum = 0;
    for (int j = 0; j < n; j++) sums[k][j] = sum += a[k][j];
    for (int j = 0; j < n; j++) shifted[k][j] = before + j;
    before = sum;
  }
}

void copied_first(int n, double corner) {
  double before = 0;
  for (int k = 0; k < n; k++) {
    for (int j = 0; j < n; j++) shifted[k][j] = before + j;
    before = corner;
    for (int j = 0; j < n; j++) sums[k][j] = a[k][j];
    corner = a[k][1];
  }
}

int main(void) {
  for (int k = 0; k < N; k++)
    for (int j = 0; j < N; j++) a[k][j] = k * 3 + j;
  copied_last(N, 1);
  printf("%g %g\n", shifted[5][2], sums[5][2]);
  copied_first(N, 1);
  printf("%g %g\n", shifted[5][2], sums[5][2]);
}
