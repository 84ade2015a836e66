#include "grid.h"

void smooth(const double *from, double *to) {
  for (int i = 1; i < CELLS - 1; i++)
    to[i] = 0.25 * from[i - 1] + 0.3 * from[i] + 0.45 * from[i + 1];
}
