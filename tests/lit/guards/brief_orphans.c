// Outside all regions, a brief `omp for` runs without a call, and its team still shares it within one.
// RUN: export OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive
// RUN: %same_output %t gcc -O1 -fopenmp %s
// RUN: env LOOPLIFT_RANDOM_CLOCK=1 %t.lifted | diff - %t.expected
// RUN: rm -rf %t.folder && %looplift translate %s -o %t.folder -- -fopenmp
// RUN: cat $(find %t.folder -name brief_orphans.c) | FileCheck %s
#include <stdio.h>

static double u[5000];

// CHECK: {{^ *}}looplift_asks = LOOPLIFT_MUST_ASK({{.*}}n
static void damp(int n) {
#pragma omp for
  for (int i = 0; i < n; i++) u[i] = 0.5 * u[i] + i;
}

int main(void) {
  for (int step = 0; step < 600; step++) damp(step % 200 ? 7 : 5000);
#pragma omp parallel
  for (int step = 0; step < 20; step++) damp(step % 5 ? 7 : 5000);
  printf("%a %a\n", u[3], u[4000]);
}
