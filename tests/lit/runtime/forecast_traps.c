// The runtime's own arithmetic must not set off the program's floating-point traps. This error
// starts at DBL_MAX, which would overflow in the forecast of the loop's length. Needs no GPU.
// REQUIRES: nvcc
// RUN: gcc -O2 %s -o %t.plain -lm && %t.plain > %t.expected
// RUN: %looplift build --arch=sm_90 gcc -O2 %s -o %t -lm
// RUN: env LOOPLIFT_OFFLOAD=auto LOOPLIFT_STATS=%t.json %t > %t.actual
// RUN: diff %t.expected %t.actual && grep -q 'floating.point.traps' %t.json
#define _GNU_SOURCE
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
enum { N = 400 };
static double u[N][N], w[N][N];
int main(void) {
  feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
  u[0][5] = 1;
  for (double error = DBL_MAX; error > 1e-2;) {
    error = 0;
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++) {
        w[i][j] = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
        error = fmax(error, fabs(w[i][j] - u[i][j]));
      }
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        u[i][j] = w[i][j];
    printf("%g\n", error);
  }
}
