// Heat spreads through a square plate from a hot patch.   usage: plate [CELLS [STEPS]]
#include <stdio.h>
#include <stdlib.h>

static void step(int n, double **u, double **next) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      next[i][j] = (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) / 4;
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      u[i][j] = (u[i][j] + next[i][j]) / 2;
}

static double energy(int n, double **u) {
  long double sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      sum += u[i][j] * u[i][j];
  return sum;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 48, steps = argc > 2 ? atoi(argv[2]) : 100;
  double **u = malloc(n * sizeof *u), **next = malloc(n * sizeof *next);
  for (int i = 0; i < n; i++) {
    u[i] = calloc(n, sizeof **u);
    next[i] = calloc(n, sizeof **next);
  }
  for (int i = n / 4; i < n / 2; i++)
    for (int j = n / 4; j < n / 2; j++)
      u[i][j] = 1;
  for (int t = 1; t <= steps; t++) {
    step(n, u, next);
    if (t % 50 == 0)
      printf("step %d: energy %.6g\n", t, energy(n, u));
  }
}
