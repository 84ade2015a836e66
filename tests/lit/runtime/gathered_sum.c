// An ordered sum over an index list has tiles, and tests its cells in the general kernel alone.
// RUN: %same_output %t gcc -O0 %s
// RUN: %looplift report %s --dump=windows | FileCheck %s
// CHECK: test weights(
// CHECK: sum tiles
#include <stdio.h>
#include <stdlib.h>

enum { N = 500 };

static double dot(const double *values, const double *weights, const int *list, int n) {
  double sum = 0;
  for (int j = 0; j < n; j++) sum += values[j] * weights[list[j]];
  return sum;
}

int main(void) {
  double *values = malloc(N * sizeof *values), *weights = malloc(N * sizeof *weights);
  int *list = malloc(N * sizeof *list);
  for (int j = 0; j < N; j++) values[j] = 1.0 / (j + 1), weights[j] = j * 0.1;
  // The list changes, so that the launch comes to guess.
  for (int step = 1; step < 12; step++) {
    for (int j = 0; j < N; j++) list[j] = j * 7 % (step * 40);
    printf("%a\n", dot(values, weights, list, N));
  }
}
