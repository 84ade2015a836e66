// A short sum in an output loop has a guard of its own, which reads ahead: the field comes back in
// a few copies.
// RUN: %same_output %t gcc -O1 %s
// RUN: FileCheck %s < %t.json
// CHECK: "copies": [
// CHECK-NOT: "count": {{[0-9][0-9][0-9]}}
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int cells = 5000;
  double (*share)[9] = calloc(cells, sizeof *share);
  double (*planes)[5000] = calloc(9, sizeof *planes);
  for (int step = 0; step < 3; step++)
    for (int c = 0; c < cells; c++)
      for (int d = 0; d < 9; d++) {
        share[c][d] += 0.5 * (c % 7) + d;
        planes[d][c] += c % 5 + d;
      }
  for (int c = 0; c < cells; c++) {
    double total = 0;
    for (int d = 0; d < 9; d++)
      total += share[c][d];
    printf("%d %g\n", c, total);
  }
  for (int c = 0; c < cells; c++) {
    double total = 0;
    for (int d = 0; d < 9; d++)
      total += planes[d][c];
    printf("%d %g\n", c, total);
  }
  return 0;
}
