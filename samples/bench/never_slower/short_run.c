/* It is over before CUDA could have started. */
#include <stdio.h>

enum { SIDE = 200 };
static double now[SIDE][SIDE], next[SIDE][SIDE];

int main(void) {
  now[SIDE / 2][SIDE / 2] = 1;
  for (int step = 0; step < 2000; step++) {
    for (int i = 1; i < SIDE - 1; i++)
      for (int j = 1; j < SIDE - 1; j++)
        next[i][j] = 1 + 0.25 * (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1]);
    for (int i = 1; i < SIDE - 1; i++)
      for (int j = 1; j < SIDE - 1; j++)
        now[i][j] = next[i][j];
  }
  printf("%.17g\n", now[9][9]);
}
