#include "grid.h"

void scale(double *cells, double factor) {
  for (int i = 0; i < CELLS; i++)
    cells[i] = cells[i] * factor + 0.1;
}
