// The tests of loops round launches show their values to the cost model, and mean what they did.
// RUN: %looplift translate %s -o %t.out --
// RUN: grep '^[^/]*LOOPLIFT_UPPER' %t.out/host/time_loops.c | FileCheck %s
// RUN: %same_output %t gcc -O1 %s
// RUN: %same_output %t g++ -O1 %s
#include <stdio.h>

static double a[100][100];
static struct {
  unsigned steps : 4;
} run = {5};

static double step(void) {
  for (int i = 0; i < 100; i++)
    for (int j = 0; j < 100; j++)
      a[i][j] += i + j;
  printf("%g\n", a[1][1]);
  return 1 / a[1][1];
}

int main(void) {
  // CHECK: for (int n = 0; LOOPLIFT_COUNTER(0, 1, n) < LOOPLIFT_UPPER(0, 1, run.steps); n++)
  for (int n = 0; n < run.steps; n++) {
    step();
    for (int j = 0; j < 3; j++)
      if (printf("%g\n", a[1][j]) < 0)
        break;
  }
  // CHECK-NEXT: for (double t = 0; LOOPLIFT_LOWER(4, 2, t) <= LOOPLIFT_UPPER(4, 2, 1e3); t += 0.5)
  for (double t = 0; t <= 1e3; t += 0.5) {
    step();
    // CHECK-NEXT: if (LOOPLIFT_LOWER(5, 2, LOOPLIFT_READ(a[1][1])) > LOOPLIFT_UPPER(5, 2, 20))
    if (a[1][1] > 20)
      break;
  }
  int trips = 0;
  // CHECK-NEXT: (LOOPLIFT_UPPER(8, 2, step()) > LOOPLIFT_LOWER(8, 2, 0.03) &&
  // CHECK-NEXT: LOOPLIFT_LOWER(9, 2, ++trips) <
  do {
  } while (step() > 0.03 && ++trips < 100);
  // A flag tells nothing of when it will be set.
  // CHECK-NOT: 1000000
  for (int n = 0; n < 1000000; n++) {
    const int done = step() < 0.02;
    if (done)
      break;
  }
  printf("%d\n", trips);
  return 0;
}
