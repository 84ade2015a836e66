// A copy has the line and the words of the access that asked for it, and a launch names its arrays.
// The nest on the host is charged with its copies, and so comes before a deeper one.
// RUN: %looplift build --emulate gcc -O1 %s -o %t
// RUN: env LOOPLIFT_OFFLOAD=always LOOPLIFT_STATS=%t.json %t > /dev/null
// RUN: %looplift report %s --stats=%t.json > %t.txt
// RUN: FileCheck %s < %t.txt
// RUN: FileCheck %s --check-prefix=ORDER < %t.txt
#include <stdio.h>
#include <stdlib.h>

struct grid { double *field; };
#define TWICE(g, i) (2 * g->field[i])

static void damp(int n, double *scratch) {
  // CHECK-DAG: copy {{.*}}copies.c:[[@LINE+1]] for this nest: scratch
  for (int i = 0; i < n; i++) scratch[i] = 0.9 * scratch[i] + i;
}

int main(int argc, char **argv) {
  struct grid grid = {calloc(500, sizeof(double))}, *g = &grid;
  static double table[9][9][9];
  for (int i = 0; i < 9; i++)
    for (int j = 0; j < 9; j++)
      for (int k = 0; k < 9; k++) table[i][j][k] = rand() % 9;
  double sum = table[argc][2][3];
  for (int step = 0; step < 9; step++) {
    damp(500, g->field);
    // ORDER: remark:
    // ORDER-SAME: 'rand'
    // ORDER: copies.c:[[@LINE+1]]:{{.*}}note: in the run: {{.*}}B of copies
    for (int i = 0; i < 99; i += 7)
      // CHECK-DAG: copy {{.*}}copies.c:[[@LINE+1]] for 'g->field[i]'
      sum += g->field[i] > -1 && rand() % 2;
    // CHECK-DAG: copy {{.*}}copies.c:[[@LINE+1]] for 'g->field[498]'
    printf("%g %g\n", sum, TWICE(g, 498));
  }
  return 0;
}
