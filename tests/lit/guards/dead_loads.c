// A kernel leaves out a load whose value nothing uses, but the host still makes it when the nest stays there.
// RUN: %looplift build --emulate --audit gcc -O0 %s -o %t
// RUN: env LOOPLIFT_OFFLOAD=always %t | FileCheck %s
// CHECK: 299
#include <stdio.h>

enum { N = 300 };
static int counts[N];
static double cells[N + 1];

static void shift(double *to, const double *from) {
  for (int i = 0; i < N; i++) {
    int unused = 100 / counts[i];
    to[i] = from[i] + 1;
  }
}

int main(void) {
  for (int i = 0; i < N; i++) counts[i] = i + 1;
  shift(cells + 1, cells);
  printf("%g\n", cells[N - 1]);
}
