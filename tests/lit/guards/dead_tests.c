// A site leaves out a test that decides nothing, but the host's text still loads its cells.
// RUN: %looplift build --emulate --audit gcc -O0 %s -o %t
// RUN: env LOOPLIFT_OFFLOAD=always %t | FileCheck %s
// CHECK: 3
// CHECK-NEXT: 6
#include <stdio.h>
#include <stdlib.h>

void idle(double *d, int n) {
  for (int i = 0; i < n; i++)
    if (d[i] > 2) continue;
}

void fill(double *d, int n) {
  for (int i = 0; i < n; i++) d[i] += i;
}

int main(void) {
  double *d = calloc(100, sizeof *d);
  for (int step = 0; step < 2; step++) {
    fill(d, 100);
    idle(d, 100);
    printf("%g\n", d[3]);
  }
}
