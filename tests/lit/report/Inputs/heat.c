#include <stdio.h>
#include <stdlib.h>

void save_plane(const double *plane, int cells);

static double noise(void) { return rand() / (double)RAND_MAX; }

static void step(int n, double (*u)[n], double (*next)[n], double (*heat)[n]) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      next[i][j] = (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) / 4;
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      u[i][j] = next[i][j] + heat[i][j];
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 40;
  double (*u)[n] = calloc(n, sizeof *u), (*next)[n] = calloc(n, sizeof *u);
  double (*heat)[n] = calloc(n, sizeof *u), *edge = calloc(n, sizeof *edge), sum = 0;
  for (int i = 0; i < n; i++)
    edge[i] = noise();
  for (int t = 0; t < 10; t++) {
    for (int i = 1; i < n; i++)
      edge[i] = (edge[i - 1] + edge[i]) / 2;
    for (int i = 0; i < n; i++)
      heat[1][i] = edge[i];
    step(n, u, next, heat);
    save_plane(u[1], n);
  }
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      sum += u[i][j];
  printf("%.6f\n", sum);
}
