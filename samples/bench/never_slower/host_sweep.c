/* A cheap nest, and a sweep over the same field that must stay on the host, block by block. */
#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 200000, BLOCK = 5, KINDS = 64 };
static double field[CELLS][BLOCK], coupling[KINDS][BLOCK][BLOCK];

__attribute__((noinline)) static void relax(double a[BLOCK][BLOCK], const double *from, double *to) {
  for (int r = 0; r < BLOCK; r++)
    to[r] = 0.5 * to[r] - a[r][0] * from[0] - a[r][1] * from[1] - a[r][2] * from[2] -
            a[r][3] * from[3] - a[r][4] * from[4];
}

int main(void) {
  for (int k = 0; k < KINDS; k++)
    for (int e = 0; e < BLOCK * BLOCK; e++)
      coupling[k][e / BLOCK][e % BLOCK] = rand() % 9 / 256.0;
  for (int step = 0; step < 400; step++) {
    for (int c = 0; c < CELLS; c++)
      for (int r = 0; r < BLOCK; r++)
        field[c][r] += (r + 1) / (1 + field[c][r] * field[c][r]);
    for (int c = 1; c < CELLS; c++)
      relax(coupling[rand() % KINDS], field[c - 1], field[c]);
  }
  printf("%.17g\n", field[CELLS - 1][2]);
}
