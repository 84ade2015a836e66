// Each particle sums forces from the neighbouring cells into its own entry. The arrays take 100 KB,
// and the nest runs on a device of 8 MB, so it keeps no record of its 1.9 million additions.
// RUN: env LOOPLIFT_MEMORY=8M %same_output %t gcc -O1 %s
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s
// RUN: grep '"sorts": 0' %t.json
#include <stdio.h>
#include <stdlib.h>
enum { CELLS = 100, EACH = 64 };
typedef struct { long first; int near[5], count; } Cell;
// CHECK: [[@LINE+2]]: 1 on the device, 0 on the host
static void forces(int cells, const Cell *cell, const double *place, double *force) {
  for (int c = 0; c < cells; c++) {
    double *mine = &force[cell[c].first];
    for (int n = 0; n < 5; n++) {
      if (n >= cell[c].count) continue;
      const double *other = &place[cell[cell[c].near[n]].first];
      for (int i = 0; i < EACH; i++)
        for (int j = 0; j < EACH; j++) {
          double d = place[cell[c].first + i] - other[j];
          mine[i] += d / (1 + d * d);
        }
    }
  }
}
int main(void) {
  Cell *cell = calloc(CELLS, sizeof *cell);
  double *place = malloc(CELLS * EACH * sizeof *place), *force = calloc(CELLS * EACH, sizeof *force);
  for (int c = 0; c < CELLS; c++) {
    cell[c].first = c * EACH;
    for (int o = c - 2; o <= c + 2; o++) if (o >= 0 && o < CELLS) cell[c].near[cell[c].count++] = o;
  }
  for (int p = 0; p < CELLS * EACH; p++) place[p] = p / 64.0 + p * p % 7 / 512.0;
  printf("forces\n");
  forces(CELLS, cell, place, force);
  for (int p = 0; p < CELLS * EACH; p += 701) printf("%.17g\n", force[p]);
}
