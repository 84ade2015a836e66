/* A triangle of 10,000 rows of `double` */
#include "steps.h"

#include <stdlib.h>

int main(void) {
  const int n = 10000;
  double **a = malloc(n * sizeof *a);
  for (int i = 0; i < n; i++)
    a[i] = calloc(i + 1, sizeof **a);
  for (int step = 0; step < STEPS; step++) {
    time_step(step, 0);
    for (int i = 0; i < n; i++)
      for (int j = 0; j <= i; j++)
        a[i][j] = 0.5 * a[i][j] + (i - j);
  }
  time_step(STEPS, 4.0 * n * (n + 1));
  printf("%a %a\n", a[77][5], a[n - 1][n / 3]);
}
