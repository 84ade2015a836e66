/* 100,000 rows of 20 to 219 `float`, and one of 4,000 */
#include "steps.h"

#include <stdlib.h>

int main(void) {
  const int n = 100000;
  int *length = malloc(n * sizeof *length);
  float **a = malloc(n * sizeof *a);
  double bytes = 4.0 * n;
  for (int i = 0; i < n; i++) {
    length[i] = i == n / 2 ? 4000 : 20 + rand() % 200;
    a[i] = calloc(length[i], sizeof **a);
    bytes += 4.0 * length[i];
  }
  for (int step = 0; step < STEPS; step++) {
    time_step(step, 0);
    for (int i = 0; i < n; i++)
      for (int j = 0; j < length[i]; j++)
        a[i][j] = 0.5f * a[i][j] + j;
  }
  time_step(STEPS, bytes);
  printf("%a %a\n", a[77][5], a[n / 2][3999]);
}
