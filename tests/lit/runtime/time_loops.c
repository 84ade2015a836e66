// Counted loops round launches tell the cost model their length. Loops that can end early do not.
// RUN: %looplift translate %s -o %t.out --
// RUN: grep -rh 'looplift_foresee([0-9]' %t.out --include=time_loops.c | FileCheck %s
#include <stdio.h>

static double a[100][100];
static struct {
  int steps;
} run = {5};

static void step(void) {
  for (int i = 0; i < 100; i++)
    for (int j = 0; j < 100; j++)
      a[i][j] += i + j;
}

int main(void) {
  // CHECK: for (int first{{.*}}(double)(run.steps + 1) - (double)(first)
  for (int first = 0; first < run.steps + 1; first++) {
    step();
    for (int j = 0; j < 3; j++)
      if (printf("%g\n", a[1][j]) < 0)
        break;
  }
  // CHECK-NOT: for (int
  for (int second = 0; second < 1000000; second++) {
    step();
    printf("%g\n", a[1][1]);
    if (a[1][1] > 40)
      break;
  }
  return 0;
}
