// Each row of a plane of work space holds two lines. When the pitch has room for one only, the
// second line of a row is the first of the next, though no single loop shows that.
#include <stdio.h>
#include <stdlib.h>

enum { N = 40 };
static double u[N][N][N];

static void solve(double *plane, int pitch, int n) {
  for (int k = 0; k < n; k++) {
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++) plane[j * pitch + i] = 2 + u[k][j][i] / 9;
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++) plane[j * pitch + n + i] = 5 + j;
    for (int j = 0; j < n; j++)
      for (int i = n - 2; i >= 0; i--) u[k][j][i] -= u[k][j][i + 1] / plane[j * pitch + i];
    for (int j = 0; j < n; j++)
      for (int i = 1; i < n; i++) u[k][j][i] -= u[k][j][i - 1] / plane[j * pitch + n + i];
  }
}

int main(void) {
  double *plane = calloc(2 * N * N, sizeof *plane);
  for (int cell = 0; cell < N * N * N; cell++) u[cell / N / N][cell / N % N][cell % N] = rand() % 5;
  for (int pitch = 2 * N; pitch > 0; pitch -= N) {
    solve(plane, pitch, N);
    double sum = 0;
    for (int k = 0; k < N; k++)
      for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++) sum = sum * 0.9999 + u[k][j][i] + plane[j * N + i];
    printf("%a\n", sum);
  }
  free(plane);
}
