/* Frames of a zoom. The count of trips is known only once they have been made. */
#include <stdio.h>

enum { SIDE = 200, MOST = 4000, FRAMES = 25 };
static int depth[SIDE][SIDE];

int main(void) {
  double width = 3;
  for (int frame = 0; frame < FRAMES; frame++, width *= 0.97) {
    for (int y = 0; y < SIDE; y++)
      for (int x = 0; x < SIDE; x++) {
        const double a = -0.75 + width * (x - SIDE / 2) / SIDE, b = width * (y - SIDE / 2) / SIDE;
        double re = 0, im = 0;
        int n = 0;
        for (; re * re + im * im < 4 && n < MOST; n++) {
          const double next = re * re - im * im + a;
          im = 2 * re * im + b;
          re = next;
        }
        depth[y][x] = n;
      }
    printf("%d %d\n", depth[SIDE / 3][SIDE / 2], depth[SIDE / 2 + 9][SIDE / 2]);
  }
}
