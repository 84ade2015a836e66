/* Power iteration on a sparse matrix with 200 entries in a row. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  const int n = 30000, each = 200;
  int *start = malloc((n + 1) * sizeof *start), *column = malloc(n * each * sizeof *column);
  double *value = malloc(n * each * sizeof *value);
  double *x = malloc(n * sizeof *x), *y = malloc(n * sizeof *y);
  for (int r = 0; r <= n; r++)
    start[r] = r * each;
  for (int e = 0; e < n * each; e++) {
    column[e] = rand() % n;
    value[e] = (1.0 + e % 3) / (2 * each);
  }
  for (int r = 0; r < n; r++)
    x[r] = 1 + r % 5;
  for (int pass = 0; pass < 400; pass++) {
    for (int r = 0; r < n; r++) {
      double sum = 0;
      for (int e = start[r]; e < start[r + 1]; e++)
        sum += value[e] * x[column[e]];
      y[r] = sum;
    }
    for (int r = 0; r < n; r++)
      x[r] = y[r];
  }
  printf("%.17g\n", x[7]);
}
