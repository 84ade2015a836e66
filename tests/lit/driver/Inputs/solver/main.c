#include "grid.h"
#include <stdio.h>

static double a[CELLS], b[CELLS];

int main(void) {
  a[CELLS / 2] = 1;
  for (int step = 0; step < 20; step++) {
    smooth(a, b);
    smooth(b, a);
    scale(a, 0.99);
  }
  printf("%a %a %a\n", a[3], a[CELLS / 2], a[CELLS / 2 + 7]);
  return 0;
}
