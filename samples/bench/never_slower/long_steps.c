/* Few steps that each miss the cache, so that the count takes them for far quicker than they are.
 * A flag ends the loop. */
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 2048, SPEEDS = 5 };
static float (*now)[SIDE][SPEEDS], (*next)[SIDE][SPEEDS];

static int finished(void) {
  static int steps;
  return steps++ == 40;
}

int main(void) {
  now = calloc(SIDE, sizeof *now);
  next = calloc(SIDE, sizeof *next);
  now[SIDE / 2][SIDE / 2][0] = 1e6f;
  while (!finished()) {
    for (int x = 1; x < SIDE - 1; x++)
      for (int y = 1; y < SIDE - 1; y++) {
        const float in[SPEEDS] = {now[y][x][0], now[y][x - 1][1], now[y][x + 1][2],
                                  now[y - 1][x][3], now[y + 1][x][4]};
        const float mean = (in[0] + in[1] + in[2] + in[3] + in[4]) / SPEEDS;
        for (int d = 0; d < SPEEDS; d++)
          next[y][x][d] = 0.5f * (in[d] + mean);
      }
    float(*old)[SIDE][SPEEDS] = now;
    now = next;
    next = old;
  }
  printf("%.9g\n", now[SIDE / 2 + 3][SIDE / 2][0]);
}
