// The clock never takes a rest from a nest whose results depend on the side, so a run repeats.
// RUN: %looplift report --dump=guards %s -- -fopenmp | FileCheck %s --implicit-check-not=MAY_REST
// RUN: %looplift build --emulate gcc -O1 -fopenmp %s -o %t
// RUN: env OMP_NUM_THREADS=1 LOOPLIFT_RANDOM_CLOCK=1 %t > %t.first
// RUN: for seed in 2 3 4 5; do \
// RUN:   OMP_NUM_THREADS=1 LOOPLIFT_RANDOM_CLOCK=$seed %t | diff - %t.first || exit 1; done
#include <stdio.h>

enum { N = 3000 };
static float u[N];

static void relax(void) {
  for (int i = 0; i < N; i++)
    u[i] = u[i] / 2 + 1.0f / (i + 1);
}

static float total(void) {
  float sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < N; i++)
    sum += u[i];
  return sum;
}

// CHECK: rest_repeats.c:[[#@LINE+1]]: MAY_REST(for_now, 1)
static void advance(void) {
  relax();
  relax();
}

// CHECK: rest_repeats.c:[[#@LINE+1]]: MAY_REST(for_good, 2)
static void step(void) {
  advance();
  printf("%a\n", total());
}

int main(void) {
  for (int t = 0; t < 200; t++)
    step();
  return 0;
}
