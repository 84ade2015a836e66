/* 20 million `double`, by as many scattered additions */
#include "steps.h"

#include <stdlib.h>

int main(void) {
  const int n = 20000000;
  double *a = calloc(n, sizeof *a);
  int *cell = malloc(n * sizeof *cell);
  for (int i = 0; i < n; i++)
    cell[i] = rand() % n;
  for (int step = 0; step < STEPS; step++) {
    time_step(step, 0);
    for (int i = 0; i < n; i++)
      a[cell[i]] += 0.1 * i;
  }
  time_step(STEPS, 12.0 * n);
  double sum = 0;
  for (int i = 0; i < n; i += 1000)
    sum += a[i];
  printf("%a\n", sum);
}
