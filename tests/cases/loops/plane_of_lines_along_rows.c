// A plane of work space whose lines are solved along the rows, with extents known at run time.
#include <stdio.h>
#include <stdlib.h>

enum { N = 40 };
static double u[N][N][N];

static void solve(double *plane, int pitch, int n) {
  for (int k = 0; k < n; k++) {
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++) plane[j * pitch + i] = 2 + u[k][j][i] / 9; // @gpu
    for (int j = 0; j < n; j++)
      for (int i = 1; i < n; i++) plane[j * pitch + i] -= 1 / plane[j * pitch + i - 1];
    for (int j = 0; j < n; j++)
      for (int i = n - 2; i >= 0; i--) u[k][j][i] -= u[k][j][i + 1] / plane[j * pitch + i];
  }
}

int main(void) {
  double *plane = calloc(N * (N + 3), sizeof *plane);
  for (int cell = 0; cell < N * N * N; cell++) u[cell / N / N][cell / N % N][cell % N] = rand() % 5;
  for (int call = 0; call < 6; call++) {
    solve(plane, N + 3 * (call % 2), N);
    double sum = 0;
    for (int k = 0; k < N; k++)
      for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++) sum = sum * 0.9999 + u[k][j][i] + plane[j * N + i];
    printf("%a\n", sum);
  }
  free(plane);
}
