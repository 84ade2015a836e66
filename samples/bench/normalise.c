/* Power iteration on a chain: each step scales a vector by its own norm, so one nest needs the sum
 * of the nest before. Usage: normalise [N [STEPS]] */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 500000;
  const int steps = argc > 2 ? atoi(argv[2]) : 20000;
  double *x = malloc(n * sizeof *x), *y = malloc(n * sizeof *y);
  double sum = 0;
  struct timespec start, end;
  for (int i = 0; i < n; i++) x[i] = 1 + i % 7;
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) y[i] = x[i - 1] + 2 * x[i] + x[i + 1];
    sum = 0;
    for (int i = 1; i < n - 1; i++) sum += y[i] * y[i];
    for (int i = 1; i < n - 1; i++) x[i] = y[i] / sqrt(sum);
  }
  printf("probe %.6e\n", x[n / 2]);
  clock_gettime(CLOCK_MONOTONIC, &end);
  fprintf(stderr, "seconds %.6f\n", (end.tv_sec - start.tv_sec) + 1e-9 * (end.tv_nsec - start.tv_nsec));
  return 0;
}
